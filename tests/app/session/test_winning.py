"""Ending a game, and commands that would change how it ended."""

from datetime import date

import pytest

from nertz_engine import InputError, judge_game, parse_game, write_game
from nertzcam.record import Stage
from nertzcam.server.history_view import view_history
from nertzcam.session import UnconfirmedError
from nertzcam.session.decisions import UndoEntry
from nertzcam.session.games import FinishGame, NextGame
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import EditPerson
from nertzcam.session.players import AddSeat, SwapSeats


@pytest.fixture
def game(session, scripted):
    """Ann leads by 74 to 29, though Bo had 55 after two hands."""
    game = scripted.start(session)
    game.type_in((12, 1), (30, 0), callers=[1])
    game.type_in((26, 1), (25, 0), callers=[1])
    game.type_in((40, 0), (0, 13))
    assert game.totals == [74, 29]
    return game


def test_finishing_makes_the_leader_the_winner_in_the_standings_and_the_export(game, session):
    with pytest.raises(UnconfirmedError, match="Ann wins with 74"):
        game.do(FinishGame)
    game.do(FinishGame, confirmed=True)
    history = view_history(session.snapshot, date.min, date.max)
    assert [(one.name, one.games_won, one.games) for one in history.standings] == [("Ann", 1, 1), ("Bo", 0, 1)]
    assert history.evenings[0].champions == ["Ann"]
    assert judge_game(parse_game(write_game(game.now.result.game))).winner == 0
    game.do(NextGame)
    assert session.current.rules == game.now.rules


def test_a_finish_is_undone_and_the_game_goes_on(game):
    game.do(FinishGame, confirmed=True)
    game.undo()
    game.type_in((1, 0), (1, 1))
    assert (game.totals, game.now.is_won) == ([75, 28], False)


def test_the_leader_wins_a_finished_game_even_if_she_missed_its_last_hand(game):
    game.correct(4, counts=[{"seat": 1, "points": 9}], left_out=[0])
    game.see("1 0 AH nertz to L0", Stage.CUT)
    game.do(FinishGame, confirmed=True)
    assert (game.totals, game.now.result.winner) == ([74, 38], 0)


@pytest.mark.parametrize(
    ("lines", "stage", "cause"),
    [
        ("count 0 points 5\ncount 1 points 5", Stage.OVER, "Ann and Bo are tied on 5"),
        ("count 0 points 5\ncount 1 unsure", Stage.OVER, "settle them first"),
        ("count 0 points 5", Stage.CUT, "no one leads"),
        ("count 0 points 5", Stage.PLAYING, "still being played"),
    ],
)
def test_a_game_with_no_sure_leader_is_not_finished(session, scripted, lines, stage, cause):
    (game := scripted.start(session)).see(lines, stage)
    with pytest.raises(InputError, match=cause):
        game.do(FinishGame, confirmed=True)
    assert not game.now.record.log


def test_a_head_start_in_mid_game_can_be_undone_and_then_stays_undone(game):
    game.do(EditPerson, person="Bo", handicap={"head_start": 50}, confirmed=True)
    assert game.now.result.winner == 1
    game.undo()
    game.do(AddSeat, players=["Cy"])
    assert (game.totals, game.now.is_won) == ([74, 29, 0], False)


@pytest.mark.parametrize(
    ("command", "fields", "consequence"),
    [
        (EditPerson, {"person": "Bo", "handicap": {"head_start": 50}}, "Bo would win, with 105. .* before hand 3"),
        (EditPerson, {"person": "Ann", "handicap": {"head_start": 26}}, "^Ann would win, with 100.$"),
    ],
)
def test_a_head_start_that_would_end_the_game_asks_first(game, session, command, fields, consequence):
    before = session.snapshot
    with pytest.raises(UnconfirmedError, match=consequence):
        game.do(command, **fields)
    assert session.snapshot is before


def test_a_correction_that_would_end_the_game_at_an_earlier_hand_asks_first(game):
    game.count(1, hand=1, points=52)
    with pytest.raises(UnconfirmedError, match="before hand 3"):
        game.do(CorrectHand, hand=2, counts=[{"seat": 1, "points": 48}])


@pytest.mark.parametrize(
    ("command", "fields"),
    [(UndoEntry, {"entry": 4}), (CorrectHand, {"hand": 4, "mark": "void"}), (SwapSeats, {"hand": 4, "seats": (0, 1)})],
)
def test_any_command_that_would_take_a_win_away_asks_first(game, command, fields):
    game.see("30 0 call doubtful\ncount 0 lake 20 nertz 0\ncount 1 lake 1 nertz 1")
    game.count(0, hand=1, lake=18)
    with pytest.raises(UnconfirmedError, match="Ann would no longer have won"):
        game.do(command, **fields)
