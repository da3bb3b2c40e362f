"""Late deals, stalls, and seats from one hand to the next."""

import pytest

from nertz_engine import Foul, Stall


def test_a_seat_that_deals_while_the_others_play_is_a_seat(tabletop):
    table = tabletop(room_for_three=True).deal().move("1c0", "L1").turn(1, "2S").move("1w", "L1").wait(20)
    hand = table.deal("", "", "AD 5C 8S JH / 2D QS 4D").wait(8).move("2c0", "L3").move("2n", "L3").wait(8).finish()
    assert sorted(count[:2] for count in hand.counts) == [(2, 2), (2, 3), (4, 0)]


def test_a_stall_is_an_event_and_the_burn_is_neither_a_play_nor_a_foul(tabletop):
    table = tabletop().deal().move("1c0", "L1")
    last_play = table.t
    table.turn(0, "JD").turn(1, "7H").wait(25).piles |= {"0w": [], "1w": []}
    hand = table.wait(2).turn(0, "4S").turn(1, "QH").finish()
    (stall,) = [event for event in hand.hand.events if isinstance(event, Stall)]
    assert last_play + 5 < stall.t < last_play + 25
    assert hand.counts == [(4, 0, True), (1, 3, True)]
    assert not hand.flags


def test_a_gap_in_the_pictures_is_no_stall(tabletop):
    table = tabletop().deal().move("1c0", "L1").wait(1)
    table.t += 60
    assert not [event for event in table.wait(1).finish().hand.events if isinstance(event, Stall)]


@pytest.mark.parametrize(("change_places", "same_backs"), [(False, False), (True, False), (False, True)])
def test_seats_keep_their_totals_wherever_their_decks_go(tabletop, change_places, same_backs):
    table = tabletop()
    table.tints = table.tints[:1] * 2 if same_backs else table.tints
    table.deal().move("1c0", "L1").move("1n", "1c0")
    table.play_out().shout().wait(4).sweep()
    table.tints = table.tints[1::-1] if change_places else table.tints
    table.deal().move("1c0", "L1").move("1n", "1c0").play_out().shout().wait(4).sweep()
    result = table.result()
    assert [standing.total for standing in result.standings] == ([1, 1] if change_places else [8, -6])
    assert not any(hand.flags for hand in result.hands)


def test_a_play_on_another_river_is_still_that_after_people_change_places(tabletop):
    table = tabletop().deal().move("1c0", "L1").move("1n", "1c0").play_out().shout().wait(5).sweep()
    table.tints = table.tints[1::-1]
    hand = table.deal().move("1c0", "L1").move("1n", "1c0").turn(0, "JD").turn(1, "8D").move("1w", "0c1").finish()
    assert hand.fouls == [(0, Foul.OTHER_RIVER, "8D")]


def test_a_recording_that_starts_in_mid_hand_is_unsure_and_says_why(tabletop):
    table = tabletop()
    table.piles["L4"] = ["AD", "2D", "3D"]
    hand = table.deal().finish()
    assert [score.sure for score in hand.scores] == [False, False]
    assert any("under way" in note.text for note in hand.notes)
    assert not hand.flags
