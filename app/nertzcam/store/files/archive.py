"""All history as one zip file: the people, the house rules and every game, but no video."""

import io
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, Field

from nertz_engine import Game, InputError, Rules, parse_game, write_game
from nertzcam.record import GameRecord, JudgedGame, judge
from nertzcam.record.changes import Entry, RulesChosen
from nertzcam.record.fields import MAX_ENTRIES, MAX_HANDS, Strict
from nertzcam.record.game import RecordingPart
from nertzcam.record.people import MAX_PEOPLE, Person, Roster
from nertzcam.record.renumbering import seats_in
from nertzcam.record.rule_sets import RuleSet
from nertzcam.store.database.rows import DAMAGE, HandRow, hand_row, heading_of, record_of
from nertzcam.store.files.exports import all_hands_csv
from nertzcam.store.migration.format_2 import Format2Entry, upgraded
from nertzcam.store.preferences import MAX_RULE_SETS
from nertzcam.store.statistics.listing import listing_of

FORMAT = 2
"""Format 1 holds games as format 2 of the store did."""
MAX_BYTES = 50_000_000
MAX_GAMES = 5000

_MAX_UNPACKED_BYTES = 200_000_000
_MAX_MEMBER_BYTES = 20_000_000
_INDEX = "history.json"
_SHEET = "hands.csv"
_GAMES = "games/"
ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, *DAMAGE)

_Timestamp = Annotated[float, Field(ge=10**8, le=10**10)]


class _RefusalError(Exception):
    """What is wrong with a zip that is not damaged, as the rest of a sentence that starts with its name."""


class _Version(BaseModel):
    format: int


class _Index(_Version):
    people: Annotated[list[Person], Field(max_length=MAX_PEOPLE)]
    house_rules: Annotated[list[RuleSet], Field(max_length=MAX_RULE_SETS)]


class _Game(Strict):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
    started: _Timestamp
    touched: _Timestamp
    heading: str
    hands: Annotated[list[HandRow], Field(max_length=MAX_HANDS)]
    log: Annotated[tuple[Entry, ...], Field(max_length=MAX_ENTRIES)]
    parts: tuple[RecordingPart, ...]


class _Format1Game(_Game):
    log: Annotated[tuple[Format2Entry, ...], Field(max_length=MAX_ENTRIES)]


@dataclass(frozen=True)
class History:
    roster: Roster
    house_rules: Sequence[RuleSet]
    games: Sequence[JudgedGame]


def archive_of(history: History) -> bytes:
    index = _Index(format=FORMAT, people=list(history.roster.by_id.values()), house_rules=list(history.house_rules))
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(_INDEX, index.model_dump_json(indent=1))
        archive.writestr(_SHEET, all_hands_csv(history.games))
        for game in history.games:
            archive.writestr(f"{_GAMES}{game.id}.json", _stored(game.record).model_dump_json())
    return file.getvalue()


def read_archive(path: Path, name: str, home: Path) -> History:
    """Read an exported history. Every game is judged, so that a file with any fault in it is refused whole."""
    try:
        with ZipFile(path) as archive:
            index_file, game_files = _members(archive)
            return _history(unpacked(archive, index_file), (unpacked(archive, each) for each in game_files), home)
    except _RefusalError as refusal:
        raise InputError(f"{name} {refusal}") from None
    except ZIP_DAMAGE:  # This takes in the notation's own complaints, which are about files that no one has seen.
        raise InputError(f"{name} is damaged, so nothing was imported; export it again.") from None


def _members(archive: ZipFile) -> tuple[ZipInfo, list[ZipInfo]]:
    """The index and the games. They may lie one level down, if someone unpacked the zip and zipped the folder again."""
    members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX/")]
    if not (index := next((member for member in members if member.filename.split("/")[-1] == _INDEX), None)):
        raise _RefusalError("is not a nertzcam history; give the zip file that Export made, or a CSV file.")
    folder = index.filename.removesuffix(_INDEX) + _GAMES
    games = [member for member in members if member.filename.startswith(folder) and member.filename.endswith(".json")]
    sizes = [member.file_size for member in (index, *games)]
    if len(games) > MAX_GAMES or sum(sizes) > _MAX_UNPACKED_BYTES or max(sizes) > _MAX_MEMBER_BYTES:
        in_all, each = _MAX_UNPACKED_BYTES // 10**6, _MAX_MEMBER_BYTES // 10**6
        limits = f"{MAX_GAMES:,} games, {in_all} MB unpacked and {each} MB a game"
        raise _RefusalError(f"is over the limits of {limits}; copy nertzcam's whole folder instead.")
    return index, games


def unpacked(archive: ZipFile, member: ZipInfo, max_bytes: int = _MAX_MEMBER_BYTES) -> bytes:
    """One member. Other methods of compression are refused, since Python could unpack them past any limit."""
    if member.file_size > max_bytes or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("it is too large")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _history(index_text: bytes, game_texts: Iterable[bytes], home: Path) -> History:
    if _Version.model_validate_json(index_text).format > FORMAT:
        raise _RefusalError("was written by a newer nertzcam; upgrade to import it.")
    index = _Index.model_validate_json(index_text)
    roster = Roster().with_people(*index.people)
    if any(roster.person(person.id).merged_into for person in index.people):
        raise ValueError("a person is merged into one who is merged in turn")
    _check_bounds(each.rules for each in index.house_rules)
    stored = map((_Format1Game if index.format == 1 else _Game).model_validate_json, game_texts)
    games = {game.id: _judged(game, roster, home) for game in stored}
    return History(roster, index.house_rules, list(games.values()))


def _stored(record: GameRecord) -> _Game:
    return _Game(
        id=record.id,
        started=record.started,
        touched=record.touched,
        heading=heading_of(record),
        hands=[hand_row(record, hand) for hand in record.with_hands_closed().hands],
        log=record.log,
        parts=tuple(part.model_copy(update={"path": Path()}) for part in record.parts),
    )


def _judged(stored: _Game, roster: Roster, home: Path) -> JudgedGame:
    if not all(part.fingerprint.isalnum() and part.seconds > 0 for part in stored.parts):
        raise ValueError("a recording's file is not as nertzcam describes one")
    # A file must never choose a path on this computer. Opening the recording again gives it one.
    parts = tuple(part.model_copy(update={"path": home / "elsewhere" / part.fingerprint}) for part in stored.parts)
    record = record_of(stored.id, stored.started, stored.touched, stored.heading, stored.hands)
    record = replace(record.with_hands_closed(), log=stored.log, parts=parts)
    changes = [change for entry in record.log for change in entry.changes]
    _check_bounds(change.rules for change in changes if isinstance(change, RulesChosen))
    if any(seat >= len(record.places) for change in changes for seat in seats_in(change)):
        raise ValueError("it names a seat that it lacks")
    old = upgraded(record) if isinstance(stored, _Format1Game) else None
    game = judge(old.record if old else record, roster, old)
    listing_of(game)
    return game


def _check_bounds(every: Iterable[Rules]) -> None:
    """Raise `InputError` for a setting that is out of range. JSON checks only types, so the notation is used."""
    for rules in every:
        parse_game(write_game(Game((), (), rules)))
