"""Setting up the table, and going from one game to the next. The past changes only by an explicit correction."""

import time
from dataclasses import replace

import pytest

from nertz_engine import CASUAL, InputError, Seat
from nertzcam.record import Stage
from nertzcam.record.changes import Counted
from nertzcam.session import Session, UnconfirmedError
from nertzcam.session.games import ContinueGame, NextGame, set_demo
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import EditPerson
from nertzcam.session.players import AddSeat, CorrectPlayers, SetSeat, Sit, SwapSeats
from nertzcam.session.rules import ChooseRules, DeleteRules

SEEN = "1 0 AH nertz to L0\n30 1 call doubtful\ncount 1 lake 12 nertz 0"
COUNTS = [Counted(seat=0, lake=9, nertz_left=0), Counted(seat=1, lake=4, nertz_left=2)]


@pytest.fixture
def game(session, scripted):
    (game := scripted.start(session)).see(SEEN)
    return game


@pytest.fixture
def won(session, scripted):
    game = scripted.start(session, rules=replace(CASUAL, name="house", target=20))
    game.type_in((21, 0), (4, 6))
    assert game.now.is_won
    return game


@pytest.mark.parametrize(
    ("command", "fields", "holds"),
    [
        (ChooseRules, {"base": "nna"}, lambda game: game.rules.name == "nna"),
        (SetSeat, {"seat": 0, "players": ["Ann", "Cy"]}, lambda game: game.seats[0].players == ("Ann", "Cy")),
        (AddSeat, {"players": ["Cy"]}, lambda game: game.seats[2].players == ("Cy",)),
        (SwapSeats, {"hand": None, "seats": (0, 1)}, lambda game: game.place_of(0) == 1),
        (CorrectHand, {"hand": 2, "mark": "warm_up"}, lambda game: game.next_mark == "warm_up"),
        (CorrectHand, {"hand": 2, "counts": COUNTS, "callers": [0]}, lambda game: game.result.standings[0].total == 9),
    ],
)
def test_what_is_set_up_after_a_win_is_for_the_next_game(session, won, command, fields, holds):
    before = won.now.record
    won.do(command, **fields)
    assert won.now.record == before
    assert session.current.id != won.id
    assert holds(session.current)


def test_a_hand_typed_after_the_win_goes_to_the_right_players_when_one_has_left(session, won):
    won.do(Sit, seat=0, playing=False)
    won.do(CorrectHand, hand=2, counts=[Counted(seat=1, lake=7, nertz_left=0)], callers=[1])
    game = session.current
    assert (game.seats, game.result.standings[0].total, game.result.hands[0].callers) == ((Seat(("Bo",)),), 7, (0,))


def test_a_winner_who_had_no_name_is_named_in_the_game_that_was_won(session, scripted):
    game = scripted.start(session, ["", ""], replace(CASUAL, target=20))
    game.type_in((21, 0), (4, 6))
    game.do(SetSeat, seat=0, players=["Ann"])
    assert (session.current.id, game.now.seats[0].players) == (game.id, ("Ann",))


@pytest.mark.parametrize("command", [SetSeat, CorrectPlayers])
def test_hands_go_under_another_name_only_once_that_is_confirmed(game, command):
    with pytest.raises(UnconfirmedError, match="Every hand that Ann played"):
        game.do(command, seat=0, players=["Cy"])
    game.do(command, seat=0, players=["Cy"], confirmed=True)
    assert game.now.seats[0].players == ("Cy",)


def test_a_game_is_rescored_only_once_that_is_confirmed_and_it_can_be_undone(game):
    with pytest.raises(UnconfirmedError):
        game.do(ChooseRules, base="nna")
    game.do(ChooseRules, base="nna", confirmed=True)
    assert game.totals == [-23, 22]
    game.undo()
    assert game.totals == [-23, 12]


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        (EditPerson, {"person": "Ann", "handicap": {"nertz_pile": 10}}),
        (ChooseRules, {"base": "casual", "settings": {"nertz_pile": 10}}),
    ],
)
def test_a_new_size_of_pile_holds_from_the_next_deal(game, command, fields):
    game.do(command, **fields)
    game.see(SEEN)
    assert [hand.scores[0].nertz_left for hand in game.now.result.hands] == [12, 9]


def test_a_rescoring_that_a_handicap_was_given_under_is_not_listed_as_undone_while_it_holds(game):
    game.do(ChooseRules, base="nna", confirmed=True)
    rescoring = len(game.now.record.log)
    game.do(EditPerson, person="Ann", handicap={"nertz_pile": 10})
    with pytest.raises(InputError, match="choose the old rules in Set-up"):
        game.undo(rescoring)


