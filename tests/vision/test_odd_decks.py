"""Decks that break with custom, drawn from seeds that no network was trained on."""

import numpy as np
import pytest

from nertz_datasets.art import Art, Deck, novelties
from nertz_datasets.art.glyphs import suit_signs
from nertz_datasets.pictures.spread import in_rows, lettered_deck, spread
from nertz_engine import DECK
from nertz_models.detector import Find
from nertz_models.pose import Part, Pose
from nertz_vision.reading.cards import read_cards


@pytest.fixture
def rng():
    return np.random.default_rng(23)


CARDS = DECK[::3]
GOLD, SILVER = (75, 165, 210), (200, 200, 200)
BLACK_DECK = (15, 15, 15), (SILVER, GOLD, GOLD, SILVER)
FOUR_COLOURS = (255, 255, 255), ((55, 140, 25), (200, 95, 25), (40, 35, 210), (25, 25, 25))


def search(recognizer, lying):
    return recognizer.search(spread(np.full((520, 720, 3), (70, 110, 50), np.uint8), lying, 1.4))


@pytest.mark.parametrize("palette", [BLACK_DECK, FOUR_COLOURS], ids=["black", "four colours"])
def test_suits_are_told_by_their_shapes(recognizer, rng, palette):
    usual = lettered_deck(rng)
    deck = Deck(novelties.reinked(usual.print, rng, palette), usual.back[..., :3], rng, usual.four_indices)
    found = search(recognizer, in_rows(deck, CARDS, rng, 6))
    assert sorted(str(card.card) for card in found if card.face_up) == sorted(map(str, CARDS))


def test_backs_with_pips_or_lettering_are_face_down(recognizer, rng):
    deck = lettered_deck(rng)
    backs = [deck.cut(novelties.draw_novelty_back(rng, Art().typeface(rng), suit_signs(rng))) for _ in CARDS]
    lying = in_rows(deck, CARDS, rng, 6)
    found = search(recognizer, [*lying[:2], *((back, *one[1:]) for back, one in zip(backs, lying[2:], strict=False))])
    assert {card.card for card in found if card.face_up} == set(CARDS[:2])
    assert sum(not card.face_up for card in found) >= 0.85 * len(lying[2:])


@pytest.mark.parametrize(("times", "backs"), [(1, 0), (2, 1)])
def test_a_faint_back_counts_if_it_is_found_again(recognizer, times, backs):
    faint = Find(Part.BACK, Pose(np.array([50.0, 60]), np.array([60.0, 0]), np.array([0, 85.0])), 0.3)
    assert len(read_cards(recognizer.reader, np.zeros((120, 100, 3), np.uint8), [faint] * times)) == backs


def test_suits_that_are_not_french_are_seldom_named_as_sure(recognizer, rng):
    deck = lettered_deck(rng)
    lying = [(Art().foreign_card(rng, deck), *place) for _, *place in in_rows(deck, CARDS, rng, 6)]
    assert sum(card.face_up and card.sure for card in search(recognizer, lying)) <= len(CARDS) / 6
