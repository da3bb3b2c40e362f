"""What every command asks of the files that it is to write, before it does any work."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from nertz_engine import InputError

_ABANDONED_SECONDS = 3600


def check_outputs(outputs: Iterable[Path | None], force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output that cannot be written, or that would take the place of a file with something in it."""
    from nertz_vision.media.files import writing

    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} is already named in this command, and would be overwritten; choose another name.")
        taken.add(path.resolve())
        with writing(path):
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is a folder or a device; name a file.")
            if path.exists() and path.stat().st_size and not force:
                raise InputError(f"{path} is there already; choose another name, or add --force to write over it.")
            TemporaryFile(dir=path.parent).close()
        _delete_abandoned_drafts(path.parent)


def _delete_abandoned_drafts(folder: Path) -> None:
    """A command that is killed outright while it writes cannot delete its own."""
    for draft in folder.glob(".nertzcam-*.part"):
        with suppress(OSError):
            if time.time() > draft.stat().st_mtime + _ABANDONED_SECONDS:
                draft.unlink()


def write_whole(path: Path, data: bytes) -> None:
    from nertz_vision.media.files import replacing, writing

    with replacing(path) as draft, writing(path):
        draft.write_bytes(data)
