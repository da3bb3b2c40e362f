"""A seat's number from one hand to the next."""

import numpy as np

from nertz_models.pose import scaling
from nertz_vision.inference.layout.seat_numbers import KnownSeat, number_seats
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.sightings import Framing


def numbers(before, now):
    """The numbers of seats that lie that far along one side of the table, with no backs in view."""
    framing = Framing(0, scaling(70), (1400, 700))
    known = [KnownSeat(None, np.array([x, 8.0])) for x in before]
    seats = [SeatArea((), None, np.array([x, 8.0]), np.array([0, 1.0]), {}) for x in now]
    return number_seats(seats, framing, known)[0]


def test_neighbours_who_both_shift_along_keep_their_numbers():
    # The first is now nearer to where the second was than the second is.
    assert numbers(before=(4, 9), now=(6.9, 11.9)) == [0, 1]


def test_a_seat_far_from_every_known_one_gets_a_new_number():
    assert numbers(before=(4, 9), now=(16, 9)) == [2, 1]
