"""Real video files, through the real networks."""

import itertools
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from nertz_datasets.art import Art
from nertz_datasets.film import film
from nertz_datasets.film.demo import DEMO_LOOK, play_demo
from nertz_datasets.film.staging.setting import Habits, StageSetting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.pictures.spread import in_rows, lettered_deck, spread
from nertz_engine import CASUAL, DECK, judge_game
from nertz_vision.inference import Referee
from nertz_vision.media import Frame, Recording, VideoWriter
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.watcher import Watcher
from nertzcam.evaluation.marking import figures, mark
from nertzcam.output.game_json import report

PERFECT = {"exact_seats": 1, "calls": 1, "lake_recall": 1, "lake_precision": 1, "false_flags": 0, "phantoms": 0}


def marks(truth, account):
    found = figures(mark(truth, account))
    return {name: found.get(name) for name in PERFECT}


def write(path, pictures):
    with VideoWriter(path, pictures[0].shape[1::-1]) as writer:
        for number, picture in enumerate(pictures):
            writer.write(number / 15, picture)
    return path


def frames(video, until=np.inf):
    with Recording(video) as recording:
        yield from (item for item in recording if isinstance(item, Frame) and item.t < until)


def scored(video, change, at_most=np.inf, repeats=1):
    """The account of a video with each picture changed, or dropped if that gives None, and shown `repeats` times."""
    watcher, referee = Watcher(CardRecognizer()), Referee(CASUAL)
    with Recording(video) as recording:
        for item in (item for item in recording if item.t < at_most):
            if not isinstance(item, Frame):
                referee.feed(item)
            elif (picture := change(item.t, item.bgr())) is not None:
                for t in item.t + np.arange(repeats) / repeats / 15:
                    for sighting in watcher.watch(Frame(float(t), picture)):
                        referee.feed(sighting)
    return report(judge_game(referee.game()))


@pytest.mark.slow
def test_a_game_is_scored_logged_and_drawn(nertzcam, tmp_path, demo_video, demo_truth):
    video, log, overlay = shutil.copy(demo_video, tmp_path / "é 牌.MP4"), tmp_path / "game.txt", tmp_path / "seen.mp4"
    account = json.loads(nertzcam("score", video, "--json", "--log", log, "--overlay", overlay).stdout)
    assert marks(demo_truth, account) == PERFECT
    assert [(flag["kind"], flag["card"]) for flag in account["hands"][0]["flags"]] == [
        (flag["kind"], flag["card"]) for flag in demo_truth["hands"][0]["flags"]
    ]
    assert all(seat["sure"] for seat in account["hands"][0]["seats"])
    assert json.loads(nertzcam("check", log, "--json").stdout) == account | {"heard": []}
    drawn, plain = (list(frames(path, until=2))[-1].bgr().astype(int) for path in (overlay, video))
    assert (np.abs(drawn - plain).max(2) > 80).mean() > 0.005


OFFLINE = """
import os, sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)
sys.addaudithook(refuse)
from nertzcam.commands.cli import main
main()
"""


