"""Spreads told apart from where their cards lie, with no picture."""

import numpy as np
import pytest

from nertz_models.pose import CARD_ASPECT, Part, Pose
from nertz_vision.reading.spreads import Spread, find_spreads
from nertz_vision.sightings import CardDetection


def lying(index, heading=0.0, whole=False):
    across = np.array([np.cos(heading), np.sin(heading)])
    pose = Pose.anchored(Part.INDEX, np.array(index, float), across, CARD_ASPECT * np.array([-across[1], across[0]]))
    ends = (pose, pose.turned()) if whole else (pose,)
    return CardDetection(pose, None, whole, tuple(end.point(*Part.INDEX.anchor) for end in ends))


def laid(steps, start=(0, 0), heading=0.0, bend=0.0):
    """Each index is a step to the right of the last, and the row turns by `bend` radians in a card's width."""
    cards, at = [], np.array(start, float)
    for step in steps:
        cards.append(lying(at, heading))
        at = at + step * cards[-1].pose.across
        heading += bend * step
    return [*cards, lying(at, heading, whole=True)]


def orders(cards):
    return sorted(spread.cards for spread in find_spreads(cards))


def test_no_cards_and_cards_side_by_side():
    assert find_spreads([]) == []
    assert orders([lying((1.02 * n, 0), whole=True) for n in range(3)]) == [(0,), (1,), (2,)]


@pytest.mark.parametrize("seed", range(20))
def test_an_uneven_fan_is_in_order_at_any_size_and_slant_and_in_a_mirror(seed):
    rng = np.random.default_rng(seed)
    cards = laid(rng.uniform(0.13, 0.55, 12), heading=rng.uniform(0, 7), bend=rng.uniform(-0.2, 0.7))
    view = np.diag([rng.choice([-60, 60]), rng.uniform(35, 60), 1])
    seen = [
        CardDetection(card.pose.projected(view), None, card.whole, tuple(view[:2, :2] @ at for at in card.indices))
        for card in cards
    ]
    shuffled = rng.permutation(len(cards))
    (order,) = orders([seen[n] for n in shuffled])
    assert shuffled[list(order)].tolist() == list(range(len(cards)))


@pytest.mark.parametrize("start", [(0.1, 1.1), (2.5, 0.6)], ids=["below", "beside"])
def test_two_fans_that_overlap_are_apart(start):
    cards = [card for at in ((0, 0), start) for card in laid([0.25] * 8, at, heading=-0.6, bend=0.6)]
    assert orders(cards) == [tuple(range(9)), tuple(range(9, 18))]


def test_columns_that_touch_are_apart():
    cards = [lying((x, 0.35 * n), whole=n == 2) for x in (0, 1) for n in range(3)]
    assert set(find_spreads(cards)) == {Spread((0, 1, 2), sideways=False), Spread((3, 4, 5), sideways=False)}


def test_a_card_that_shows_only_its_far_index_keeps_its_place():
    cards = laid([0.3] * 4)
    cards[2] = lying(cards[2].pose.point(0.9, 0.89), np.pi)
    assert orders(cards) == [(0, 1, 2, 3, 4)]


def test_a_card_that_peeps_out_from_under_the_top_one_is_not_put_on_it():
    top = lying((0, 0), whole=True)
    peeping = lying(top.pose.point(1.15, 0.89), np.pi)
    assert orders([top, peeping]) == [(1, 0)]


def test_a_gap_counts_in_an_even_ribbon_only():
    assert find_spreads(laid([0.25, 0.25, 0.5, 0.25, 0.25, 0.25])) == [
        Spread(tuple(range(7)), unnamed=1, sideways=True)
    ]
    assert find_spreads(laid([0.25, 0.15, 0.5, 0.35, 0.2, 0.25])) == [Spread(tuple(range(7)), sideways=True)]
