"""How much a deck's look says is measured at the table."""

import numpy as np
import pytest

from nertz_vision.inference.seat.deck_look import DeckLooks

SEATS, TRAITS = 3, 8


def table(seed, decks_apart, light_apart=0.0, known=30):
    """Looks learned at a table, and a function that gives another lake card of a seat."""
    rng = np.random.default_rng(seed)
    decks, lights = (rng.normal(0, apart, (SEATS, TRAITS)) for apart in (decks_apart, light_apart))

    def card(seat):
        return decks[seat] + rng.normal(0, 1, TRAITS)

    at_home = [[card(seat) + lights[seat] for _ in range(15)] for seat in range(SEATS)]
    return DeckLooks(at_home, [(n % SEATS, card(n % SEATS)) for n in range(known)]), card


@pytest.mark.parametrize("seed", range(5))
def test_decks_that_differ_count_for_more_than_ten_to_one(seed):
    looks, card = table(seed, decks_apart=3)
    costs = np.array([looks.seat_costs(card(0)) for _ in range(50)])
    assert (costs[:, 0] == 0).mean() > 0.95
    assert np.median(costs[:, 1:]) > np.log(10)


@pytest.mark.parametrize("light_apart", [0, 3], ids=["in even light", "with a lamp at each seat"])
def test_decks_that_are_alike_say_nothing(light_apart):
    trusts = [table(seed, decks_apart=0, light_apart=light_apart)[0].trust.sum() for seed in range(20)]
    assert trusts == [0] * 20


def test_few_known_cards_vouch_for_less():
    (few, card), (many, _) = (table(0, decks_apart=5, known=known) for known in (6, 60))
    face = card(0)
    assert 0 < few.seat_costs(face).max() < many.seat_costs(face).max()


def test_a_seat_that_has_shown_no_card_does_not_silence_the_others():
    rng = np.random.default_rng(0)
    cream, white = ([rng.normal(paper, 1, TRAITS) for _ in range(20)] for paper in (-3, 3))
    known = [(0, look) for look in cream[10:]] + [(1, look) for look in white[10:]]
    costs = DeckLooks([cream[:10], white[:10], []], known).seat_costs(np.full(TRAITS, 3.0))
    assert costs[1] == 0 < costs[0]
