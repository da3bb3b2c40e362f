"""The cards while a game is being staged: where each one is, and every move that took it there."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, Trajectory
from nertz_datasets.film.staging.people import PlayerHand
from nertz_engine import Card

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


class Tabletop:
    def __init__(self) -> None:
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

    def free_at(self, pieces: Sequence[Piece]) -> float:
        return max((self.trajectories[piece].free_at for piece in pieces), default=-math.inf)

    def on_top(self, place: PileId, pose: TablePose, *, face_up: bool, hand: PlayerHand | None = None) -> PieceSpot:
        """A spot that lies over every one given out before it."""
        self._layers += 1
        return PieceSpot(place, pose, face_up, self._layers, hand)

    def over(self, spot: PieceSpot) -> PieceSpot:
        """The same spot, but over every other."""
        return self.on_top(spot.place, spot.pose, face_up=spot.face_up, hand=spot.hand)

    def move(self, piece: Piece, start: float, end: float, to: PieceSpot) -> None:
        """Move a piece. One that is new to the table is taken to have lain at this spot all along."""
        if piece in self.trajectories:
            self._piles[self.spot(piece).place].remove(piece)
            self.trajectories[piece].add(start, end, to)
        else:
            self.trajectories[piece] = Trajectory(to)
        self._piles[to.place].append(piece)

    def push(self, pieces: Sequence[Piece], start: float, end: float, by: complex) -> None:
        for piece in pieces:
            spot = self.spot(piece)
            self.move(piece, start, end, spot._replace(pose=TablePose(spot.pose.at + by, spot.pose.angle)))

    def carry(self, hand: PlayerHand, to: dict[Piece, PieceSpot], lifted: float, landed: float) -> None:
        """Take pieces to their spots, picking them up pile by pile if they are in several."""
        runs = [list(run) for _, run in groupby(to, key=lambda piece: self.spot(piece).place)]
        pace = (landed - lifted) / (len(runs) + 0.5)
        for number, run in enumerate(runs):
            self._lift(hand, run, lifted + number * pace, min(pace / 2, _LIFT_SECONDS))
        self._lay(hand, to, landed)

    def reach_and_carry(self, hand: PlayerHand, to: dict[Piece, PieceSpot], t: float, seconds: float) -> float:
        """Start to reach at `t`, and have the pieces down `seconds` later. Returns that time."""
        self.carry(hand, to, t + seconds * (1 - CARRYING_SHARE), t + seconds)
        return t + seconds

    def _lift(self, hand: PlayerHand, pieces: Sequence[Piece], t: float, seconds: float) -> None:
        """Reach for pieces and take hold of them at `t`, squaring them up a little."""
        top = self.spot(pieces[-1]).on_table(t)
        hand.reach(hand.grip(top.at), t)
        grasp = hand.pose(t)
        for piece in pieces:
            spot = self.spot(piece)
            pose = grasp.local(spot.on_table(t).towards(top, 0.4))
            held = self.on_top(PileId(PileKind.LOOSE, piece.owner), pose, face_up=spot.face_up, hand=hand)
            self.move(piece, t, t + seconds, held)

    def _lay(self, hand: PlayerHand, to: dict[Piece, PieceSpot], by: float) -> None:
        start = hand.free_at
        hand.go(start, by, hand.grip(list(to.values())[-1].on_table(by).at))
        for piece, spot in to.items():
            self.move(piece, by - min(_LAY_SECONDS, (by - start) * 0.6), by, spot)
