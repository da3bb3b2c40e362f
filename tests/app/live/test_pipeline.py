"""The whole of live play, from a recording's frames to the store."""

import errno
import json
import re
import subprocess
import sys
import threading

import av
import numpy as np
import pytest

from nertz_engine import Play, Seat, judge_game
from nertz_models.memory import Example
from nertz_models.pose import FACE_WINDOW
from nertz_vision.inference import Referee
from nertz_vision.inference.call.shouts import find_voices
from nertz_vision.media import Frame, Loudness, Recording
from nertz_vision.sightings_file import load_sightings
from nertz_vision.teaching import LearnedDecks
from nertz_vision.tracking import Span
from nertzcam.household.home import decks_file
from nertzcam.live.capture import spool
from nertzcam.live.capture.sources.file import Demo, VideoFile
from nertzcam.live.capture.sources.source import CameraSource
from nertzcam.live.night import GameNight
from nertzcam.live.recording import recorder
from nertzcam.live.recording.fragmented_mp4 import FragmentedMp4
from nertzcam.output.game_json import report
from nertzcam.record import Stage
from nertzcam.session.buttons import Press
from nertzcam.session.draft import Draft
from nertzcam.session.hands import CorrectHand
from nertzcam.store.preferences import CameraChoice, Options
from nertzcam.store.videos import sightings_of


@pytest.fixture
def night(session):
    night = GameNight(session)
    yield night
    night.stop()


def watch(night, source):
    night.watch(source)
    assert night.pipeline.finished.wait(300)
    assert not night.pipeline.fault
    return night.session.current


class Part(VideoFile):
    def __init__(self, path, start, end):
        super().__init__(path, can_wait=True)
        self._start, self._end = start, end

    def read(self, stop):
        for item in super().read(stop):
            if item.t > self._end:
                return
            if isinstance(item, Frame) and item.t >= self._start:
                item.t -= self._start
                yield item


@pytest.mark.slow
def test_live_scores_equal_those_of_score_and_the_hand_is_filmed(night, demo_video, tmp_path, monkeypatch):
    game = watch(night, VideoFile(demo_video, can_wait=True))
    night.stop()
    monkeypatch.setenv("NERTZCAM_HOME", str(tmp_path / "untaught"))
    scored = subprocess.run([sys.executable, "-m", "nertzcam", "score", demo_video, "--json"], capture_output=True)
    assert json.loads(json.dumps(report(game.result)))["hands"] == json.loads(scored.stdout)["hands"]

    (video,) = night.session.current.record.videos
    with Recording(night.session.videos.path(video)) as recording:
        items = [item for item in recording if isinstance(item, Loudness)]
        assert not recording.warnings
    shouts = [voice for voice in find_voices(items, [], Span(0, 600)) if voice.is_shout]
    assert video.start + shouts[-1].t == pytest.approx(game.result.hands[0].call_t, abs=0.5)
    assert video.start < min(event.t for event in game.hands[0].record.account.events)

    again = Referee(game.rules)
    for sighting in load_sightings(sightings_of(night.session.videos.path(video))):
        again.feed(sighting)
    assert report(judge_game(again.game()))["hands"] == report(game.result)["hands"]
    night.session.videos.delete([video])
    assert not list(night.session.videos.folder.iterdir())


class Unstoppable(CameraSource):
    """A camera that runs as far as the test says, whether or not the referee follows."""

    name = "unstoppable"

    def __init__(self, path, night, eventually):
        self._path, self._eventually, self._until = path, eventually, 0
        night.watch(self)
        self.pipeline = night.pipeline

    def read(self, stop):
        for item in VideoFile(self._path, can_wait=True).read(stop):
            while item.t > self._until and not stop.wait(0.01):
                pass
            yield item
        stop.wait()

    def film(self, until):
        self._until, capture = until, self.pipeline.capture
        self._eventually(lambda: capture.latest and capture.latest.t > until - 0.1)

    def play(self, until):
        self.film(until)
        self._eventually(lambda: self.pipeline.analysis.scorer.now > until - 0.1)


