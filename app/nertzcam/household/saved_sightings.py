"""What was seen in recordings, kept so that other rules or an answer need not watch them again."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import av
import cv2
import numpy as np
import onnxruntime

import nertz_models
import nertz_vision
from nertz_engine import InputError
from nertz_vision.media import Chapter, Recording
from nertz_vision.sightings import Sighting
from nertz_vision.sightings_file import SUFFIX, SightingsWriter, load_sightings
from nertzcam.household.home import calls_file, home

MOST_RECORDINGS = 50

_PACKAGES = [Path(package.__path__[0]) for package in (nertz_vision, nertz_models)]
_NOT_WATCHING = ("inference", "training")  # Their code has no part in a sighting.


def _folder() -> Path:
    return home() / "watched"


def forget_recordings() -> None:
    """Call it when the readers have been taught, since they would now see differently."""
    for file in _folder().glob("*"):
        file.unlink(missing_ok=True)


def cached(recording: Recording, watching: Iterator[Sighting], reached: Callable[[float], None]) -> Iterator[Sighting]:
    """The saved sightings of a whole recording, with its warnings, or else those of `watching`, which are saved."""
    file = _folder() / f"{_fingerprint(recording.chapters)}{SUFFIX}"
    warnings = file.with_suffix(".warnings")
    if warnings.exists() and _is_whole(file):
        saved = warnings.read_text(encoding="utf-8")
        for path, placeholder in _placeholders(recording.chapters):
            saved = saved.replace(placeholder, path)
        recording.warnings[:] = saved.splitlines()
        for sighting in load_sightings(file):
            yield sighting
            reached(sighting.t)
        return
    with suppress(OSError):
        _make_room()
        warnings.unlink(missing_ok=True)
    with closing(SightingsWriter(file)) as writer:
        for sighting in watching:
            writer.write(sighting)
            yield sighting
    # The warnings are written last, so they also say that the recording was watched to its end.
    if writer.is_whole:
        text = "\n".join(recording.warnings)
        for path, placeholder in _placeholders(recording.chapters):
            text = text.replace(path, placeholder)
        with suppress(OSError):
            warnings.write_text(text, encoding="utf-8")


def _placeholders(chapters: Sequence[Chapter]) -> list[tuple[str, str]]:
    """What stands for each path in saved warnings. The longest come first, since one path may hold another."""
    placeholders = ((str(chapter.path), f"{{video{index or ''}}}") for index, chapter in enumerate(chapters))
    return sorted(placeholders, key=lambda pair: -len(pair[0]))


def _fingerprint(chapters: Sequence[Chapter]) -> str:
    """A hash of the videos, and of all that watches and hears them. A renamed file is known again."""
    digest = hashlib.sha256(" ".join(library.__version__ for library in (av, cv2, np, onnxruntime)).encode())
    for path in (*(chapter.path for chapter in chapters), *_code_and_weights(), *filter(Path.exists, [calls_file()])):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    for chapter in chapters[1:]:
        digest.update(f"{chapter.start:.3f}".encode())
    return digest.hexdigest()[:32]


def _code_and_weights() -> Iterator[Path]:
    for package in _PACKAGES:
        files = (*package.rglob("*.py"), *package.rglob("*.onnx"))
        yield from sorted(file for file in files if file.relative_to(package).parts[0] not in _NOT_WATCHING)


def _is_whole(file: Path) -> bool:
    try:
        return sum(1 for _ in load_sightings(file)) > 0
    except InputError:
        return False


def _make_room() -> None:
    _folder().mkdir(parents=True, exist_ok=True)
    newest_first = sorted(_folder().glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    for file in newest_first[MOST_RECORDINGS - 1 :]:
        file.unlink()
        file.with_suffix(".warnings").unlink(missing_ok=True)
