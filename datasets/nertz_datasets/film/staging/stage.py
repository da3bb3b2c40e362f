"""A whole game, with its deals, hands and sorts, which can be asked where everything is at any time."""

from collections.abc import Mapping, Sequence

import numpy as np

from nertz_datasets.bots import BotHand
from nertz_datasets.film.staging import between_hands
from nertz_datasets.film.staging.animation import HandAnimator
from nertz_datasets.film.staging.history import CardHistory
from nertz_datasets.film.staging.lake import LakePiles
from nertz_datasets.film.staging.layout import lay_out
from nertz_datasets.film.staging.moment import Arm, PileKind, StagedMoment
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.setting import SortStyle, StageSetting
from nertz_datasets.film.staging.sorting import SortRecord, sort_cards
from nertz_datasets.film.staging.spreading import StagedSpread, spread_cards
from nertz_datasets.film.staging.tabletop import Tabletop
from nertz_datasets.film.staging.voices import shouts_in, talk
from nertz_engine import NNA, InputError, Rules

_LONG_BEFORE = -60.0
"""The time of a first deal that is over before the film starts."""
_SHOUT_SECONDS = 0.5


class StagedGame:
    """Hands that the bots played under those rules, one after another, as cards, people and voices through time.

    Times are seconds on the film's clock, which runs from 0 to `seconds`. `hands` are set to that clock too.
    `sorts` has one entry for each hand, or none at a table that does not sort. `spreads` follow the last hand.
    """

    def __init__(self, hands: Sequence[BotHand], rules: Rules, setting: StageSetting) -> None:
        if not hands or any(len(hand.record.deals) != len(setting.seats) for hand in hands):
            raise InputError(f"The setting has {len(setting.seats)} seats: give it one or more hands with that many.")
        self.rules, self._setting = rules, setting
        self._rng = rng = np.random.default_rng(setting.seed)
        self.layout = lay_out(setting, rules.columns, rng)
        slowest = max(habits.deal_delay_seconds for habits in setting.seats)
        self._table = table = Tabletop(0.5 if setting.first_deal_filmed else _LONG_BEFORE - slowest, rng)
        self._seats = [StagedSeat(n, mat, setting.seats[n], table) for n, mat in enumerate(self.layout.mats)]
        self._players = [player for seat in self._seats for player in seat.crew.players]
        for seat in self._seats:
            between_hands.unpack(seat)
        self.hands: list[BotHand] = []
        self.sorts: list[SortRecord] = []
        self.spreads: list[StagedSpread] = []
        for hand in hands:
            self._play(hand)
        self._finish()
        self.shouts = [shout for hand in self.hands for shout in shouts_in(hand, setting, rng)]
        if setting.remarks_a_minute:
            self.shouts += talk(0, table.clock, 60 / setting.remarks_a_minute, len(self._seats), rng)
        self.shouts.sort()

    def lay_out(self, asked: Mapping[int, Sequence[PileKind]]) -> None:
        """Lengthen the game, until some seats have laid out their Nertz piles or their lake cards."""
        if not self.sorts:
            self._sort(after_seconds=1)
        for number in self._table.at_once(asked, within=(1, 3)):
            self.spreads += (spread_cards(self._seats[number], kind) for kind in asked[number])
        self._table.clock += 1
        self._finish()

    def at(self, t: float) -> StagedMoment:
        piles, held, moving = self._cards.at(t)
        arms, bodies = [], []
        for number, player in enumerate(self._players):
            poses = [hand.pose(t) for hand in player.hands]
            lean = player.lean(t, poses)
            bodies.append(player.body(number, lean))
            for hand, pose in zip(player.hands, poses, strict=True):
                arms.append(Arm(player.seat, number, hand.is_left, pose, hand.shoulder + lean, held.get(hand, ())))
        return StagedMoment(piles, moving, arms, bodies)

    def loudness(self, t: float) -> float:
        """The loudness of the loudest voice at that time, as `Shout` measures it."""
        return max((shout.loudness for shout in self.shouts if 0 <= t - shout.t < _SHOUT_SECONDS), default=0.0)

    def _play(self, hand: BotHand) -> None:
        table, seats, setting, rng = self._table, self._seats, self._setting, self._rng
        if self.hands:
            between_hands.gather(table, seats)
        for deal in table.at_once(hand.record.deals, within=(0, 1)):
            between_hands.deal(seats[deal.seat], deal, river_first=self.rules.name == NNA.name)
        dealt = max(0, table.clock)
        hand = hand.retimed(dealt, go=dealt + rng.uniform(1.2, 2.2))
        self.hands.append(hand)
        self._lake = LakePiles(self.layout, rng, piles_touch=setting.piles_touch)
        homes = HandAnimator(table, seats, self._lake, setting.dead_piles).perform(hand)
        self._late = [homes[play] for play in hand.uncounted(self.rules)]
        table.clock = hand.end + rng.uniform(3.5, 5)
        if setting.sort:
            self._sort(after_seconds=-rng.uniform(0, 2))

    def _sort(self, after_seconds: float) -> None:
        style = self._setting.sort or SortStyle.FACE_DOWN
        self._table.clock += after_seconds
        self.sorts.append(sort_cards(self._table, self._seats, self._lake, self._late, style))
        self._table.clock += self._rng.uniform(2, 4)

    def _finish(self) -> None:
        for player in self._players:
            for hand in player.hands:
                hand.withdraw()
        self._cards = CardHistory(self._table.trajectories)
        self.seconds = round(self._table.clock, 1)
        self.changes = [t for t in self._cards.times if t > 0]
        """The times at which a card starts or stops moving."""
