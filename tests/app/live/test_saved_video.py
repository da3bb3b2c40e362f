"""A hand's video shows each picture at its time on the camera's clock, whether it was copied or encoded."""

import shutil
import threading
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import chain, groupby

import av
import numpy as np
import pytest

from nertz_vision.media import Frame, Loudness, LoudnessMeter, Recording, Scrubber
from nertz_vision.media.packing import planar_frame
from nertz_vision.media.sound import SAMPLE_RATE
from nertzcam.live.capture import backlog, spool
from nertzcam.live.capture.sources.file import VideoFile
from nertzcam.live.capture.sources.network_camera import decode
from nertzcam.live.capture.sources.source import CameraSource, Packet
from nertzcam.live.night import GameNight
from nertzcam.live.recording import encoder
from nertzcam.live.recording.fragmented_mp4 import FragmentedMp4
from nertzcam.session.draft import Draft
from nertzcam.session.hands import CorrectHand
from nertzcam.store.preferences import Options

STEP = 0.08  # Long enough for every frame to be watched.
TIMES = [number * STEP + 0.01 * (number % 3) for number in range(160)]
BANG = 5.0


def film(path, keyframes=25, codec="libx264", pix_fmt="yuv420p", rotation=0, x264="", size=(320, 96)):
    """Each frame shows its number, as `number_in` reads it. It is silent but for a bang."""
    with av.open(str(path), "w") as container:
        options = {"g": str(keyframes), "x264-params": f"scenecut=0:b-adapt=0:{x264}"}
        video = container.add_stream(codec, rate=25, options=options, time_base=Fraction(1, 1000))
        (video.width, video.height), video.pix_fmt = size[::-1] if rotation % 180 else size, pix_fmt
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream("libopus", rate=48_000, layout="mono")
        for number, t in enumerate(TIMES):
            bars = np.unpackbits(np.uint8([number])).repeat(size[0] // 8) * np.uint8(255)
            stored = np.rot90(np.broadcast_to(bars[None, :, None], (*size[::-1], 3)), -rotation // 90)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(stored), format="bgr24")
            frame.pts, frame.time_base = round(t * 1000), Fraction(1, 1000)
            container.mux(video.encode(frame))
        times = np.arange(round(48_000 * TIMES[-1])) / 48_000
        samples = np.float32(np.sin(3000 * times) * (abs(times - BANG - 0.2) < 0.2))
        sound = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        sound.pts, sound.sample_rate = 0, 48_000
        container.mux([*video.encode(None), *audio.encode(sound), *audio.encode(None)])
    return path


def as_file(path):
    return VideoFile(path, can_wait=True).read(threading.Event())


def as_stream(path):
    with av.open(str(path)) as container:
        yield from decode(container, wander_seconds=np.inf)


def as_webcam(path):
    for item in as_file(path):
        if not isinstance(item, Packet):
            yield planar_frame(item.t, item.bgr()) if isinstance(item, Frame) else item


def without_sound(path):
    return (item for item in as_file(path) if not isinstance(item, Loudness))


def later(items, seconds):
    for item in items:
        if isinstance(item, Frame):
            item.t += seconds
            yield item
        else:
            yield replace(item, t=item.t + seconds)


class Table(CameraSource):
    """With the referee off, people say where the hand starts and ends."""

    name, can_wait = "table", True

    def __init__(self, session, eventually):
        self.night, self.session, self._eventually = GameNight(session), session, eventually
        self._until, self._reached = 0, -1

    def read(self, stop):
        for item in self._items:
            while isinstance(item, Frame) and item.t > (until := self._until) and not stop.wait(0.005):
                self._reached = until
            yield item
        self._reached = np.inf
        stop.wait()

    def start(self, items, go=0):
        self._items = items
        self.night.watch(self)
        self.play(go)
        self.night.count_down("go", after=0)

    def film(self, until):
        self._until = until
        self._eventually(lambda: self._reached >= until)

    def play(self, until):
        self.film(until)
        pipeline = self.night.pipeline
        self._eventually(lambda: pipeline.analysis.scorer.now >= pipeline.backlog.newest)

    def count(self, at):
        """The hand's videos, each as its path and its start."""
        self.play(at)
        self.night.do(CorrectHand(game=self.session.current.id, hand=1))
        self.play(at + 0.3)
        assert not self.night.pipeline.video_trouble
        self.night.stop()
        return [(self.session.videos.path(video), video.start) for video in self.session.current.record.videos]


@pytest.fixture
def table(session, scripted, eventually):
    scripted.start(session)
    session.write(Draft.prefer, options=Options(referee=False))
    table = Table(session, eventually)
    yield table
    table.night.stop()


@pytest.fixture
def numbers(number_in):
    """Call it with a video and its start, for the numbers of its frames. Each must show at its own time."""

    def numbers(path, start, times=TIMES):
        with Recording(path) as recording:
            frames = [item for item in recording if isinstance(item, Frame)]
        shown = [number_in(frame.bgr()) for frame in frames]
        assert [start + frame.t for frame in frames] == pytest.approx([times[number] for number in shown], abs=0.005)
        return shown

    return numbers


@pytest.fixture
def no_encoder(monkeypatch):
    monkeypatch.setattr(encoder, "_X264", {"preset": "there is none such"})


@pytest.mark.usefixtures("no_encoder")
@pytest.mark.parametrize(
    ("name", "read", "how"),
    [
        ("b-frames.mp4", as_file, {}),
        ("b-frames.mkv", as_file, {}),
        ("b-frames.mkv", as_stream, {}),
        ("b-frames.ts", as_stream, {}),
        ("plain.mp4", as_stream, {"x264": "bframes=0"}),
        ("full-range.mp4", as_file, {"pix_fmt": "yuvj420p"}),
        ("turned.mp4", as_stream, {"rotation": 90}),
    ],
)
def test_a_cameras_h264_is_saved_as_it_came_from_the_keyframe_before(table, tmp_path, numbers, name, read, how):
    table.start(read(film(tmp_path / name, **how)), go=3)
    ((path, start),) = table.count(at=9)
    assert numbers(path, start)[:85] == list(range(25, 110))
    with Scrubber(tmp_path / name) as filmed, Scrubber(path) as saved:
        for t in (7.7, 2.5, 5.1):
            assert np.array_equal(saved.at(t - start).bgr(), filmed.at(t).bgr())
    with Recording(path) as recording:
        bang = next(item.t for item in recording if isinstance(item, Loudness) and item.decibels > -20)
        assert not recording.warnings
    assert start + bang == pytest.approx(BANG, abs=0.11)


@pytest.mark.parametrize(
    ("name", "read", "how"),
    [
        ("webcam.mp4", as_webcam, {}),
        ("vp8.webm", as_stream, {"codec": "libvpx"}),
        ("deep.mp4", as_file, {"pix_fmt": "yuv420p10le"}),
        ("hdr.mp4", as_file, {"x264": "transfer=arib-std-b67"}),
        ("unstamped.ts", as_file, {}),
    ],
)
def test_any_other_video_is_encoded(table, tmp_path, numbers, name, read, how):
    assert not any(isinstance(item, Packet) for item in read(film(tmp_path / name, **how)))
    table.start(read(tmp_path / name), go=3)
    ((path, start),) = table.count(at=9)
    shown = numbers(path, start)
    assert set(range(40, 105)) <= set(shown)
    assert 0 < start < 3.2


@pytest.mark.parametrize("how", [{"keyframes": 1000}, {"x264": "open-gop=1"}], ids=["no keyframes", "open GOPs"])
def test_a_camera_with_no_place_to_start_a_file_is_encoded_after_10_s(table, tmp_path, numbers, number_in, how):
    table.start(as_file(film(tmp_path / "long.mp4", **how)), go=0.5)
    ((path, start),) = table.count(at=12.3)
    shown = numbers(path, start)
    assert (shown[0], shown[-1] > 145, max(np.diff(shown)) <= 5) == (0, True, True)
    with Scrubber(path) as saved:
        assert [number_in(saved.at(TIMES[number] + 0.02).bgr()) for number in (140, 60)] == [140, 60]


def test_a_bit_rate_that_would_soon_fill_the_budget_is_not_copied(tmp_path):
    with av.open(str(path := tmp_path / "noise.mp4"), "w") as container:
        video = container.add_stream("libx264", rate=30, options={"qp": "1", "preset": "ultrafast"})
        for noise in np.random.default_rng(0).integers(0, 256, (20, 480, 640, 3), np.uint8):
            container.mux(video.encode(av.VideoFrame.from_ndarray(noise, format="bgr24")))
        container.mux(video.encode(None))
    assert 0 < sum(len(item.data) for item in as_file(path) if isinstance(item, Packet)) < 2e6


@pytest.mark.usefixtures("no_encoder")
def test_a_camera_that_comes_back_with_other_settings_stays_in_one_file(table, tmp_path, number_in):
    first, second = film(tmp_path / "first.mp4"), film(tmp_path / "second.mp4", x264="bframes=0:cabac=0")
    table.start(chain(as_file(first), later(as_file(second), 20)))
    ((path, start),) = table.count(at=26)
    with Scrubber(path) as saved:
        shown = [number_in(saved.at(t + 0.02 - start).bgr()) for t in (20 + TIMES[40], TIMES[70], 17, 20)]
    assert shown == [40, 70, len(TIMES) - 1, 0]


def test_copying_stops_where_a_stream_changes_its_size(tmp_path):
    small, large = film(tmp_path / "small.ts"), film(tmp_path / "large.ts", size=(480, 128))
    (both := tmp_path / "both.ts").write_bytes(small.read_bytes() + large.read_bytes())
    items = list(as_stream(both))
    assert sum(isinstance(item, Packet) for item in items) == len(TIMES)
    assert [item.size for item in items if isinstance(item, Frame)][-1] == (480, 128)


def test_a_picture_of_another_size_goes_in_a_file_of_its_own(table, tmp_path, numbers):
    small, large = film(tmp_path / "small.mp4"), film(tmp_path / "large.mp4", size=(480, 128))
    table.start(chain(as_file(small), later(as_webcam(large), 20)))
    table.night.pipeline.analysis.segment.hand = table.session.current.id, 1
    (first, first_start), (second, second_start) = table.count(at=24)
    assert numbers(first, first_start) == list(range(len(TIMES)))
    assert numbers(second, second_start - 20)[:40] == list(range(40))


def test_sound_that_starts_in_mid_hand_is_saved_in_its_place(table, tmp_path):
    path = film(tmp_path / "camera.mp4")
    table.start(chain(without_sound(path), later(as_file(path), 20)))
    table.night.pipeline.analysis.segment.hand = table.session.current.id, 1
    ((path, start),) = table.count(at=27)
    with Scrubber(path) as saved:
        assert np.argmax(saved.sound(20 - start, 7) > 0.3) / SAMPLE_RATE == pytest.approx(BANG, abs=0.06)


def test_sound_that_comes_a_second_after_its_pictures_is_saved_whole(tmp_path):
    packets = [item for item in as_file(film(tmp_path / "camera.mp4")) if isinstance(item, Packet)]
    hum = np.float32(np.sin(np.arange(48_000) / 10)[:, None] / 2)
    with closing(FragmentedMp4(tmp_path / "saved.mp4", packets[0])) as mp4:
        meter = LoudnessMeter()
        for second, pictures in groupby(packets, lambda packet: int(packet.t)):
            for packet in pictures:
                mp4.add_packet(packet)
            for window in meter.add(second, hum, 48_000):
                mp4.add_sound(window)
    with Scrubber(mp4.path) as saved:
        assert saved.sound(1.5, 10).reshape(-1, 240).max(1).min() > 0.4


@pytest.mark.parametrize("read", [as_file, as_webcam, without_sound])
def test_a_file_that_was_never_closed_plays_and_seeks(table, tmp_path, numbers, number_in, read):
    table.start(read(film(tmp_path / "camera.mp4", keyframes=60)))
    table.play(9)
    (path,) = table.session.videos.folder.glob("*.mp4")
    left = shutil.copy(path, tmp_path / "left.mp4")
    ((_, start),) = table.count(at=9)
    assert TIMES[numbers(left, start)[-1]] > 7
    with closing(Scrubber(left)) as saved:
        assert [number_in(saved.at(TIMES[number] + 0.02 - start).bgr()) for number in (85, 45, 59)] == [85, 45, 59]


@pytest.mark.usefixtures("no_encoder")
@pytest.mark.parametrize("disk", [10**9, 0])
def test_packets_wait_on_the_disk_or_else_the_video_resumes_at_a_keyframe(table, tmp_path, numbers, monkeypatch, disk):
    monkeypatch.setattr(table, "can_wait", False)
    table.start(as_file(film(tmp_path / "camera.mp4", x264="bframes=0")))
    table.play(1.03)
    with monkeypatch.context() as patch:
        patch.setattr(backlog, "_BYTES_IN_MEMORY", 0)
        patch.setattr(spool, "MOST_BYTES", disk)
        table.film(3)
    ((path, start),) = table.count(at=6)
    shown = numbers(path, start)
    assert shown[:40] == list(range(40)) if disk else shown[shown.index(50) - 1] < 15


@pytest.mark.usefixtures("no_encoder")
def test_a_fault_in_the_encoder_stops_only_the_video(table, tmp_path):
    table.start(as_file(film(tmp_path / "camera.mp4", keyframes=1000)))
    table.play(9)
    pipeline = table.night.pipeline
    assert pipeline.recorder.recording
    table.play(12)
    assert "Video stopped on a fault" in pipeline.video_trouble
    assert (pipeline.fault, pipeline.recorder.recording, pipeline.analysis.scorer.now > 11.8) == (None, False, True)
