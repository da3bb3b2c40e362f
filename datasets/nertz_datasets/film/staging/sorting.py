"""The sort after a hand: Nertz piles are counted, and the lake is dealt out to its owners, who count it."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_datasets.film.staging.lake import LakePiles
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, scatter
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.setting import SortStyle
from nertz_datasets.film.staging.tabletop import CARRYING_SHARE, Goals, Piece, Tabletop

_TAKE_SECONDS = 1.0
_SORT_SECONDS = (0.7, 1.2)
_COUNT_SECONDS = (0.35, 0.6)


class SortRecord(NamedTuple):
    """For each seat: how many lake cards and Nertz cards it counted, and where its lake cards were dealt."""

    style: SortStyle
    start: float
    end: float
    lake: list[int]
    nertz_left: list[int]
    heaps: list[complex]


def sort_cards(
    table: Tabletop, seats: Sequence[StagedSeat], lake: LakePiles, late: Sequence[Goals], style: SortStyle
) -> SortRecord:
    """`late` has, for each play that came down too late to count, where its cards came from."""
    start = table.clock
    for homes in reversed(late):
        hand = seats[next(iter(homes)).owner].crew.for_row[-1]
        table.take(hand, {piece: table.over(home) for piece, home in homes.items()}, _TAKE_SECONDS)
    sorters = [_Sorter(seat, face_up=style is SortStyle.FACE_UP) for seat in seats]
    left = [sorter.count_nertz() for sorter in table.at_once(sorters, within=(0, 2))]
    heaps = [lake.set_aside(seat.mat) for seat in seats]
    piles = [place for place in table.places() if place.kind in (PileKind.LAKE, PileKind.DEAD_PILES)]
    # Cards are staged in the order in which they land, whoever deals them, to keep each heap in order.
    table.clock = max([table.clock, *heapq.merge(*(sorter.deal_out(piles, heaps) for sorter in sorters))])
    counts = [sorter.count_heap() for sorter in table.at_once(sorters, within=(0.3, 1.5))]
    return SortRecord(style, start, table.clock, counts, left, [heap.at for heap in heaps])


class _Sorter:
    """One seat's part in the sort. Once it has counted its Nertz pile, it is free to deal, at a pace of its own."""

    def __init__(self, seat: StagedSeat, face_up: bool) -> None:
        self._seat, self._table, self._face_up = seat, seat.table, face_up
        self._free_at = self._pace = 0.0

    def count_nertz(self) -> int:
        seat, table = self._seat, self._table
        if seat.crew.holds_stream and (stream := seat.pile(PileKind.STREAM)):
            down = seat.face_down(stream, PileKind.STREAM, seat.mat.stream, mess=1)
            table.take(seat.crew.for_row[-1], down, _TAKE_SECONDS)
        if pieces := seat.pile(PileKind.NERTZ):
            self._count(pieces, PileKind.NERTZ_COUNTED, seat.mat.frame.place(TablePose(seat.mat.nertz)))
        self._free_at, self._pace = table.clock, table.rng.uniform(*_SORT_SECONDS)
        return len(pieces)

    def deal_out(self, piles: list[PileId], heaps: Sequence[TablePose]) -> Iterator[float]:
        """Take the nearest of the shared `piles` until none is left. Yields when each card will land, then lays it."""
        table = self._table
        table.clock = self._free_at
        while piles:
            piles.remove(place := min(piles, key=self._seat.distance))
            pieces = table.pile(place)
            if not self._face_up and table.spot(pieces[0]).face_up:
                pieces.reverse()
            self._pick_up(pieces)
            for piece in reversed(pieces):
                start = table.clock
                yield start + self._pace
                table.clock = start  # Other seats have dealt meanwhile.
                self._drop(piece, PileId(PileKind.SORTED, piece.owner), heaps[piece.owner], self._pace)

    def count_heap(self) -> int:
        if pieces := self._seat.pile(PileKind.SORTED):
            self._count(pieces, PileKind.LAKE_COUNTED, self._table.spot(pieces[0]).pose)
        return len(pieces)

    def _count(self, pieces: Sequence[Piece], kind: PileKind, at: TablePose) -> None:
        """Pick a pile up, and lay it down again card by card."""
        self._pick_up(pieces)
        seconds = self._table.rng.uniform(*_COUNT_SECONDS)
        for piece in reversed(pieces):
            self._drop(piece, PileId(kind, self._seat.number), at, seconds)

    def _pick_up(self, pieces: Sequence[Piece]) -> None:
        table, hand, t = self._table, self._seat.crew.spare, self._table.clock
        to = {piece: self._seat.in_palm(PileKind.IN_HAND, hand, face_up=self._face_up) for piece in pieces}
        if table.spot(pieces[0]).hand is hand:
            table.move(to, t, t + _TAKE_SECONDS / 2)
            table.clock += _TAKE_SECONDS
        else:
            table.carry(hand, to, t + _TAKE_SECONDS * CARRYING_SHARE, t + _TAKE_SECONDS)
            hand.withdraw()
            table.clock = hand.free_at

    def _drop(self, piece: Piece, place: PileId, at: TablePose, seconds: float) -> None:
        spot = self._table.on_top(place, at.place(scatter(self._table.rng, 5, 0.15)), face_up=self._face_up)
        self._table.take(self._seat.crew.for_row[-1], {piece: spot}, seconds)
