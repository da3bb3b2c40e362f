"""Webcams, against a fake device."""

import sys
import threading
import time
from contextlib import closing, contextmanager

import cv2
import numpy as np
import pytest

from nertz_engine import InputError
from nertz_vision.media import Loudness
from nertzcam.live.advice.checkup import check_up
from nertzcam.live.advice.picture import on_frame_rate
from nertzcam.live.capture.choosing import choice_for
from nertzcam.live.capture.sources.webcam import Webcam, Webcams

PICTURE = np.full((180, 320, 3), (40, 120, 200), np.uint8)


class FakeDevice:
    """Like a USB 2 webcam, it accepts any setting but is slow unless MJPG is asked for."""

    pictures, is_frozen, is_in_use = 0, False, False

    def __init__(self, permitted=True, works=True, has_mjpg=True):
        self.permitted, self.works, self.has_mjpg, self.settings = permitted, works, has_mjpg, {}

    def isOpened(self):  # noqa: N802
        return self.permitted

    def set(self, key, value):
        self.settings[key] = value

    def get(self, key):
        return self.settings.get(key, -1)

    def grab(self):
        compressed = self.has_mjpg and self.settings.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        time.sleep(1 / 30 if compressed else 1 / 5)
        return self.works

    def retrieve(self):
        self.pictures += not self.is_frozen
        return not self.is_in_use, PICTURE + np.uint8(self.pictures % 2)

    def read(self):
        """As OpenCV's, it asks only whether there is a picture, and not whether it was filled."""
        return (True, self.retrieve()[1]) if self.grab() else (False, None)

    def release(self):
        pass


def plug_in(devices):
    return Webcams(lambda: [(name, index) for index, (name, _) in devices.items()], lambda index: devices[index][1])


