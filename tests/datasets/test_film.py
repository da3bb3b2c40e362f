import json
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from nertz_datasets.art import Art
from nertz_datasets.film import FilmLook, film, truth_of
from nertz_datasets.film.__main__ import app
from nertz_datasets.film.demo import DEMO_LOOK, stage_demo
from nertz_datasets.film.painting.painter import Painter
from nertz_datasets.film.painting.sound import RATE, record
from nertz_datasets.film.staging.moment import PileKind
from nertz_datasets.paint import project
from nertz_engine import InputError

SMALL = replace(DEMO_LOOK, size=(480, 270), px_per_mm=None, noise=0)
TINY = replace(SMALL, size=(160, 90), fps=1)


@pytest.fixture(scope="module")
def stage():
    return stage_demo()


def paint(painter, t):
    return cv2.cvtColor(painter.paint(t), cv2.COLOR_YUV2BGR_I420)


def test_the_demo_is_a_short_whole_hand_with_one_slide_under(stage):
    painter = Painter(stage, DEMO_LOOK, Art())
    truth = truth_of(stage, painter.aim.view, painter.aim.px_per_mm)
    [hand] = truth["hands"]
    assert 30 <= truth["seconds"] <= 40
    assert [flag["kind"] for flag in hand["flags"]] == ["slide_under"]
    assert hand["call"]["t"] < truth["seconds"] - 3
    assert sum(play["from"] == "nertz" for play in hand["plays"] if play["seat"] == hand["call"]["seat"]) == 13
    corners = [(corner.real, corner.imag) for mat in stage.layout.mats for corner in mat.corners]
    seen = project(np.array(corners), painter.aim.view)
    assert ((seen > 0) & (seen < DEMO_LOOK.size)).all()


def test_the_truths_counts_follow_from_its_plays(stage):
    [hand] = truth_of(stage, np.eye(3), 1)["hands"]
    for seat in hand["seats"]:
        own = [play for play in hand["plays"] if play["seat"] == seat["seat"]]
        assert seat["lake"] == sum(play["to"] == "lake" for play in own)
        assert seat["nertz_left"] == 13 - sum(play["from"] == "nertz" for play in own)


@pytest.mark.parametrize("look", [SMALL, replace(SMALL, tilt_degrees=35), replace(SMALL, knocks=2)])
def test_cards_are_painted_where_the_stage_has_them(stage, look):
    painter, t = Painter(stage, look, Art()), stage.seconds
    picture, view = paint(painter, t), painter.aim.knocked(t) @ painter.aim.view
    tops = [pile[-1] for place, pile in stage.at(t).piles.items() if place.kind is PileKind.LAKE]
    paper = [card.pose.point(side) for card in tops for side in (18 + 0j, 23 + 36j, -23 - 36j)]
    x, y = project(np.array([(point.real, point.imag) for point in paper]), view).astype(int).T
    assert np.median(picture[y, x].min(axis=1)) > 3 * np.median(picture)


def test_repainting_only_what_changed_gives_the_same_picture_as_starting_afresh(stage):
    painter = Painter(stage, SMALL, Art())
    for t in range(30):
        painter.paint(t)
    assert cv2.absdiff(paint(painter, 30), paint(Painter(stage, SMALL, Art()), 30)).max() <= 4


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["knocks", "focus_hunts", "exposure_jumps"])
def test_a_camera_fault_starts_in_mid_film(stage, fault):
    sound, faulty = Painter(stage, TINY, Art()), Painter(stage, replace(TINY, **{fault: 4}), Art())
    same = [np.array_equal(sound.paint(t), faulty.paint(t)) for t in np.arange(0, stage.seconds, 0.6)]
    assert all(same[:5])
    assert not all(same)


def test_the_call_is_shouted_above_the_tables_noise(stage):
    sound = record(stage, np.random.default_rng(0))
    [call] = [shout for shout in stage.shouts if shout.says_nertz]
    assert sound[int(call.t * RATE) :][: RATE // 3].std() > 8 * np.median(abs(sound))


@pytest.mark.parametrize(("sound", "codecs"), [(True, ["h264", "aac"]), (False, ["h264"])])
def test_a_film_is_as_long_as_its_truth_says(stage, tmp_path, sound, codecs):
    shares = []
    truth = film(tmp_path / "é牌 1.mp4", stage, replace(TINY, sound=sound), Art(), shares.append)
    with av.open(tmp_path / "é牌 1.mp4") as video:
        assert [stream.codec_context.name for stream in video.streams] == codecs
        assert [frame.time for frame in video.decode(video=0)] == list(range(int(truth["seconds"])))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_an_interrupted_film_leaves_no_file(stage, tmp_path):
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        film(tmp_path / "game.mp4", stage, TINY, Art(), interrupt)
    assert not list(tmp_path.iterdir())


def test_a_film_needs_a_folder_to_go_in(stage, tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        film(tmp_path / "nowhere" / "game.mp4", stage, TINY, Art())


@pytest.mark.parametrize(
    "wrong", [{"size": (641, 360)}, {"fps": 0}, {"px_per_mm": 0}, {"tilt_degrees": 80}, {"tilt_degrees": np.nan}]
)
def test_an_impossible_look_is_refused(wrong):
    with pytest.raises(InputError):
        FilmLook(**wrong)


@pytest.mark.slow
def test_the_command_writes_each_game_beside_its_truth(tmp_path):
    options = "--seed 7 --games 2 --seats 3 --longest 70 --cheat slide_under --size 96 54 --fps 1"
    assert CliRunner().invoke(app, [str(tmp_path), *options.split()]).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        f"game-{n}.{kind}" for n in (7, 8) for kind in ("json", "mp4")
    ]
    truth = json.loads((tmp_path / "game-7.json").read_text())
    assert len(truth["seats"]) == 3
    assert [flag["kind"] for flag in truth["hands"][0]["flags"]] == ["slide_under"]