@pytest.mark.slow
def test_the_demo_shows_its_slide_under_and_attempts_no_connection():
    result = subprocess.run([sys.executable, "-c", OFFLINE, "demo"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "called Nertz" in result.stdout
    assert "slide-under" in result.stdout


def troubled(t, picture):
    """Flicker throughout, a shadow that wanders, focus hunting, an exposure jump and a knock."""
    shadow = 1 - 0.3 * np.exp(-(((np.arange(picture.shape[1]) - 40 * t) / 150) ** 2))
    gain = (1 + 0.04 * np.sin(37 * t)) * np.array((0.6, 0.7, 0.8) if t > 14 else (1, 1, 1))
    picture = cv2.multiply(picture, np.tile(shadow[None, :, None] * gain, (len(picture), 1, 1)), dtype=cv2.CV_8U)
    picture = cv2.GaussianBlur(picture, (0, 0), 5) if 8 < t < 8.5 else picture
    knock = cv2.getRotationMatrix2D((300, 200), 1.5, 1) + np.array([[0, 0, 14], [0, 0, 6]])
    return cv2.warpAffine(picture, knock, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT) if t > 27 else picture


def tilted_wide_angle(_, picture):
    corners = np.float32([(0, 0), (1280, 0), (1280, 720), (0, 720)])
    tilt = cv2.getPerspectiveTransform(corners, np.float32([(170, 70), (1110, 70), (1300, 670), (-20, 670)]))
    lens = np.array([[900, 0, 640], [0, 900, 360], [0, 0, 1.0]])
    return cv2.undistort(cv2.warpPerspective(picture, tilt, (1280, 720)), lens, np.array([0.15, 0, 0, 0]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "moved"),
    [
        (troubled, lambda x, y: (x, y)),
        (tilted_wide_angle, lambda x, y: (640 + 0.85 * (x - 640), y)),
        (lambda _, picture: cv2.transpose(picture), lambda x, y: (y, x)),
        (
            lambda _, picture: cv2.resize(picture, None, fx=0.625, fy=0.625, interpolation=cv2.INTER_AREA),
            lambda x, y: (0.625 * x, 0.625 * y),
        ),
        (lambda t, picture: picture if round(15 * t) % 5 != 2 else None, lambda x, y: (x, y)),
    ],
    ids=["a troubled camera", "tilted, wide angle", "mirrored portrait", "low resolution", "uneven frame rate"],
)
def test_the_same_score_through_another_camera(demo_video, demo_truth, change, moved):
    truth = demo_truth | {"seats": [seat | {"at": moved(*seat["at"])} for seat in demo_truth["seats"]]}
    assert marks(truth, scored(demo_video, change)) == PERFECT


@pytest.mark.slow
def test_the_same_score_at_120_frames_a_second(demo_video, demo_truth):
    assert marks(demo_truth, scored(demo_video, lambda _, picture: picture, repeats=8)) == PERFECT


@pytest.mark.slow
def test_a_hand_held_video_gives_no_wrong_score_as_sure_and_accuses_no_one(demo_video, demo_truth):
    def wobbling(t, picture):
        sway = np.array([[0, 0, 25 * np.sin(1.3 * t) + 4 * np.sin(9 * t)], [0, 0, 15 * np.sin(0.9 * t)]])
        turn = cv2.getRotationMatrix2D((640, 360), 2 * np.sin(0.7 * t), 1 + 0.03 * np.sin(t))
        return cv2.warpAffine(picture, turn + sway, (1280, 720))

    found = figures(mark(demo_truth, scored(demo_video, wobbling)))
    assert (found["silent_errors"], found["false_flags"]) == (0, 0)


class PokerAndBridge(Art):
    sizes = itertools.cycle([(63.0, 88.0), (57.0, 89.0)])

    def deck(self, rng, *, plain=False):
        deck = super().deck(rng, plain=plain)
        deck.size_mm = next(self.sizes)
        return deck


@pytest.mark.slow
def test_a_round_table_with_poker_and_bridge_cards(tmp_path):
    setting = StageSetting(seats=(Habits(), Habits(nertz_on_left=False)), round_table=True)
    look = replace(DEMO_LOOK, mixed_decks=True, fps=10, px_per_mm=None)
    truth = film(tmp_path / "game.mp4", StagedGame([play_demo()], CASUAL, setting), look, PokerAndBridge())
    assert marks(truth, scored(tmp_path / "game.mp4", lambda _, picture: picture)) == PERFECT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "at_most", "reason"),
    [(lambda _, picture: picture, 20, "No call"), (lambda t, picture: picture if t > 12 else None, 99, "under way")],
)
def test_part_of_a_hand_is_scored_as_unsure(demo_video, change, at_most, reason):
    (hand,) = scored(demo_video, change, at_most)["hands"]
    assert hand["plays"]
    assert not any(seat["sure"] for seat in hand["seats"])
    assert any(reason in note["text"] for note in hand["notes"])


