"""A deck as sprites: printed faces and a back, cut from one paper."""

from functools import cache

import cv2
import numpy as np

from nertz_datasets.art.faces import HEIGHT, WIDTH, Faces
from nertz_datasets.paint import Image, any_colour, sprite_of

_POKER_MM = (63.0, 88.0)
_BRIDGE_MM = (57.0, 89.0)


class Deck:
    """One deck's sprites. Faces are printed when first asked for, since a picture shows few of them."""

    def __init__(self, faces: Faces, back: Image, rng: np.random.Generator, four_indices: bool) -> None:
        self.size_mm = _BRIDGE_MM if rng.random() < 0.3 else _POKER_MM
        self.four_indices, self.print = four_indices, faces
        tint, fading = np.array(any_colour(rng, 236, 252)) / 255, rng.uniform(0, 0.14)
        on_paper = np.column_stack([np.diag(tint * (1 - fading)), tint * 255 * fading])
        outline = _rounded(int(rng.integers(6, 13)))

        def cut(print_on_white: Image) -> Image:
            """Any BGR print as a card of this deck."""
            sheet = cv2.resize(print_on_white, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
            return sprite_of(cv2.transform(sheet, on_paper), outline)

        self.cut, self.back = cut, cut(back)
        self.face: Faces = cache(lambda card: cut(faces(card)))


def _rounded(radius: int) -> Image:
    fine = np.zeros((HEIGHT * 2, WIDTH * 2), np.uint8)
    fine[radius * 2 : -radius * 2, radius * 2 : -radius * 2] = 255
    outside = cv2.distanceTransform(cv2.bitwise_not(fine), cv2.DIST_L2, 5)
    return cv2.resize((outside <= radius * 2).astype(np.uint8) * 255, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
