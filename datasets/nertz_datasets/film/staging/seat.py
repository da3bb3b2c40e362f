"""The gestures with which a seat plays."""

import math
from collections.abc import Iterable

from nertz_datasets.bots import Role
from nertz_datasets.film.staging.crew import seat_crew
from nertz_datasets.film.staging.layout import Mat
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, happens, now_and_then, scatter
from nertz_datasets.film.staging.people import PlayerHand
from nertz_datasets.film.staging.river import StagedRiver
from nertz_datasets.film.staging.setting import Habits
from nertz_datasets.film.staging.tabletop import Goals, Piece, PieceSpot, Tabletop
from nertz_datasets.film.staging.timings import ActionTiming

_FLIP_SECONDS = 0.25
_PUSH_SECONDS = 0.22
_REACH_SECONDS = 0.3
_HEAD_START_SECONDS = 0.6
"""How much sooner a card may be picked up by a hand that need not wait for the other to finish."""
_PRESS_SECONDS = (0.4, 1.2)
_HOVER_MM = (-260.0, -10.0, 70.0)
"""From the row towards the player: the least, the likeliest and the most."""
_SECONDS_BETWEEN_LEANS = 30
_FAN_MM = 17.0
_IN_PALM = TablePose(-8j)


class StagedSeat:
    def __init__(self, number: int, mat: Mat, habits: Habits, table: Tabletop) -> None:
        self.number, self.mat, self.habits, self.table, self._rng = number, mat, habits, table, table.rng
        self.crew = seat_crew(number, mat, habits, table.rng)
        self._river = StagedRiver(mat, habits, table.rng)

    def pile(self, kind: PileKind, number: int = 0) -> list[Piece]:
        return self.table.pile(PileId(kind, self.number, number))

    def distance(self, place: PileId) -> float:
        return abs(self.table.spot(self.table.pile(place)[0]).pose.at - self.mat.frame.at)

    def face_down(self, pieces: Iterable[Piece], kind: PileKind, at: complex, *, mess: float) -> Goals:
        return {piece: self._on_mat(kind, at, face_up=False, mess=mess) for piece in pieces}

    def on_stream(self) -> PieceSpot:
        return self._squared(PileKind.STREAM, self.mat.stream, self.crew.holds_stream, face_up=False)

    def on_nertz(self, *, face_up: bool) -> PieceSpot:
        return self._squared(PileKind.NERTZ, self.mat.nertz, self.crew.holds_nertz, face_up=face_up)

    def in_palm(self, kind: PileKind, hand: PlayerHand, *, face_up: bool) -> PieceSpot:
        pose = _IN_PALM.place(scatter(self._rng, 1.2, 0.03))
        return self.table.on_top(PileId(kind, self.number), pose, face_up=face_up, hand=hand)

    def on_waste(self, count: int) -> list[PieceSpot]:
        """For one turn of the stream."""
        middle = self.mat.waste + scatter(self._rng, 4 * self.habits.mess).at
        fan = (middle + _FAN_MM * self.habits.fans_waste * (number - count + 2) for number in range(count))
        return [self._on_mat(PileKind.WASTE, at, face_up=True, mess=0.7) for at in fan]

    def make_room(self, column: int, count: int, t: float, *, behind: bool = False) -> list[PieceSpot]:
        """Spots for cards that join a column at `t`. Those already in it give way if they must."""
        table, place = self.table, PileId(PileKind.COLUMN, self.number, column)
        lying = table.pile(place)
        poses = self._river.with_cards(column, [table.spot(piece).pose for piece in lying], count, behind=behind)
        spots = [table.on_top(place, pose, face_up=True) for pose in poses]
        new, old = (spots[:count], spots[count:]) if behind else (spots[-count:], spots[:-count])
        # A column is lifted to let a card under it, so it moves even if it ends where it began.
        if behind or (lying and abs(table.spot(lying[-1]).pose.at - old[-1].pose.at) > 1):
            table.move(dict(zip(lying, old, strict=True)), t - _PUSH_SECONDS, t)
        return new

    def bring(self, to: Goals, timing: ActionTiming, role: Role) -> PlayerHand:
        """Carry pieces with that player's handiest hand, and return that hand."""
        hand = self.crew.for_stream if role is Role.RUNNER else self._hand_for(next(iter(to)), timing.lifted)
        ready = max(hand.free_at, timing.previous, self.table.free_at(to)) + _REACH_SECONDS
        head_start = _HEAD_START_SECONDS * (len(self.crew.for_row) > 1)
        self.table.carry(hand, to, min(max(ready, timing.lifted - head_start), timing.lifted), timing.t)
        return hand

    def turn_up_nertz(self, timing: ActionTiming, busy: PlayerHand) -> None:
        """Flip the Nertz pile's top card if it is face down, with the other hand unless `busy` has time."""
        pile, crew = self.pile(PileKind.NERTZ), self.crew
        if not pile or self.table.spot(pile[-1]).face_up:
            return
        if timing.following - timing.t > 2 * _REACH_SECONDS + _FLIP_SECONDS:
            hand, start = busy, timing.t + _REACH_SECONDS
        else:
            hand = crew.spare if crew.spare is not busy else crew.for_row[-1]
            start = timing.lifted + _REACH_SECONDS + self._rng.exponential(0.3)
        deadline = min(timing.nertz_needed, timing.following - _REACH_SECONDS / 2 if hand in crew.for_row else math.inf)
        start = max(min(start, deadline - _FLIP_SECONDS), (3 * timing.lifted + timing.t) / 4)
        end = min(start + _FLIP_SECONDS, deadline)
        spot = self.on_nertz(face_up=True)
        if crew.holds_nertz:
            self.table.move({pile[-1]: spot}, start, end)
            return
        self.table.carry(hand, {pile[-1]: spot}, start, end)
        if hand is crew.holds_stream:
            hand.withdraw()

    def tidy(self, column: int, timing: ActionTiming, hand: PlayerHand) -> None:
        """Push the column that the hand has just played on, if there is time."""
        if timing.following - timing.t > _PUSH_SECONDS + _REACH_SECONDS:
            pieces = self.pile(PileKind.COLUMN, column)
            top = self.table.spot(pieces[-1]).pose
            by = self._river.nudge(column, top)
            hand.go(timing.t, timing.t + _PUSH_SECONDS, hand.grip(top.at + by))
            self.table.push(pieces, timing.t, timing.t + _PUSH_SECONDS, by)

    def press(self, timing: ActionTiming, hand: PlayerHand) -> ActionTiming:
        """Now and then hold down the card just played, for as long as there is time. Returns the new timing."""
        spare = timing.following - timing.t - 2 * _REACH_SECONDS
        if spare <= 0 or not happens(self._rng, self.habits.presses):
            return timing
        until = timing.t + min(self._rng.uniform(*_PRESS_SECONDS), spare)
        hand.go(timing.t, until, hand.pose(timing.t).at)
        return timing._replace(t=until)

    def fidget(self, timing: ActionTiming, hand: PlayerHand) -> None:
        """Now and then straighten a column, in a wait that leaves time for it."""
        t = max(timing.t, hand.free_at) + 2 * _REACH_SECONDS
        has_time = _PUSH_SECONDS + _REACH_SECONDS < timing.following - t < math.inf
        if has_time and happens(self._rng, self.habits.fidgets):
            column = int(self._rng.integers(len(self.mat.columns)))
            if pieces := self.pile(PileKind.COLUMN, column):
                hand.reach(hand.grip(self.table.spot(pieces[-1]).pose.at), t)
                self.tidy(column, timing._replace(t=t), hand)

    def lean_in(self, start: float, end: float) -> None:
        for player in self.crew.players:
            for t in now_and_then(start, end, _SECONDS_BETWEEN_LEANS, self._rng):
                player.peer(t, self._rng)

    def set_hovering(self, hovering: bool) -> None:
        """Hands hover only in play, and only those that hold no pile."""
        for hand in (*self.crew.for_row, self.crew.for_stream):
            hand.hover_point = self._hover_point if hovering else lambda: None

    def _hover_point(self) -> complex | None:
        """Over the row, or out over the near side of the lake."""
        if not happens(self._rng, self.habits.hovers):
            return None
        across = self._rng.uniform(self.mat.far_left.real, self.mat.near_right.real) * 0.8
        return self.mat.frame.point(complex(across, self._rng.triangular(*_HOVER_MM)))

    def _hand_for(self, piece: Piece, t: float) -> PlayerHand:
        spot = self.table.spot(piece)
        if spot.place.kind in (PileKind.WASTE, PileKind.STREAM):
            return self.crew.for_stream
        source = spot.on_table(t).at
        return min(self.crew.for_row, key=lambda hand: (hand.free_at > t - _REACH_SECONDS, abs(hand.rest - source)))

    def _squared(self, kind: PileKind, at: complex, hand: PlayerHand | None, *, face_up: bool) -> PieceSpot:
        if hand:
            return self.in_palm(kind, hand, face_up=face_up)
        return self._on_mat(kind, at, face_up=face_up, mess=2 if face_up else 0.5)

    def _on_mat(self, kind: PileKind, at: complex, *, face_up: bool, mess: float) -> PieceSpot:
        """`mess` multiplies the seat's own."""
        mess *= self.habits.mess
        pose = self.mat.frame.place(TablePose(at).place(scatter(self._rng, 0.7 + 4 * mess, 0.012 + 0.09 * mess)))
        return self.table.on_top(PileId(kind, self.number), pose, face_up=face_up)
