"""Measure a camera's slant from the shapes of the cards, and find cards by looking as if from above."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from nertz_models.detector import Detector, Find
from nertz_models.maps import CARD_WIDTH
from nertz_models.pose import CARD_ASPECT, Image, Pose, Vector, project, scaling, warp
from nertz_vision.media.pixels import Size
from nertz_vision.reading.scale import FRAME_TO_CARD

LEAST_CARDS = 4
"""The shapes of fewer cards do not say which way a camera leans."""

_FOCAL_LENGTHS = (0.95, 0.7, 1.3)  # Of the picture's longer side. Most phones and webcams are near the first.
_SLIGHT = np.radians(24)
_PROPPED = np.radians(48)
_STEEPEST = np.radians(66)
_LEAST_GAIN = 0.02  # Decks differ in shape, so a slant must explain each card this much better than none does.
_CLEAR_SCORE = 0.45
_MOST_STRETCH = 2.2  # Nearer the horizon than this, a card has too few pixels to read.
_LARGEST_SIDE = 55  # In card widths.


@dataclass(frozen=True)
class Slant:
    """The camera leans `tilt` radians from overhead. `towards` is 0 when the far side is the picture's top."""

    tilt: float
    towards: float = 0.0
    focal_length: float = _FOCAL_LENGTHS[0]

    @property
    def levelling(self) -> Vector:
        """The homography to an overhead view, from a picture whose middle is the origin and whose longer side is 1."""
        turn = cv2.Rodrigues(self.tilt * np.array([np.cos(self.towards), np.sin(self.towards), 0]))[0]
        return np.asarray(turn @ np.diag([1, 1, self.focal_length]))


@dataclass(frozen=True, eq=False)
class Plan:
    """The table from above, in card widths. `to_picture` takes it to pixels, and `extent` spans what can be read."""

    to_picture: Vector
    extent: Vector

    @staticmethod
    def of(size: Size, slant: Slant, cards: Sequence[Pose]) -> Plan:
        levelling = slant.levelling @ _centring(size)
        levelling = scaling(1 / float(np.median([card.projected(levelling).width for card in cards]))) @ levelling
        return Plan.spanning(size, levelling, np.median([card.centre for card in cards], axis=0))

    @staticmethod
    def spanning(size: Size, levelling: Vector, middle: Vector) -> Plan:
        """All of a picture that can be read, from a homography to card widths and a pixel that is among the cards."""
        levelling = levelling * np.sign(levelling[2] @ (*middle, 1))
        grid = np.stack(np.meshgrid(*(np.linspace(0, side, 20) for side in size)), -1).reshape(-1, 2)
        depths = grid @ levelling[2, :2] + levelling[2, 2]
        readable = project(levelling, grid[depths > levelling[2] @ (*middle, 1) / _MOST_STRETCH])
        least, most = readable.min(0), readable.max(0)
        extent = np.minimum(most - least, _LARGEST_SIDE)
        corner = np.clip(project(levelling, middle) - extent / 2, least, most - extent)
        return Plan(np.linalg.inv(scaling(1, -corner) @ levelling), extent)

    def find(self, detector: Detector, picture: Image, card_width: float = 1) -> list[Find]:
        """Poses are in the picture's pixels."""
        to_picture = self.to_picture @ scaling(1 / CARD_WIDTH)
        width, height = np.ceil(self.extent * CARD_WIDTH).astype(int).clip(1).tolist()
        finds = detector.detect(warp(picture, to_picture, (width, height)), card_width * CARD_WIDTH).finds
        placed = (find.projected(to_picture) for find in finds)
        return [find for find in placed if (find.anchor >= 0).all() and (find.anchor <= picture.shape[1::-1]).all()]


def find_from_above(detector: Detector, picture: Image, finds: Sequence[Find]) -> list[Find]:
    """What the overhead view finds, if the cards that the detector `finds` as they are suggest that it does better."""
    size = picture.shape[1], picture.shape[0]

    def levelled(slant: Slant) -> list[Find]:
        return Plan.of(size, slant, cards).find(detector, picture)

    if len(cards := clear_cards(finds)) < LEAST_CARDS:
        return []
    # The detector understates a steep slant, so the usual one is tried whatever the cards' shapes say.
    trials = [slant for slant in (fit_slant(size, cards), Slant(_PROPPED)) if slant.tilt > _SLIGHT]
    plain, *others = map(levelled, [Slant(0), *trials])
    best = max([plain, *others], key=_quality)
    if best is plain:
        return []
    for _ in range(2):
        if len(cards := clear_cards(best)) >= LEAST_CARDS:
            best = levelled(fit_slant(size, cards))
    if _quality(best) <= _quality(plain) or not cards:
        return []
    return best + Plan.of(size, fit_slant(size, cards), cards).find(detector, picture, FRAME_TO_CARD)


def clear_cards(finds: Sequence[Find]) -> list[Pose]:
    """The faces and backs that are plain to see, each once. Of two outlines, the smaller may be a printed frame."""
    cards: list[Pose] = []
    for find in sorted(finds, key=lambda find: -find.score * find.pose.width**0.25):
        if find.score > _CLEAR_SCORE and not find.part.is_index:
            cards += [find.pose] * all(np.linalg.norm(find.anchor - card.centre) > card.width / 2 for card in cards)
    return cards


def fit_slant(size: Size, cards: Sequence[Pose]) -> Slant:
    """The slant under which the cards come nearest to being rectangles of one size."""
    slants, levellings = _slants()
    misfits = misfit(levellings @ _centring(size), cards)
    best = int(misfits.argmin())
    return slants[best] if len(cards) >= LEAST_CARDS and misfits[best] < misfits[0] - _LEAST_GAIN else Slant(0)


def misfit(levellings: Vector, cards: Sequence[Pose]) -> Vector:
    """For each homography, how far it leaves the average card from the shape of a card and the size of the others."""
    sides = np.array([(card.centre, card.centre + card.across / 8, card.centre + card.down / 8) for card in cards])
    levelled = project(levellings[:, None, None], sides) @ (1, 1j)
    across, down = (levelled[:, :, side] - levelled[:, :, 0] for side in (1, 2))
    shape = down / across / (1j * CARD_ASPECT)
    shape = np.where(shape.real < 0, -shape.conj(), shape)  # A mirror changes nothing.
    size = np.log(abs(across * down)) / 2
    errors = np.hypot(np.log(abs(shape)), np.angle(shape)) + abs(size - np.median(size, axis=1, keepdims=True))
    misfits: Vector = np.nan_to_num(errors, nan=9).mean(1)
    return misfits


@cache
def _slants() -> tuple[list[Slant], Vector]:
    """Those that are tried, starting with none, and their levellings."""
    slants = [Slant(0)] + [
        Slant(tilt, towards, focal_length)
        for focal_length in _FOCAL_LENGTHS
        for tilt in np.linspace(np.radians(12), _STEEPEST, 19).tolist()
        for towards in np.radians(range(0, 360, 8)).tolist()
    ]
    return slants, np.array([slant.levelling for slant in slants])


def _centring(size: Size) -> Vector:
    return scaling(1 / max(size), -np.array(size) / max(size) / 2)


def _quality(finds: Sequence[Find]) -> float:
    return sum(find.score**3 for find in finds)
