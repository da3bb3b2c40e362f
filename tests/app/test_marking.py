"""Pairing what the referee reported with the truth."""

from nertzcam.evaluation.marking import mark, match_hands, match_seats


def game(seats=(0,), hands=()):
    """Seats at those pixels across. Each hand is the times at which seat 0 played an ace to the lake."""
    return {
        "px_per_mm": 1,
        "seats": [{"seat": number, "at": (x, 0)} for number, x in enumerate(seats)],
        "hands": [hand(times) for times in hands],
    }


def hand(times):
    plays = [{"t": t, "seat": 0, "card": "AS", "from": "waste", "to": "lake"} for t in times]
    return {"start": min(times), "plays": plays, "call": None, "seats": [], "flags": [], "notes": [], "questions": []}


def test_seats_that_are_all_off_to_one_side_keep_their_order():
    assert match_seats(game(seats=(0, 110)), game(seats=(60, 170, 900))) == {0: 0, 1: 1}


def test_a_reported_hand_goes_to_the_true_one_that_has_most_of_its_plays():
    assert match_hands(game(hands=[(1, 5), (20, 30)]), game(hands=[(4, 21, 25, 29)])) == {1: 0}


def test_each_reported_play_stands_for_one_true_play_and_none_is_wasted():
    assert mark(game(hands=[(10, 13)]), game(hands=[(11.5, 9)]))["lake_recall"] == 2
    assert mark(game(hands=[(10, 13)]), game(hands=[(11.5,)]))["lake_recall"] == 1
