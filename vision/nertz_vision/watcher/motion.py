"""Tell from a thumbnail of each frame what moves, and what hides the table."""

import cv2
import numpy as np

from nertz_models.pose import Image
from nertz_vision.sightings import CELLS, Cells, Look, Surface
from nertz_vision.watcher.cells import (
    BRIGHTNESS_CHANGE,
    CELL_PIXELS,
    COLOUR_CHANGE,
    Window,
    colours_of,
    contrast_of,
    copy_cells,
    detail_of,
    greatest_per_cell,
    is_recoloured,
    neighbours,
    quantile,
    whiteness_of,
)

# Of the picture's white. Lower catches a 5H becoming a 6H sooner, and wastes more looks on noise.
_DETAIL_CHANGE = 0.06
_MOST = 0.6
_NEARLY_ALL = 0.75
_NEARBY = (3 * CELLS, 3 * CELLS)
_LONGEST_LEAN = 400  # In thumbnails, or about half a minute. What stays longer is a mat or a patch of sun.
_TURNED_UP = 0.25  # How much whiter a face is than a pale back, in log units.
_LEAST_OF_A_FACE = 3  # Of nine cells.
_MOST_MOVING = 4  # Of nine cells. A finger that is leaving stirs a few; a card on its way stirs them all.


class Motion:
    """Compares each thumbnail with the last one, and with the table as each cell last was when clear.

    Shadows and exposure are smooth, so most comparisons are of fine detail alone. A cell is `known` once it has
    been seen clear, and is `paper` if a card showed there then. It is `altered` if its detail has changed since, and
    `covered` if that or its colour has.
    """

    def __init__(self, thumbnail: Image) -> None:
        self.shape = thumbnail.shape[0] // CELL_PIXELS, thumbnail.shape[1] // CELL_PIXELS
        self.table_grey = self.grey = cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY)
        self.colour = colours_of(thumbnail)
        self.detail = self._previous = detail_of(self.grey)
        self._table_detail, self.table_colour = self.detail.copy(), self.colour.copy()
        self._contrast = contrast_of(self.detail)
        self._table_contrast = self._contrast.copy()
        self.known = np.zeros(self.shape, bool)
        self.paper = np.zeros(self.shape, bool)
        self._backs = np.zeros(self.shape, bool)
        self._threshold = 0.0
        self.change: Image = np.zeros(self.shape, np.uint8)
        """How far each cell's detail is from the last thumbnail's, in grey levels, before any `revise`."""
        self.moving = self.was_moving = self.covered = self.altered = np.zeros(self.shape, bool)
        self._whitened = self._was_whitened = np.zeros(self.shape, bool)
        self.in_view, self._exposure = np.ones(self.shape, bool), np.zeros(3)
        self.usual_colour = self._median(self.colour)
        self._recoloured_for = np.zeros(self.shape, int)

    def update(self, thumbnail: Image, in_view: Cells) -> None:
        self._previous, self.was_moving, self._was_whitened = self.detail, self.moving, self._whitened
        self.revise(thumbnail, in_view)
        self.change = self._change

    def revise(self, thumbnail: Image, in_view: Cells) -> None:
        """Take a better aligned thumbnail of the same frame."""
        self.in_view, self.colour = in_view, colours_of(thumbnail)
        exposure = self._median(self.colour - self.table_colour)
        self.colour -= np.tile(exposure, (self.shape[1], 1))  # NumPy is slow to broadcast three values.
        self.grey = cv2.convertScaleAbs(cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY), alpha=np.exp(-exposure.mean()))
        self._threshold = _DETAIL_CHANGE * max(float(self.grey[::5, ::5].max()), 80)
        self.detail = detail_of(self.grey)
        self._contrast = contrast_of(self.detail)
        self._change = greatest_per_cell(cv2.absdiff(self.detail, self._previous)) * in_view
        self._whitened = self._backs & (whiteness_of(self.colour) > whiteness_of(self.table_colour) + _TURNED_UP)
        self.moving = (self._change > int(self._threshold)) & ~self._just_turned_up()
        self.altered = self.differs(self._table_detail)
        recoloured = is_recoloured(self.colour - self.table_colour)
        self._recoloured_for = (self._recoloured_for + 1) * recoloured
        self.covered = self.altered | recoloured | ~self.known | ~in_view
        self._exposure = exposure

    @property
    def steady(self) -> Cells:
        steady: Cells = self.in_view & (neighbours(self.moving) <= _MOST_MOVING)
        return steady

    def like_table(self, window: Window) -> Cells:
        """The cells that have the colour of most of the table."""
        return ~is_recoloured(self.colour[window] - self.usual_colour)

    def learn_table_colour(self) -> None:
        if len(bare := self.table_colour[self.known & ~self.paper]):
            self.usual_colour = quantile(bare, 0.5)

    def under_something(self, window: Window) -> Cells:
        """The cells around which most of the bare table has lately changed colour."""
        bare = self.known & ~self.paper
        changed = bare & (self._recoloured_for > 0) & (self._recoloured_for < _LONGEST_LEAN)
        changed_near, bare_near = (cv2.blur(cells.astype(np.float32), _NEARBY)[window] for cells in (changed, bare))
        return changed_near > _NEARLY_ALL * bare_near + 1e-3

    def plainly_bare(self, window: Window, like_table: Cells) -> Cells:
        """The cells that look as they did when bare, and those of the table's colour that are new or far from edges."""
        near_an_edge = cv2.dilate(self._sharp(self._contrast).astype(np.uint8), np.ones(_NEARBY, np.uint8))[window] > 0
        as_it_was = ~(self.covered | self.paper)[window]
        return as_it_was | (like_table & ~(self.known[window] & near_an_edge))

    def is_disturbed(self) -> bool:
        """Whether most of the table's sharp features have changed, as after a knock. Arms alone do not do that."""
        sharp = self._sharp(self._table_contrast) & self.known & self.in_view
        return int(np.count_nonzero(sharp & self.altered)) > _MOST * max(int(np.count_nonzero(sharp)), 20)

    def is_another_scene(self) -> bool:
        """Whether even the bare table has changed, in colour, brightness or detail."""
        bare = self.known & self.in_view & ~self.paper
        relit = np.ptp(self._exposure) > 3 * COLOUR_CHANGE or abs(self._exposure.mean()) > 2 * BRIGHTNESS_CHANGE
        return bool(relit) or int((bare & self.covered).sum()) > _NEARLY_ALL * int(bare.sum())

    def unreadable(self) -> bool:
        """Whether the picture is shaking, or has lost its sharp features, as when focus hunts."""
        sharp, now = self._sharp(self._table_contrast), self._sharp(self._contrast)
        shaking = np.count_nonzero(now & self.moving) > _MOST * np.count_nonzero(now)
        return bool(shaking or now.sum() < _MOST * sharp.sum())

    def differs(self, detail: Image) -> Cells:
        """The cells whose detail is not as it was in an earlier thumbnail."""
        return (greatest_per_cell(cv2.absdiff(self.detail, detail)) > int(self._threshold)) & self.in_view

    def learn_clear_cells(self, window: Window, look: Look) -> None:
        clear = ~self.moving[window] & (look.surfaces >= Surface.CARD)
        copy_cells(self.detail, self._table_detail, window, clear)
        copy_cells(self.grey, self.table_grey, window, clear)
        self.table_colour[window][clear] = self.colour[window][clear]
        self._table_contrast[window][clear] = self._contrast[window][clear]
        self.known[window] |= clear
        self.paper[window][clear] = look.surfaces[clear] == Surface.CARD
        backs = np.zeros(self.shape, np.uint8)
        for card in (card for card in look.cards if card.log_chances is None):
            cv2.fillConvexPoly(backs, (card.pose.corners * CELLS).astype(np.int32), (1,))
        self._backs[window][clear] = ((backs[window] > 0) & self.paper[window])[clear]

    def _just_turned_up(self) -> Cells:
        """Where a face has lingered in the place of a back. It may be played before it ever lies still."""
        middles = neighbours(self._whitened & self._was_whitened) >= _LEAST_OF_A_FACE
        return neighbours(middles) > 0

    def _sharp(self, contrast: Image) -> Cells:
        return contrast > int(2 * self._threshold)

    def _median(self, colours: Image) -> Image:
        in_view = self.in_view[::2, ::2].ravel()
        return quantile(colours[::2, ::2].reshape(-1, 3).compress(in_view | ~in_view.any(), 0), 0.5)
