"""Cards that are laid out face up after the call."""

from dataclasses import replace

import numpy as np
import pytest

from nertz_engine import CASUAL, Basis, Doubt, Topic
from nertz_vision.sightings import CELLS, Cover

HEARTS, SPADES = "AH 2H 3H 4H", "AS 2S 3S"


def in_doubt(tabletop):
    """The 4S comes to the lake while both wastes are hidden, and seat 0 goes out."""
    table = tabletop().deal().move("1c0", "L3").turn(0, "4D")
    table.turn(1, "2S").move("1w", "L3").turn(1, "3S").move("1w", "L3").turn(1, "JS")
    table.hidden = {"0w", "1w"}
    table.wait(2).hidden.add("L3")
    table.wait(0.4).piles["L3"].append("4S")
    table.piles |= {"0w": ["8D"], "1w": ["3C"]}
    table.hidden = set()
    table.wait(1).play_out().shout().wait(5)
    assert not any(score.sure for score in table.hand().scores)
    return table.gather_lake()


def covered(tabletop, rules=None, then=lambda table: table.wait(2).shout().wait(5)):
    """The lens is covered from the deal until just before the call."""
    table = (tabletop(rules) if rules else tabletop()).deal()
    for _ in range(300):
        table.referee.feed(Cover(table.t, np.ones(table.size[::-1] * CELLS, bool)))
        table.t = round(table.t + 0.1, 2)
    table.piles |= {"0n": [], "0c0": ["KD"], "0c1": ["9S", "2D"], "1c0": ["7C"], "L0": ["4H"], "L3": ["4S"]}
    return then(table)


def owner_of(card, hand):
    return next(int(play[0]) for play in hand.plays if play.split()[1] == card and play.endswith("lake"))


@pytest.mark.parametrize(("owner", "lakes"), [(0, (5, 3)), (1, (4, 4))])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_spread_settles_its_seat_and_corrects_the_play(tabletop, seat, owner, lakes):
    cards = (HEARTS, SPADES)[seat] + (" 4S" if seat == owner else "")
    hand = in_doubt(tabletop).lay_out(seat, cards).hand()
    assert (tuple(score.lake for score in hand.scores), owner_of("4S", hand)) == (lakes, owner)
    laid, other = hand.scores[seat], hand.scores[1 - seat]
    assert (laid.sure, laid.rests_on, other.rests_on) == (True, Basis.LAID_OUT, Basis.FOLLOWED)
    assert other.sure or seat != owner


@pytest.mark.parametrize(("heap", "lakes"), [("L4", [5, 3]), ("L6", [4, 4])], ids=["seat 0's", "seat 1's"])
def test_the_heap_that_a_card_is_dealt_to_says_whose_it_was(tabletop, heap, lakes):
    table, heaps = in_doubt(tabletop), {"L4": HEARTS.split(), "L6": SPADES.split()}
    heaps[heap].append("4S")
    for pile, cards in heaps.items():
        for card in cards:
            table.wait(0.7).piles.setdefault(pile, []).append(card)
    assert [score.lake for score in table.wait(2).hand().scores] == lakes


def test_a_card_that_no_spread_shows_is_named_and_a_second_laying_finds_it(tabletop):
    table = in_doubt(tabletop).lay_out(0, HEARTS).lay_out(1, SPADES)
    asked = {(question.topic, question.doubt, str(question.card)) for question in table.hand().questions}
    assert asked == {(Topic.LAKE, Doubt.SPREAD_SHORT, "4S")}
    assert table.lay_out(1, f"4S {SPADES}").hand().counts == [(4, 0, True), (4, 3, True)]


def test_spreads_count_after_the_table_is_swept_and_show_while_they_lie(tabletop):
    table = in_doubt(tabletop).sweep().lay_out(1, f"{SPADES} 4S")
    assert table.referee.hands_swept == 1
    assert table.hand().counts == [(4, 0, True), (4, 3, True)]
    assert [(one.seat, one.kind, one.count) for one in table.referee.spreads()] == [(1, "lake", 4)]
    assert table.sweep().hand().counts == [(4, 0, True), (4, 3, True)]
    assert table.referee.spreads() == []
    assert len(table.deal().finish().scores) == 2
    assert [hand.counts[1] for hand in table.hands()] == [(4, 3, True), (0, 3, True)]


def test_a_nertz_spread_that_shows_too_few_does_not_pay_its_owner(tabletop):
    table = tabletop().deal().play_out().shout().wait(5)
    table.piles["1n"] = []
    assert table.lay_out(1, "9C 10D").hand().counts[1] == (0, 3, True)


