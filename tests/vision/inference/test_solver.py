"""The solver for counts, on choices that are few enough to work out by hand."""

import numpy as np

from nertz_vision.inference.counts.solver import Choice, Solver, answered


def choice(*options):
    """Each option is a chance, and then a (lake, played) pair for each of two seats."""
    return Choice(np.array([chance for chance, *_ in options]), np.array([adds for _, *adds in options]))


KNOWN = choice((1, (5, 3), (7, 2)))
WHOSE = choice((0.6, (1, 0), (0, 0)), (0.4, (0, 0), (1, 1)))


def test_one_seats_answer_settles_the_other():
    solver = Solver(2, [KNOWN, WHOSE], {})
    assert [(seat.fewest, seat.most) for seat in solver.seats] == [((5, 3), (6, 3)), ((7, 2), (8, 3))]
    other = solver.given(0, answered(lake=5)).seats[1]
    assert (other.likeliest, other.is_sure) == ((8, 3), True)


def test_a_seat_is_sure_only_if_both_its_counts_are_together():
    lake, nertz = (choice((0.98, (0, 0), (0, 0)), (0.02, adds, (0, 0))) for adds in ((1, 0), (0, 1)))
    assert Solver(2, [KNOWN, lake], {}).seats[0].is_sure
    assert not Solver(2, [KNOWN, lake, nertz], {}).seats[0].is_sure


def test_one_card_in_doubt_is_one_doubt_though_it_changes_both_counts():
    assert Solver(2, [KNOWN, choice((0.98, (0, 0), (0, 0)), (0.02, (1, 1), (0, 0)))], {}).seats[0].is_sure


def test_an_answer_brings_back_a_rival():
    unlikely = choice((0.999, (0, 0), (1, 0)), (0.001, (1, 0), (0, 0)))
    assert Solver(2, [KNOWN, unlikely], {0: answered(lake=6)}).chances(1)[1] > 0.99
