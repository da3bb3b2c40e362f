"""When cards moved, as plainly seen, with no search for what the moves were."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from nertz_engine.cards import ACE
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops

_LEGIBLE = 0.7


class MoveKind(Enum):
    """How a new top card fits the old: it `ROSE` as in the lake, or was `BUILT` down as in a river."""

    ROSE = auto()
    BUILT = auto()
    OTHER = auto()


class PileMove(NamedTuple):
    """A place's top card changed to `card`, out of sight."""

    when: Span
    card: int
    kind: MoveKind

    @property
    def t(self) -> float:
        return min(self.when.latest, self.when.earliest + 1)


def moves(places: Iterable[Place], during: Span) -> list[PileMove]:
    found = []
    for place in places:
        rested = [top for top in tops(place.during(during)) if top.let_go and top.chance > _LEGIBLE]
        if rested and rested[0] is place.tracklets[0] and rested[0].since > during.earliest:
            kind = MoveKind.ROSE if rested[0].card.rank == ACE else MoveKind.OTHER
            found.append(PileMove(Span(rested[0].since, rested[0].first), int(rested[0].chances.argmax()), kind))
        for before, after in pairwise(rested):
            if (old := before.card) != (new := after.card):
                kind = (
                    MoveKind.ROSE if new.fits_lake(old) else MoveKind.BUILT if new.fits_river(old) else MoveKind.OTHER
                )
                found.append(PileMove(Span(after.since, after.first), int(after.chances.argmax()), kind))
    return sorted(found, key=lambda move: move.t)


def count_begun(some: Sequence[PileMove], start: float, end: float) -> int:
    """How many of the moves may first have begun between two times."""
    return sum(start < move.when.earliest <= end for move in some)
