"""A staged game, which can be asked where everything is at any time."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from nertz_datasets.bots import BotHand
from nertz_datasets.film.staging.layout import TablePlan
from nertz_datasets.film.staging.moment import Arm, PileId, PileKind, PlacedCard, StagedMoment, UpperBody
from nertz_datasets.film.staging.motion import TablePose, Trajectory
from nertz_datasets.film.staging.people import Player, PlayerHand
from nertz_datasets.film.staging.sorting import SortRecord
from nertz_datasets.film.staging.spreading import StagedSpread
from nertz_datasets.film.staging.tabletop import Piece, PieceSpot
from nertz_datasets.film.staging.voices import Shout
from nertz_engine import Rules

_Holder = PileId | PlayerHand
_SHOUT_SECONDS = 0.5
_NECK_MM = 50.0
_HEAD_LEAD = 1.22
"""A head goes this many times as far as the shoulders when its owner leans."""


class _Still(NamedTuple):
    """Where the cards are, from one start or stop of a card until the next."""

    piles: Mapping[PileId, tuple[PlacedCard, ...]]
    held: Mapping[PlayerHand, tuple[PlacedCard, ...]]
    moving: tuple[Piece, ...]


class Cast(NamedTuple):
    """The table, the people, and every move of every card."""

    layout: TablePlan
    players: Sequence[Player]
    trajectories: Mapping[Piece, Trajectory[PieceSpot]]


class AfterHands(NamedTuple):
    """`sorts` has one entry for each hand, or none at a table that does not sort. `spreads` follow the last hand."""

    sorts: Sequence[SortRecord]
    spreads: Sequence[StagedSpread]
    lay_out: Callable[[Mapping[int, Sequence[PileKind]]], StagedGame]
    """Gives the game, gone on until some seats have laid out their Nertz piles or their lake cards."""


class StagedGame:
    """A game's cards, people and voices through time.

    Times are seconds on the film's clock, which runs from 0 to `seconds`. `hands` are set to that clock too.
    """

    def __init__(
        self,
        rules: Rules,
        hands: Sequence[BotHand],
        cast: Cast,
        shouts: Sequence[Shout],
        after: AfterHands,
        seconds: float,
    ) -> None:
        self.rules, self.hands, self.shouts, self.seconds = rules, hands, shouts, seconds
        self.layout, self._players, self._trajectories = cast
        self.sorts, self.spreads, self.lay_out = after
        self._changes, self._stills = _stills(self._trajectories)

    @property
    def changes(self) -> Sequence[float]:
        """The times at which a card starts or stops moving."""
        return self._changes[bisect_right(self._changes, 0) :]

    def at(self, t: float) -> StagedMoment:
        still = self._stills[bisect_right(self._changes, t) - 1]
        moving = sorted((self._moving(piece, t) for piece in still.moving), key=_layer)
        arms, bodies = [], []
        for number, player in enumerate(self._players):
            left, right = (hand.pose(t) for hand in player.hands)
            lean = player.lean(t, (left.at, right.at))
            for hand, pose in zip(player.hands, (left, right), strict=True):
                holds = still.held.get(hand, ())
                arms.append(Arm(player.seat, number, hand.is_left, pose, hand.shoulder + lean, holds))
            head = player.chair.point(-_NECK_MM * 1j) + lean * _HEAD_LEAD
            shoulders = TablePose(player.chair.at + lean, player.chair.angle)
            bodies.append(UpperBody(player.seat, number, shoulders, head, player.chair.at))
        return StagedMoment(still.piles, moving, arms, bodies)

    def loudness(self, t: float) -> float:
        """The loudness of the loudest voice at that time, as `Shout` measures it."""
        return max((shout.loudness for shout in self.shouts if 0 <= t - shout.t < _SHOUT_SECONDS), default=0.0)

    def _moving(self, piece: Piece, t: float) -> PlacedCard:
        before, after, share = self._trajectories[piece].at(t)
        pose = before.on_table(t).towards(after.on_table(t), share)
        breadth = 1.0 if before.face_up == after.face_up else abs(math.cos(share * math.pi))
        face_up = before.face_up if share < 0.5 else after.face_up
        return PlacedCard(*piece, after.place, pose, face_up, after.layer, breadth)


def _stills(trajectories: Mapping[Piece, Trajectory[PieceSpot]]) -> tuple[list[float], list[_Still]]:
    """Sort every card's moves into one history, so that a query need not visit the cards that lie still."""
    steps: list[tuple[float, Piece, PieceSpot | None]] = []
    for piece, trajectory in trajectories.items():
        for segment in trajectory.segments:
            steps += [(segment.start, piece, None), (segment.end, piece, segment.to)]
    steps.sort(key=lambda step: step[0])

    holder_of: dict[Piece, _Holder] = {}
    contents: defaultdict[_Holder, dict[Piece, PlacedCard]] = defaultdict(dict)
    piles: dict[PileId, tuple[PlacedCard, ...]] = {}
    held: dict[PlayerHand, tuple[PlacedCard, ...]] = {}
    moving: dict[Piece, None] = {}  # Unlike a set, this keeps its order from run to run.
    times, stills = [], []
    for t, together in groupby(steps, key=lambda step: step[0]):
        touched: dict[_Holder, None] = {}
        for _, piece, spot in together:
            if spot:
                holder = holder_of[piece] = spot.hand or spot.place
                contents[holder][piece] = PlacedCard(*piece, spot.place, spot.pose, spot.face_up, spot.layer)
                touched[holder] = None
                del moving[piece]
            else:
                if piece in holder_of:
                    del contents[holder_of[piece]][piece]
                    touched[holder_of[piece]] = None
                moving[piece] = None
        for holder in touched:
            cards = tuple(sorted(contents[holder].values(), key=_layer))
            if isinstance(holder, PlayerHand):
                held = held | {holder: cards}
            else:
                piles = {place: pile for place, pile in (piles | {holder: cards}).items() if pile}
        times.append(t)
        stills.append(_Still(piles, held, tuple(moving)))
    return times, stills


def _layer(card: PlacedCard) -> float:
    return card.layer
