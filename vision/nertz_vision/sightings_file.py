"""Sightings on disk, so that all that follows them can be run again without the video.

The file is gzipped lines of JSON: a header, then one sighting to a line. Crops of cards are not kept.
Format 2 adds words to format 1.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from nertz_engine import InputError
from nertz_models.pose import Pose, Vector
from nertz_vision.media import Loudness
from nertz_vision.sightings import CardDetection, Cover, Framing, Look, Sighting, TableLost, Word

FORMAT = 2
SUFFIX = ".sightings"


class SightingsWriter:
    """A disk that fails must not stop a game from being scored, so it only leaves `is_whole` false."""

    def __init__(self, path: Path) -> None:
        self.is_whole = True
        self._file: TextIO | None = None
        with self._noting_failure():
            self._file = gzip.open(path, "wt", compresslevel=4, encoding="ascii")  # noqa: SIM115
        self._write({"format": FORMAT})

    def write(self, sighting: Sighting) -> None:
        self._write(_encoded(sighting))

    def flush(self) -> None:
        """What has been written can then be read, though the reading ends in an error until the file is closed."""
        if self._file:
            with self._noting_failure():
                self._file.flush()

    def close(self) -> None:
        if self._file:
            with self._noting_failure():
                self._file.close()

    def _write(self, line: object) -> None:
        if self._file and self.is_whole:
            with self._noting_failure():
                self._file.write(json.dumps(line, separators=(",", ":")) + "\n")

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError:
            self.is_whole = False


def load_sightings(path: Path) -> Iterator[Sighting]:
    try:
        with gzip.open(path, "rt", encoding="ascii") as file:
            is_known = json.loads(file.readline())["format"] <= FORMAT
            yield from (_decoded(json.loads(line)) for line in file if is_known)
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is damaged, or holds no sightings; delete it, and watch the video again.") from error
    if not is_known:
        raise InputError(f"{path} was written by a newer nertzcam; upgrade to read it.")


def _encoded(sighting: Sighting) -> list[Any]:
    match sighting:
        case Loudness(t, decibels):
            return ["loudness", t, decibels]
        case Word(t, chance):
            return ["word", t, chance]
        case TableLost(t):
            return ["lost", t]
        case Framing(t, to_picture, size, fresh, correction):
            return ["framing", t, _packed(to_picture), size, fresh, _packed(correction)]
        case Cover(t, cells):
            return ["cover", t, cells.shape[1], _packed(np.packbits(cells, axis=1))]
        case Look(t, corner, surfaces, cards):
            return ["look", t, corner, _packed(surfaces), [_encoded_card(card) for card in cards]]


def _decoded(line: list[Any]) -> Sighting:
    match line:
        case ["loudness", t, decibels]:
            return Loudness(t, decibels)
        case ["word", t, chance]:
            return Word(t, chance)
        case ["lost", t]:
            return TableLost(t)
        case ["framing", t, to_picture, [width, height], fresh, correction]:
            return Framing(t, _unpacked(to_picture), (width, height), fresh, correction and _unpacked(correction))
        case ["cover", t, columns, cells]:
            return Cover(t, np.unpackbits(_unpacked(cells), axis=1, count=columns).astype(bool))
        case ["look", t, [column, row], surfaces, cards]:
            return Look(t, (column, row), _unpacked(surfaces), tuple(map(_decoded_card, cards)))
    raise ValueError("not a sighting")


def _encoded_card(card: CardDetection) -> list[Any]:
    points = np.array([card.pose.centre, card.pose.across, card.pose.down, *card.indices])
    return [_packed(points), _packed(card.log_chances), card.whole, card.held, _packed(card.appearance)]


def _decoded_card(fields: list[Any]) -> CardDetection:
    points, log_chances, whole, held, appearance = fields
    centre, across, down, *indices = _unpacked(points)
    log_chances, appearance = (packed and _unpacked(packed) for packed in (log_chances, appearance))
    return CardDetection(Pose(centre, across, down), log_chances, whole, tuple(indices), held, appearance=appearance)


def _packed(array: Vector | None) -> list[Any] | None:
    """Exactly, so that a second run gives the very account that the first did."""
    return None if array is None else [array.dtype.str, array.shape, b64encode(array.tobytes()).decode()]


def _unpacked(packed: list[Any]) -> Vector:
    kind, shape, data = packed
    return np.frombuffer(b64decode(data), kind).reshape(shape)
