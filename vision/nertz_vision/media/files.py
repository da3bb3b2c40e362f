"""What every reader and writer asks of a path."""

import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nertz_engine import InputError


def require_readable(path: Path, wanted: str) -> None:
    """Raise unless `path` is a readable file with something in it; `wanted` is what it should hold, as in "photo"."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path} is a folder; name a {wanted} inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is a device or a pipe; save the {wanted} to a file first.")
        if status.st_size == 0:
            raise InputError(f"{path} is empty; copy the {wanted} from the camera again.")
        path.open("rb").close()
    except FileNotFoundError:
        raise InputError(f"{path} does not exist; give the path of a {wanted} on this computer.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check its name and permissions.") from error


def ffmpeg_url(path: Path) -> str:
    """Spell out the protocol, or FFmpeg would take a name such as `tcp:game.mp4` for an address."""
    return f"file:{path.absolute()}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's errors inside the block as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"{path} cannot be written ({reason}); choose a writable folder with free space.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft file that becomes `path` if the block succeeds, and is deleted if it does not."""
    draft = path.parent / f".nertzcam-{secrets.token_hex(4)}.part"
    with writing(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file inside it.")
        draft.touch(exist_ok=False)
    try:
        yield draft
        with writing(path):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
