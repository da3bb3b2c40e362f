"""Who called and when, and what is ignored after the call."""

from dataclasses import replace

import pytest

from nertz_engine import NNA, Topic
from nertz_vision.inference import Answer


def test_with_no_sound_it_is_when_play_stops(tabletop):
    table = tabletop(sound=False).deal().play_out()
    last_card_down = table.t - 1.2
    hand = table.wait(5).hand()
    assert hand.callers == (0,)
    assert hand.call_t == pytest.approx(last_card_down, abs=1)


def test_a_shout_with_no_empty_pile_is_no_call(tabletop):
    table = tabletop().deal().move("0c0", "L0").move("0n", "L0").move("0n", "L0")
    assert table.shout().wait(6).hand().call_t is None


def test_hoarding_and_other_shouts_do_not_end_the_hand(tabletop):
    table = tabletop().deal().play_out().turn(1, "4D").shout().move("1c0", "L1")
    table.turn(0, "5H").move("0w", "L0").turn(1, "JS").turn(0, "6H").move("0w", "L0")
    called_at = table.t
    hand = table.shout().wait(5).hand()
    assert hand.call_t == pytest.approx(called_at, abs=0.2)
    assert hand.counts == [(6, 0, True), (1, 3, True)]


def test_two_piles_that_empty_together_raise_a_question(tabletop):
    table = tabletop(replace(NNA, nertz_pile=1)).deal("AH 9S 7D KC / 2H", "AS 8H 6C QD / 2S")
    table.turn(0, "JD").turn(1, "7H").move("0c0", "L0").move("1c0", "L1").hidden = {"0n", "1n", "L0", "L1"}
    table.wait(0.7)
    for seat in "01":
        table.piles[f"L{seat}"].append(table.piles[f"{seat}n"].pop())
    table.hidden = set()
    hand = table.wait(0.4).shout().wait(5).hand()
    assert [(question.topic, question.seats) for question in hand.questions] == [(Topic.CALLER, (0, 1))]
    assert [score.sure for score in hand.scores] == [False, False]
    table.referee.tell(0, 1, Answer(called=True))
    assert [(score.score, score.sure) for score in table.hand().scores] == [(2, True), (12, True)]


def test_the_button_calls_a_hand_that_the_camera_would_not(tabletop):
    table = tabletop().deal().move("0c0", "L0")
    table.referee.call(table.t, seat=1)
    assert table.wait(1).hand().callers == (1,)
    table.referee.call(None)
    assert table.hand().callers == ()


def test_a_spoken_call_is_not_lost_to_the_groan_after_it(tabletop):
    table = tabletop().deal().play_out()
    called_at = table.t
    hand = table.shout(decibels=-35).wait(0.7).shout(decibels=-15).wait(5).hand()
    assert hand.call_t == pytest.approx(called_at, abs=0.2)


def test_a_card_that_left_before_the_call_counts_though_it_is_noticed_after(tabletop):
    table = tabletop().deal("AH 9S 7D KC / 2H 3H 4H", "AS 2S 6C QD / 10D 5S 9C").move("1c0", "L1").turn(0, "KD")
    table.move("0c0", "L0").move("0n", "L0").move("0n", "L0").hidden = {"1c1"}
    table.wait(0.3).piles["1c1"].clear()
    table.hidden = set()
    table.move("0n", "L0", rest=0.1).shout().wait(3).piles["L1"].append("2S")
    assert [count[:2] for count in table.wait(5).hand().counts] == [(4, 0), (2, 3)]


def test_the_button_says_when_but_not_that_a_pile_is_empty(tabletop):
    table = tabletop().deal().move("0c0", "L0").move("0n", "L0")
    table.referee.call(table.t)
    hand = table.wait(3).hand()
    assert [count[:2] for count in hand.counts] == [(2, 2), (0, 3)]
    assert Topic.CALLER in [question.topic for question in hand.questions]


