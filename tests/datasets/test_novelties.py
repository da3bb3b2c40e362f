"""Art for decks that break with custom."""

import numpy as np
import pytest

from nertz_datasets.art import Art, novelties
from nertz_datasets.pictures.spread import lettered_deck
from nertz_engine import Card

GREEN, BLUE, RED, GOLD = (50, 140, 30), (200, 100, 20), (40, 30, 210), (70, 160, 205)


@pytest.mark.parametrize("paper", [(255, 255, 255), (15, 15, 15)])
@pytest.mark.parametrize(("name", "ink"), [("9C", GREEN), ("9D", BLUE), ("9H", RED), ("9S", GOLD)])
def test_each_suit_takes_its_own_ink_on_any_paper(paper, name, ink):
    rng = np.random.default_rng(1)
    face = novelties.reinked(lettered_deck(rng).print, rng, (paper, [GREEN, BLUE, RED, GOLD]))(Card.parse(name))
    pixels = face.reshape(-1, 3).astype(int)
    assert np.median(pixels, axis=0) == pytest.approx(paper, abs=12)
    assert (abs(pixels - ink).max(1) < 45).mean() > 0.03


def test_a_novelty_deck_has_cards_of_one_size_that_differ():
    for seed in range(12):
        deck = Art().novelty_deck(np.random.default_rng(seed))
        six, seven = deck.face(Card.parse("6H")), deck.face(Card.parse("7H"))
        assert six.shape == seven.shape == deck.back.shape
        assert abs(six.astype(int) - seven).max() > 40
