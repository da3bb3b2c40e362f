"""Take all history away as a file, and bring one in."""

from pathlib import Path
from zipfile import is_zipfile

from nertz_engine import InputError
from nertz_engine.text import read_text
from nertzcam.session.imported import Imported
from nertzcam.session.importing import merge_history
from nertzcam.session.session import Session
from nertzcam.session.sheet_games import history_in, possible_here
from nertzcam.store.files import archive
from nertzcam.store.files.archive import History
from nertzcam.store.files.sheet import games as sheets


def all_history(session: Session) -> History:
    """Every person, set of house rules and game, oldest first and without the demo."""
    snapshot = session.snapshot
    games = [session.game(listing.id) for listing in reversed(snapshot.played()) if not listing.summary.demo]
    return History(snapshot.roster, snapshot.preferences.house_rules, games)


def import_file(session: Session, path: Path, name: str, dry_run: bool = False) -> Imported:
    """Import a zip from `archive_of`, or a score sheet. `name` is what messages call the file."""
    if path.is_file() and path.stat().st_size > archive.MAX_BYTES:
        raise InputError(f"{name} is over the limit of {archive.MAX_BYTES // 10**6} MB; give a smaller file.")
    if name.lower().endswith((".xls", ".xlsx", ".ods", ".numbers")):
        raise InputError(f"{name} is a workbook; save its sheet as CSV, and import that.")
    if path.is_file() and (is_zipfile(path) or name.lower().endswith(".zip")):
        history = archive.read_archive(path, name, session.folder)
        return session.commit(lambda draft: merge_history(draft, history), dry_run)
    text = read_text(path, sheets.MAX_BYTES, sheets.CODE_PAGES)
    try:
        sheet = sheets.read_score_sheet(text, possible_here(session.snapshot))
        history = history_in(sheet.games, session.snapshot.roster)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    imported = session.commit(lambda draft: merge_history(draft, history, is_sheet=True), dry_run)
    if not all(map(str.isascii, imported.people)):  # A plain CSV does not say which letters its bytes stand for.
        imported.notes.append("If a name looks wrong, save the sheet as CSV UTF-8, and import that.")
    imported.notes += sheet.notes
    return imported
