"""What is done between hands: the sweep, the sort, the shuffle and the deal. Each step runs the table's clock on."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.seat import StagedSeat
from nertz_datasets.film.staging.tabletop import Goals, Piece, Tabletop
from nertz_engine import DECK, Card, Deal

_POINTS = {PileKind.DECK: 70j, PileKind.UNSORTED: -110j, PileKind.CUT: 95 + 70j}
"""Where those piles lie on a seat's mat."""
_SWEEP_SECONDS = 0.75
_SORT_SECONDS = 1.2
_SHUFFLE_SECONDS = 0.55


def unpack(seat: StagedSeat) -> None:
    """Put a seat's deck in front of it before the game begins."""
    seat.table.move(_heaped(seat, _pieces(seat, DECK), PileKind.DECK), 0, 0)


def gather(table: Tabletop, seats: Sequence[StagedSeat]) -> None:
    """Sweep the table, sort the cards by their backs, and shuffle each deck."""
    # A mat is cleared first, to make room for the piles from the lake.
    places = sorted(table.places(), key=lambda place: place.seat is None)
    sweepers = {place: _sweeper(place, seats) for place in places}
    for seat in table.at_once(seats, within=(0, 1.5)):
        for pieces in (table.pile(place) for place in places if sweepers[place] is seat):
            kind = PileKind.DECK if all(piece.owner == seat.number for piece in pieces) else PileKind.UNSORTED
            table.take(seat.crew.for_stream, _heaped(seat, pieces, kind), _SWEEP_SECONDS)
    for seat in table.at_once(seats, within=(0, 1)):
        unsorted = sorted(seat.pile(PileKind.UNSORTED), key=lambda piece: piece.owner)
        for owner, own in groupby(unsorted, key=lambda piece: piece.owner):
            table.take(seat.crew.for_stream, _heaped(seats[owner], own, PileKind.DECK), _SORT_SECONDS)
    for seat in table.at_once(seats, within=(0, 1)):
        _shuffle(seat, int(table.rng.integers(2, 4)))


def deal(seat: StagedSeat, dealt: Deal, *, river_first: bool) -> None:
    """Go on shuffling for as long as the seat is late. Then pick up the deck, and deal it a card at a time."""
    table, hand = seat.table, seat.crew.for_stream
    pace, begins = table.rng.uniform(0.34, 0.46), table.clock + seat.habits.deal_delay_seconds
    while table.clock + 2 * _SHUFFLE_SECONDS < begins:
        _shuffle(seat, 1)
        table.clock += table.rng.exponential(1.5)
    table.clock = begins
    river = _pieces(seat, (card for column in dealt.river for card in column or ()))
    nertz = _pieces(seat, reversed(dealt.nertz))
    order = river + nertz if river_first else nertz + river
    deck = {piece: seat.on_stream() for piece in reversed(order + _pieces(seat, dealt.stream))}
    table.take(hand, deck, _SWEEP_SECONDS)
    for piece in order:
        if piece in river:
            [spot] = seat.make_room(river.index(piece), 1, table.clock)
        else:
            spot = seat.on_nertz(face_up=piece == nertz[-1])
        table.take(hand, {piece: spot}, pace * (1.4 if spot.face_up else 1))


def _sweeper(place: PileId, seats: Sequence[StagedSeat]) -> StagedSeat:
    return min(seats, key=lambda seat: seat.distance(place)) if place.seat is None else seats[place.seat]


def _shuffle(seat: StagedSeat, times: int) -> None:
    half = seat.pile(PileKind.DECK)[len(DECK) // 2 :]
    for kind in (PileKind.CUT, PileKind.DECK) * times:
        seat.table.take(seat.crew.for_stream, _heaped(seat, half, kind), _SHUFFLE_SECONDS)


def _heaped(seat: StagedSeat, pieces: Iterable[Piece], kind: PileKind) -> Goals:
    return seat.face_down(pieces, kind, _POINTS[kind], mess=3)


def _pieces(seat: StagedSeat, cards: Iterable[Card | None]) -> list[Piece]:
    return [Piece(card, seat.number) for card in cards if card]