@pytest.mark.slow
def test_a_referee_that_is_held_up_says_so_and_then_loses_nothing(server, host, demo_video, demo_scored, eventually):
    camera, session = Unstoppable(demo_video, server.night, eventually), server.session
    camera.play(6)
    with camera.pipeline.analysis.paused():
        camera.film(37.3)
        (trouble,) = host.get("live").json()["troubles"]
        assert int(re.match(r"The referee is (\d+) s behind, and will catch up", trouble)[1]) >= 31
        assert host.get("live").json()["may_be_called"]
        assert "still catching up" in host.put("camera", json={"kind": "demo"}).json()["detail"]
    camera.play(37.3)
    with camera.pipeline.analysis.paused() as scorer:
        scorer.update()
    (hand,) = session.current.result.hands
    assert (hand.scores, hand.flags, hand.call_t) == (demo_scored.scores, demo_scored.flags, demo_scored.call_t)

    server.night.stop()
    (video,) = session.current.record.videos
    with Recording(session.videos.path(video)) as recording:
        times = [video.start + item.t for item in recording if isinstance(item, Frame)]
    assert (times[0] < 3, times[-1] > 37, max(np.diff(times)) < 0.1) == (True, True, True)


@pytest.mark.slow
def test_a_button_waits_for_the_referee_to_reach_the_moment_of_its_press(night, demo_video, eventually, monkeypatch):
    camera, released = Unstoppable(demo_video, night, eventually), threading.Event()
    camera.play(9)
    analysis, feed = camera.pipeline.analysis, camera.pipeline.analysis.feed
    monkeypatch.setattr(analysis, "feed", lambda item: released.wait() and feed(item))
    monkeypatch.setattr(camera.pipeline.capture, "now", lambda: 17)
    camera.film(17)
    shown = []
    for button in ("pause", "resume", "end"):
        night.do(Press(game=night.session.current.id, hand=1, button=button))
        shown.append((night.session.current.hands[0].stage, analysis.is_paused))
    released.set()
    assert shown == [(Stage.PLAYING, True), (Stage.PLAYING, False), (Stage.CALLED, False)]
    eventually(lambda: not analysis.may_be_called)
    with analysis.paused():
        assert night.session.current.hands[0].stage is Stage.CALLED
    assert max(play.t for play in night.session.current.hands[0].record.account.events if isinstance(play, Play)) > 15


@pytest.mark.slow
def test_with_no_room_to_fall_behind_each_seat_is_right_or_unsure(
    night, demo_video, demo_truth, eventually, monkeypatch
):
    monkeypatch.setattr(spool, "MOST_BYTES", 0)
    camera = Unstoppable(demo_video, night, eventually)

    def keep_up(start, end):
        for until in np.arange(start, end, 0.5):  # Each step fits in memory.
            camera.film(until)
            eventually(lambda: camera.pipeline.analysis.scorer.now >= camera.pipeline.backlog.newest)

    keep_up(0.5, 2.5)
    with camera.pipeline.analysis.paused():
        camera.film(12)
        assert "is missing some play" in camera.pipeline.delay
    keep_up(12, 37.5)
    camera.pipeline.analysis.finish()
    for score, truth in zip(night.session.current.result.hands[0].scores, demo_truth["hands"][0]["seats"], strict=True):
        assert not score.sure or (score.lake, score.nertz_left) == (truth["lake"], truth["nertz_left"])


def test_cards_left_lying_from_the_last_hand_are_not_scored_again(night, demo_video):
    game = watch(night, Part(demo_video, 35, 38))
    assert night.pipeline.analysis.visible_cards
    assert not game.hands


@pytest.mark.slow
@pytest.mark.parametrize("start", [12, 22], ids=["the referee finds the rows", "it does not"])
def test_after_a_restart_in_mid_hand_the_rest_is_filmed_and_followed(night, demo_video, demo_camera, eventually, start):
    demo_camera(night).play(start - 2)
    night.stop()
    (cut,) = night.session.current.hands
    assert cut.stage is Stage.CUT

    class Rest(Part):
        def read(self, stop):
            yield from super().read(stop)
            stop.wait()

    night.watch(Rest(demo_video, start, 36))
    eventually(lambda: night.pipeline.analysis.scorer.now > 35.5 - start)
    game = night.session.current
    assert [(hand.id, hand.stage.is_open) for hand in game.hands] == [(cut.id, True)]
    night.do(Press(game=game.id, hand=cut.id, button="nertz"))
    (hand,), (_, rest) = night.session.current.hands, night.session.current.record.videos
    assert (hand.stage, hand.mark, [score.sure for score in hand.result.scores]) == (
        Stage.CALLED,
        "counts",
        [False] * 2,
    )
    assert (rest.hand, rest.start > cut.record.span[1]) == (cut.id, True)
    assert len(hand.plays) > len(cut.plays) if start == 12 else len(hand.plays) >= len(cut.plays)


