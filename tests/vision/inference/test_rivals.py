"""Evidence that chooses between rivals: the arm, the decks' looks and later sightings."""

import numpy as np
import pytest

from nertz_vision.inference.costs import COSTS


def begun(tabletop):
    return tabletop().deal().move("1c0", "L3").turn(0, "4D").turn(1, "JS")


def either_seats(table, card, pile="L3", arm=None, deck=None):
    """A card comes to the lake while both wastes are hidden."""
    table.hidden = {"0w", "1w"}
    table.wait(2).hidden.add(pile)
    table.arm = None if arm is None else (arm, pile)
    table.wait(0.4).piles[pile].append(card)
    table.decks[pile] = deck
    table.piles |= {"0w": ["8D"], "1w": ["3C"]}
    table.hidden, table.arm = set(), None
    return table.wait(1)


def lakes(hand):
    return [score.lake for score in hand.scores]


@pytest.mark.parametrize(("seat", "counts"), [(0, [5, 1]), (1, [4, 2])])
def test_the_arm_says_whose_a_hidden_card_was(tabletop, seat, counts):
    assert lakes(either_seats(begun(tabletop), "2S", arm=seat).finish()) == counts


@pytest.mark.parametrize(("still_has_it", "counts"), [(0, [5, 2]), (1, [6, 1])])
def test_a_seat_that_shows_the_card_later_did_not_play_it(tabletop, still_has_it, counts):
    table = either_seats(begun(tabletop), "2S").turn(0, "3S").move("0w", "L3")
    for _ in range(3):
        table.turn(still_has_it, "2S").wait(1).turn(still_has_it, "JD")
    hand = table.finish()
    assert lakes(hand) == counts
    assert not hand.questions


@pytest.mark.parametrize(("deck", "counts"), [(0, [9, 4]), (1, [8, 5])])
def test_a_deck_that_looks_different_says_whose_a_hidden_card_was(tabletop, deck, counts):
    table = tabletop()
    table.papers = np.array([[0.0, 0, 0], [1, 1, 1]])
    table.deal().move("1c0", "L3")
    for rank in range(2, 9):
        table.turn(rank % 2, "JD").turn(rank % 2, f"{rank}S").move(f"{rank % 2}w", "L3")
    assert lakes(either_seats(table, "9S", deck=deck).finish()) == counts


def test_a_nertz_card_that_vanishes_is_asked_about_without_being_named(tabletop):
    table = begun(tabletop).wait(3)
    table.piles["1n"].pop()
    table.face_down.add("1n")
    table.wait(1).face_down.clear()
    (question,) = table.wait(1).finish().questions
    assert (question.seat, question.card) == (1, None)


def test_a_feature_with_no_cost_is_an_error():
    with pytest.raises(KeyError):
        COSTS["play"].of({"a misspelt feature": 1})