@pytest.mark.slow
def test_a_cut_off_file_is_scored_as_far_as_it_goes(nertzcam, tmp_path, demo_video):
    with av.open(demo_video) as source, av.open(tmp_path / "whole.mkv", "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in (packet for packet in source.demux(video=0) if packet.dts is not None):
            packet.stream = stream
            copy.mux(packet)
    whole = (tmp_path / "whole.mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: len(whole) // 3])
    result = nertzcam("score", tmp_path / "cut.mkv", "--json")
    assert "cut off" in result.stderr
    assert json.loads(result.stdout)["hands"][0]["plays"]


def solitaire():
    rng = np.random.default_rng(0)
    rows = [(face, (x, 1.5 * y), turn) for face, (x, y), turn in in_rows(lettered_deck(rng), DECK[::3], rng, 6)]
    return spread(Art().table(rng, (960, 720), 1.3), rows, 1.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pictures", "cause"),
    [
        (lambda _: [np.full((360, 640, 3), 90, np.uint8)] * 20, "No playing cards"),
        (lambda _: [solitaire()] * 20, "No hand of Nertz"),
        (lambda demo: [frame.small(520) for frame in frames(demo, 8)], "pixels wide"),
        (lambda demo: [frame.crop(0, 0, 640, 720) for frame in frames(demo, 8)], "two rows"),
    ],
    ids=["no cards", "another game", "cards too small", "half the table"],
)
def test_a_video_that_cannot_be_scored_says_why(nertzcam, tmp_path, demo_video, pictures, cause):
    video = write(tmp_path / "video.mp4", pictures(demo_video))
    result = nertzcam("score", video, "--json", "--log", tmp_path / "log.txt")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["video.mp4"]


@pytest.mark.slow
def test_an_answer_overrules_the_camera(nertzcam, tmp_path, demo_video):
    (tmp_path / "answers.txt").write_text("Hand 1, seat 0: lake 20, Nertz don\u2019t know\r\n", encoding="utf-16")
    account = json.loads(nertzcam("score", demo_video, "--json", "--answers", tmp_path / "answers.txt").stdout)
    assert account["hands"][0]["seats"][0]["lake"] == 20


@pytest.mark.slow
def test_evaluate_marks_recordings_against_their_truth(nertzcam, tmp_path, demo_video, demo_truth):
    shutil.copy(demo_video, tmp_path / "game.mp4")
    (hand,) = demo_truth["hands"]
    one_wrong = hand | {"seats": [hand["seats"][0] | {"lake": 30}, hand["seats"][1]], "flags": []}
    (tmp_path / "game.json").write_text(json.dumps(demo_truth | {"hands": [one_wrong]}))
    found = json.loads(nertzcam("evaluate", tmp_path, "--json").stdout)
    assert (found["exact_seats"], found["silent_errors"], found["false_flags"], found["lake_recall"]) == (0.5, 1, 1, 1)


@pytest.mark.slow
def test_evaluate_simulates_hands(nertzcam):
    found = json.loads(nertzcam("evaluate", "--hands", 2, "--seed", 1, "--json").stdout)
    assert found["hands"] == 2
    assert found["lake_recall"] > 0.9
    assert found["exact_seats_once_answered"] >= max(found["exact_seats"], 0.8)


@pytest.mark.slow
def test_evaluate_says_what_each_cause_of_error_costs(nertzcam):
    found = json.loads(nertzcam("evaluate", "--causes", "--lifelike", "--hands", 1, "--seed", 41, "--json").stdout)
    assert {"no_misreads", "true_layout", "true_call", "true_lake"} < found.keys()
    assert found["as_it_is"] < found["true_owners"] <= found["all_four_true"]
