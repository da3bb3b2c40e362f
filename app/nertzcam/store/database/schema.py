"""The tables of `games.sqlite`."""

import sqlite3
from contextlib import closing

FORMAT = 3
"""Format 3 has the tables of format 2. Its log and its notation can say things that format 2 could not."""

ADDED_IN_FORMAT_2 = (
    "CREATE TABLE people (id TEXT PRIMARY KEY, json TEXT NOT NULL)",
    """CREATE TABLE log (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (game, number)
)""",
    "CREATE TRIGGER log_stands BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END",
)

TABLES = (
    "CREATE TABLE preferences (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL)",
    """CREATE TABLE games (
    id TEXT PRIMARY KEY,
    started REAL NOT NULL,
    touched REAL NOT NULL,
    demo INTEGER NOT NULL,
    heading TEXT NOT NULL, -- The opening rules, the players' identities and the places, in the notation.
    listing TEXT NOT NULL -- Derived from the rest, so that a list of games need not judge them all.
)""",
    """CREATE TABLE hands (
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    id INTEGER NOT NULL,
    stage TEXT NOT NULL,
    notation TEXT NOT NULL, -- The camera's account, with the rules at its deal.
    whereabouts TEXT NOT NULL DEFAULT 'null', -- Where its piles lay in the picture, in JSON.
    PRIMARY KEY (game, id)
)""",
    *ADDED_IN_FORMAT_2,
    """CREATE TABLE videos (
    name TEXT PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    hand INTEGER NOT NULL,
    start REAL NOT NULL -- The time of its first frame, on the hand's clock.
)""",
    """CREATE TABLE parts ( -- The files of a game that was opened from a recording.
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (game, number)
)""",
)


def create_tables(connection: sqlite3.Connection) -> None:
    for statement in TABLES:
        connection.execute(statement)


def has_the_tables(connection: sqlite3.Connection) -> bool:
    with closing(sqlite3.connect(":memory:")) as blank:
        create_tables(blank)
        return columns(connection) == columns(blank)


def columns(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    """Every column in the database, as a pair of its table's name and its own."""
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.name NOT LIKE 'sqlite%'"
    return set(connection.execute(query))
