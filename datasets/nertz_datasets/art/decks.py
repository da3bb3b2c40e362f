"""A deck as sprites: printed faces and a back, cut from one paper."""

from collections.abc import Callable

import cv2
import numpy as np

from nertz_datasets.art.faces import HEIGHT, WIDTH
from nertz_datasets.paint import Image, any_colour, sprite_of
from nertz_engine import Card

_POKER_MM = (63.0, 88.0)
_BRIDGE_MM = (57.0, 89.0)


class Deck:
    """One deck's sprites. Faces are printed when first asked for, since a picture shows few of them."""

    def __init__(
        self, faces: Callable[[Card], Image], back: Image, rng: np.random.Generator, four_indices: bool
    ) -> None:
        self.size_mm = _BRIDGE_MM if rng.random() < 0.3 else _POKER_MM
        self.four_indices = four_indices
        self.print = faces
        self._printed: dict[Card, Image] = {}
        self._paper = any_colour(rng, 236, 252)
        self._fading = rng.uniform(0, 0.14)
        self._outline = _rounded(int(rng.integers(6, 13)))
        self.back = self.cut(back)

    def face(self, card: Card) -> Image:
        if card not in self._printed:
            self._printed[card] = self.cut(self.print(card))
        return self._printed[card]

    def cut(self, print_on_white: Image) -> Image:
        """Any BGR print as a card of this deck."""
        sheet = cv2.resize(print_on_white, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        tint = np.array(self._paper) / 255
        on_paper = cv2.transform(
            sheet, np.column_stack([np.diag(tint * (1 - self._fading)), tint * 255 * self._fading])
        )
        return sprite_of(on_paper, self._outline)


def _rounded(radius: int) -> Image:
    fine = np.zeros((HEIGHT * 2, WIDTH * 2), np.uint8)
    fine[radius * 2 : -radius * 2, radius * 2 : -radius * 2] = 255
    outside = cv2.distanceTransform(cv2.bitwise_not(fine), cv2.DIST_L2, 5)
    return cv2.resize((outside <= radius * 2).astype(np.uint8) * 255, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
