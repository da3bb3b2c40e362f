"""Measure the cells of a thumbnail. Colours are in log units, so that a change of light shifts them all alike."""

from functools import reduce

import cv2
import numpy as np

from nertz_models.pose import Image
from nertz_vision.sightings import CELLS, Cells

CELL_PIXELS = 4
THUMBNAIL_CARD = CELLS * CELL_PIXELS

# A shadow changes a cell by less than these.
COLOUR_CHANGE = 0.13
BRIGHTNESS_CHANGE = 0.55

Window = tuple[slice, slice]

_CELL_ROW = np.ones((1, CELL_PIXELS), np.uint8)


def colours_of(thumbnail: Image) -> Image:
    size = thumbnail.shape[1] // CELL_PIXELS, thumbnail.shape[0] // CELL_PIXELS
    return cv2.log(cv2.resize(thumbnail, size, interpolation=cv2.INTER_AREA).astype(np.float32) + 12)


def whiteness_of(colours: Image) -> Image:
    return reduce(cv2.min, cv2.split(colours))


def detail_of(grey: Image) -> Image:
    """What is left of each pixel without the smooth part of the picture, about a middle of 128."""
    return cv2.addWeighted(grey, 1, cv2.blur(grey, (5, 5)), -1, 128)


def contrast_of(detail: Image) -> Image:
    return greatest_per_cell(cv2.convertScaleAbs(detail, beta=-128))


def is_recoloured(change: Image, brightness: float = BRIGHTNESS_CHANGE) -> Cells:
    blue, green, red = cv2.split(change)
    hue = np.maximum(abs(blue - green), abs(red - green))
    recoloured: Cells = (hue > COLOUR_CHANGE) | (abs(green) > brightness)
    return recoloured


def greatest_per_cell(pixels: Image) -> Image:
    rows = pixels.reshape(-1, CELL_PIXELS, pixels.shape[1]).max(1)
    return cv2.dilate(rows, _CELL_ROW, anchor=(0, 0))[:, ::CELL_PIXELS].copy()


def copy_cells(source: Image, target: Image, window: Window, cells: Cells) -> None:
    """Copy the pixels of some of a window's cells."""
    rows, columns = (slice(side.start * CELL_PIXELS, side.stop * CELL_PIXELS) for side in window)
    np.copyto(target[rows, columns], source[rows, columns], where=cells.repeat(CELL_PIXELS, 0).repeat(CELL_PIXELS, 1))


def neighbours(cells: Cells) -> Image:
    """How many of the nine cells around each one are set."""
    return cv2.boxFilter(cells.astype(np.uint8), -1, (3, 3), normalize=False)


def quantile(values: Image, share: float) -> Image:
    """Along the first axis. NumPy's own takes ten times as long over so few values."""
    chosen: Image = np.sort(values, axis=0)[int(share * len(values))]
    return chosen
