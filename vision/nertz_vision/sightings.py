"""What the watcher saw, as plain data. Nothing after this point touches a pixel.

Times are seconds. Positions are on the table, in card widths, and stay the same when the camera moves.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nertz_models.pose import CARD_ASPECT, Image, Pose, Vector, project
from nertz_vision.media.sound import Loudness

CELLS = 3
"""Grids over the table have this many cells to a card's width."""

Cells = NDArray[np.bool_]
Pixel = tuple[float, float]
Cell = tuple[int, int]
"""A column and a row."""


def cell_of(point: Vector) -> Cell:
    x, y = point.tolist()
    return math.floor(x * CELLS), math.floor(y * CELLS)


class Surface(IntEnum):
    """What a look found in one cell. Whatever moves, is out of view or is not recognised is unknown."""

    UNKNOWN = 0
    PERSON = 1
    CARD = 2
    TABLE = 3


_SURFACES = tuple(Surface)  # Several times quicker than calling the enum.


@dataclass(frozen=True, eq=False)
class CardDetection:
    """One card, lying still.

    `log_chances` follows the order of `DECK`, and is None for a back. A card that is not `whole` shows only its
    `indices`. `held` is the share of it that is under a hand. A card in plain view has an `appearance`, which tells
    its deck from others. If it was hard to read it also has its `crop`, to be learned once play has named it.
    """

    pose: Pose
    log_chances: Vector | None
    whole: bool
    indices: tuple[Vector, ...] = ()
    held: float = 0.0
    crop: Image | None = None
    appearance: Vector | None = None


@dataclass(frozen=True, eq=False)
class Look:
    """All that lies in one part of the table. `corner` is the column and row of the first cell of `surfaces`."""

    t: float
    corner: tuple[int, int]
    surfaces: NDArray[np.uint8]
    cards: tuple[CardDetection, ...]

    def surface_at(self, point: Vector) -> Surface:
        return self.surface_in(cell_of(point))

    def surface_in(self, cell: Cell) -> Surface:
        column, row = cell[0] - self.corner[0], cell[1] - self.corner[1]
        rows, columns = self.surfaces.shape
        is_within = 0 <= row < rows and 0 <= column < columns
        return _SURFACES[self.surfaces.item(row, column)] if is_within else Surface.UNKNOWN


@dataclass(frozen=True, eq=False)
class Cover:
    """The cells of the whole table that do not look as they last did when clear: people, mostly."""

    t: float
    cells: Cells


@dataclass(frozen=True, eq=False)
class Framing:
    """From `t` on, the homography `to_picture` takes table positions to the pixels of a picture of `size`.

    A `fresh` one begins a new table, whose positions have nothing to do with earlier ones. One with a `correction`
    has measured the same table better: that homography takes earlier positions to those used from now on.
    """

    t: float
    to_picture: Vector
    size: tuple[int, int]
    fresh: bool = False
    correction: Vector | None = None

    @cached_property
    def middle(self) -> Vector:
        """The point of the table that is in the middle of the picture."""
        return project(np.linalg.inv(self.to_picture), np.divide(self.size, 2))

    @cached_property
    def card_pixels(self) -> float:
        """How wide a card is in the middle of the picture."""
        return self.in_picture(Pose(self.middle, np.array([1.0, 0]), np.array([0, CARD_ASPECT]))).width

    def in_picture(self, pose: Pose) -> Pose:
        return pose.projected(self.to_picture)

    def pixel(self, point: Vector) -> Vector:
        return project(self.to_picture, point)

    def whole_pixel(self, point: Vector) -> Pixel:
        x, y = self.pixel(point).round().tolist()
        return x, y

    def to_edge(self, points: Vector) -> Vector:
        """How far each point is within the picture's edge, in card widths. It is negative beyond it."""
        width, height = self.size
        edges = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, width), (0, -1, height)], float) @ self.to_picture
        edges *= np.sign(self.to_picture[2] @ (*self.middle, 1)) / np.hypot(edges[:, :1], edges[:, 1:2])
        distances: Vector = (points @ edges[:, :2].T + edges[:, 2]).min(-1)
        return distances


@dataclass(frozen=True)
class TableLost:
    """The camera moved at `t`, and the table cannot be found again. Nothing is seen until the next `Framing`."""

    t: float


LIKELY_WORD = 0.5
"""The chance from which a word counts as heard. Less likely ones are given out too, as weak evidence."""


@dataclass(frozen=True)
class Word:
    """Someone began to say "Nertz" at `t`, with this `chance`. It is given out only once the word is over."""

    t: float
    chance: float


Sighting = Framing | TableLost | Cover | Look | Loudness | Word
