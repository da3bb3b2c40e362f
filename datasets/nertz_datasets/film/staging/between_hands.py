"""What is done between hands: the sweep, the sort, the shuffle and the deal. Each step returns its end time."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from nertz_datasets.film.staging.moment import Loose, PileId, PileKind
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.tabletop import Piece, PieceSpot, Tabletop
from nertz_engine import DECK, Card, Deal

_POINTS = {Loose.DECK: 70j, Loose.UNSORTED: -110j, Loose.CUT: 95 + 70j}
"""Where those piles lie on a seat's mat."""
_SWEEP_SECONDS = 0.75
_SORT_SECONDS = 1.2
_SHUFFLE_SECONDS = 0.55


def unpack(table: Tabletop, seat: StagedSeat) -> None:
    """Put a seat's deck in front of it before the game begins."""
    for piece, spot in _heaped(seat, [Piece(card, seat.number) for card in DECK], Loose.DECK).items():
        table.move(piece, 0, 0, spot)


def gather(table: Tabletop, seats: Sequence[StagedSeat], t: float, rng: np.random.Generator) -> float:
    """Sweep the table, sort the cards by their backs, and shuffle each deck."""
    sweepers = {place: _sweeper(table, place, seats) for place in table.places()}
    t = max(
        _sweep(table, seat, [place for place in sweepers if sweepers[place] is seat], t + rng.uniform(0, 1.5))
        for seat in seats
    )
    t = max(_sort(table, seat, seats, t + rng.uniform(0, 1)) for seat in seats)
    return max(_shuffle(table, seat, t + rng.uniform(0, 1), int(rng.integers(2, 4))) for seat in seats)


def go_on_shuffling(table: Tabletop, seat: StagedSeat, t: float, rng: np.random.Generator) -> float:
    """Keep a seat shuffling for as long as it is late with its deal."""
    until = t + seat.habits.deal_delay_seconds
    while t + 2 * _SHUFFLE_SECONDS < until:
        t = _shuffle(table, seat, t, 1) + rng.exponential(1.5)
    return until


def deal(table: Tabletop, seat: StagedSeat, dealt: Deal, t: float, pace: float, *, river_first: bool) -> float:
    """Pick up the deck, and deal a card every `pace` seconds."""
    river = _pieces(seat, (card for column in dealt.river for card in column or ()))
    nertz = _pieces(seat, reversed(dealt.nertz))
    order = river + nertz if river_first else nertz + river
    deck = {piece: seat.on_stream() for piece in reversed(order + _pieces(seat, dealt.stream))}
    t = _carry(table, seat, deck, t, _SWEEP_SECONDS)
    for piece in order:
        if piece in river:
            [spot] = seat.make_room(river.index(piece), 1, t)
        else:
            spot = seat.on_nertz(face_up=piece == nertz[-1])
        t = _carry(table, seat, {piece: spot}, t, pace * (1.4 if spot.face_up else 1))
    return t


def _sweeper(table: Tabletop, place: PileId, seats: Sequence[StagedSeat]) -> StagedSeat:
    if place.seat is not None:
        return seats[place.seat]
    at = table.spot(table.pile(place)[0]).pose.at
    return min(seats, key=lambda seat: abs(seat.mat.frame.at - at))


def _sweep(table: Tabletop, seat: StagedSeat, places: Sequence[PileId], t: float) -> float:
    # The mat is cleared first, to make room for the piles from the lake.
    for place in sorted(places, key=lambda place: place.seat is None):
        pieces = table.pile(place)
        pile = Loose.DECK if all(piece.owner == seat.number for piece in pieces) else Loose.UNSORTED
        t = _carry(table, seat, _heaped(seat, pieces, pile), t, _SWEEP_SECONDS)
    return t


def _sort(table: Tabletop, seat: StagedSeat, seats: Sequence[StagedSeat], t: float) -> float:
    unsorted = sorted(seat.pile(PileKind.LOOSE, Loose.UNSORTED), key=lambda piece: piece.owner)
    for owner, pieces in groupby(unsorted, key=lambda piece: piece.owner):
        t = _carry(table, seat, _heaped(seats[owner], pieces, Loose.DECK), t, _SORT_SECONDS)
    return t


def _shuffle(table: Tabletop, seat: StagedSeat, t: float, times: int) -> float:
    half = seat.pile(PileKind.LOOSE, Loose.DECK)[len(DECK) // 2 :]
    for pile in (Loose.CUT, Loose.DECK) * times:
        t = _carry(table, seat, _heaped(seat, half, pile), t, _SHUFFLE_SECONDS)
    return t


def _carry(table: Tabletop, seat: StagedSeat, to: dict[Piece, PieceSpot], t: float, seconds: float) -> float:
    return table.reach_and_carry(seat.crew.for_stream, to, t, seconds)


def _heaped(seat: StagedSeat, pieces: Iterable[Piece], pile: Loose) -> dict[Piece, PieceSpot]:
    place = PileId(PileKind.LOOSE, seat.number, pile)
    return {piece: seat.on_mat(place, _POINTS[pile], face_up=False, mess=3) for piece in pieces}


def _pieces(seat: StagedSeat, cards: Iterable[Card | None]) -> list[Piece]:
    return [Piece(card, seat.number) for card in cards if card]
