"""Keep what was measured of each card that has settled, so that an account costs about the same all through a hand."""

from collections.abc import Iterator, Sequence

from nertz_vision.inference.counts.groups import narrowed
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.outcomes import Outcome, Unknown
from nertz_vision.inference.counts.placements import Placement, measure
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.arms import Arms
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

_Key = tuple[int | None, int, Span]


class SettledCards:
    """Each settled card's placement, and its outcomes as they were weighed when it settled."""

    def __init__(self, arms: Arms) -> None:
        self._arms = arms
        self._placements: dict[_Key, Placement] = {}
        self._outcomes: dict[_Key, list[Outcome]] = {}

    def settle(self, lake: Sequence[LakeCard], table: Sequence[SeatCards], lateness: Lateness, until: float) -> None:
        due = [(at, placed) for at, placed in _placed(lake, table) if placed.when.latest <= until]
        if all(_key(*one) in self._placements for one in due):
            return
        placements = [self._placement(*one, table) for one in due]
        weighing = Weighing(placements, table, lateness)
        for one in placements:
            if (key := _key(one.at, one.placed)) not in self._placements:
                self._placements[key], self._outcomes[key] = one, narrowed(weighing.unknown(one).outcomes)

    def placements(self, lake: Sequence[LakeCard], table: Sequence[SeatCards]) -> list[Placement]:
        """Those of the rivers, and then those of the lake. Any that has not settled is measured now."""
        return [self._placement(at, placed, table) for at, placed in _placed(lake, table)]

    def as_weighed(self, placement: Placement) -> Unknown | None:
        outcomes = self._outcomes.get(_key(placement.at, placement.placed))
        return Unknown(placement.placed, placement.at, outcomes) if outcomes else None

    def _placement(self, at: int | None, placed: LakeCard | Landing, table: Sequence[SeatCards]) -> Placement:
        kept = self._placements.get(_key(at, placed))
        return kept._replace(placed=placed) if kept else measure(placed, at, table, self._arms)


def _key(at: int | None, placed: LakeCard | Landing) -> _Key:
    return at, placed.card, placed.when


def _placed(lake: Sequence[LakeCard], table: Sequence[SeatCards]) -> Iterator[tuple[int | None, LakeCard | Landing]]:
    yield from ((seat, entry) for seat, cards in enumerate(table) for entry in cards.river.entries)
    yield from ((None, card) for card in lake)