def test_a_handicap_that_is_set_back_is_gone(game):
    for size in (10, None):
        game.do(EditPerson, person="Ann", handicap={"nertz_pile": size})
    game.do(ChooseRules, base="casual", settings={"nertz_pile": 11})
    assert game.now.rules.nertz_pile_for(0) == 11


def test_house_rules_are_saved_by_name_and_chosen_after_a_restart(home, scripted):
    with Session(home) as session:
        game = scripted.start(session)
        for name, target in (("Quick", 30), ("Gran's", 77)):
            game.do(ChooseRules, base="casual", name=name, settings={"target": target})
        with pytest.raises(UnconfirmedError, match="rules called Quick already"):
            game.do(ChooseRules, base="casual", name="Quick", settings={"target": 31})
        with pytest.raises(InputError, match="taken by built-in rules"):
            game.do(ChooseRules, base="casual", name="NNA", settings={"target": 31})
    with Session(home) as session:
        scripted(session).do(NextGame, rules="Quick")
        scripted(session).do(DeleteRules, name="Quick")
        assert (session.current.rules.name, session.current.rules.target) == ("Quick", 30)
        assert [each.rules.target for each in session.snapshot.rule_sets()] == [100, 150, 77]


def test_a_hand_typed_on_a_page_that_missed_the_rematch_is_refused(session, game):
    game.do(NextGame, confirmed=True)
    with pytest.raises(InputError, match="Another game has begun"):
        game.type_in((9, 0), (4, 2))
    assert (len(game.now.hands), len(session.current.hands)) == (1, 0)


def test_the_demo_takes_no_typed_hand_and_leaves_tonights_game_as_it_was(session, scripted, game):
    session.write(set_demo, True)
    with pytest.raises(InputError, match="leave the demo"):
        scripted(session).do(CorrectHand, hand=1, counts=COUNTS)
    session.write(set_demo, False)
    assert session.current.id == game.id


@pytest.mark.parametrize(("stage", "warning"), [(Stage.PLAYING, "is being played"), (Stage.OVER, "No one has won")])
def test_what_is_in_play_is_left_only_once_that_is_confirmed(session, scripted, game, stage, warning):
    (tonight := scripted.start(session)).see(SEEN, stage)
    for leaving, command in ((tonight, NextGame), (game, ContinueGame)):
        with pytest.raises(UnconfirmedError, match=warning):
            leaving.do(command)
    assert (session.current.id, tonight.now.hands[0].stage) == (tonight.id, stage)
    game.do(ContinueGame, confirmed=True)
    assert (session.current.id, tonight.now.hands[0].stage) == (game.id, stage.closed())


def test_a_rematch_after_the_win_needs_no_confirming_and_a_repeat_does_nothing(session, won):
    assert won.do(NextGame, id="once")
    rematch = session.current.id
    assert not won.do(NextGame, id="once")
    assert session.current.id == rematch != won.id


def test_a_command_is_known_again_after_a_restart(home, scripted):
    with Session(home) as session:
        scripted.start(session).do(AddSeat, id="once", players=["Cy"])
    with Session(home) as session:
        assert not scripted(session).do(AddSeat, id="once", players=["Cy"])
        assert len(session.current.seats) == 3


def test_with_the_clock_put_back_a_restart_resumes_the_last_game(home, scripted, monkeypatch):
    with Session(home) as session:
        scripted.start(session).type_in((9, 0), (4, 2))
        monkeypatch.setattr(time, "time", lambda now=time.time: now() - 3600)
        (last := scripted.start(session)).type_in((5, 0), (4, 2))
    with Session(home) as session:
        assert session.current.id == last.id


def test_players_who_change_places_keep_their_own_scores(game):
    game.do(SwapSeats, hand=None, seats=(0, 1))
    game.see(SEEN)
    assert game.totals == [-11, -11]
    assert game.now.result.hands[1].callers == (0,)


def test_a_count_given_for_a_stranger_goes_to_whoever_that_turns_out_to_be(session, scripted):
    game = scripted.start(session, ["", "Bo", "Ann"])
    game.see(SEEN)
    game.count(0, lake=5, nertz_left=1)
    game.do(SwapSeats, hand=1, seats=(0, 2))
    assert game.totals == [0, 12, 3]


def test_a_player_joins_and_leaves(game):
    game.do(AddSeat, players=["Cy", "Di"])
    game.do(Sit, seat=0, playing=False)
    assert game.now.playing == {1, 2}
    game.see(SEEN)
    assert game.now.playing == {0, 1, 2}
