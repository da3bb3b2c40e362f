import csv
import io
import json

import pytest

from nertz_engine import judge_game, parse_game
from nertzcam.session.people import EditPerson
from nertzcam.session.players import CorrectPlayers
from nertzcam.store.files.exports import EXPORTS

SEEN = """
30 1 call doubtful
count 0 lake 7 nertz 3 lake_between 7 8
count 1 lake 12 nertz 0 unsure
"""


@pytest.fixture
def game(session, scripted):
    (game := scripted.start(session)).see(SEEN)
    return game


def checked(game):
    return judge_game(parse_game(EXPORTS["notation"].write(game.now.result)))


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2", "@SUM(A1)", "\t=1", "\uff1d1"])
def test_a_name_is_no_formula_in_a_spreadsheet(game, name):
    game.do(EditPerson, person="Ann", name=name)
    text = EXPORTS["csv"].write(game.now.result)
    ann, bo = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert ann["players"] == f"'{name.strip()}"
    assert (bo["players"], bo["score"], bo["called"], bo["sure"]) == ("Bo", "12", "yes", "no")


def test_the_exported_notation_scores_the_same(game):
    game.see(SEEN)
    game.do(CorrectPlayers, seat=0, players=['é牌 "#', "3"], confirmed=True)
    game.count(0, lake=9)
    game.correct(2, mark="void")
    # The notation does not mark a count as typed.
    assert EXPORTS["json"].write(checked(game)) == EXPORTS["json"].write(game.now.result).replace(
        '"typed"', '"followed"'
    )
    assert [seat["total"] for seat in json.loads(EXPORTS["json"].write(checked(game)))["totals"]] == [3, 12]


@pytest.mark.parametrize("size", [10, 16])
def test_the_exported_notation_scores_the_same_when_a_nertz_pile_has_changed_size(session, scripted, size):
    game = scripted.start(session)
    game.see("1 0 AH nertz to L0")
    game.do(EditPerson, person="Ann", handicap={"nertz_pile": size})
    game.see("1 0 AH nertz to L0")
    assert [hand.scores[0].nertz_left for hand in checked(game).hands] == [12, size - 1]
    assert not [flag for hand in checked(game).hands for flag in hand.flags]