def test_gathering_and_sorting_neither_undo_the_call_nor_add_a_play(tabletop):
    table = tabletop().deal().move("1c0", "L1").play_out().shout().wait(5)
    at_the_call = table.hand()
    table.piles["L0"] = table.piles["L1"] = []
    for card in ("AH", "2H", "3H", "4H"):
        table.wait(1).piles.setdefault("L4", []).append(card)
    table.wait(1).piles["0n"] = ["9S"]
    hand = table.move("1n", "1c0").wait(8).hand()
    assert (hand.call_t, hand.callers, hand.plays) == (at_the_call.call_t, (0,), at_the_call.plays)
    assert hand.counts == [(4, 0, True), (1, 3, True)]
    assert not hand.flags


def test_a_new_deal_straight_after_a_cut_is_a_new_hand(tabletop):
    table = tabletop().deal().move("1c0", "L1").play_out().shout().wait(5)
    table.piles.clear()
    table.deal("AD 5C 8S JH / 2D 3D 4D", "KS 4C 9H 6D / QC 7S JD").wait(6)
    table.play_out().shout().wait(5)
    assert [[count[:2] for count in hand.counts] for hand in table.hands()] == [
        [(4, 0), (1, 3)],
        [(4, 0), (0, 3)],
    ]


def test_the_word_with_an_empty_pile_is_the_call_at_once(tabletop):
    table = tabletop().deal().play_out()
    called_at = table.t
    assert table.shout(-35, says_nertz=True).wait(0.3).hand().call_t == pytest.approx(called_at, abs=0.2)


def test_a_shout_of_another_word_must_wait_for_play_to_stop(tabletop):
    assert tabletop().deal().play_out().shout().wait(0.3).hand().call_t is None


def test_the_word_in_talk_is_no_call(tabletop):
    table = tabletop().deal().move("0c0", "L0").shout(-35, says_nertz=True).wait(0.3)
    assert table.hand().call_t is None
    for _ in range(3):
        table.move("0n", "L0")
    table.shout(-35, says_nertz=True).move("1c0", "L1").turn(0, "5H").move("0w", "L0").turn(1, "JS").turn(0, "6H")
    called_at = table.move("0w", "L0").t
    hand = table.shout().wait(5).hand()
    assert (hand.call_t, hand.asked) == (pytest.approx(called_at, abs=0.2), [])


def test_a_microphone_that_is_muted_in_mid_hand_is_no_sound(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    table.sound = False
    assert table.play_out().wait(5).hand().callers == (0,)


@pytest.mark.parametrize(("says_nertz", "asked"), [(True, [Topic.SHOUT]), (False, [])])
def test_the_word_that_stops_the_table_too_soon_asks_who_it_was_and_accuses_no_one(tabletop, says_nertz, asked):
    table = tabletop().deal().move("0c0", "L0").move("0n", "L0").move("0n", "L0").turn(1, "9D")
    table.shout(says_nertz=says_nertz).wait(6).turn(1, "4D").turn(1, "JS").move("1c0", "L1")
    hand = table.move("0n", "L0").shout().wait(5).hand()
    assert [question.topic for question in hand.questions] == asked
    assert (hand.flags, hand.counts) == ((), [(4, 0, True), (1, 3, True)])


def test_a_call_made_before_the_last_card_is_picked_up_is_asked_about(tabletop):
    table = tabletop().deal().move("0c0", "L0").move("0n", "L0").move("0n", "L0").turn(1, "4D").turn(1, "JS")
    hand = table.shout(says_nertz=True).wait(0.7).move("0n", "L0").wait(10).hand()
    assert Topic.SHOUT in [question.topic for question in hand.questions]
    assert not hand.flags


def test_a_cry_just_before_the_word_makes_no_one_late(tabletop):
    table = tabletop().deal().play_out().shout().move("1c0", "L1", rest=0.2)
    called_at = table.t
    hand = table.shout(says_nertz=True).wait(5).hand()
    assert (hand.call_t, hand.fouls) == (pytest.approx(called_at, abs=0.2), [])
