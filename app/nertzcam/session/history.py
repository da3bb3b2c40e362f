"""Take all history away as a file, and merge one in. An import only ever adds."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from zipfile import is_zipfile

from nertz_engine import InputError
from nertz_engine.rules import BUILT_IN
from nertz_engine.text import read_text
from nertzcam.record import GameRecord, JudgedGame
from nertzcam.record.people import Person, Roster
from nertzcam.session.draft import Draft
from nertzcam.session.recordings import find_part
from nertzcam.session.session import Session
from nertzcam.session.sheet_games import new_in_sheet
from nertzcam.store import archive, score_sheet
from nertzcam.store.archive import History
from nertzcam.store.preferences import MAX_RULE_SETS


@dataclass
class Imported:
    """What an import did: how many games had each outcome, and how many people were new."""

    added: int = 0
    updated: int = 0
    known: int = 0
    differing: int = 0
    people: int = 0

    def __str__(self) -> str:
        sentences = [f"Added {_count_of(self.added, 'game')} and {_count_of(self.people, 'player')}."]
        sentences += [f"Brought {_count_of(self.updated, 'game')} up to date."] if self.updated else []
        sentences += [f"Passed over {_count_of(self.known, 'game')} already here."] if self.known else []
        sentences += [f"Left {_count_of(self.differing, 'game')} changed on both laptops."] if self.differing else []
        return " ".join(sentences)


def all_history(session: Session) -> History:
    """Every person, set of house rules and game, oldest first and without the demo."""
    snapshot = session.snapshot
    games = [session.game(listing.id) for listing in reversed(snapshot.played()) if not listing.summary.demo]
    return History(snapshot.roster, snapshot.preferences.house_rules, games)


def import_file(session: Session, path: Path, name: str) -> Imported:
    """Import a zip from `archive_of`, or a score sheet. `name` is what messages call the file."""
    if path.is_file() and path.stat().st_size > archive.MAX_BYTES:
        raise InputError(f"{name} is over the limit of {archive.MAX_BYTES // 10**6} MB; give a smaller file.")
    if name.lower().endswith((".xls", ".xlsx", ".ods", ".numbers")):
        raise InputError(f"{name} is a workbook; save its sheet as CSV, and import that.")
    if path.is_file() and (is_zipfile(path) or name.lower().endswith(".zip")):
        imported = session.commit(partial(_merge, history=archive.read_archive(path, name), folder=session.folder))
    else:
        imported = _import_sheet(session, path, name)
    return imported


def _import_sheet(session: Session, path: Path, name: str) -> Imported:
    text = read_text(path, score_sheet.MAX_BYTES)
    try:
        sheet = score_sheet.read_score_sheet(text)
        history = new_in_sheet(sheet, session.snapshot)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(
        session.commit(partial(_merge, history=history, folder=session.folder)), known=len(sheet) - len(history.games)
    )


def _merge(draft: Draft, history: History, folder: Path) -> Imported:
    people = _newcomers(draft.snapshot.roster, history.roster)
    draft.save_people(*people)
    ours = draft.snapshot.preferences.house_rules
    taken = {*BUILT_IN, *(each.rules.name for each in ours)}
    theirs = (each for each in history.house_rules if each.rules.name not in taken)
    draft.prefer(house_rules=(*ours, *theirs)[:MAX_RULE_SETS])
    outcomes = Counter(_merge_game(draft, game, folder) for game in history.games)
    return Imported(**outcomes, people=sum(not person.merged_into for person in people))


def _newcomers(ours: Roster, theirs: Roster) -> list[Person]:
    """The people in their roster whom ours lacks.

    One is merged into a person of ours if each side has just one person of that name. That can be undone.
    """

    def match(person: Person) -> str:
        entries = (person.id, *(entry.id for entry in theirs.by_id.values() if entry.merged_into == person.id))
        if known := next((entry for entry in entries if entry in ours.by_id), None):
            return ours.person(known).id
        namesakes = ours.named(person.name)
        is_plain = len(namesakes) == len(theirs.named(person.name)) == 1 and namesakes[0].id not in theirs.by_id
        return namesakes[0].id if is_plain else person.id

    new = {person: match(theirs.person(person.id)) for person in theirs.by_id.values() if person.id not in ours.by_id}
    return [one.model_copy(update={"merged_into": None if same == one.id else same}) for one, same in new.items()]


def _merge_game(draft: Draft, game: JudgedGame, folder: Path) -> str:
    """Merge one game, and return the name of the field of `Imported` that it counts towards."""
    # A file must never choose a path on this computer. Opening the recording again gives it one.
    parts = (part.model_copy(update={"path": folder / "elsewhere" / part.fingerprint}) for part in game.record.parts)
    theirs = replace(game.record, parts=tuple(parts))
    if game.id not in draft.snapshot.listings:
        if theirs.parts and all(find_part(draft.snapshot, part) for part in theirs.parts):
            return "known"
        draft.put(theirs, game)
        return "added"
    ours = draft.game(game.id)
    if _follows(ours.record, theirs):
        return "known"
    if ours.open_hand or not _follows(theirs, ours.record):
        return "differing"
    kept = ours.record.parts
    draft.put(replace(theirs, videos=ours.record.videos, parts=(*kept, *theirs.parts[len(kept) :])))
    return "updated"


def _follows(later: GameRecord, earlier: GameRecord) -> bool:
    """Whether `later` has every hand and every entry of the log that `earlier` has."""
    has_the_hands = {hand.id for hand in earlier.hands} <= {hand.id for hand in later.hands}
    return has_the_hands and later.log[: len(earlier.log)] == earlier.log


def _count_of(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
