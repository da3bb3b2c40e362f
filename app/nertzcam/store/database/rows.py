"""A game's record as rows, and back."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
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
    record = GameRecord(
        id=game_id,
        started=started,
        touched=touched,
        demo=bool(demo),
        hands=tuple(read_hand(*row) for row in hands),
        log=tuple(entry_type.model_validate_json(entry) for (entry,) in log),
        videos=tuple(Video(*row) for row in videos),
        parts=tuple(RecordingPart.model_validate_json(part) for (part,) in parts),
    )
    return with_heading(record, text)


def game_writes(before: GameRecord | None, record: GameRecord, listing: Listing) -> Writes:
    """The writes that store a game. Of its hands, log, videos and parts, only those that differ from `before`."""
    row = record.id, record.started, record.touched, record.demo, heading_of(record), listing.model_dump_json()
    writes: Writes = {record.id: (_WRITE_GAME, row)}
    before = before or GameRecord(record.id, record.started, record.touched)
    for key, statement in (*_hand_writes(before, record), *_other_writes(before, record)):
        writes[record.id, *key] = statement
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


def with_heading(record: GameRecord, text: str) -> GameRecord:
    heading = parse_game(text)
    players = tuple(seat.players for seat in heading.seats)
    places = tuple(seat.at for seat in heading.seats)
    return replace(record, rules=heading.rules, players=players, places=places)


def hand_row(record: GameRecord, hand: HandRecord) -> tuple[int, str, str, str]:
    notation = write_game(Game((Seat(),) * len(record.places), (hand.account,), hand.dealt_under))
    return hand.id, hand.stage.value, notation, _WHERE.dump_json(hand.where).decode()


def read_hand(hand_id: int, stage: str, notation: str, where: str) -> HandRecord:
    game = parse_game(notation)
    return HandRecord(hand_id, game.hands[0], Stage(stage), game.rules, _WHERE.validate_json(where))


def _hand_writes(before: GameRecord, record: GameRecord) -> Iterator[tuple[tuple[str, object], Statement]]:
    earlier = {hand.id: hand for hand in before.hands}
    for hand in record.hands:
        if earlier.pop(hand.id, None) is not hand:
            row = record.id, *hand_row(record, hand)
            yield ("hand", hand.id), ("REPLACE INTO hands VALUES (?, ?, ?, ?, ?)", row)
    for gone in earlier:
        yield ("hand", gone), ("DELETE FROM hands WHERE game = ? AND id = ?", (record.id, gone))


def _other_writes(before: GameRecord, record: GameRecord) -> Iterator[tuple[tuple[str, object], Statement]]:
    for number, entry in enumerate(record.log[len(before.log) :], len(before.log) + 1):
        yield ("entry", number), ("INSERT INTO log VALUES (?, ?, ?)", (record.id, number, entry.model_dump_json()))
    for video in record.videos[len(before.videos) :]:
        row = video.name, record.id, video.hand, video.start
        yield ("video", video.name), ("REPLACE INTO videos VALUES (?, ?, ?, ?)", row)
    for index, part in enumerate(record.parts):
        if (part,) != before.parts[index : index + 1]:
            yield ("part", index), ("REPLACE INTO parts VALUES (?, ?, ?)", (record.id, index, part.model_dump_json()))
