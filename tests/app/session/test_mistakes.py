"""A player or a set of house rules that was entered by mistake can be put right."""

import pytest

from nertz_engine import InputError, Seat
from nertzcam.record.changes import Counted
from nertzcam.session import UnconfirmedError
from nertzcam.session.games import NextGame
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import EditPerson, MergePeople, RemovePerson
from nertzcam.session.rules import ChooseRules


def play(game, **lakes):
    """Type in a hand that these people played. Each scores two less than its lake cards, and the rest go uncounted."""
    seats = {game.now.words.name(seat): seat for seat in range(len(game.now.seats))}
    counts = [Counted(seat=seats[name], lake=lake, nertz_left=1) for name, lake in lakes.items()]
    game.do(CorrectHand, hand=game.now.record.next_hand, counts=counts)


def table(game):
    assert all(standing.sure for standing in game.now.result.standings)
    return {game.now.words.name(seat): game.totals[seat] for seat in game.now.playing}


def saved_names(session):
    return [person.name for person in session.snapshot.roster.people]


def test_someone_with_a_seat_but_no_hand_is_removed_from_every_game(session, scripted):
    play(past := scripted.start(session, ("Ann", "Bo", "Typo")), Ann=12, Bo=7)
    past.do(NextGame, confirmed=True)
    (game := scripted(session)).do(EditPerson, person="Typo", handicap={"head_start": 9})
    game.do(RemovePerson, person="Typo")
    assert (saved_names(session), game.now.rules.handicaps) == (["Ann", "Bo"], ())
    assert (table(past), table(game)) == ({"Ann": 10, "Bo": 5}, {"Ann": 0, "Bo": 0})


def test_a_partner_who_is_removed_leaves_the_seat_to_the_other(session, scripted):
    (game := scripted.start(session, [Seat(("Ann", "Typo")), "Bo"])).do(RemovePerson, person="Typo")
    assert table(game) == {"Ann": 0, "Bo": 0}


@pytest.mark.parametrize(("person", "into"), [("Anne", "Ann"), ("Ann", "Anne")])
def test_a_second_name_with_a_seat_but_no_hand_is_merged(session, scripted, person, into):
    play(game := scripted.start(session, ("Ann", "Bo", "Anne")), Ann=12, Bo=7)
    game.do(MergePeople, person=person, into=into)
    assert table(game) == {into: 10, "Bo": 5}


def test_hands_played_under_two_names_become_one_score_once_that_is_confirmed(session, scripted):
    game = scripted.start(session, ("Ann", "Bo", "Anne"))
    for name, lake in (("Ann", 3), ("Anne", 4), ("Ann", 6), ("Anne", 10), ("Anne", 18)):
        play(game, **{name: lake}, Bo=3)
    with pytest.raises(UnconfirmedError, match="one score"):
        game.do(MergePeople, person="Anne", into="Ann")
    game.do(MergePeople, person="Anne", into="Ann", confirmed=True)
    assert table(game) == {"Ann": 31, "Bo": 5}
    play(game, Ann=5, Bo=3)
    assert table(game) == {"Ann": 34, "Bo": 6}


def test_house_rules_that_are_renamed_leave_no_copy(session, scripted):
    game = scripted.start(session)
    game.do(ChooseRules, base="casual", name="Sundya", settings={"target": 50})
    play(game, Ann=12, Bo=7)
    game.do(ChooseRules, base="Sundya", name="Sunday", settings={"target": 50})
    assert [saved.rules for saved in session.snapshot.preferences.house_rules] == [game.now.rules]
    assert game.now.rules.name == "Sunday"
    with pytest.raises(UnconfirmedError, match="called Sunday already"):
        game.do(ChooseRules, base="casual", name="SUNDAY", settings={"target": 60})


@pytest.mark.parametrize("name", ["Casual", "N.N.A.", "Tournament (NNA)", "tournament", "score sheet"])
def test_house_rules_cannot_take_a_built_in_name(session, scripted, name):
    with pytest.raises(InputError, match="taken by built-in rules"):
        scripted(session).do(ChooseRules, base="casual", name=name, settings={"target": 50})
