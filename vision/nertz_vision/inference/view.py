"""The cards that show on the table now, for drawing it. It holds nothing that the players cannot see."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from nertz_engine import Card
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.inference.spreads.layings import Laying
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads, SpreadKind
from nertz_vision.sightings import Framing, Pixel
from nertz_vision.tracking import Tracklet
from nertz_vision.tracking.places import Place, faces, tops

_CLEAR = 0.8


@dataclass(frozen=True)
class VisibleSeat:
    """Each column runs from its most covered card to its top. A pile that shows no face is None."""

    seat: int
    at: Pixel
    nertz: Card | None
    waste: Card | None
    columns: tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class VisibleLakePile:
    at: Pixel
    top: Card


@dataclass(frozen=True)
class VisibleTable:
    seats: tuple[VisibleSeat, ...] = ()
    lake: tuple[VisibleLakePile, ...] = ()

    def risen_since(self, before: VisibleTable, card_pixels: float) -> int:
        """How many of the lake's piles have risen by a card."""
        pairs = product(before.lake, self.lake)
        return sum(new.top.fits_lake(old.top) and math.dist(new.at, old.at) < card_pixels for old, new in pairs)


@dataclass(frozen=True)
class VisibleSpread:
    """`outline` has its corners in the picture."""

    seat: int
    kind: SpreadKind
    count: int
    outline: tuple[Pixel, ...]


def view_spreads(seats: Iterable[tuple[int, SeatSpreads]], framing: Framing) -> Iterator[VisibleSpread]:
    for number, spreads in seats:
        for kind, spread in zip(SpreadKind, spreads, strict=True):
            if spread and (laying := spread.times[-1]).is_on_table:
                yield VisibleSpread(number, kind, spread.count, _outline(laying, framing))


def _outline(laying: Laying, framing: Framing) -> tuple[Pixel, ...]:
    corners = np.concatenate([card.pose.corners for card in laying.cards])
    return tuple(map(framing.whole_pixel, corners[ConvexHull(corners).vertices]))


def view_table(layout: TableLayout, numbers: Sequence[int], framing: Framing) -> VisibleTable:
    seats = sorted(zip(numbers, layout.seats, strict=True))
    lake = [top for place in layout.lake if (top := _top([place])) and top.let_go]
    return VisibleTable(
        tuple(_seat(number, seat, framing) for number, seat in seats),
        tuple(VisibleLakePile(framing.whole_pixel(top.pose.centre), top.card) for top in lake),
    )


def _seat(number: int, seat: SeatArea, framing: Framing) -> VisibleSeat:
    nertz, waste = (top.card if top else None for top in (_top([seat.nertz] if seat.nertz else []), _top(seat.waste)))
    return VisibleSeat(number, framing.whole_pixel(seat.at), nertz, waste, tuple(map(_column, seat.columns)))


def _column(place: Place) -> tuple[Card, ...]:
    if not (top := _top([place])):
        return ()
    showing = sorted(_showing([place]), key=lambda tracklet: -math.dist(tracklet.at, top.at))
    return tuple(dict.fromkeys(tracklet.card for tracklet in showing))


def _top(places: Iterable[Place]) -> Tracklet | None:
    return max(tops(_showing(places)), key=lambda top: top.first, default=None)


def _showing(places: Iterable[Place]) -> list[Tracklet]:
    return [tracklet for place in places for tracklet in faces(place.lying) if tracklet.chance > _CLEAR]
