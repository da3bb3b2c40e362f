"""Which game a recording is. A file is known by its content, so its analysis outlives a move or a new name."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from nertz_engine import InputError
from nertz_vision.media.chapters import as_given, check_count
from nertz_vision.media.files import writing
from nertzcam.live.capture.spool import RESERVE_BYTES
from nertzcam.record import JudgedGame
from nertzcam.record.game import RecordingPart
from nertzcam.review.copies import copy_path, recordings_folder
from nertzcam.review.footage import segment_of
from nertzcam.session import Session
from nertzcam.session.draft import Draft
from nertzcam.session.recordings import add_part

_SAMPLE_BYTES = 1 << 20


def open_game(session: Session, paths: Sequence[Path]) -> JudgedGame:
    """The game that these files make up, in this order: as it was left, if they have been opened before."""
    check_count(len(paths))
    return open_parts(session, [describe(path, path.name) for path in as_given(paths)], None)


def describe(path: Path, title: str) -> RecordingPart:
    """Measure and fingerprint a video file."""
    seconds = segment_of(path).end
    # A name that is not valid Unicode could be neither stored nor shown.
    if (printable := str(path.resolve()).encode(errors="replace").decode()) != str(path.resolve()):
        raise InputError(f"{printable} has a name that cannot be stored; rename it.")
    return RecordingPart(path=path.resolve(), title=title, fingerprint=_fingerprint(path), start=0, seconds=seconds)


def open_parts(session: Session, parts: Sequence[RecordingPart], game_id: str | None) -> JudgedGame:
    """Add the files to a game. With no `game_id`, that is the one that has them in this order, or else a new one."""

    def add_all(draft: Draft, game_id: str | None) -> JudgedGame:
        for part in parts:
            game = add_part(draft, part, game_id, lambda known: known.path.exists() and _is_ours(session, known))
            game_id = game.id
        return game

    game_id = game_id or game_of(session, parts)
    game = session.write(add_all, game_id and session.game(game_id).id)
    session.wait_for_disk()
    return game


def game_of(session: Session, parts: Sequence[RecordingPart]) -> str | None:
    """The latest game that has these files in a row, or that ends with the first of them."""
    given = list(dict.fromkeys(part.fingerprint for part in parts))
    for listing in session.snapshot.recordings():
        known = [part.fingerprint for part in listing.parts]
        if given[0] in known:
            first = known.index(given[0])
            in_step = all(one == other for one, other in zip(known[first:], given, strict=False))
            if in_step and not set(known[:first]) & set(given):
                return listing.id
    return None


@contextmanager
def upload_path(session: Session, title: str, size: int) -> Iterator[Path]:
    """A path for a file that is being uploaded. It is deleted afterwards, unless a game has come to use it."""
    folder = recordings_folder(session)
    path = folder / f"sent-{secrets.token_hex(6)}"
    try:
        with writing(folder):
            folder.mkdir(exist_ok=True)
            if shutil.disk_usage(folder).free < size + RESERVE_BYTES:
                raise InputError(f"The disk has no room for {title}; run `nertzcam review` on it, which makes no copy.")
            yield path
    except InputError as error:
        raise InputError(str(error).replace(str(path), title)) from None
    finally:
        kept = path.resolve()
        if not any(part.path == kept for game in session.snapshot.recordings() for part in game.parts):
            path.unlink(missing_ok=True)


def delete_files(session: Session, parts: Sequence[RecordingPart]) -> None:
    """Delete the playback copies and uploads of these parts. A file that was opened in place is never deleted."""
    for part in parts:
        for path in (copy_path(session, part), *([part.path] if _is_ours(session, part) else [])):
            with suppress(OSError):
                path.unlink()


def delete_partial_files(session: Session) -> None:
    """Delete the unfinished uploads and copies that a crash left behind."""
    for path in recordings_folder(session).glob(".*.part"):
        with suppress(OSError):
            path.unlink()


def _is_ours(session: Session, part: RecordingPart) -> bool:
    return part.path.parent == recordings_folder(session).resolve()


def _fingerprint(path: Path) -> str:
    """A hash of the file's size and three samples, since the whole may take minutes to read."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for place in (0, size // 2, max(size - _SAMPLE_BYTES, 0)):
            file.seek(place)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:24]