def test_a_nertz_spread_that_shows_more_overturns_a_sure_count(tabletop):
    table = tabletop().deal().move("1n", "1c3").play_out().shout().wait(5)
    assert table.hand().counts[1] == (0, 2, True)
    table.piles["1n"] = []
    assert table.lay_out(1, "2C 9C 5S").hand().counts[1] != (0, 2, True)


def test_a_seat_that_lays_out_nertz_cards_is_not_taken_for_the_caller_unasked(tabletop):
    table = tabletop().deal("AH 9S 7D KC / 2H JD 6S").move("0c0", "L0").move("0n", "L0").turn(1, "JS")
    table.piles["0n"] = []
    hand = table.wait(0.6).shout().wait(5).lay_out(0, "6S JD").hand()
    assert (hand.counts[0], hand.asked) == ((2, 2, False), [(None, Topic.CALLER)])


def test_cards_from_the_river_or_the_stream_are_no_spread(tabletop):
    table = tabletop().deal().turn(1, "JS").turn(1, "4C").play_out().shout().wait(5)
    hand = table.lay_out(1, "8H 6C QD JS 4C").hand()
    assert (hand.counts[1], hand.scores[1].rests_on) == ((0, 3, True), Basis.FOLLOWED)


def test_with_the_lens_covered_no_one_is_accused_and_spreads_give_the_score(tabletop):
    table = covered(tabletop)
    assert (table.hand().fouls, [score.sure for score in table.hand().scores]) == ([], [False, False])
    table.piles["1n"] = []
    table.lay_out(1, "9C 10D").lay_out(1, "9C 10D").gather_lake()
    table.lay_out(0, "AH 2H 2S 3H 4H").lay_out(1, "AS 3S 4S")
    hand = table.hand()
    assert (hand.counts, hand.fouls, hand.asked) == ([(5, 0, True), (3, 2, True)], [], [])


def test_with_the_lens_covered_lake_spreads_must_add_up_to_the_lake(tabletop):
    table = covered(tabletop).gather_lake().lay_out(0, "AH 2H 3H 4H").lay_out(1, "AS 3S 4S")
    assert not any(score.sure for score in table.hand().scores)
    assert (Doubt.SPREAD_SHORT, "2S") in [(question.doubt, str(question.card)) for question in table.hand().questions]


@pytest.mark.parametrize(("first", "second", "lakes"), [("2S?2C", "9D?9C", [5, 3]), ("9D?9C", "2S?2C", [4, 4])])
def test_with_the_lens_covered_the_lake_tells_which_unclear_card_is_false(tabletop, first, second, lakes):
    table = covered(tabletop).gather_lake().lay_out(0, f"AH 2H {first} 3H 4H").lay_out(1, f"AS 3S {second} 4S")
    assert [score.lake for score in table.hand().scores] == lakes


def test_with_the_lens_covered_a_lake_card_that_shows_under_the_top_is_no_second_pile(tabletop):
    def untidy(table):
        table.wait(1).shout()
        return table.imagine("L0", "3H", 5, by=(0.6, 0))

    table = covered(tabletop, then=untidy).gather_lake().lay_out(0, "AH 2H 2S 3H 4H").lay_out(1, "AS 3S 4S")
    assert [score.lake_range for score in table.hand().scores] == [(5, 5), (3, 3)]


def test_an_index_that_peeps_from_a_pile_beside_a_spread_is_not_counted(tabletop):
    table = tabletop().deal().play_out().shout().wait(5)
    table.piles["1n"], table.pushed["1s"] = [], (1.4, 0.9)
    table.lay_out(1, "9C 5S 10D", 0.1).imagine("1c1", "2C", 2, by=(0.3, -0.6), whole=False)
    assert table.hand().counts[1] == (0, 3, True)
    assert [spread.count for spread in table.referee.spreads()] == [3]


def test_with_the_lens_covered_a_long_nertz_pile_is_sure_once_it_is_slid_apart(tabletop):
    table, pile = covered(tabletop, replace(CASUAL, nertz_pile=8)), "5D 2C JD 6H 9C 10D"
    table.piles["1n"] = []
    assert table.lay_out(1, pile).hand().scores[1].nertz_range == (6, 7)
    assert table.lay_out(1, pile).hand().scores[1].nertz_range == (6, 6)


def test_a_hand_that_is_joined_after_its_call_is_scored_by_its_spreads(tabletop):
    table = tabletop()
    table.piles |= {"L0": ["4H"], "L3": ["4S"]}
    table.deal("KD 9S 7D KC /", "7C 8H 6C QD / 10D 9C").wait(6).piles["1n"] = []
    table.lay_out(1, "9C 10D").lay_out(1, "9C 10D").gather_lake()
    table.lay_out(0, "AH 2H 2S 3H 4H").lay_out(1, "AS 3S 4S")
    assert table.hand().counts[1] == (3, 2, True)
    assert table.hand().scores[0].lake_range == (5, 5)
