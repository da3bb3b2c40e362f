"""Sort the cards of one picture into piles, each from its most covered card to its top."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from nertz_models.detector import Detector
from nertz_models.pose import CARD_ASPECT, Image, Pose, Vector
from nertz_vision.reading.cards import FoundCard
from nertz_vision.reading.overlaps import lying_on
from nertz_vision.reading.spreads import find_spreads

# In card widths. Neighbouring columns touch along a side, so a long thin overlap is not enough.
_LEAST_OVERLAP = 0.27
_LEAST_OVERLAP_OF_OUTLINES = 0.1  # A face, or two indices, fix an outline better than one index does.
_LEAST_SPREAD = 4  # Fewer cards fall into a row by chance, as in a heap.
_LEAST_CHANCE = 0.2  # Below this, a card of a spread is counted but not named.

_Row = tuple[FoundCard, ...]


@dataclass(frozen=True)
class Pile:
    """`cards` holds the face-up ones that have a name, and `unnamed` counts the others."""

    at: Vector
    cards: list[FoundCard]
    unnamed: int = 0


def sort_into_piles(detector: Detector, picture: Image, cards: Sequence[FoundCard]) -> list[Pile]:
    cards = [card if card.whole else _shaped_like_neighbour(card, cards) for card in cards]
    faces = [card for card in cards if card.face_up]
    spreads = [spread for spread in find_spreads(faces) if spread.sideways and len(spread.cards) >= _LEAST_SPREAD]
    in_gaps = {tuple(faces[n] for n in spread.cards): spread.unnamed for spread in spreads}
    piles = []
    for group in _overlapping(cards, in_gaps):
        row = next((row for row in in_gaps if row[0] in group), ())
        ordered = _in_order(detector, picture, [card for card in group if card.face_up], row)
        named = [card for card in ordered if card not in row or _has_a_name(card, row)]
        unnamed = len(ordered) - len(named) + in_gaps.get(row, 0)
        piles.append(Pile(np.maximum((ordered or group)[-1].pose.centre, 0), named, unnamed))
    return sorted(piles, key=lambda pile: pile.at.tolist())


def _shaped_like_neighbour(card: FoundCard, cards: Sequence[FoundCard]) -> FoundCard:
    """An index says which way its card lies, but a whole card nearby says better how large it is."""
    index = card.reads[0].find
    faces = (other.pose for other in cards if other.whole and other.face_up)
    face = min(faces, key=lambda face: math.dist(face.centre, index.anchor), default=card.pose)
    to_picture = np.column_stack([face.across, face.down / CARD_ASPECT])
    down = np.linalg.solve(to_picture, card.pose.down)
    x, y = down / np.hypot(*down)
    pose = Pose.anchored(index.part, index.anchor, to_picture @ (y, -x), to_picture @ (x, y) * CARD_ASPECT)
    return FoundCard(pose, card.reads)


def _overlapping(cards: Sequence[FoundCard], rows: Collection[_Row]) -> list[list[FoundCard]]:
    """Groups of cards that overlap. Each of the `rows` is in a group of its own, whatever it touches."""
    groups = DisjointSet(cards)
    for row in rows:
        for card in row:
            groups.merge(row[0], card)
    overlaps = {pair: _overlap(*pair) for pair in combinations(cards, 2)}
    for pair in sorted((pair for pair in overlaps if overlaps[pair] > 1), key=overlaps.__getitem__, reverse=True):
        if not all(any(groups.connected(card, row[0]) for row in rows) for card in pair):
            groups.merge(*pair)
    return [[card for card in cards if card in group] for group in groups.subsets()]


def _in_order(detector: Detector, picture: Image, faces: list[FoundCard], row: _Row) -> list[FoundCard]:
    """From the most covered to the top one. Those in the `row` keep its order."""
    if len(row) == len(faces):
        return list(row)
    on_top = lying_on(detector, picture, faces).clip(0)
    left, ordered = list(range(len(faces))), list[FoundCard]()
    while left:
        ordered.append(faces[left.pop(int(on_top[np.ix_(left, left)].sum(1).argmin()))])
    next_in_row = iter(row)
    return [next(next_in_row) if card in row else card for card in ordered]


def _has_a_name(card: FoundCard, row: _Row) -> bool:
    """A spread is nearly always of one deck, so a doubtful card is not the twin of a surer one."""
    has_twin = any(other.card == card.card and other.chance > card.chance for other in row)
    return card.is_legible or (card.chance > _LEAST_CHANCE and not has_twin)


def _overlap(one: FoundCard, other: FoundCard) -> float:
    """Above 1 if the shape that two cards share is thick enough to make them one pile."""
    if math.dist(one.pose.centre, other.pose.centre) > 2 * one.pose.width:
        return 0
    area, shared = cv2.intersectConvexConvex(one.pose.corners.astype(np.float32), other.pose.corners.astype(np.float32))
    thickness = area / max(*cv2.minAreaRect(shared)[1], 1) / one.pose.width if area else 0
    are_outlined = all(card.whole or len(card.indices) > 1 for card in (one, other))
    return thickness / (_LEAST_OVERLAP_OF_OUTLINES if are_outlined else _LEAST_OVERLAP)
