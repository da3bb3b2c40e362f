import json
import subprocess
import sys
from dataclasses import replace

import pytest

from nertz_datasets.bots import PLANTABLE, play_game
from nertz_engine import NNA, judge_game, load_rules, write_game
from nertzcam.output.game_json import report

GAME = """nertz 1
seat 0
seat 1
hand
deal 0 river 9C 8D 2S KH
4.5 0 10H nertz to behind R1
60 1 call
count 1 lake 20 nertz 0
"""


def test_a_logged_game_gives_the_json_that_it_gave_before(nertzcam):
    game = play_game(1, 4, NNA, hands=2, cheats=PLANTABLE)
    result = nertzcam("check", "game", "--json", game=write_game(game))
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout) == report(judge_game(game))


def test_a_game_with_a_flag_is_an_answer(nertzcam):
    result = nertzcam("check", "game", game=GAME)
    assert result.returncode == 0
    assert "Seat 0, slide-under" in result.stdout


@pytest.mark.parametrize(("rules", "score"), [("nna", 30), ("ours", 45)])
def test_other_rules_can_be_applied(nertzcam, rules, score):
    result = nertzcam("check", "game", "--json", "--rules", rules, game=GAME, ours="call_bonus = 25")
    assert json.loads(result.stdout)["hands"][0]["seats"][1]["score"] == score


def test_faulty_lines_are_all_listed(nertzcam):
    faulty = GAME.replace("10H", "11H").replace("call", "cal")
    result, as_json = nertzcam("check", "game", game=faulty), nertzcam("check", "game", "--json")
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == ["Line 6", "Line 7"]
    assert [fault["line"] for fault in json.loads(as_json.stdout)["faults"]] == [6, 7]
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "missing"], "check the path"),
        (["check", "."], "check the path"),
        (["check", "unplayed"], "no hands"),
        (["rules", "--rules", "nba"], "did you mean nna?"),
    ],
)
def test_bad_input_gets_one_line(nertzcam, arguments, cause):
    result = nertzcam(*arguments, unplayed="nertz 1")
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert (result.returncode, result.stdout) == (1, "")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "ascii"])
def test_printed_rules_are_a_house_rules_file_in_any_code_page(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    (tmp_path / "ours").write_text('base = "nna"\nname = "Café Дом"', encoding="utf-8")
    command = [sys.executable, "-m", "nertzcam", "rules", "--rules", tmp_path / "ours"]
    printed = subprocess.check_output(command, encoding="utf-8")
    assert 'name = "Café Дом"' in printed
    (tmp_path / "copy").write_text(printed, encoding="utf-8")
    assert load_rules(tmp_path / "copy") == replace(NNA, name="Café Дом")
