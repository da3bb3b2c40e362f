"""Plays that were hidden or misread, and are inferred."""

import pytest

from nertz_engine import DECK


def test_a_play_hidden_by_the_next_is_inferred(tabletop):
    table = tabletop().deal().move("0c0", "L0").move("0n", "L0", rest=0).move("0n", "L0")
    table.hidden.clear()
    hand = table.wait(1).move("0n", "L0").shout().wait(5).hand()
    assert hand.plays == ["0 AH river>lake", "0 2H nertz>lake", "0 3H nertz>lake", "0 4H nertz>lake"]


def test_a_misread_is_put_right_by_the_order_of_the_lake(tabletop):
    hand = tabletop().deal("AH 9S 7D KC / 2H 3H?8H 4H").finish()
    assert hand.plays[2] == "0 3H nertz>lake"
    assert not hand.flags


@pytest.mark.parametrize(("nertz", "taught"), [("2H 3H?8H 4H", ["3H"]), ("2H 3H 4H?9H", []), ("2H 3S?3C 4H", [])])
def test_only_a_hard_card_that_fits_and_was_played_on_is_offered_for_learning(tabletop, nertz, taught):
    table = tabletop().deal(f"AH 9S 7D KC / {nertz}")
    table.finish()
    assert [str(DECK[example.card]) for example in table.referee.take_examples()] == taught


def test_a_lake_card_that_peeps_out_from_under_the_next_changes_nothing(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "JD")
    table.turn(1, "2S").move("1w", "L1").turn(1, "3S").move("1w", "L1")
    for _ in range(3):
        table.wait(2).imagine("L1", "2S", 3, by=(0.3, 0.2))
    assert table.finish().counts == [(4, 0, True), (3, 3, True)]


def test_nertz_cards_that_look_alike_are_counted_apart(tabletop):
    table = tabletop().deal(second="AS 8H 6C QD / 5H 5H?5D 9C").move("1n", "1c2")
    hand = table.finish()
    assert hand.plays[0] == "1 5H nertz>river"
    assert hand.counts[1] == (0, 2, True)


def test_an_ace_where_a_queen_lay_follows_a_king_that_was_played_and_taken_away(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    for rank in [*range(2, 11), "J", "Q"]:
        table.turn(1, f"{rank}D").turn(1, f"{rank}S").move("1w", "L1")
    table.turn(0, "AD").turn(1, "KS").move("1w", "L1", rest=0).piles["L1"] = []
    table.move("0w", "L1").hidden.clear()
    hand = table.wait(1).finish()
    assert [count[:2] for count in hand.counts] == [(5, 0), (13, 3)]
    assert not hand.flags


def test_a_deck_with_a_card_missing_is_not_given_it_to_fill_a_gap(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "JD").turn(1, "3S").turn(0, "4D").turn(0, "2S")
    table.move("0w", "L1", rest=0).move("1w", "L1").hidden.clear()
    assert table.wait(1).finish().counts == [(5, 0, True), (2, 3, True)]


def test_a_waste_held_out_of_sight(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(0, "4D").turn(0, "JS")
    table.hidden = {"1w"}
    table.piles["1w"] = ["2S"]
    assert table.move("1w", "L1").finish().counts == [(4, 0, True), (2, 3, True)]


@pytest.mark.parametrize("taken_away", [False, True])
def test_the_king_of_a_dead_pile_counts_though_it_was_never_seen(tabletop, taken_away):
    table = tabletop().deal().move("1c0", "L1")
    for rank in [*range(2, 11), "J", "Q"]:
        table.turn(1, f"{rank}D").turn(1, f"{rank}S").move("1w", "L1")
    table.turn(1, "KS").move("1w", "L1", rest=0).face_down.add("L1")
    table.piles["L1"] = [] if taken_away else table.piles["L1"]
    table.hidden.clear()
    assert table.wait(1).finish().counts[1] == (13, 3, True)


def test_a_king_that_is_misread_as_its_pile_is_turned_down_still_counts(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    for rank in [*range(2, 11), "J", "Q"]:
        table.turn(1, f"{rank}D").turn(1, f"{rank}S").move("1w", "L1")
    table.turn(1, "KS").move("1w", "L1", rest=0).piles["L1"][-1] = "5C"
    table.hidden.clear()
    table.wait(0.4).hidden.add("L1")
    table.wait(0.3).face_down.add("L1")
    table.hidden.clear()
    hand = table.wait(1).finish()
    assert "1 KS waste>lake" in hand.plays
    assert not hand.flags
