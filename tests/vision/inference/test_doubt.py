"""Counts that cannot be sure, the questions that they raise, and the answers."""

from dataclasses import replace

import numpy as np
import pytest

from nertz_engine import NNA, Topic
from nertz_vision.inference import Answer


def test_a_lake_that_runs_out_of_the_picture_leaves_no_count_sure(tabletop):
    table = tabletop()
    table.pushed["L6"] = np.array([1.0, 0])
    hand = table.deal().move("1c0", "L6").finish()
    assert hand.counts == [(4, 0, False), (1, 3, False)]
    assert any("edge of the picture" in note.text for note in hand.notes)


@pytest.mark.parametrize(("pile", "sure"), [("L3", True), ("L6", False)])
def test_an_ace_that_goes_missing_matters_if_the_lake_is_near_the_edge(tabletop, pile, sure):
    table = tabletop().deal().move("1c0", pile).turn(1, "JD").turn(1, "7H").turn(1, "AD").turn(1, "9C")
    assert table.finish().counts[1] == (1, 3, sure)


def test_a_card_that_a_deck_holds_twice_is_asked_about_and_then_counts(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "4D").turn(1, "AS").move("1w", "L3")
    hand = table.finish()
    assert [(score.lake_range, score.sure) for score in hand.scores] == [((4, 5), False), ((1, 2), False)]
    assert (1, Topic.LAKE) in hand.asked
    table.referee.tell(0, 0, Answer(lake=4))
    table.referee.tell(0, 1, Answer(lake=2))
    hand = table.hand()
    assert hand.counts == [(4, 0, True), (2, 3, True)]
    assert sum(play.startswith("1 AS") for play in hand.plays) == 2


def unsure_whose(tabletop):
    """A 2S arrives while both seats' piles are hidden, with no arm to be seen, and seat 0 plays on it."""
    table = tabletop().deal().move("1c0", "L3").turn(0, "4D").turn(1, "JS")
    table.hidden = {"0w", "1w", "L3"}
    table.wait(2).piles["L3"].append("2S")
    table.piles |= {"0w": ["8D"], "1w": ["3C"]}
    table.hidden = set()
    return table.wait(1).turn(0, "3S").move("0w", "L3").play_out().shout().wait(5)


def test_a_card_that_either_seat_could_have_played_raises_one_question(tabletop):
    hand = unsure_whose(tabletop).hand()
    assert [(score.lake_range, score.sure) for score in hand.scores] == [((5, 6), False), ((1, 2), False)]
    assert len(hand.questions) == 1


@pytest.mark.parametrize(("answer", "other"), [(5, 2), (6, 1)])
def test_one_answer_settles_both_seats_even_after_the_sweep(tabletop, answer, other):
    table = unsure_whose(tabletop).sweep()
    assert table.referee.tell(0, 0, Answer(lake=answer))
    assert table.hand().counts == [(answer, 0, True), (other, 3, True)]
    assert not table.hand().questions


def test_a_nertz_pile_picked_up_is_asked_about(tabletop):
    table = tabletop(replace(NNA, nertz_pile=8)).deal("AH 9S 7D KC / 2H 3H 4H 5H 6H 7H 8H 9H")
    table.piles["1n"] = []
    table.play_out()
    for _ in range(4):
        table.move("0n", "L0")
    hand = table.move("0n", "L0").shout().wait(5).hand()
    assert hand.callers == (0,)
    assert not hand.scores[1].sure
    assert hand.asked == [(1, Topic.NERTZ_LEFT)]


def test_a_gap_in_which_nothing_changed_costs_no_certainty(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(0, "JD").turn(1, "7H").unwatched(3)
    assert table.finish().counts == [(4, 0, True), (1, 3, True)]


def test_a_lake_card_that_came_in_a_gap_is_in_doubt_and_the_nertz_piles_are_not(tabletop):
    def play_and_turn(table):
        table.piles["L1"].append("2S")
        table.piles |= {"0w": ["8D"], "1w": ["3C"]}

    table = tabletop().deal().move("1c0", "L1").turn(0, "JD").turn(1, "7H").unwatched(5, play_and_turn)
    hand = table.finish()
    assert [(score.lake_range, score.nertz_range) for score in hand.scores] == [((4, 5), (0, 0)), ((1, 2), (3, 3))]
    assert {question.topic for question in hand.questions} == {Topic.LAKE}


def test_an_ace_that_is_carried_over_a_waste_has_not_gone_missing(tabletop):
    table = tabletop().deal(first="AH 9S 7D AD / 2H 3H 4H").move("1c0", "L6").turn(1, "JD").turn(1, "7H")
    table.turn(1, "AD").piles["1w"].pop()
    hand = table.wait(0.3).move("0c3", "L2").finish()
    assert not any("edge of the picture" in note.text for note in hand.notes)


def test_what_is_guessed_to_fill_a_long_gap_is_noted_against_no_one(tabletop):
    def play_on(table):
        table.piles |= {"L1": ["AS", "9S"], "0c1": ["9S", "QH"], "1c1": ["8H", "2D"]}

    hand = tabletop().deal().move("1c0", "L1").unwatched(40, play_on).wait(3).finish()
    assert (hand.fouls, [note.text for note in hand.notes if note.seat is not None]) == ([], [])


def test_a_card_that_stays_in_plain_view_in_a_river_was_not_played_from_it(tabletop):
    table = tabletop().deal(second="AS 8H 6C 2S / 10D 5S 9C").move("1c0", "L1").turn(0, "JD").turn(0, "2S")
    table.hidden.add("1c3")
    table.move("0w", "L1", seat=1).hidden.clear()
    assert [count[0] for count in table.wait(6).finish().counts] == [5, 1]
