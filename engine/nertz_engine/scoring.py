"""From counts of cards to points, with the doubt in each carried along."""

from dataclasses import dataclass

from nertz_engine.cards import KING
from nertz_engine.moved import MovedCard
from nertz_engine.piles import Layout
from nertz_engine.record import Basis, Count
from nertz_engine.results import SeatScore
from nertz_engine.rules import Rules


@dataclass(slots=True)
class Estimate:
    """A count, and how many fewer or more it could be."""

    value: int
    fewer: int = 0
    more: int = 0

    @property
    def range(self) -> tuple[int, int]:
        return max(self.value - self.fewer, 0), self.value + self.more

    def overrule(self, stated: int | None, bounds: tuple[int, int] | None) -> None:
        if stated is not None:
            self.value = stated
            self.fewer = 0
            self.more = 0
        if bounds is not None:
            self.fewer = max(self.value - min(bounds), 0)
            self.more = max(max(bounds) - self.value, 0)


@dataclass(slots=True)
class Tally:
    """A seat's counts while they are being settled: first from the plays, then as stated, then by rulings."""

    lake: Estimate
    nertz_left: Estimate
    kings: int
    bonus: int = 0
    penalty: int = 0
    sure: bool = True
    points: int | None = None
    rests_on: Basis = Basis.FOLLOWED

    @staticmethod
    def of(layout: Layout) -> "Tally":
        return Tally(
            Estimate(len(layout.lake), more=layout.maybe_in_lake),
            Estimate(len(layout.nertz), fewer=layout.maybe_from_nertz),
            kings=sum(card is not None and card.rank == KING for card in layout.lake),
        )

    def overrule(self, count: Count) -> None:
        self.lake.overrule(count.lake, count.lake_range)
        self.nertz_left.overrule(count.nertz_left, count.nertz_range)
        self.kings = self.kings if count.kings is None else count.kings
        self.sure, self.points, self.rests_on = count.sure, count.points, count.rests_on
        if count.points is not None:
            self.lake = Estimate(0)
            self.nertz_left = Estimate(0)
            self.kings = 0

    def move(self, moved: MovedCard) -> None:
        if self.points is not None:
            return
        self.nertz_left.value += moved.to_nertz_pile
        if moved.from_lake and self.lake.value:
            self.lake.value -= 1
            self.kings -= moved.is_lake_king and self.kings > 0

    def score(self, seat: int, rules: Rules, plays_a_minute: float | None) -> SeatScore:
        def points(lake: int, nertz_left: int) -> int:
            cards = lake * rules.lake_card + nertz_left * rules.nertz_card + self.kings * rules.king_bonus
            return cards + (self.points or 0) + self.bonus + self.penalty

        lakes, lefts = self.lake.range, self.nertz_left.range
        extremes = [points(lake, left) for lake in lakes for left in lefts]
        return SeatScore(
            seat=seat,
            lake=self.lake.value,
            nertz_left=self.nertz_left.value,
            kings=self.kings,
            bonus=self.bonus,
            penalty=self.penalty,
            score=points(self.lake.value, self.nertz_left.value),
            sure=self.sure and all(least == most for least, most in (lakes, lefts)),
            lake_range=lakes,
            nertz_range=lefts,
            score_range=(min(extremes), max(extremes)),
            plays_a_minute=plays_a_minute,
            points=self.points,
            rests_on=self.rests_on,
        )
