"""A seat lays its Nertz pile or its lake cards out face up, in ribbons or arcs, to be counted."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nertz_datasets.film.staging.layout import CARD_HEIGHT, CARD_WIDTH
from nertz_datasets.film.staging.moment import Loose, PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, happens, scatter
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.tabletop import Piece, Tabletop
from nertz_engine import Card

STUCK = 0.02
"""The share of cards that stick to the next, and show nothing of themselves."""

_STEP_MM = (14.0, 24.0)  # How much of each card a player means to leave showing.
_UNEVEN = 0.2
_MOST_BEND = 1 / 450  # Radians a millimetre.
_LONGEST_MM = 330.0
_TAKE_SECONDS = 1.0
_SECONDS_A_CARD = 0.12
_LIE_SECONDS = (6.0, 10.0)
_SOURCES = {PileKind.NERTZ: Loose.NERTZ_COUNTED, PileKind.LAKE: Loose.LAKE_COUNTED}


class StagedSpread(NamedTuple):
    """`t` is when it was complete, and `cards` run from the most covered to the top."""

    t: float
    seat: int
    kind: PileKind
    cards: tuple[Card, ...]


class Spreading:
    """One seat's spreads, once the lake has been sorted. It is free from the time `clock`."""

    def __init__(self, table: Tabletop, seat: StagedSeat, clock: float, rng: np.random.Generator) -> None:
        self._table, self._seat, self._rng, self.clock = table, seat, rng, clock
        self._hand = seat.crew.for_row[-1]

    def lay_out(self, kind: PileKind) -> StagedSpread:
        """Clear the mat, lay the cards out, leave them for a while, and square them up where they came from."""
        seat, table = self._seat, self._table
        home = PileId(PileKind.LOOSE, seat.number, _SOURCES[kind])
        if pieces := table.pile(home):
            self._clear_mat()
            spot = table.spot(pieces[0])
            for number, (row, poses) in enumerate(self._rows(pieces)):
                self._lay_row(PileId(PileKind.SPREAD, seat.number, number), row, poses)
            self._hand.withdraw()
            laid, self.clock = self.clock, self.clock + self._rng.uniform(*_LIE_SECONDS)
            squared = {piece: table.on_top(home, spot.pose, face_up=spot.face_up) for piece in pieces}
            self.clock = table.reach_and_carry(self._hand, squared, self.clock, _TAKE_SECONDS)
        else:
            laid = self.clock
        return StagedSpread(laid, seat.number, kind, tuple(piece.card for piece in pieces))

    def _clear_mat(self) -> None:
        seat, table = self._seat, self._table
        in_the_way = (PileKind.COLUMN, PileKind.WASTE)
        for place in [place for place in table.places() if place.seat == seat.number and place.kind in in_the_way]:
            deck = PileId(PileKind.LOOSE, seat.number, Loose.DECK)
            to = {piece: seat.on_mat(deck, seat.mat.stream, face_up=False, mess=2) for piece in table.pile(place)}
            self.clock = table.reach_and_carry(self._hand, to, self.clock, _TAKE_SECONDS / 2)

    def _rows(self, pieces: Sequence[Piece]) -> Iterator[tuple[Sequence[Piece], list[TablePose]]]:
        rng = self._rng
        step, bend = rng.uniform(*_STEP_MM), rng.uniform(0, _MOST_BEND) * (rng.random() < 0.6)
        rows = math.ceil(len(pieces) * step / (_LONGEST_MM - CARD_WIDTH))
        each, start = math.ceil(len(pieces) / rows), self._seat.mat.frame.place(scatter(rng, 10, 0.08))
        for number in range(rows):
            row = pieces[number * each : (number + 1) * each]
            steps = [0 if happens(rng, STUCK) else step * rng.lognormal(0, _UNEVEN) for _ in row[1:]]
            along = (np.cumsum([0, *steps]) - sum(steps) / 2).tolist()
            down = number * (CARD_HEIGHT + rng.uniform(0, 15))
            poses = [TablePose(complex(x, down + bend * x * x / 2), bend * x) for x in along]
            yield row, [start.place(pose).place(scatter(rng, 0.8, 0.015)) for pose in poses]

    def _lay_row(self, place: PileId, row: Sequence[Piece], poses: Sequence[TablePose]) -> None:
        """The row is put down in one stack, and drawn out to the right."""
        table = self._table
        stack = {piece: table.on_top(place, poses[0], face_up=True) for piece in row}
        start = table.reach_and_carry(self._hand, stack, self.clock, _TAKE_SECONDS)
        self.clock = start + _SECONDS_A_CARD * len(row)
        self._hand.go(start, self.clock, self._hand.grip(poses[-1].at))
        for number, (piece, pose) in enumerate(zip(row, poses, strict=True)):
            table.move(piece, start, start + _SECONDS_A_CARD * (number + 1), stack[piece]._replace(pose=pose))
