"""Everything on and over the table at one time, as plain values."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from nertz_datasets.film.staging.motion import TablePose
from nertz_engine import Card

HEAD_RADIUS = 115.0
"""In millimetres of table: a head is nearer the camera, so it hides more than its own size."""
SHOULDERS_MM = (500.0, 240.0)


class PileKind(StrEnum):
    NERTZ = "nertz"
    COLUMN = "column"
    WASTE = "waste"
    STREAM = "stream"
    LAKE = "lake"
    SPREAD = "spread"
    # The rules know none of these: cards that are on their way somewhere, set aside, shuffled or counted.
    LOOSE = "loose"
    DEAD_PILES = "dead_piles"
    DECK = "deck"
    UNSORTED = "unsorted"
    CUT = "cut"
    IN_HAND = "in_hand"
    NERTZ_COUNTED = "nertz_counted"
    SORTED = "sorted"
    LAKE_COUNTED = "lake_counted"


class PileId(NamedTuple):
    """Names a pile. `number` tells columns apart, and lake piles, which have no seat."""

    kind: PileKind
    seat: int | None = None
    number: int = 0


class PlacedCard(NamedTuple):
    """One seat's copy of a card. It lies over those of a lower `layer`; `breadth` dips to 0 as it is flipped."""

    card: Card
    owner: int
    place: PileId
    pose: TablePose
    face_up: bool
    layer: float
    breadth: float = 1.0


Piles = Mapping[PileId, tuple[PlacedCard, ...]]


def bottom_first(cards: Iterable[PlacedCard]) -> tuple[PlacedCard, ...]:
    return tuple(sorted(cards, key=lambda card: card.layer))


class Arm(NamedTuple):
    """One arm of a player.

    `pose` is at the fingertips, with y running up the arm. What it `holds` is given in that frame, bottom first.
    """

    seat: int
    player: int
    is_left: bool
    pose: TablePose
    shoulder: complex
    holds: tuple[PlacedCard, ...]


class UpperBody(NamedTuple):
    """A player's head and shoulders.

    `pose` is between the shoulders, with y running backwards. Sitting upright, they are at `chair`.
    """

    seat: int
    player: int
    pose: TablePose
    head: complex
    chair: complex

    @property
    def lean(self) -> float:
        return abs(self.pose.at - self.chair)


class StagedMoment(NamedTuple):
    """Every card and person at one time. Each card is in just one of `piles`, `moving` and an arm's `holds`.

    `piles` has the cards that lie still, bottom first. A pile that has not changed is the same object from moment to
    moment, so `is` finds the changes. A `moving` card is being lifted, laid or pushed, and its `place` is its goal.
    """

    piles: Piles
    moving: tuple[PlacedCard, ...]
    arms: list[Arm]
    bodies: list[UpperBody]
