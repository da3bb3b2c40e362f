"""The cards while a game is being staged: where each one is, and every move that took it there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Self, TypeVar

import numpy as np

from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, Trajectory
from nertz_datasets.film.staging.people import PlayerHand
from nertz_engine import Card

T = TypeVar("T")

_LIFT_SECONDS = 0.14
_LAY_SECONDS = 0.2
CARRYING_SHARE = 0.55
"""Of the time that a move takes outside play, the share in which the cards are held. The rest is the reach."""


class Piece(NamedTuple):
    """One seat's copy of a card."""

    card: Card
    owner: int


class PieceSpot(NamedTuple):
    """Where a piece is. If a `hand` holds it, `pose` is in that hand's frame."""

    place: PileId
    pose: TablePose
    face_up: bool
    layer: float
    hand: PlayerHand | None = None

    def on_table(self, t: float) -> TablePose:
        return self.hand.pose(t).place(self.pose) if self.hand else self.pose

    def shifted(self, by: complex, turn: float = 0.0) -> Self:
        return self._replace(pose=TablePose(self.pose.at + by, self.pose.angle + turn))


Goals = dict[Piece, PieceSpot]


class Tabletop:
    """Plays have their own times. Whatever else is staged begins at `clock`, and runs it on."""

    def __init__(self, clock: float, rng: np.random.Generator) -> None:
        self.clock, self.rng = clock, rng
        self.trajectories: dict[Piece, Trajectory[PieceSpot]] = {}
        self._piles: defaultdict[PileId, list[Piece]] = defaultdict(list)
        self._layers = 0

    def spot(self, piece: Piece) -> PieceSpot:
        return self.trajectories[piece].last

    def pile(self, place: PileId) -> list[Piece]:
        """A pile's pieces, bottom first."""
        return sorted(self._piles[place], key=lambda piece: self.spot(piece).layer)

    def places(self) -> list[PileId]:
        return [place for place, pieces in self._piles.items() if pieces]

    def free_at(self, pieces: Iterable[Piece]) -> float:
        return max(self.trajectories[piece].free_at for piece in pieces)

    def on_top(self, place: PileId, pose: TablePose, *, face_up: bool, hand: PlayerHand | None = None) -> PieceSpot:
        """A spot that lies over every one given out before it."""
        self._layers += 1
        return PieceSpot(place, pose, face_up, self._layers, hand)

    def over(self, spot: PieceSpot) -> PieceSpot:
        """The same spot, but over every other."""
        return self.on_top(spot.place, spot.pose, face_up=spot.face_up, hand=spot.hand)

    def move(self, to: Goals, start: float, end: float) -> None:
        """A piece that is new to the table is taken to have lain at its spot all along."""
        for piece, spot in to.items():
            if piece in self.trajectories:
                self._piles[self.spot(piece).place].remove(piece)
                self.trajectories[piece].add(start, end, spot)
            else:
                self.trajectories[piece] = Trajectory(spot)
            self._piles[spot.place].append(piece)

    def push(self, pieces: Sequence[Piece], start: float, end: float, by: complex) -> None:
        self.move({piece: self.spot(piece).shifted(by) for piece in pieces}, start, end)

    def carry(self, hand: PlayerHand, to: Goals, lifted: float, landed: float) -> None:
        """Take pieces to their spots, picking them up pile by pile if they are in several."""
        runs = [list(run) for _, run in groupby(to, key=lambda piece: self.spot(piece).place)]
        pace = (landed - lifted) / (len(runs) + 0.5)
        for number, run in enumerate(runs):
            self._lift(hand, run, lifted + number * pace, min(pace / 2, _LIFT_SECONDS))
        start = hand.free_at
        hand.go(start, landed, hand.grip(list(to.values())[-1].on_table(landed).at))
        self.move(to, landed - min(_LAY_SECONDS, (landed - start) * 0.6), landed)

    def take(self, hand: PlayerHand, to: Goals, seconds: float) -> None:
        """Start to reach for pieces now, and have them down `seconds` later."""
        self.carry(hand, to, self.clock + seconds * (1 - CARRYING_SHARE), self.clock + seconds)
        self.clock += seconds

    def at_once(self, seats: Iterable[T], within: tuple[float, float]) -> Iterator[T]:
        """Let seats work side by side: each begins `within` some seconds of now, and the last to end sets the clock."""
        start = end = self.clock
        for seat in seats:
            self.clock = start + self.rng.uniform(*within)
            yield seat
            end = max(end, self.clock)
        self.clock = end

    def _lift(self, hand: PlayerHand, pieces: Sequence[Piece], t: float, seconds: float) -> None:
        """Reach for pieces and take hold of them at `t`, squaring them up a little."""
        top = self.spot(pieces[-1]).on_table(t)
        hand.reach(hand.grip(top.at), t)
        grasp = hand.pose(t)
        for piece in pieces:
            spot = self.spot(piece)
            pose = grasp.local(spot.on_table(t).towards(top, 0.4))
            held = self.on_top(PileId(PileKind.LOOSE, piece.owner), pose, face_up=spot.face_up, hand=hand)
            self.move({piece: held}, t, t + seconds)
