"""Choose where to look, by what has changed since each cell was last looked at. Looks are most of the work."""

import cv2
import numpy as np

from nertz_vision.sightings import Cells, Look, Surface
from nertz_vision.watcher.cells import Window, copy_cells, is_recoloured, neighbours, quantile, whiteness_of
from nertz_vision.watcher.motion import Motion

# In log units.
_OFF_WHITE = 0.3
_WHITER = 0.08
_SWAY_BRIGHTNESS = 0.25  # A person who shifts a little changes a cell's brightness by less than this.

_FEW_CELLS = 30  # Too little paper to tell how white a card is.
_MOST = 0.6
_NEARBY = (9, 9)
_AROUND = np.ones((5, 5), np.uint8)


class Changes:
    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._detail, self._colour = motion.detail.copy(), motion.colour.copy()
        self._person = np.zeros(motion.shape, bool)

    def settled(self) -> list[Window]:
        """Where a card may have come or gone, and nothing moves now.

        White on the table is worth a look at once. Anything else matters only where a card lay, and is mostly a hand,
        so it must keep still for longer.
        """
        motion = self._motion
        changed = (motion.altered | ~motion.known) & ~motion.moving & motion.differs(self._detail)
        if not (changed := changed & (neighbours(changed) >= 3) & (neighbours(motion.moving) <= 2)).any():
            return []
        same_person = self._same_person()
        prompt = neighbours(self._like_paper() & ~same_person) >= 2
        lasting = motion.paper & (neighbours(motion.moving | motion.was_moving) <= 1)
        return _around(changed & (prompt | lasting) & ~same_person)

    def may_hold_cards(self) -> list[Window]:
        """Where cards lie, and whatever else has changed."""
        motion = self._motion
        differs = motion.differs(self._detail) | is_recoloured(motion.colour - self._colour)
        changed = differs & motion.covered & motion.steady & ~self._same_person()
        return _around((motion.paper & motion.in_view) | (changed & (neighbours(changed) >= 4)))

    def looked(self, window: Window, look: Look) -> None:
        motion = self._motion
        seen = ~motion.moving[window] & motion.steady[window]
        copy_cells(motion.detail, self._detail, window, seen)
        self._colour[window][seen] = motion.colour[window][seen]
        self._person[window][seen] = look.surfaces[seen] == Surface.PERSON
        motion.learn_clear_cells(window, look)

    def _same_person(self) -> Cells:
        """Where a person was found, and the colour is still theirs. People are never still, and may wear white.

        Most of them must still be there, or this could be a card that a white sleeve has left behind.
        """
        same = self._person & ~is_recoloured(self._motion.colour - self._colour, _SWAY_BRIGHTNESS)
        same_near, person_near = (cv2.blur(cells.astype(np.float32), _NEARBY) for cells in (same, self._person))
        still_there: Cells = same & (same_near > _MOST * person_near)
        return still_there

    def _like_paper(self) -> Cells:
        """The cells that are about as white as a card in this light, and are not just a pale table."""
        motion = self._motion
        whiteness = whiteness_of(motion.colour)
        if len(paper := whiteness[motion.paper & ~motion.covered]) <= _FEW_CELLS:
            return np.ones(motion.shape, bool)
        paper_white = float(quantile(paper, 0.6))
        if paper_white > motion.usual_colour.min() + 2 * _WHITER:
            stands_out = whiteness > whiteness_of(motion.table_colour) + _WHITER
        else:
            stands_out = motion.altered  # On a white table, only its print and its edges show a card.
        like_paper: Cells = (whiteness > paper_white - _OFF_WHITE) & (stands_out | motion.paper | ~motion.known)
        return like_paper


def _around(cells: Cells) -> list[Window]:
    if not cells.any():
        return []
    _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(cells.astype(np.uint8), _AROUND))
    return [(slice(y, y + height), slice(x, x + width)) for x, y, width, height, _ in boxes[1:].tolist()]
