"""Cards that move but are not played. Each test leaves seat 1 with just its ace in the lake."""

import numpy as np
import pytest

from nertz_engine import Play


@pytest.mark.parametrize("target", ["L1", "1c1", "L4"], ids=["lake", "river", "dropped or parked"])
def test_a_card_taken_back(tabletop, target):
    table = tabletop().deal().move("1c0", "L1").turn(1, "JC").move("1w", target).move(target, "1w", seat=1)
    assert_nothing_came_of_it(table.finish())


def test_a_lost_race(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    table.hidden.add("1n")
    table.wait(0.4).face_down.add("1n")
    table.hidden.clear()
    table.wait(1.2).face_down.clear()
    assert_nothing_came_of_it(table.wait(1).finish())


@pytest.mark.parametrize(("pile", "push"), [("L1", (1.2, 0.3)), ("1c2", (0.2, 0.3)), ("1n", (0.3, -0.3))])
def test_a_pile_pushed_or_tidied(tabletop, pile, push):
    table = tabletop().deal().move("1c0", "L1")
    table.pushed[pile] = np.array(push)
    assert_nothing_came_of_it(table.wait(1).finish())


def test_a_column_pushed_for_good_against_its_neighbour(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    table.pushed["1c2"] = np.array((0.45, 0))
    assert_nothing_came_of_it(table.wait(12).finish())


@pytest.mark.parametrize("held", [0.3, 0], ids=["fingers seen", "fingers missed"])
def test_a_card_that_pauses_in_a_hand_above_its_pile_is_played_only_when_it_lands(tabletop, held):
    table = tabletop().deal().move("1c0", "L1").turn(1, "2S")
    lifted = table.piles.pop("1w")
    table.wait(0.3).hidden = {"L1"}
    table.wait(0.3).imagine("L1", "2S", 0.1, by=(0, -0.5), held=held).hidden = set()
    table.wait(4).piles["1w"] = lifted
    landed = table.wait(3).t
    hand = table.move("1w", "L1").finish()
    assert hand.plays[:2] == ["1 AS river>lake", "1 2S waste>lake"]
    assert [event.t for event in hand.hand.events if isinstance(event, Play)][1] > landed


def test_a_head_over_the_lake(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    table.hidden = {"L0", "L1", "1c1", "1c2", "1c3", "1n"}
    table.wait(6).hidden = set()
    assert_nothing_came_of_it(table.finish())


def test_a_waste_turned_over_or_burned(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "4D").turn(1, "JS")
    table.piles["1w"] = []
    assert_nothing_came_of_it(table.wait(2).turn(1, "6H").turn(1, "KS").finish())


def assert_nothing_came_of_it(hand):
    assert [play for play in hand.plays if play[0] == "1"] == ["1 AS river>lake"]
    assert hand.counts == [(4, 0, True), (1, 3, True)]
    assert not hand.flags
