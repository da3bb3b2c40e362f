"""The lake's piles and their cards, as its search has worked them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nertz_engine.cards import KING
from nertz_models.pose import Vector
from nertz_vision.inference.deck import RANK
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place

_LANDING_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class LakeCard:
    """A card that came to rest in the lake, or that must have if it was not `seen`.

    `legibility` is the cost of saying that it was misread, and `weight` that of ignoring all its tracklets. `tracklet`
    is the best of those. It is `wrong` if it does not fit its pile, and `built_on` if a card that fits came after it.
    It is `on_unseen` if the card under it came at the same time, and so was never on top. It `is_guess` if nothing
    says that it came, but nothing rules that out.
    """

    card: int
    pile: int
    depth: int
    when: Span
    at: Vector
    wrong: bool = False
    legibility: float = 0.0
    weight: float = 0.0
    tracklet: Tracklet | None = None
    built_on: bool = False
    on_unseen: bool = False
    is_guess: bool = False
    peeps_out: bool = False
    """Whether its index was read, at rest, under later cards."""
    due: int | None = None
    """The card that would have fitted, if this one is wrong."""

    @property
    def seen(self) -> bool:
        return self.legibility > 0.5

    @property
    def rested(self) -> bool:
        return self.tracklet is not None and self.tracklet.let_go

    @property
    def other_name(self) -> int | None:
        """A wrong card may be the right one misread, and one that was taken to be misread may be wrong."""
        if not self.tracklet:
            return None
        read = int(self.tracklet.chances.argmax())
        return self.due if read == self.card else read

    @property
    def appearance(self) -> Vector | None:
        return self.tracklet.appearance if self.tracklet else None


class TrackedPile(NamedTuple):
    """One of the lake's piles, from the bottom up. `shown` has the tracklets of its top card."""

    cards: tuple[LakeCard, ...]
    place: Place
    shown: tuple[Tracklet, ...] = ()

    @property
    def last_shown(self) -> Tracklet | None:
        return max(self.shown, key=lambda tracklet: tracklet.last, default=None)


def lake_cards(piles: Sequence[TrackedPile]) -> list[LakeCard]:
    return sorted((card for pile in piles for card in pile.cards), key=lambda card: card.when.latest)


def next_cards(piles: Sequence[TrackedPile], until: float) -> Iterator[LakeCard]:
    """For each unfinished pile that was last seen before a time, the card that may have been played on it since."""
    for pile in piles:
        if (shown := pile.last_shown) and shown.last < until and RANK[(top := pile.cards[-1]).card] != KING:
            when = Span(shown.last, min(shown.gone, until + _LANDING_SECONDS))
            yield LakeCard(top.card + 1, top.pile, top.depth + 1, when, shown.pose.centre, is_guess=True)
