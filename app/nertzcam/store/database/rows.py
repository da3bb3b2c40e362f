"""A game's record as rows, and back."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import astuple, replace
from itertools import zip_longest
from typing import Any

from pydantic import TypeAdapter

from nertz_engine import Game, Seat, parse_game, write_game
from nertz_vision.inference.pile_locations import PileLocations
from nertzcam.record import GameRecord, HandRecord, Stage
from nertzcam.record.changes import Entry
from nertzcam.record.game import RecordingPart, Video
from nertzcam.record.people import Person
from nertzcam.store.preferences import Preferences
from nertzcam.store.statistics.listing import Listing

Statement = tuple[str, Sequence[object]]
Writes = dict[Hashable, Statement]
"""Statements, each keyed by the row that it writes, so that only the last of several for one row is run."""
HandRow = tuple[int, str, str, str]
"""A hand's identity, its stage, its account in the notation, and where its piles lay in JSON."""

DAMAGE = (ValueError, TypeError, LookupError)
"""The exceptions that decoding a damaged row can raise."""

_WHERE: TypeAdapter[PileLocations | None] = TypeAdapter(PileLocations | None)
_WRITE_GAME = (
    "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET started = excluded.started, "
    "touched = excluded.touched, heading = excluded.heading, listing = excluded.listing"
)


def execute(connection: sqlite3.Connection, writes: Writes) -> None:
    for statement, values in writes.values():
        connection.execute(statement, values)


def read_record(read: Callable[[str, str], list[Any]], game_id: str, entry_type: type[Entry] = Entry) -> GameRecord:
    ((started, touched, demo, text),) = read("SELECT started, touched, demo, heading FROM games WHERE id = ?", game_id)
    hands = read("SELECT id, stage, notation, whereabouts FROM hands WHERE game = ? ORDER BY id", game_id)
    log = read("SELECT json FROM log WHERE game = ? ORDER BY number", game_id)
    videos = read("SELECT hand, name, start FROM videos WHERE game = ? ORDER BY rowid", game_id)
    parts = read("SELECT json FROM parts WHERE game = ? ORDER BY number", game_id)
    return replace(
        record_of(game_id, started, touched, text, hands),
        demo=bool(demo),
        log=tuple(entry_type.model_validate_json(entry) for (entry,) in log),
        videos=tuple(Video(*row) for row in videos),
        parts=tuple(RecordingPart.model_validate_json(part) for (part,) in parts),
    )


def game_writes(before: GameRecord | None, record: GameRecord, listing: Listing) -> Writes:
    """The writes that store a game. Of its hands, log, videos and parts, only those that differ from `before`."""
    row = record.id, record.started, record.touched, record.demo, heading_of(record), listing.model_dump_json()
    writes: Writes = {record.id: (_WRITE_GAME, row)}

    def write(key: Hashable, statement: str, *values: object) -> None:
        writes[record.id, key] = statement, (record.id, *values)

    before = before or GameRecord(record.id, record.started, record.touched)
    earlier = {hand.id: hand for hand in before.hands}
    for hand in record.hands:
        if earlier.pop(hand.id, None) is not hand:
            write(("hand", hand.id), "REPLACE INTO hands VALUES (?, ?, ?, ?, ?)", *hand_row(record, hand))
    for gone in earlier:
        write(("hand", gone), "DELETE FROM hands WHERE game = ? AND id = ?", gone)
    for number, entry in enumerate(record.log[len(before.log) :], len(before.log) + 1):
        write(("entry", number), "INSERT INTO log VALUES (?, ?, ?)", number, entry.model_dump_json())
    for video in record.videos[len(before.videos) :]:
        write(video, "REPLACE INTO videos (game, hand, name, start) VALUES (?, ?, ?, ?)", *astuple(video))
    for index, part in enumerate(record.parts):
        if (part,) != before.parts[index : index + 1]:
            write(("part", index), "REPLACE INTO parts VALUES (?, ?, ?)", index, part.model_dump_json())
    return writes


def deletion(game_id: str) -> Writes:
    return {(game_id, "deleted"): ("DELETE FROM games WHERE id = ?", (game_id,))}


def preference_writes(preferences: Preferences) -> Writes:
    return {"preferences": ("REPLACE INTO preferences VALUES (1, ?)", (preferences.model_dump_json(),))}


def people_writes(people: Iterable[Person]) -> Writes:
    """The writes that store these people. An update keeps a row's order, which says who was the first of a name."""
    statement = "INSERT INTO people VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET json = excluded.json"
    return {("person", person.id): (statement, (person.id, person.model_dump_json())) for person in people}


def person_deletion(person_id: str) -> Writes:
    return {("person", person_id): ("DELETE FROM people WHERE id = ?", (person_id,))}


def heading_of(record: GameRecord) -> str:
    seats = tuple(Seat(players or (), at) for players, at in zip_longest(record.players, record.places))
    return write_game(Game(seats, (), record.rules))


def hand_row(record: GameRecord, hand: HandRecord) -> HandRow:
    notation = write_game(Game((Seat(),) * len(record.places), (hand.account,), hand.dealt_under))
    return hand.id, hand.stage.value, notation, _WHERE.dump_json(hand.where).decode()


def record_of(game_id: str, started: float, touched: float, heading: str, rows: Iterable[HandRow]) -> GameRecord:
    """A record with what `heading_of` and `hand_row` wrote."""
    opening, hands = parse_game(heading), {}
    for hand_id, stage, notation, where in rows:
        game = parse_game(notation)
        hands[hand_id] = HandRecord(hand_id, game.hands[0], Stage(stage), game.rules, _WHERE.validate_json(where))
    players, places = tuple(seat.players for seat in opening.seats), tuple(seat.at for seat in opening.seats)
    return GameRecord(game_id, started, touched, False, opening.rules, players, places, tuple(hands.values()))
