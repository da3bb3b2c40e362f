"""Grids of cells over the table."""

import cv2

from nertz_models.pose import Image, Vector, scaling
from nertz_vision.sightings import CELLS, Cell


def around(grid: Image, cell: Cell) -> Image:
    """The nine cells about one, from the last two axes. There are fewer at the grid's edge, or none."""
    x, y = cell
    return grid[..., max(y - 1, 0) : max(y + 2, 0), max(x - 1, 0) : max(x + 2, 0)]


def corrected(grid: Image, correction: Vector, shape: tuple[int, ...]) -> Image:
    """The grid after a `Framing`'s correction, with zeros where it did not reach."""
    by_index = scaling(CELLS, (-0.5, -0.5)) @ correction @ scaling(1 / CELLS, (0.5 / CELLS, 0.5 / CELLS))
    return cv2.warpPerspective(grid.astype(float), by_index, shape[::-1], flags=cv2.INTER_NEAREST).astype(grid.dtype)
