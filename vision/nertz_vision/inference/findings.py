"""What the searches have found of a hand, from which its counts are worked out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nertz_engine import Rules
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, FoundCall
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

Placed = LakeCard | RiverChange
"""A card that came to the lake, or to a river from a Nertz pile or a waste."""


class Findings(NamedTuple):
    """`gathered` is when people began to take the lake apart. A hand `was_under_way` if it began before the video."""

    evidence: Evidence
    rules: Rules
    table: Sequence[SeatCards]
    lake: Sequence[LakeCard]
    call: FoundCall | None = None
    gathered: float = math.inf
    was_under_way: bool = False

    @property
    def placed(self) -> list[Placed]:
        return [*(entry for seat in self.table for entry in seat.river.entries), *self.lake]

    @property
    def call_t(self) -> float:
        return self.call.t if self.call else math.inf

    @property
    def played(self) -> Span:
        return Span(self.evidence.layout.start, self.call.t if self.call else min(self.evidence.now, self.gathered))

    @property
    def ended(self) -> float:
        """When the last card had landed."""
        last_play = max((card.when.latest for card in self.lake), default=self.played.earliest)
        return (self.call.t if self.call else last_play) + RUN_ON_SECONDS