def test_the_focus_is_held_from_the_first_play(night, demo_camera, eventually):
    camera = demo_camera(night)
    camera.play(2)
    assert not camera.holds_focus
    camera.play(9)
    eventually(lambda: camera.holds_focus)


def test_a_damaged_file_of_decks_stops_nothing_and_can_be_forgotten(server, host, demo_camera):
    decks_file().write_bytes(b"PK damaged")
    demo_camera(server.night).play(2)
    assert server.night.pipeline.analysis.visible_cards
    assert "cannot be read" in host.get("decks").json()["trouble"]
    host.delete("decks")
    assert host.get("decks").json() == {"cards": 0, "trouble": None}


def test_another_camera_forgets_who_sat_where(night, session, scripted, film_numbers, tmp_path):
    game = scripted.start(session, [Seat(("Ann",), (100, 100)), Seat(("Bo",), (900, 100))])
    night.choose(CameraChoice(kind="file", address=str(film_numbers(tmp_path / "a.mp4", [0, 0.1]))))
    assert game.now.record.places == (None, None)


def test_a_new_deal_after_a_restart_is_a_new_hand(night, demo_camera):
    for _ in range(2):
        demo_camera(night).play(9)
    assert [hand.stage for hand in night.session.current.hands] == [Stage.CUT, Stage.PLAYING]


@pytest.mark.parametrize(("source", "unconfirmed"), [(VideoFile, 1), (Demo, 0)])
def test_what_a_hand_teaches_is_saved_unless_it_was_the_demo(
    night, home, film_numbers, monkeypatch, source, unconfirmed
):
    video = film_numbers(home / "demo.mp4", [0, 0.1])
    hard_to_read = Example(0, np.full((*FACE_WINDOW.size[::-1], 3), 200, np.uint8), is_index=False)
    monkeypatch.setattr(Referee, "take_examples", lambda _: [hard_to_read])
    watch(night, source(home if source is Demo else video))
    assert len(LearnedDecks.load(decks_file()).unconfirmed) == unconfirmed


def fail_as_a_full_disk(self, packet):
    raise av.error.OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("sabotage", "message"),
    [
        (lambda night, patch: patch(recorder, "RESERVE_BYTES", 10**18), "nearly full"),
        (lambda night, patch: patch(FragmentedMp4, "add_packet", fail_as_a_full_disk), "No space left"),
        (lambda night, patch: night.session.write(Draft.prefer, options=Options(video_gigabytes=0.0001)), "budget"),
    ],
)
def test_no_room_stops_the_video_and_not_the_scoring(night, demo_video, monkeypatch, demo_camera, sabotage, message):
    sabotage(night, monkeypatch.setattr)
    demo_camera(night).play(9)
    assert message in night.pipeline.recorder.trouble
    assert not night.pipeline.recorder.recording
    assert night.session.current.hands[0].stage is Stage.PLAYING
    assert len(night.session.current.hands[0].record.account.events) > 3


def test_with_the_referee_off_a_fast_count_keeps_the_video(night, session, scripted, demo_camera, eventually):
    game = scripted.start(session)
    session.write(Draft.prefer, options=Options(referee=False))
    camera = demo_camera(night)
    camera.play(3)
    night.count_down("go", after=0)
    camera.play(12)
    assert not game.now.hands
    night.do(CorrectHand(game=game.id, hand=1))
    camera.play(13)
    (video,) = eventually(lambda: game.now.record.videos)
    night.stop()
    assert (video.hand, [path.name for path in session.videos.folder.glob("*.mp4")]) == (1, [video.name])
    with Recording(session.videos.path(video)) as recording:
        last = max(frame.t for frame in recording if isinstance(frame, Frame))
    assert video.start + last == pytest.approx(12, abs=2)
    assert video.start == pytest.approx(3, abs=2)
