"""Keep what was measured of each card that has settled, so that an account costs about the same all through a hand."""

from nertz_vision.inference.counts.groups import narrowed
from nertz_vision.inference.counts.outcomes import Outcome, Unknown
from nertz_vision.inference.counts.placements import Placement, measure
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.findings import Findings, Placed
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.tracking import Span

_Key = tuple[int | None, int, Span]


class SettledCards:
    """Each settled card's placement, and its outcomes as they were weighed when it settled."""

    def __init__(self) -> None:
        self._placements: dict[_Key, Placement] = {}
        self._outcomes: dict[_Key, list[Outcome]] = {}

    def settle(self, found: Findings, until: float) -> None:
        due = [placed for placed in found.placed if placed.when.latest <= until]
        if all(_key(placed) in self._placements for placed in due):
            return
        placements = [self.placement(placed, found) for placed in due]
        weighing = Weighing(placements, found, earlier=())
        for one in placements:
            if (key := _key(one.placed)) not in self._placements:
                self._placements[key], self._outcomes[key] = one, narrowed(weighing.unknown(one).outcomes)

    def placement(self, placed: Placed, found: Findings) -> Placement:
        """One that has not settled is measured now."""
        kept = self._placements.get(_key(placed))
        return kept._replace(placed=placed) if kept else measure(placed, found)

    def as_weighed(self, placed: Placed) -> Unknown | None:
        outcomes = self._outcomes.get(_key(placed))
        return Unknown(placed, outcomes) if outcomes else None


def _key(placed: Placed) -> _Key:
    return None if isinstance(placed, LakeCard) else placed.seat, placed.card, placed.when
