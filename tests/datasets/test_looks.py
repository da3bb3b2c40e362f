"""Each trait of a camera and a room, against the same film without it."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from nertz_datasets.art import Art
from nertz_datasets.bots import play_hand
from nertz_datasets.film import FilmLook, any_look, truth_of
from nertz_datasets.film.__main__ import app
from nertz_datasets.film.demo import DEMO_LOOK, play_demo, stage_demo
from nertz_datasets.film.painting.decks import choose_decks
from nertz_datasets.film.painting.painter import Painter
from nertz_datasets.film.painting.sound import RATE, record
from nertz_datasets.film.staging.moment import PileKind
from nertz_datasets.film.staging.setting import Habits, StageSetting
from nertz_datasets.film.staging.solids import BodyPart, Point3
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.viewpoint import Viewpoint, place_camera
from nertz_datasets.paint import project
from nertz_engine import CASUAL, DECK

SMALL = replace(DEMO_LOOK, size=(480, 270), px_per_mm=None, noise=0, harsh_light=0, blur_px=0)
RAISED = replace(SMALL, raised_bodies=True, fill=0.8)


@pytest.fixture(scope="module")
def stage():
    return stage_demo()


@pytest.fixture(scope="module")
def crowded():
    return StagedGame([play_hand(1, 4)], CASUAL, StageSetting((Habits(hunch_mm=200),) * 4, round_table=True))


def paint(stage, look, t):
    return Painter(stage, look, Art()).paint(t)[: look.size[1]].astype(int)


def pixels(points, view):
    x, y = project(np.array([(point.real, point.imag) for point in points]), view).astype(int).T
    return y, x


@pytest.mark.parametrize(
    "look",
    [replace(RAISED, tilt_degrees=55), replace(SMALL, drift_mm=120, fill=0.7), replace(SMALL, twist_degrees=25)],
)
def test_cards_are_painted_where_the_camera_has_moved_them(stage, look):
    painter, t = Painter(stage, look, Art()), stage.seconds
    picture = cv2.cvtColor(painter.paint(t), cv2.COLOR_YUV2BGR_I420).min(axis=2)
    tops = [pile[-1] for place, pile in stage.at(t).piles.items() if place.kind is PileKind.LAKE]
    paper = [card.pose.point(side) for card in tops for side in (18 + 0j, 23 + 36j, -23 - 36j)]
    now, at_first = (picture[pixels(paper, painter.aim.moved(when) @ painter.aim.view)] for when in (t, 0))
    assert np.median(now) > 3 * np.median(picture)
    assert look.raised_bodies or at_first.mean() < 0.8 * now.mean()


def test_a_drift_is_smooth_though_the_cards_are_repainted_in_steps(stage):
    painter = Painter(stage, replace(SMALL, drift_mm=100), Art())
    times = np.arange(0, 6, 0.25) + stage.seconds + 2
    frames = [painter.paint(t)[:270].astype(np.float32) for t in times]
    for t, frame in zip(times, frames, strict=True):
        moved = painter.aim.moved(t) @ np.linalg.inv(painter.aim.moved(times[0]))
        assert abs(cv2.warpAffine(frames[0], moved[:2], SMALL.size) - frame)[60:-60, 120:-120].mean() < 3
    assert abs(frames[0] - frames[-1])[60:-60, 120:-120].mean() > 4


def test_the_truth_has_each_row_where_it_is_in_the_picture_when_dealt():
    stage = StagedGame([play_demo()], CASUAL, StageSetting((Habits(),) * 2, first_deal_filmed=True))
    painter = Painter(stage, replace(SMALL, drift_mm=150, fill=0.6), Art())
    drifting, fixed = (
        truth_of(stage, painter.aim.view, 1, *moved)["seats"][0]["at"] for moved in ([painter.aim.moved], [])
    )
    view = painter.aim.moved(stage.hands[0].record.start) @ painter.aim.view
    [y], [x] = pixels([stage.layout.mats[0].frame.at], view)
    assert math.dist(drifting, (x, y)) < 2 < math.dist(fixed, (x, y))


def test_a_head_hides_what_is_behind_it_and_not_what_is_under_it(crowded):
    moment = crowded.at(0)
    head = moment.bodies[0].head
    viewpoint = Viewpoint(math.radians(45), np.angle(head), 2500)
    [silhouette] = (one for one in viewpoint.silhouettes(moment) if one.solid[:2] == (BodyPart.HEAD, 0))
    assert silhouette.covers(np.array([head, head * (1 - 280 / abs(head))])).tolist() == [False, True]


def test_the_painter_and_the_geometry_agree_on_what_is_in_line_with_a_raised_point(crowded):
    aim = Painter(crowded, replace(RAISED, tilt_degrees=50), Art()).aim
    # Lines that leave the table upright meet at the point under the camera, which lies below an upright picture.
    foot, top = np.transpose(pixels([0j, aim.viewpoint.behind(Point3(0j, 400))], aim.view))
    assert foot[0] - top[0] > 5 * abs(foot[1] - top[1])
    assert foot[0] - top[0] > 400 * math.sin(math.radians(50)) * aim.px_per_mm


def test_heads_are_painted_where_they_hide_the_table(crowded):
    look = replace(RAISED, tilt_degrees=45)
    painter = Painter(crowded, look, Art())
    empty = StagedGame([play_hand(1, 4)], CASUAL, StageSetting((Habits(hunch_mm=-4000),) * 4, round_table=True))
    heads = [one for one in painter.aim.viewpoint.silhouettes(crowded.at(0)) if one.solid.part is BodyPart.HEAD]
    nearest = pixels([heads[-1].middle + heads[-1].across * share for share in (-0.5, 0, 0.5)], painter.aim.view)
    assert abs(paint(crowded, look, 0) - paint(empty, look, 0))[nearest].mean() > 8


def test_a_camera_is_placed_where_people_hide_little(crowded):
    rows = np.array([mat.frame.point(at) for mat in crowded.layout.mats for at in mat.columns])

    def hidden(viewpoint):
        shapes = (viewpoint.silhouettes(crowded.at(t)) for t in range(0, 60, 3))
        return np.mean([np.any([shape.covers(rows) for shape in some], axis=0) for some in shapes])

    chosen = place_camera(crowded, 50, np.random.default_rng(0))
    assert hidden(chosen) < 0.6 * hidden(chosen._replace(bearing=np.angle(crowded.layout.mats[0].frame.at)))


def test_people_cast_shadows_that_move_with_them(crowded):
    lit, dark = (Painter(crowded, replace(RAISED, shadows=share), Art()) for share in (0, 0.5))
    shaded = [dark.paint(t)[:270] < 0.7 * lit.paint(t)[:270] for t in (0, 20)]
    assert 0.01 < shaded[0].mean() < 0.4
    assert (shaded[0] != shaded[1]).mean() > 0.005


def test_automatic_exposure_changes_the_whole_picture_as_people_move(crowded):
    fixed, automatic = (Painter(crowded, replace(RAISED, auto_exposure=share), Art()) for share in (0, 1))
    gains = [automatic.paint(t)[:270].mean() / fixed.paint(t)[:270].mean() for t in range(0, 60, 6)]
    assert np.ptp(gains) > 0.03


def test_a_slow_shutter_blurs_what_moves_and_nothing_else(stage):
    play = next(action for action in stage.hands[0].actions if hasattr(action.target, "pile"))
    slow = replace(SMALL, shutter_seconds=1 / 15)
    moving, still = (abs(paint(stage, slow, t) - paint(stage, SMALL, t)) for t in ((play.lifted + play.t) / 2, 0))
    assert moving.max() > 30 > 5 > still.max()


def test_decks_of_one_brand_may_differ_in_their_paper():
    def papers(tint):
        decks = choose_decks(Art(), 4, FilmLook(deck_tint=tint), np.random.default_rng(0))
        return np.array([np.median(deck.face(DECK[0])[..., :3], axis=(0, 1)) for deck in decks])

    assert np.ptp(papers(0), axis=0).max() == 0
    assert np.ptp(papers(1), axis=0).max() > 15


def test_a_bent_card_has_bowed_sides():
    def bow_px(bend):
        [deck] = choose_decks(Art(), 1, FilmLook(bend=bend), np.random.default_rng(0))
        return max(np.ptp((deck.face(card)[20:-20, :, 3] > 127).argmax(axis=1)) for card in DECK[:13])

    assert bow_px(0) == 0 < 2 <= bow_px(1)


def test_a_spoken_call_is_heard_under_the_groans():
    stage = StagedGame([play_demo()], CASUAL, StageSetting((Habits(),) * 2, call_loudness=0.15, groan_loudness=1.3))
    sound = record(stage, np.random.default_rng(0))
    call, groan = (sound[int(shout.t * RATE) :][: RATE // 4].std() for shout in stage.shouts[-2:])
    assert 2 * np.median(abs(sound)) < call < groan / 4


def test_every_trait_of_a_lifelike_look_is_drawn_at_random():
    looks = [any_look(np.random.default_rng(seed), lifelike=True) for seed in range(60)]
    fixed = {name for name in vars(looks[0]) if len({getattr(look, name) for look in looks}) < 2}
    assert fixed == {"size", "fps", "px_per_mm", "raised_bodies"}
    assert min(look.tilt_degrees for look in looks) < 5 < 50 < max(look.tilt_degrees for look in looks)


@pytest.mark.slow
def test_the_command_films_a_lifelike_game(tmp_path):
    options = "--lifelike --seed 2 --seats 4 --longest 60 --tilt 50 --size 384 216 --fps 1"
    assert CliRunner().invoke(app, [str(tmp_path), *options.split()]).exit_code == 0
    truth = json.loads((tmp_path / "game-2.json").read_text())
    [hand] = truth["hands"]
    assert hand["call"]["t"] < hand["sort"]["start"] < hand["sort"]["end"] < truth["seconds"]
