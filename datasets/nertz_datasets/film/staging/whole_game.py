"""Stage a whole game: its deals, its hands, and the sort and the sweep between them."""

import cmath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from nertz_datasets.bots import BotHand, BotStall
from nertz_datasets.film.staging import between_hands
from nertz_datasets.film.staging.animation import HandAnimator
from nertz_datasets.film.staging.lake import LakePiles
from nertz_datasets.film.staging.layout import lay_out
from nertz_datasets.film.staging.moment import PileKind
from nertz_datasets.film.staging.people import Player
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.setting import SortStyle, StageSetting
from nertz_datasets.film.staging.sorting import Sorting, SortRecord
from nertz_datasets.film.staging.spreading import Spreading, StagedSpread
from nertz_datasets.film.staging.stage import AfterHands, Cast, StagedGame
from nertz_datasets.film.staging.tabletop import Tabletop
from nertz_datasets.film.staging.voices import now_and_then, shouts_in, talk
from nertz_engine import NNA, Event, InputError, Play, Rules, Stack

_LONG_BEFORE = -60.0
"""The time of a first deal that is over before the film starts."""
_SECONDS_BETWEEN_LEANS = 30


def stage_game(hands: Sequence[BotHand], rules: Rules, setting: StageSetting) -> StagedGame:
    """Stage hands that the bots played under those rules, one after another. Each may be on a clock of its own."""
    if not hands or any(len(hand.record.deals) != len(setting.seats) for hand in hands):
        raise InputError(f"The setting has {len(setting.seats)} seats: give it one or more hands with that many.")
    return _Staging(hands, rules, setting).game()


class _Staging:
    def __init__(self, hands: Sequence[BotHand], rules: Rules, setting: StageSetting) -> None:
        self._rules, self._setting = rules, setting
        self._rng, self._table = rng, table = np.random.default_rng(setting.seed), Tabletop()
        self._layout = lay_out(setting, rules.columns, rng)
        habits = enumerate(setting.seats)
        self._seats = [StagedSeat(number, self._layout.mats[number], own, table, rng) for number, own in habits]
        self._players = [player for seat in self._seats for player in seat.crew.players]
        for seat in self._seats:
            between_hands.unpack(table, seat)
        slowest = max(own.deal_delay_seconds for own in setting.seats)
        self._t = 0.5 if setting.first_deal_filmed else _LONG_BEFORE - slowest
        self._hands: list[BotHand] = []
        self._sorts: list[SortRecord] = []
        self._spreads: list[StagedSpread] = []
        for hand in hands:
            self._play(hand)
        self._withdraw()
        self._shouts = [shout for hand in self._hands for shout in shouts_in(hand, setting, rng)]
        if setting.remarks_a_minute:
            self._shouts += talk(0, self._t, 60 / setting.remarks_a_minute, len(self._seats), rng)

    def game(self) -> StagedGame:
        cast = Cast(self._layout, self._players, self._table.trajectories)
        after = AfterHands(tuple(self._sorts), tuple(self._spreads), self._lay_out)
        return StagedGame(self._rules, self._hands, cast, sorted(self._shouts), after, round(self._t, 1))

    def _play(self, hand: BotHand) -> None:
        table, seats, setting, rng = self._table, self._seats, self._setting, self._rng
        if self._hands:
            self._t = between_hands.gather(table, seats, self._t, rng)
        dealt = max(0, *_deal(table, seats, hand, self._rules, self._t, rng))
        hand = _retimed(hand, dealt, go=dealt + rng.uniform(1.2, 2.2))
        lake = LakePiles(self._layout, rng, piles_touch=setting.piles_touch)
        homes = HandAnimator(table, seats, lake, setting.dead_piles, rng).perform(hand)
        for player in self._players:
            if setting.seats[player.seat].leans_in:
                _lean_in(player, hand, rng)
        self._hands.append(hand)
        self._t = hand.end + rng.uniform(3.5, 5)
        late = [homes[play] for play in hand.uncounted(self._rules)]
        self._sorting = Sorting(table, seats, lake, setting.sort or SortStyle.FACE_DOWN, late, rng)
        if setting.sort:
            self._sort(self._t - rng.uniform(0, 2))

    def _sort(self, start: float) -> None:
        self._sorts.append(self._sorting.perform(start))
        self._t = self._sorts[-1].end + self._rng.uniform(2, 4)

    def _lay_out(self, asked: Mapping[int, Sequence[PileKind]]) -> StagedGame:
        if not self._sorts:
            self._sort(self._t + 1)
        start = self._t
        for number, kinds in asked.items():
            spreading = Spreading(self._table, self._seats[number], start + self._rng.uniform(1, 3), self._rng)
            self._spreads += map(spreading.lay_out, kinds)
            self._t = max(self._t, spreading.clock + 1)
        self._withdraw()
        return self.game()

    def _withdraw(self) -> None:
        for limb in (limb for player in self._players for limb in player.hands):
            limb.withdraw()


def _deal(
    table: Tabletop, seats: Sequence[StagedSeat], hand: BotHand, rules: Rules, t: float, rng: np.random.Generator
) -> Iterator[float]:
    for dealt in hand.record.deals:
        seat = seats[dealt.seat]
        start = t + rng.uniform(0, 1)
        pace = rng.uniform(0.34, 0.46)
        start = between_hands.go_on_shuffling(table, seat, start, rng)
        yield between_hands.deal(table, seat, dealt, start, pace, river_first=rules.name == NNA.name)


def _retimed(hand: BotHand, dealt: float, go: float) -> BotHand:
    """The hand on the film's clock. It starts when the deal is complete, and play begins at `go`."""
    delay = go - hand.record.start

    def later(t: float) -> float:
        return round(t + delay, 3)

    def delayed(event: Event) -> Event:
        if isinstance(event, Play | Stack) and event.lifted is not None:
            event = replace(event, lifted=later(event.lifted))
        return replace(event, t=later(event.t))

    return BotHand(
        replace(hand.record, start=dealt, events=tuple(map(delayed, hand.record.events))),
        tuple(replace(act, lifted=later(act.lifted), t=later(act.t), end=later(act.end)) for act in hand.actions),
        tuple(replace(foul, t=later(foul.t) if foul.t > hand.record.start else dealt) for foul in hand.planted),
        tuple(BotStall(later(stall.start), later(stall.end)) for stall in hand.stalls),
    )


def _lean_in(player: Player, hand: BotHand, rng: np.random.Generator) -> None:
    for t in now_and_then(hand.actions[0].t, hand.end, _SECONDS_BETWEEN_LEANS, rng):
        towards_lake = cmath.phase(-player.chair.at) + rng.normal(0, 0.2)
        player.peer(t, rng.uniform(0.4, 2.5), cmath.rect(rng.uniform(240, 500), towards_lake))
