"""The demo's first picture, spoiled in each way that a home can spoil it, and looked at by the real networks."""

import cv2
import numpy as np
import pytest

from nertz_engine import CASUAL, Seat
from nertz_vision.inference import Referee
from nertz_vision.media import Frame, Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.watcher import Watcher
from nertzcam.live.advice.picture import on_picture
from nertzcam.live.capture.sources.source import CameraSource
from nertzcam.live.night import GameNight
from nertzcam.live.visible_cards import visible_cards


@pytest.fixture(scope="module")
def dealt(demo_video):
    with Recording(demo_video) as recording:
        return next(item for item in recording if isinstance(item, Frame)).bgr()


def resized(picture, across, down):
    return cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda picture: picture, None),
        (lambda picture: picture // 5, "dark"),
        (lambda picture: cv2.circle(picture.copy(), (640, 360), 130, (255, 255, 255), cv2.FILLED), "glare"),
        (lambda picture: resized(picture, 0.55, 0.55), "small"),
        (lambda picture: resized(picture, 1.3, 0.62), "slanted"),
        (lambda picture: np.full_like(picture, 120), "no_cards"),
    ],
)
def test_each_fault_is_named(dealt, spoil, kind):
    frame, referee = Frame(0, np.ascontiguousarray(spoil(dealt))), Referee(CASUAL)
    for sighting in Watcher(CardRecognizer()).watch(frame):
        referee.feed(sighting)
    kinds = [advice.kind for advice in on_picture(frame, visible_cards(referee))]
    assert kind in kinds if kind else not kinds


@pytest.mark.slow
def test_lowering_the_camera_during_set_up_is_followed(session, dealt):
    class Lowered(CameraSource):
        name, can_wait = "lowered", True

        def read(self, stop):
            high = cv2.copyMakeBorder(resized(dealt, 0.5, 0.5), 180, 180, 320, 320, cv2.BORDER_REPLICATE)
            for tick in range(70):
                yield Frame(tick / 5, high if tick < 5 else dealt)

    night = GameNight(session)
    night.watch(Lowered())
    assert night.pipeline.finished.wait(300)
    analysis = night.pipeline.analysis
    assert len(analysis.scorer.table.seats) == 2
    assert np.median([mark.pose.width for mark in analysis.visible_cards]) == pytest.approx(79, rel=0.1)
    night.stop()


def test_a_camera_that_falls_over_is_said_to_have_moved(session, dealt, eventually):
    class Fallen(CameraSource):
        name, can_wait = "fallen", True

        def read(self, stop):
            ceiling = np.full_like(dealt, (150, 190, 230))
            for tick in range(40):
                yield Frame(tick / 5, dealt if tick < 5 else ceiling)
            stop.wait()

    night = GameNight(session)
    night.watch(Fallen())
    eventually(lambda: "moved" in [advice.kind for advice in night.pipeline.advice()])
    night.stop()


def test_a_player_with_no_row_in_view_is_named(server, host, demo_camera, scripted):
    scripted.start(server.session, [Seat(("Ann",), (640, 5000))])
    demo_camera(server.night).play(2)
    (advice,) = host.get("camera/sight").json()["advice"]
    assert advice["text"].startswith("No cards were found for Ann.")


def test_the_check_needs_a_picture_and_does_not_cut_a_hand_short(server, host, demo_camera):
    assert "choose a camera" in host.put("decks/check").json()["detail"]
    demo_camera(server.night).play(12)
    assert "between hands" in host.put("decks/check").json()["detail"]
    assert server.night.is_in_play()
