"""When cards moved, as plainly seen, with no search for what the moves were."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from nertz_engine.cards import ACE
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops

_LEGIBLE = 0.7


class PileMove(NamedTuple):
    """A place's top card changed to `card`, out of sight. It `rose` as in the lake, or was `built` as in a river."""

    when: Span
    card: int
    rose: bool
    built: bool = False

    @property
    def t(self) -> float:
        return min(self.when.latest, self.when.earliest + 1)


def moves(places: Iterable[Place], during: Span) -> list[PileMove]:
    found = []
    for place in places:
        rested = [top for top in tops(place.during(during)) if top.let_go and top.chance > _LEGIBLE]
        if rested and (first := rested[0]) is place.tracklets[0] and first.since > during.earliest:
            found.append(PileMove(Span(first.since, first.first), int(first.chances.argmax()), first.card.rank == ACE))
        for before, after in pairwise(rested):
            if (old := before.card) != (new := after.card):
                when, card = Span(after.since, after.first), int(after.chances.argmax())
                found.append(PileMove(when, card, rose=new.fits_lake(old), built=new.fits_river(old)))
    return sorted(found, key=lambda move: move.t)


def count_begun(some: Sequence[PileMove], start: float, end: float) -> int:
    """How many of the moves may first have begun between two times."""
    return sum(start < move.when.earliest <= end for move in some)
