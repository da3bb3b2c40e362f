"""All that may be true of each card that was put down: who played it and from where, or that no one did."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from nertz_engine import Pile
from nertz_vision.inference.costs import COSTS, Features
from nertz_vision.inference.counts.lateness import Timings
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.findings import Placed
from nertz_vision.tracking import Span

_COSTS = COSTS["play"]


class Vanished(NamedTuple):
    """A card that seemed to leave a seat's piles, and was not seen to land."""

    card: int
    when: Span


class Outcome(NamedTuple):
    """One answer about one card. With no `origin`, it was not played. `scores` is the deck that has it in the lake.

    It `uses` some things that a hand has just one of, such as a deck's copy of a card. If it `needs` one, it is
    possible only once another outcome has used that.
    """

    features: tuple[Features, ...]
    cost: float
    origin: Origin | None = None
    in_time: bool = True
    scores: int | None = None
    uses: tuple[Hashable, ...] = ()
    needs: Hashable = None


class Unknown(NamedTuple):
    """A card, and its outcomes. It drops out if another outcome uses its `unless`."""

    subject: Placed | Vanished
    outcomes: list[Outcome]
    unless: Hashable = None


def not_played(features: Features) -> Outcome:
    return Outcome((features,), _COSTS.of(features))


def departure(origin: Origin) -> Hashable:
    """What names a card's leaving its pile. A card that was seen to go must have gone somewhere."""
    if origin.pile is None:
        return "left the river", origin.seat, origin.card
    if origin.pile is Pile.NERTZ and origin.seen:
        return "left the Nertz pile", origin.seat, origin.seen
    return "first played", origin.seat, origin.card


def played(
    origin: Origin, scores: int | None, features: Features, timings: Timings, also: Sequence[Hashable] = ()
) -> Iterator[Outcome]:
    """An outcome for each of the timings. Each uses up its card, and perhaps `also` other things."""
    uses = {departure(origin), *also}
    if origin.pile:
        uses.add(("first played", origin.seat, origin.card))
    if scores is not None:
        uses.add(("in the lake", scores, origin.card))
    cost = origin.cost + _COSTS.of(features)
    for in_time, timing in timings:
        parts = origin.features, features, timing
        yield Outcome(parts, cost + _COSTS.of(timing), origin, in_time, scores, tuple(uses))
