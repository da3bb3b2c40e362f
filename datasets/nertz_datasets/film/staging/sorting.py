"""The sort after a hand: Nertz piles are counted, and the lake is dealt out to its owners, who count it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nertz_datasets.film.staging.lake import LakePiles
from nertz_datasets.film.staging.moment import Loose, PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose, scatter
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.setting import SortStyle
from nertz_datasets.film.staging.tabletop import CARRYING_SHARE, Piece, PieceSpot, Tabletop

_TAKE_SECONDS = 1.0
_SORT_SECONDS = (0.7, 1.2)
_COUNT_SECONDS = (0.35, 0.6)


class SeatCount(NamedTuple):
    """What one seat counted. `heap` is where its lake cards were dealt."""

    seat: int
    lake: int
    nertz_left: int
    heap: complex


class SortRecord(NamedTuple):
    sort: SortStyle
    start: float
    end: float
    seats: tuple[SeatCount, ...]


@dataclass(eq=False)
class _Sorter:
    """A seat that is dealing out the lake. `clock` is when it is next free."""

    seat: StagedSeat
    clock: float
    seconds_a_card: float


class Sorting:
    """`late` has, for each play that came down too late to count, where its cards came from."""

    def __init__(
        self,
        table: Tabletop,
        seats: Sequence[StagedSeat],
        lake: LakePiles,
        sort: SortStyle,
        late: Sequence[Mapping[Piece, PieceSpot]],
        rng: np.random.Generator,
    ) -> None:
        self._table, self._seats, self._lake, self._sort, self._rng = table, seats, lake, sort, rng
        self._late, self._face_up = late, sort is SortStyle.FACE_UP

    def perform(self, start: float) -> SortRecord:
        t = start
        for homes in reversed(self._late):
            seat = self._seats[next(iter(homes)).owner]
            t = self._carry(seat, {piece: self._table.over(home) for piece, home in homes.items()}, t, _TAKE_SECONDS)
        left = [len(seat.pile(PileKind.NERTZ)) for seat in self._seats]
        sorters = [
            _Sorter(seat, self._count_nertz(seat, t + self._rng.uniform(0, 2)), self._rng.uniform(*_SORT_SECONDS))
            for seat in self._seats
        ]
        heaps = [self._lake.set_aside(seat.mat) for seat in self._seats]
        t = self._deal_out(sorters, heaps)
        counts = tuple(
            SeatCount(
                seat.number, len(seat.pile(PileKind.LOOSE, Loose.SORTED)), left[seat.number], heaps[seat.number].at
            )
            for seat in self._seats
        )
        end = max(self._count_heap(seat, t + self._rng.uniform(0.3, 1.5)) for seat in self._seats)
        return SortRecord(self._sort, start, end, counts)

    def _count_nertz(self, seat: StagedSeat, t: float) -> float:
        if seat.crew.holds_stream and (stream := seat.pile(PileKind.STREAM)):
            place = PileId(PileKind.STREAM, seat.number)
            down = {piece: seat.on_mat(place, seat.mat.stream, face_up=False, mess=1) for piece in stream}
            t = self._carry(seat, down, t, _TAKE_SECONDS)
        at = seat.mat.frame.place(TablePose(seat.mat.nertz))
        return self._count(
            seat, seat.pile(PileKind.NERTZ), PileId(PileKind.LOOSE, seat.number, Loose.NERTZ_COUNTED), at, t
        )

    def _count_heap(self, seat: StagedSeat, t: float) -> float:
        pieces = seat.pile(PileKind.LOOSE, Loose.SORTED)
        place = PileId(PileKind.LOOSE, seat.number, Loose.LAKE_COUNTED)
        return self._count(seat, pieces, place, self._table.spot(pieces[0]).pose, t) if pieces else t

    def _count(self, seat: StagedSeat, pieces: Sequence[Piece], place: PileId, at: TablePose, t: float) -> float:
        """Pick a pile up, and lay it down again card by card."""
        if not pieces:
            return t
        t = self._pick_up(seat, pieces, t)
        seconds = self._rng.uniform(*_COUNT_SECONDS)
        for piece in reversed(pieces):
            t = self._carry(seat, {piece: self._dropped(place, at)}, t, seconds)
        return t

    def _deal_out(self, sorters: Sequence[_Sorter], heaps: Sequence[TablePose]) -> float:
        """Deal the lake out, all seats at once. Cards are staged in order of landing, to keep each heap in order."""
        piles = [
            place
            for place in self._table.places()
            if place.kind is PileKind.LAKE or (place.kind, place.number) == (PileKind.LOOSE, Loose.DEAD_PILES)
        ]
        cards = {sorter: self._cards_for(sorter, piles) for sorter in sorters}
        held = {sorter: piece for sorter in sorters if (piece := next(cards[sorter], None))}
        while held:
            sorter = min(held, key=lambda one: one.clock + one.seconds_a_card)
            card = held.pop(sorter)
            spot = self._dropped(PileId(PileKind.LOOSE, card.owner, Loose.SORTED), heaps[card.owner])
            sorter.clock = self._carry(sorter.seat, {card: spot}, sorter.clock, sorter.seconds_a_card)
            if following := next(cards[sorter], None):
                held[sorter] = following
        return max(sorter.clock for sorter in sorters)

    def _cards_for(self, sorter: _Sorter, piles: list[PileId]) -> Iterator[Piece]:
        """Take the nearest of the piles that are left, and give its cards from the top, until there are no piles."""
        table, seat = self._table, sorter.seat
        while piles:
            place = min(piles, key=lambda place: abs(table.spot(table.pile(place)[0]).pose.at - seat.mat.frame.at))
            piles.remove(place)
            pieces = table.pile(place)
            if not self._face_up and table.spot(pieces[0]).face_up:
                pieces.reverse()
            sorter.clock = self._pick_up(seat, pieces, sorter.clock)
            yield from reversed(pieces)

    def _pick_up(self, seat: StagedSeat, pieces: Sequence[Piece], t: float) -> float:
        hand = seat.crew.spare
        place = PileId(PileKind.LOOSE, seat.number, Loose.IN_HAND)
        to = {piece: seat.in_palm(place, hand, face_up=self._face_up) for piece in pieces}
        if self._table.spot(pieces[0]).hand is hand:
            for piece, spot in to.items():
                self._table.move(piece, t, t + _TAKE_SECONDS / 2, spot)
            return t + _TAKE_SECONDS
        self._table.carry(hand, to, t + _TAKE_SECONDS * CARRYING_SHARE, t + _TAKE_SECONDS)
        hand.withdraw()
        return hand.free_at

    def _dropped(self, place: PileId, at: TablePose) -> PieceSpot:
        return self._table.on_top(place, at.place(scatter(self._rng, 5, 0.15)), face_up=self._face_up)

    def _carry(self, seat: StagedSeat, to: dict[Piece, PieceSpot], t: float, seconds: float) -> float:
        return self._table.reach_and_carry(seat.crew.for_row[-1], to, t, seconds)
