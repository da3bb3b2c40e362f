"""Keep what was measured of each card that has settled, so that an account costs about the same all through a hand."""

from collections.abc import Iterable, Iterator

from nertz_vision.inference.counts.groups import narrowed
from nertz_vision.inference.counts.outcomes import Outcome, Unknown
from nertz_vision.inference.counts.placements import Placement, measure
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.tracking import Span

_Key = tuple[int | None, int, Span]


class SettledCards:
    """Each settled card's placement, and its outcomes as they were weighed when it settled."""

    def __init__(self) -> None:
        self._kept: dict[_Key, tuple[Placement, list[Outcome]]] = {}

    def settle(self, found: Findings, until: float) -> None:
        due = [(placed, at) for placed, at in _placed(found) if placed.when.latest <= until]
        if all(_key(*one) in self._kept for one in due):
            return
        placements = [self._placement(*one, found) for one in due]
        weighing = Weighing(placements, found, earlier=())
        for one in placements:
            if (key := _key(one.placed, one.at)) not in self._kept:
                self._kept[key] = one, narrowed(weighing.unknown(one).outcomes)

    def placements(self, found: Findings, guesses: Iterable[LakeCard]) -> list[Placement]:
        """Those of the rivers, and then those of the lake. Any that has not settled is measured now."""
        return [self._placement(*one, found) for one in (*_placed(found), *((guess, None) for guess in guesses))]

    def as_weighed(self, placement: Placement) -> Unknown | None:
        kept = self._kept.get(_key(placement.placed, placement.at))
        return Unknown(placement.placed, placement.at, kept[1]) if kept else None

    def _placement(self, placed: LakeCard | RiverChange, at: int | None, found: Findings) -> Placement:
        kept = self._kept.get(_key(placed, at))
        return kept[0]._replace(placed=placed) if kept else measure(placed, at, found)


def _key(placed: LakeCard | RiverChange, at: int | None) -> _Key:
    return at, placed.card, placed.when


def _placed(found: Findings) -> Iterator[tuple[LakeCard | RiverChange, int | None]]:
    yield from ((entry, seat) for seat, cards in enumerate(found.table) for entry in cards.river.entries)
    yield from ((card, None) for card in found.lake)
