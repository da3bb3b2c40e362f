"""What was seen in recordings, kept so that other rules or an answer need not watch them again."""

import hashlib
import json
import re
from collections import deque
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

_WARNINGS = ".warnings"  # That file is written last, so it also says that the recording was watched to its end.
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
    paths = [str(chapter.path) for chapter in recording.chapters]
    if (warnings := _saved_warnings(file, paths)) is not None:
        recording.warnings[:] = warnings
        for sighting in load_sightings(file):
            yield sighting
            reached(sighting.t)
        return
    with suppress(OSError):
        _make_room()
        file.with_suffix(_WARNINGS).unlink(missing_ok=True)
    with closing(SightingsWriter(file)) as writer:
        for sighting in watching:
            writer.write(sighting)
            yield sighting
    if writer.is_whole:
        with suppress(OSError):
            file.with_suffix(_WARNINGS).write_text(json.dumps([paths, recording.warnings]))


def _saved_warnings(file: Path, paths: Sequence[str]) -> list[str] | None:
    """The warnings, with each video's path as it is now. None unless the recording was saved whole."""
    try:
        old_paths, warnings = json.loads(file.with_suffix(_WARNINGS).read_text())
        deque(load_sightings(file), maxlen=0)  # Read to the end, to find any damage.
    except (OSError, ValueError, InputError):
        return None
    renamed = dict(zip(old_paths, paths, strict=True))
    any_path = "|".join(map(re.escape, sorted(renamed, key=len, reverse=True)))  # One path may hold another.
    return [re.sub(any_path, lambda path: renamed[path[0]], warning) for warning in warnings]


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


def _make_room() -> None:
    _folder().mkdir(parents=True, exist_ok=True)
    newest_first = sorted(_folder().glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    for file in newest_first[MOST_RECORDINGS - 1 :]:
        file.unlink()
        file.with_suffix(_WARNINGS).unlink(missing_ok=True)
