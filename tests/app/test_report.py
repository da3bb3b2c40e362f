"""The two forms of a judged game: JSON and the scoreboard."""

import io
import json

import pytest
from rich.console import Console

from nertz_engine import judge_game, parse_game
from nertzcam.output.game_json import report
from nertzcam.output.scoreboard import print_scoreboard

GAME = r"""nertz 1
rules nna
seat 0 "[red]North[/]" at 598 798
seat 1 "South\u001b[2J"
hand warm_up
count 0 lake 3
hand start 2 partial
deal 0 river 9C 8D 2S KH
4 0 AS nertz + 2S R3 to L1
5 0 8D R2 to R1
6 0 ? nertz to ?
7 0 turn
8 1 beaten 3S to L1
64.5 0 QS waste to R1
65 note "The lamp :smile: [b]fell"
70 1 call
70.2 0 9H waste to L1
count 1 lake 20 nertz 0
"""


@pytest.fixture(scope="module")
def result():
    return judge_game(parse_game(GAME))


def test_the_json_has_the_documented_form(result):
    game = json.loads(json.dumps(report(result)))
    warm_up, hand = game["hands"]
    assert (game["format"], game["rules"], game["winner"]) == (1, "nna", None)
    assert [(seat["seat"], seat["at"]) for seat in game["seats"]] == [(0, [598, 798]), (1, None)]
    assert (warm_up["call"], warm_up["counted"]) == (None, False)
    assert (hand["start"], hand["call"]) == (2, {"t": 70, "seat": 1, "seats": [1]})
    assert [[seat[key] for key in ("seat", "lake", "nertz_left", "score", "sure")] for seat in hand["seats"]] == [
        [0, 2, 11, -20, False],
        [1, 20, 0, 30, True],
    ]
    assert [[flag[key] for key in ("t", "seat", "card", "kind")] for flag in hand["flags"]] == [
        [64.5, 0, "QS", "illegal_river"]
    ]
    assert hand["questions"] == [
        {
            "t": 70,
            "seat": 0,
            "text": "Seat 0: count your lake cards. The camera lost sight of a card.",
            "topic": "lake",
            "doubt": "hidden_play",
            "card": None,
            "range": [2, 3],
            "seats": [],
        }
    ]
    assert [seat["total"] for seat in game["totals"]] == [-20, 30]


def test_plays_are_the_cards_seen_to_come_to_rest(result):
    assert [[play[key] for key in ("t", "card", "from", "to")] for play in report(result)["hands"][1]["plays"]] == [
        [4, "AS", "nertz", "lake"],
        [4, "2S", "river", "lake"],
        [5, "8D", "river", "river"],
        [64.5, "QS", "waste", "river"],
    ]


@pytest.fixture(scope="module")
def scoreboard(result):
    console = Console(file=io.StringIO(), width=140, color_system=None)
    print_scoreboard(result, console)
    return " ".join(console.file.getvalue().split())


@pytest.mark.parametrize(
    "shown",
    [
        "Hand 1 (warm-up): no call",
        "Hand 2: seat 1 called Nertz at 1:10.0",
        "2 (2-3) 11 -20?",
        "1:04.5 Seat 0, wrong river card: The QS was put on the 8D in column 1",
        "count your lake cards",
        "Burned: 1 for seat 1",
        "First to 150.",
    ],
)
def test_the_scoreboard(scoreboard, shown):
    assert shown in scoreboard


def test_peoples_text_stays_text(scoreboard):
    assert "[red]North[/]" in scoreboard
    assert "The lamp :smile: [b]fell" in scoreboard
    assert "\x1b" not in scoreboard
