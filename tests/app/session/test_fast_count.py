"""Every seat enters its own count, as two counts or as one score."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from nertz_engine import NNA, InputError, judge_game, parse_game, write_game
from nertzcam.record.changes import Ruled
from nertzcam.session.hands import TypeHand


@pytest.fixture
def game(session, scripted):
    game = scripted.start(session, ("Ann", "Bo", "Cy"), replace(NNA, name="house", target=30))
    game.do(TypeHand, hand=1)
    return game


def test_counts_sent_at_once_all_hold_and_no_one_wins_until_the_last_is_in(game):
    with ThreadPoolExecutor() as phones:
        sent = [phones.submit(game.count, 0, lake=35, nertz_left=1), phones.submit(game.count, 1, points=-7)]
    assert [one.result() for one in sent] == [None, None]
    assert (game.scores(), game.now.is_won) == ([(33, True), (-7, True), (0, False)], False)
    assert [asked.seat for asked in game.now.hands[0].questions] == [2]
    game.correct(counts=[{"seat": 2, "points": 12}], callers=[2])
    assert (game.totals, game.now.result.winner) == ([33, -7, 22], 0)
    assert (game.now.result.hands[0].notes[1:], game.now.hands[0].questions) == ((), ())


def test_one_score_and_two_counts_each_replace_the_other(game):
    game.count(0, lake=9, nertz_left=1)
    game.count(0, points=5)
    assert game.scores()[0] == (5, True)
    game.count(0, lake=2, nertz_left=1)
    assert game.scores()[0] == (0, True)
    game.undo()
    assert game.scores()[0] == (5, True)


@pytest.mark.parametrize("points", [300, 53, -27, -90])
def test_a_score_that_no_deal_could_give_is_refused(game, points):
    with pytest.raises(InputError, match=r"The count of Ann cannot be right.*from -26 to 52"):
        game.count(0, points=points)


def test_one_score_overrules_the_camera_takes_a_penalty_and_is_exported(session, scripted):
    (game := scripted.start(session)).see("1 0 AH nertz to L0\n30 1 call doubtful\ncount 1 lake 12 nertz 0")
    game.count(0, points=-4)
    game.decide(Ruled(t=1, seat=0, foul="other", remedy="deduct", points=3))
    assert game.totals == [-7, 12]
    written = write_game(game.now.result.game)
    assert written.startswith("nertz 2\n")
    assert [standing.total for standing in judge_game(parse_game(written)).standings] == [-7, 12]
