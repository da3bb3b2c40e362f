"""A seat lays its Nertz pile or its lake cards out face up, in ribbons or arcs, to be counted."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nertz_datasets.film.staging.layout import CARD_HEIGHT, CARD_WIDTH
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, happens, scatter
from nertz_datasets.film.staging.people import PlayerHand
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
_SOURCES = {PileKind.NERTZ: PileKind.NERTZ_COUNTED, PileKind.LAKE: PileKind.LAKE_COUNTED}


class StagedSpread(NamedTuple):
    """`t` is when it was complete, and `cards` run from the most covered to the top."""

    t: float
    seat: int
    kind: PileKind
    cards: tuple[Card, ...]


def spread_cards(seat: StagedSeat, kind: PileKind) -> StagedSpread:
    """After the sort: clear the mat, lay the cards out, leave them for a while, and square them up where they were."""
    table, hand = seat.table, seat.crew.for_row[-1]
    if not (pieces := seat.pile(_SOURCES[kind])):
        return StagedSpread(table.clock, seat.number, kind, ())
    for place in table.places():
        if place.seat == seat.number and place.kind in (PileKind.COLUMN, PileKind.WASTE):
            away = seat.face_down(table.pile(place), PileKind.DECK, seat.mat.stream, mess=2)
            table.take(hand, away, _TAKE_SECONDS / 2)
    home = table.spot(pieces[0])
    for number, row in enumerate(_rows(pieces, seat.mat.frame, table.rng)):
        _lay_row(table, hand, PileId(PileKind.SPREAD, seat.number, number), row)
    hand.withdraw()
    spread = StagedSpread(table.clock, seat.number, kind, tuple(piece.card for piece in pieces))
    table.clock += table.rng.uniform(*_LIE_SECONDS)
    table.take(hand, {piece: table.over(home) for piece in pieces}, _TAKE_SECONDS)
    return spread


def _rows(pieces: Sequence[Piece], mat: TablePose, rng: np.random.Generator) -> Iterator[dict[Piece, TablePose]]:
    step, bend = rng.uniform(*_STEP_MM), rng.uniform(0, _MOST_BEND) * (rng.random() < 0.6)
    rows = math.ceil(len(pieces) * step / (_LONGEST_MM - CARD_WIDTH))
    each, start = math.ceil(len(pieces) / rows), mat.place(scatter(rng, 10, 0.08))
    for number in range(rows):
        row = pieces[number * each : (number + 1) * each]
        steps = [0 if happens(rng, STUCK) else step * rng.lognormal(0, _UNEVEN) for _ in row[1:]]
        along = (np.cumsum([0, *steps]) - sum(steps) / 2).tolist()
        down = number * (CARD_HEIGHT + rng.uniform(0, 15))
        poses = (start.place(TablePose(complex(x, down + bend * x * x / 2), bend * x)) for x in along)
        yield {piece: pose.place(scatter(rng, 0.8, 0.015)) for piece, pose in zip(row, poses, strict=True)}


def _lay_row(table: Tabletop, hand: PlayerHand, place: PileId, row: dict[Piece, TablePose]) -> None:
    """The row is put down in one stack, and drawn out to the right."""
    poses = list(row.values())
    stack = {piece: table.on_top(place, poses[0], face_up=True) for piece in row}
    table.take(hand, stack, _TAKE_SECONDS)
    start = table.clock
    for number, (piece, pose) in enumerate(row.items(), 1):
        table.move({piece: stack[piece]._replace(pose=pose)}, start, start + _SECONDS_A_CARD * number)
    table.clock += _SECONDS_A_CARD * len(row)
    hand.go(start, table.clock, hand.grip(poses[-1].at))
