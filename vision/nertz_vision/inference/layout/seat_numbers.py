"""Keep each seat's number from hand to hand, by where it sits and by the backs of its cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.assignment import assign
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.sightings import Framing, Pixel

_SAME_SEAT = 3.0  # In card widths.
_SAME_BACK = 0.12  # How much the light across a table changes a back's appearance.

# Costs. A newcomer costs more than a new deck, so a player who changes decks in the same place keeps their number.
_MOVED = 2.0
_NEW_DECK = 3.4
_NEWCOMER = 3.5
_UNKNOWN_BACK = 1.6


@dataclass(frozen=True)
class KnownSeat:
    """A seat from earlier hands.

    `pixel` is where it was first dealt. `at` and `back` are as last seen, if this run has seen them.
    """

    pixel: Pixel | None
    at: Vector | None = None
    back: Vector | None = None


def number_seats(
    seats: Sequence[SeatArea], framing: Framing, known_seats: Sequence[KnownSeat]
) -> tuple[list[int], list[KnownSeat]]:
    """The seats' numbers, and the known seats after this hand. New ones go clockwise from the foot of the picture."""
    backs = {seat: _back(seat) for seat in seats}
    numbers = assign([[_cost(known, seat, backs[seat], framing) for known in known_seats] for seat in seats], _NEWCOMER)
    known_seats = list(known_seats)
    bearings = np.array([np.arctan2(*((seat.at - framing.middle) * (-1, 1))) for seat in seats])
    for index in np.argsort((bearings + np.pi / 2.5) % (2 * np.pi)).tolist():
        seat = seats[index]
        if (number := numbers.setdefault(index, len(known_seats))) == len(known_seats):
            known_seats.append(KnownSeat(framing.whole_pixel(seat.at)))
        known = known_seats[number]
        known_seats[number] = KnownSeat(known.pixel, seat.at, known.back if backs[seat] is None else backs[seat])
    return [numbers[index] for index in range(len(seats))], known_seats


def _back(seat: SeatArea) -> Vector | None:
    backs = [tracklet for tracklet in seat.nertz.tracklets if not tracklet.face_up] if seat.nertz else []
    seen = [tracklet.appearance for tracklet in backs if tracklet.appearance is not None]
    return np.median(seen, axis=0) if seen else None


def _cost(known: KnownSeat, seat: SeatArea, back: Vector | None, framing: Framing) -> float:
    if known.at is not None:
        apart = math.dist(known.at, seat.at)
    elif known.pixel is not None:
        apart = math.dist(known.pixel, framing.whole_pixel(seat.at)) / framing.card_pixels
    else:
        apart = _SAME_SEAT - 0.1  # It was entered by hand, so it may be anywhere.
    moved = 0.01 * apart + (_MOVED if apart > _SAME_SEAT else 0)
    if back is None or known.back is None:
        return moved + _UNKNOWN_BACK
    return moved + min(max(math.dist(back, known.back) / _SAME_BACK - 1, 0), _NEW_DECK)