@pytest.fixture(autouse=True)
def no_real_microphone(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", FakeSoundDevice)
    monkeypatch.setattr("nertzcam.live.capture.sources.microphone._RETRY_SECONDS", 0.3)


def test_mjpg_and_1080p_are_asked_for(run, eventually):
    device = FakeDevice()
    eventually(run(Webcam(plug_in({0: ("Cam", device)}), "Cam")).frames)
    assert device.settings[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert (device.settings[cv2.CAP_PROP_FRAME_HEIGHT], device.settings[cv2.CAP_PROP_FPS]) == (1080, 30)


def test_a_webcams_picture_keeps_its_colours_and_is_ready_to_encode(run, eventually):
    frame = eventually(run(Webcam(plug_in({0: ("Cam", FakeDevice())}), "Cam")).frames)[0]
    assert frame.yuv() is frame.decoded
    assert np.abs(frame.bgr().astype(int) - PICTURE).max() <= 3


def test_a_slow_webcam_is_measured_and_reported(run, eventually):
    capture = run(Webcam(plug_in({0: ("Cam", FakeDevice(has_mjpg=False))}), "Cam"))
    assert eventually(lambda: capture.frame_rate) < 5.5
    assert [advice.kind for advice in on_frame_rate(capture.frame_rate)] == ["slow"]
    assert not list(on_frame_rate(30))


class FakeSoundDevice:
    """Stands for the `sounddevice` module, with a microphone that hears a steady note at a tenth of full scale."""

    PortAudioError = RuntimeError
    level, is_plugged_in, is_listed = 0.1, True, False

    @classmethod
    def _terminate(cls):
        cls.is_listed = False

    @classmethod
    def _initialize(cls):
        cls.is_listed = cls.is_plugged_in

    @staticmethod
    def query_devices(kind):
        return {"name": "Fake"}

    @staticmethod
    @contextmanager
    def InputStream(rate, length, callback, **_):  # noqa: N802
        if not (FakeSoundDevice.is_listed and FakeSoundDevice.is_plugged_in):
            raise FakeSoundDevice.PortAudioError
        stop = threading.Event()

        def hear():
            while not stop.wait(length / rate) and FakeSoundDevice.is_plugged_in:
                callback(np.full((length, 1), FakeSoundDevice.level, np.float32), length, None, None)

        threading.Thread(target=hear, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


def test_a_webcam_comes_with_the_microphone():
    with closing(Webcam(plug_in({0: ("Cam", FakeDevice())}), "Cam").read(threading.Event())) as items:
        assert next(item for item in items if isinstance(item, Loudness)).decibels == pytest.approx(-20, abs=0.1)


def test_a_microphone_that_gives_only_zeros_is_no_microphone(start_server, eventually, monkeypatch):
    monkeypatch.setattr(FakeSoundDevice, "level", 0)
    night = start_server(plug_in({0: ("Cam", FakeDevice())})).night
    night.choose(choice_for("Cam", night.webcams))
    eventually(lambda: any("allow it in the privacy settings" in advice.text for advice in night.pipeline.advice()))
    monkeypatch.setattr(FakeSoundDevice, "level", 0.1)
    eventually(lambda: night.pipeline.capture.has_sound)


def test_a_microphone_is_missed_when_it_is_unplugged_and_heard_when_it_is_back(run, eventually, monkeypatch):
    monkeypatch.setattr("nertzcam.live.capture.capture._SILENT_SECONDS", 1)
    capture = run(Webcam(plug_in({0: ("Cam", FakeDevice())}), "Cam"))
    for is_plugged_in in (True, False, True):
        monkeypatch.setattr(FakeSoundDevice, "is_plugged_in", is_plugged_in)
        eventually(lambda: capture.has_sound == FakeSoundDevice.is_plugged_in)


@pytest.mark.parametrize(("fault", "remedy"), [("is_in_use", "close any app"), ("is_frozen", "picture is frozen")])
def test_a_webcam_that_only_seems_to_give_pictures_is_lost(run, eventually, monkeypatch, fault, remedy):
    monkeypatch.setattr("nertzcam.live.capture.sources.webcam._FROZEN_SECONDS", 0.3)
    setattr(device := FakeDevice(), fault, True)
    capture = run(Webcam(plug_in({0: ("Cam", device)}), "Cam"))
    assert remedy in eventually(lambda: capture.trouble)
    assert len(capture.frames()) < 3
    setattr(device, fault, False)
    eventually(lambda: len(capture.frames()) > 5)


@pytest.mark.parametrize(("at_first", "expected"), [(1, [1, 0, 1, 0, 1]), (2, [2] * 5)], ids=["automatic", "by hand"])
def test_autofocus_is_off_while_it_is_held_and_is_put_back(at_first, expected):
    device, settings = FakeDevice(), []
    device.set(cv2.CAP_PROP_AUTOFOCUS, at_first)
    webcam = Webcam(plug_in({0: ("Cam", device)}), "Cam")
    with closing(webcam.read(threading.Event())) as items:
        for held in (False, True, False, True):
            webcam.holds_focus = held
            next(items)
            settings.append(device.get(cv2.CAP_PROP_AUTOFOCUS))
    assert [*settings, device.get(cv2.CAP_PROP_AUTOFOCUS)] == expected


def test_an_idle_camera_is_opened_once_until_it_is_plugged_in_again(start_server, connect):
    devices, opened = {"Dead": FakeDevice(works=False), "Cam": FakeDevice()}, []
    names = list(devices)
    webcams = Webcams(
        lambda: [(name, names.index(name)) for name in devices],
        lambda index: opened.append(names[index]) or devices[names[index]],
    )
    host = connect(f"{start_server(webcams).url}/api/private/camera")
    assert [host.get("webcams/picture", params={"name": name}).status_code for name in names * 2] == [400, 200] * 2
    assert opened == names
    del devices["Dead"]
    host.get("webcams")
    devices["Dead"] = FakeDevice()
    assert host.get("webcams/picture", params={"name": "Dead"}).status_code == 200


def test_cameras_are_listed_by_name_and_a_dead_one_says_so(start_server, connect):
    devices = {0: ("Infrared", FakeDevice(works=False)), 2: ("USB", FakeDevice()), 4: ("USB", FakeDevice())}
    host = connect(f"{start_server(plug_in(devices)).url}/api/private/camera")
    assert host.get("webcams").json() == ["Infrared", "USB", "USB (2)"]
    assert "Infrared gives no picture" in host.get("webcams/picture", params={"name": "Infrared"}).json()["detail"]
    jpeg = host.get("webcams/picture", params={"name": "USB (2)"}).content
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).shape == PICTURE.shape


@pytest.mark.parametrize(("typed", "name"), [("2", "USB 2.0 Camera"), ("0", "Built in"), ("usb", "USB 2.0 Camera")])
def test_a_source_is_a_number_or_part_of_a_name(typed, name):
    webcams = plug_in({0: ("Built in", None), 2: ("USB 2.0 Camera", None)})
    assert choice_for(typed, webcams).address == name
    with pytest.raises(InputError, match=r"neither a file nor a camera; the cameras are 0 \(Built in\)"):
        choice_for("game.mp4", webcams)


def test_refused_permission_is_explained_and_tried_again(run, eventually):
    device = FakeDevice(permitted=False)
    capture = run(Webcam(plug_in({0: ("Cam", device)}), "Cam"))
    assert "Cam cannot be opened; close any app that is using it, and " in eventually(lambda: capture.trouble)
    device.permitted = True
    eventually(capture.frames)


def test_an_unplugged_webcam_is_found_again_under_another_number_and_its_clock_runs_on(start_server, eventually):
    devices = {0: ("Cam", first := FakeDevice())}
    night = start_server(plug_in(devices)).night
    night.choose(choice_for("Cam", night.webcams))
    capture, analysis = night.pipeline.capture, night.pipeline.analysis
    eventually(lambda: capture.latest)
    first.works = False
    devices.clear()
    eventually(lambda: "not plugged in" in (capture.trouble or ""))
    lost = capture.latest.t
    eventually(lambda: capture.now() > lost + 1)
    devices[3] = "Cam", FakeDevice()
    eventually(lambda: analysis.scorer.now > lost)
    assert capture.latest.t > lost + 1
    assert (capture.state, capture.trouble) == ("live", None)


def test_the_doctor_tells_a_dead_camera_from_a_working_one(home):
    dead, working = {0: ("Dead", FakeDevice(works=False))}, {1: ("Cam", FakeDevice())}
    findings = list(check_up(home, plug_in(dead | working)))
    assert [finding.subject for finding in findings] == ["Camera", "Camera", "Microphone", "Speed", "Disk"]
    assert "Cam gives 320x180" in findings[1].text
    assert "FIX" not in [finding.verdict for finding in findings]
    assert next(check_up(home, plug_in(dead))).verdict == "FIX"
