"""A folder of 52 card pictures, named like `10H.webp`, and the parts that printed decks can borrow from it."""

from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np

from nertz_datasets.art.faces import HEIGHT, WIDTH
from nertz_datasets.art.glyphs import cropped
from nertz_datasets.paint import Image, to_bytes
from nertz_engine import DECK, Card, InputError, Suit

_COURT_SIDE = round(WIDTH * 0.18)
_COURT_TOP = round(HEIGHT * 0.09)


def load_bgra(path: Path) -> Image:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED) if path.stat().st_size else None
    if picture is None:
        raise InputError(f"{path} is not a picture. Take it out of the art folder.")
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGRA if picture.ndim == 2 else cv2.COLOR_BGR2BGRA)


def without_outline(card: Image) -> Image:
    """BGR, with the dark rim that drawn cards have and real ones lack painted over from within."""
    inside = cv2.erode(card[..., 3], np.ones((9, 9), np.uint8), borderValue=(0,)) > 250
    rim = inside & (cv2.erode(inside.astype(np.uint8), np.ones((7, 7), np.uint8)) == 0)
    return np.where(inside[..., None], card[..., :3], np.median(card[rim][:, :3], axis=0).astype(np.uint8))


class Scans:
    def __init__(self, folder: Path) -> None:
        self._files = {path.stem.upper(): path for path in folder.iterdir()}
        for card in DECK:
            if str(card) not in self._files:
                raise InputError(f"{folder} has no picture of {card}. Add one, or take the deck out of the art folder.")
        self.face = cache(self._whitened)

    def court(self, card: Card) -> Image:
        return self.face(card)[_COURT_TOP:-_COURT_TOP, _COURT_SIDE:-_COURT_SIDE]

    @cached_property
    def lends_parts(self) -> bool:
        """Whether the index keeps clear of the court picture, so that the picture does not give the rank away."""
        return not self._ink(Card.parse("AC"))[_COURT_TOP : HEIGHT // 4, _COURT_SIDE + 1 : WIDTH // 3].any()

    @cached_property
    def four_indices(self) -> bool:
        return bool(self._ink(Card.parse("AC"))[8 : HEIGHT // 5, -WIDTH // 5 : -4].mean() > 20)

    @cached_property
    def signs(self) -> list[Image]:
        """The upper pip of each two."""
        signs = []
        for suit in Suit:
            _, blots, _, centres = cv2.connectedComponentsWithStats(self._ink(Card(2, suit)))
            upper = 1 + np.linalg.norm(centres[1:] - (WIDTH / 2, HEIGHT / 4), axis=1).argmin()
            signs.append(cropped((blots == upper).astype(np.uint8) * 255))
        return signs

    def _whitened(self, card: Card) -> Image:
        """The face on white paper, whatever light it was photographed in."""
        picture = without_outline(load_bgra(self._files[str(card)]))
        face = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        return to_bytes(face * (255 / np.percentile(face, 85, axis=(0, 1)).clip(1)))

    def _ink(self, card: Card) -> Image:
        return np.where(self.face(card).min(axis=2) < 150, 255, 0).astype(np.uint8)
