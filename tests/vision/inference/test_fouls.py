"""Fouls that are flagged, and those that are only noted."""

from dataclasses import replace

import pytest

from nertz_engine import NNA, FairPlay, Foul, Topic


def test_a_card_slid_behind_with_no_slot_is_flagged(tabletop):
    hand = tabletop().deal().turn(1, "9C").move("1w", "1c1", behind=True).finish()
    assert hand.fouls == [(1, Foul.SLIDE_UNDER, "9C")]


@pytest.mark.parametrize(("cards", "flags"), [("9D 5C", 2), ("9D 5C JS 8C QD", 0)])
def test_a_burst_of_wrong_lake_cards_is_taken_for_a_sort_and_accuses_no_one(tabletop, cards, flags):
    table = tabletop().deal().move("1c0", "L3")
    for card in cards.split():
        table.turn(1, card).move("1w", "L3").wait(2)
    assert len(table.finish().flags) == flags


def test_the_same_movement_with_a_slot_open_is_legal(tabletop):
    hand = tabletop().deal().move("1c0", "L1").turn(1, "9C").move("1w", "1c1", behind=True).finish()
    assert not hand.flags
    assert FairPlay.METHOD_TRANSFER in [entry.judgement.kind for entry in hand.judged]


def test_a_slot_that_may_have_been_open_out_of_sight_gives_a_note(tabletop):
    table = tabletop().deal().turn(1, "9C")
    table.hidden.add("1c0")
    table.move("1w", "1c1", behind=True).move("1c0", "L1").hidden.clear()
    hand = table.finish()
    assert not hand.flags
    assert Foul.SLIDE_UNDER in [note.kind for note in hand.notes]


def test_a_card_that_was_overlooked_while_the_river_changed_gives_a_note(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "7D").wait(2)
    table.hidden = {"1w"}
    table.wait(0.4).piles["1w"], table.hidden = [], set()
    table.wait(1).move("1n", "1c0")
    table.hidden, table.arm = {"1c1"}, (1, "1c1")
    table.wait(0.4).piles["1c1"].append("7D")
    table.hidden, table.arm = set(), None
    hand = table.wait(4).finish()
    assert (hand.flags, [note.kind for note in hand.notes]) == ((), [Foul.ILLEGAL_RIVER])


@pytest.mark.parametrize(
    ("card", "target", "foul"),
    [("2C", "L1", Foul.ILLEGAL_LAKE), ("3S", "L1", Foul.ILLEGAL_LAKE), ("7D", "1c1", Foul.ILLEGAL_RIVER)],
)
def test_a_wrong_card_is_flagged_and_counts_where_it_lies(tabletop, card, target, foul):
    hand = tabletop().deal().move("1c0", "L1").turn(0, "JD").turn(1, card).wait(2).move("1w", target).finish()
    assert hand.fouls == [(1, foul, card)]
    assert hand.scores[1].lake == 1 + (target == "L1")


def test_a_wrong_card_that_no_seat_gave_up_accuses_no_one_and_is_asked_about(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    table.piles["L1"] = ["5D"]
    hand = table.wait(3).finish()
    assert not hand.flags
    assert hand.asked == [(0, Topic.LAKE), (1, Topic.LAKE)]


def test_a_flag_waits_until_the_card_has_stood(tabletop):
    table = tabletop().deal().move("1c0", "L1").turn(1, "2C").move("1w", "L1")
    assert not table.hand().flags
    assert table.wait(4).hand().fouls == [(1, Foul.ILLEGAL_LAKE, "2C")]


def test_a_play_on_another_river(tabletop):
    hand = tabletop().deal().turn(0, "JD").turn(1, "8D").move("1w", "0c1").finish()
    assert hand.fouls == [(1, Foul.OTHER_RIVER, "8D")]


def test_a_card_played_on_another_river_scores_for_its_own_deck(tabletop):
    table = tabletop().deal("AH 9S 3D KC / 2H 3H 4H").move("1c0", "L1").turn(1, "2S").move("1w", "0c2")
    assert [count[:2] for count in table.wait(3).move("0c2", "L1").finish().counts] == [(4, 0), (2, 3)]


def test_it_does_so_even_if_the_rivers_own_copy_comes_there_later(tabletop):
    table = tabletop().deal("AH 9S 3D KC / 2H 3H 4H").move("1c0", "L1").turn(1, "2S").move("1w", "0c2")
    table.wait(3).move("0c2", "L1").wait(10).turn(0, "2S").move("0w", "0c2")
    assert [count[:2] for count in table.finish().counts] == [(4, 0), (2, 3)]


def test_a_play_after_the_call_is_flagged_and_does_not_count(tabletop):
    hand = tabletop().deal().play_out().shout().wait(1.5).move("1c0", "L1").wait(4).hand()
    assert hand.fouls == [(1, Foul.PLAY_AFTER_CALL, "AS")]
    assert hand.counts[1] == (0, 3, True)


@pytest.mark.parametrize(("size", "raised_as"), [(6, "flags"), (4, "notes")], ids=["three short", "one short"])
def test_a_short_pile_at_a_filmed_deal(tabletop, size, raised_as):
    table = tabletop(replace(NNA, nertz_pile=size))
    table.hidden = {"0n"}
    table.deal().hidden = set()
    table.piles["0n"], pile = [], table.piles["0n"]
    table.wait(1).piles["0n"] = pile
    raised = getattr(table.wait(2).finish(), raised_as)
    assert [(one.seat, one.kind) for one in raised if one.kind] == [(0, Foul.SHORT_NERTZ_PILE)]


def test_a_play_that_begins_after_the_word_is_flagged_and_does_not_count(tabletop):
    table = tabletop().deal().turn(1, "4D").play_out().shout(says_nertz=True)
    hand = table.wait(0.3).move("1c0", "L1").wait(6).hand()
    assert hand.fouls == [(1, Foul.PLAY_AFTER_CALL, "AS")]
    assert hand.counts[1][:2] == (0, 3)


def test_a_play_just_after_a_call_that_was_not_heard_accuses_no_one(tabletop):
    table = tabletop(sound=False).deal().turn(1, "4D").play_out()
    assert not table.wait(1).move("1c0", "L1").wait(12).hand().flags
