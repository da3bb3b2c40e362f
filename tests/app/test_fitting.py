"""Fitting the inference's costs to hands with known truth."""

import json
import math
import shutil
import subprocess
import sys

import pytest

from nertz_vision.inference.costs import COSTS, Costs
from nertzcam.evaluation.fitting.calibration import calibration_table
from nertzcam.evaluation.fitting.regression import fit, yes_or_no

FOUR_IN_FIVE = [yes_or_no("foul", {"a foul": 1}, number % 5 > 0) for number in range(500)]


def fit_command(*arguments):
    command = [sys.executable, "-m", "nertzcam.evaluation.fitting", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_cost_comes_to_match_the_odds_and_one_with_no_examples_stays():
    costs = fit(FOUR_IN_FIVE, {"a foul": -3, "a rare sign": -2})
    assert costs == {"a foul": pytest.approx(-math.log(4), abs=0.05), "a rare sign": -2}


def test_a_cost_never_changes_its_sign():
    assert 0 < fit(FOUR_IN_FIVE, {"a foul": 3})["a foul"] < 0.1


def test_the_calibration_table_shows_up_a_cost_that_is_too_sure():
    table = calibration_table({"foul": FOUR_IN_FIVE}, {"foul": Costs({"a foul": -6})})
    assert table.splitlines()[-1] == "| foul |  |  |  | 80.0% of 500 |"


@pytest.mark.slow
def test_the_command_learns_from_a_recording_and_from_a_simulated_hand(tmp_path, demo_video, demo_truth):
    shutil.copy(demo_video, tmp_path / "game.mp4")
    (tmp_path / "game.json").write_text(json.dumps(demo_truth))
    fitted = {}
    for source, arguments in {"recording": (tmp_path, "--mild", 0), "simulation": ("--mild", 1)}.items():
        done = fit_command(*arguments, "--hard", 0, "--out", tmp_path / source)
        assert "| play |" in done.stdout, done.stderr
        fitted[source] = json.loads((tmp_path / source).read_text())
    assert fitted["recording"].keys() == COSTS.keys()
    assert COSTS != fitted["recording"] != fitted["simulation"] != COSTS


def test_a_folder_with_no_recordings_gets_one_line(tmp_path):
    done = fit_command(tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "NAME.json" in done.stderr
