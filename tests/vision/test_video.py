import socket
import threading
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from nertz_engine import InputError
from nertz_vision.media import Frame, Loudness, Recording

QUARTERS = np.array([[(30, 30, 220), (40, 200, 40)], [(210, 60, 20), (240, 240, 240)]], np.uint8)
PICTURE = QUARTERS.repeat(48, axis=0).repeat(80, axis=1)
NOISE = np.random.default_rng(0).integers(0, 256, PICTURE.shape, np.uint8)
TENTHS = [n / 10 for n in range(10)]
RATE = 48_000
QUIET_ENCODERS = {"libx265": {"x265-params": "log-level=none"}}


def film(path, times=TENTHS, picture=PICTURE, codec="libx264", pix_fmt="yuv420p", **extras):
    """Write a video. `prepare` adjusts its stream, `colour` the conversion; `sound` is (start, samples)."""
    with av.open(f"file:{path}", "w", options=extras.get("options", {})) as container:
        stream = container.add_stream(codec, rate=10, options=QUIET_ENCODERS.get(codec, {}))
        stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
        stream.codec_context.pix_fmt = pix_fmt
        if path.suffix != ".avi":
            stream.codec_context.time_base = Fraction(1, 1000)
        extras.get("prepare", lambda stream: None)(stream)
        silent = container.add_stream("aac", rate=RATE, layout="stereo") if extras.get("silent_track") else None
        if "sound" in extras:
            add_sound(container, *extras["sound"], extras.get("sound_codec", "aac"))
        if silent:
            write_sound(silent, 0, np.zeros(RATE))
        for t in times:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            frame = frame.reformat(format=pix_fmt, **extras.get("colour", {}))
            frame.pts, frame.time_base = round(t * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def add_sound(container, start, samples, codec):
    write_sound(container.add_stream(codec, rate=RATE, layout="stereo"), start, samples)


def write_sound(stream, start, samples):
    frame = av.AudioFrame.from_ndarray(np.float32([samples, samples]), format="fltp", layout="stereo")
    frame.sample_rate, frame.pts, frame.time_base = RATE, round(start * RATE), Fraction(1, RATE)
    stream.container.mux([*stream.encode(frame), *stream.encode(None)])


def shout(seconds, at):
    """A tone of -43 dB, which rises to -9 dB for 0.2 s."""
    t = np.arange(round(seconds * RATE)) / RATE
    return np.sin(2 * np.pi * 440 * t) * np.where((at <= t) & (t < at + 0.2), 0.5, 0.01)


def tagged(**tags):
    def prepare(stream):
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)

    return prepare


def play(path):
    with Recording(path) as recording:
        return recording, list(recording)


def times(items):
    return [item.t for item in items]


def assert_alike(actual, expected, tolerance=4):
    assert actual.shape == expected.shape
    assert np.abs(actual.astype(int) - expected).mean() < tolerance


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mov", "libx265", "yuv420p"),
        ("a.mov", "libx265", "yuv420p10le"),
        ("a.mkv", "libx264", "yuv444p"),
        ("a.mkv", "ffv1", "bgr0"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("a.ts", "libx264", "yuv420p"),
        ("a.avi", "mjpeg", "yuvj420p"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("é 牌 100%d #1.MP4", "libx264", "yuv420p"),
    ],
)
def test_formats_and_names(tmp_path, name, codec, pix_fmt):
    recording, frames = play(film(tmp_path / name, codec=codec, pix_fmt=pix_fmt))
    assert times(frames) == pytest.approx(TENTHS)
    assert recording.size == frames[0].size == (160, 96)
    assert recording.duration == pytest.approx(1, abs=0.11)
    assert recording.warnings == []
    assert_alike(frames[-1].bgr(), PICTURE)
    assert_alike(frames[-1].small(40), PICTURE[::4, ::4])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_tag(tmp_path, degrees, mirrored):
    stored = np.rot90(PICTURE[:, ::-1] if mirrored else PICTURE, -degrees // 90)
    path = film(tmp_path / "a.mp4", picture=stored, prepare=lambda s: s.set_display_rotation(degrees, hflip=mirrored))
    recording, (frame, *_) = play(path)
    assert recording.size == frame.size == (160, 96)
    assert_alike(frame.bgr(), PICTURE)
    assert_alike(frame.small(40), PICTURE[::4, ::4])
    assert_alike(frame.crop(51, 7, 159, 70), PICTURE[7:70, 51:159])


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv420p10le", "yuv444p"])
@pytest.mark.parametrize(
    ("matrix", "tag", "colour_range"),
    [("ITU601", 6, 1), ("ITU709", 1, 1), ("ITU709", 1, 2), ("BT2020", 9, 1), pytest.param("ITU709", 10, 1, id="2020c")],
)
def test_colour_tags(tmp_path, pix_fmt, matrix, tag, colour_range):
    path = film(
        tmp_path / "a.mkv",
        pix_fmt=pix_fmt,
        colour={"dst_colorspace": matrix, "dst_color_range": colour_range},
        prepare=tagged(colorspace=tag, color_range=colour_range),
    )
    _, (frame, *_) = play(path)
    assert np.abs(frame.bgr()[24::48, 40::80].astype(int) - QUARTERS).max() <= 4


def test_tags_that_are_not_utf8(tmp_path):
    path = film(tmp_path / "a.mp4", prepare=lambda stream: stream.metadata.update(handler_name="CAFE"))
    path.write_bytes(path.read_bytes().replace(b"CAFE", "CAFÉ".encode("cp1252")))
    assert len(play(path)[1]) == len(TENTHS)


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    path = film(tmp_path / "a.mp4", picture=PICTURE[:, ::2], prepare=tagged(sample_aspect_ratio=Fraction(2)))
    assert_alike(play(path)[1][0].bgr(), PICTURE)


@pytest.fixture(params=["array", "even", "odd"])
def noisy_frame(request, tmp_path):
    if request.param == "array":
        return Frame(0.0, NOISE)
    picture = NOISE if request.param == "even" else NOISE[:-1, :-1]
    return play(film(tmp_path / "a.mkv", [0], picture, "ffv1"))[1][0]


@pytest.mark.parametrize(
    "box", [(0, 0, 1, 1), (10, 20, 50, 60), (11, 21, 52, 63), (-5, -3, 9, 9), (140, 81, 170, 110), (170, 0, 180, 5)]
)
def test_crop_is_that_part_of_the_whole_with_black_beyond(noisy_frame, box):
    left, top, right, bottom = (edge + 30 for edge in box)
    expected = np.pad(noisy_frame.bgr(), ((30, 30), (30, 30), (0, 0)))[top:bottom, left:right]
    assert_alike(noisy_frame.crop(*box), expected, tolerance=0.5)


def test_small_averages_rather_than_samples(noisy_frame):
    assert_alike(noisy_frame.small(20), cv2.resize(noisy_frame.bgr(), (20, 12), interpolation=cv2.INTER_AREA))


def test_drawing_on_a_picture_leaves_the_frame_alone(noisy_frame):
    noisy_frame.bgr()[:] = 0
    noisy_frame.small(noisy_frame.size[0])[:] = 0
    assert noisy_frame.bgr().any()


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize("start", [0, 100])
def test_times_follow_the_timestamps_from_the_first_frame(tmp_path, name, start):
    uneven = [0, 0.008, 0.016, 0.1, 0.9, 0.933, 2.5, 2.6, 2.7, 2.8]
    recording, frames = play(film(tmp_path / name, [start + t for t in uneven], prepare=tagged(max_b_frames=0)))
    assert times(frames) == pytest.approx(uneven)
    assert recording.duration == pytest.approx(2.9, abs=0.2)
    assert recording.warnings == []


def test_stream_without_timestamps_follows_its_frame_rate(tmp_path):
    recording, frames = play(film(tmp_path / "a.h264", prepare=tagged(time_base=Fraction(1, 10))))
    assert recording.duration is None
    assert times(frames) == pytest.approx(TENTHS)


def test_joined_files_keep_one_clock_and_one_size(tmp_path):
    first = film(tmp_path / "1.ts", [n / 10 for n in range(20)])
    second = film(tmp_path / "2.ts", picture=PICTURE[::2, ::2])
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    _, frames = play(tmp_path / "both.ts")
    assert times(frames) == pytest.approx([n / 10 for n in range(30)])
    assert_alike(frames[-1].bgr(), PICTURE, tolerance=6)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "libopus"), ("a.mov", "pcm_s16le")])
def test_loudness_is_on_the_clock_of_the_frames(tmp_path, name, codec):
    path = film(tmp_path / name, [5 + t for t in TENTHS], sound=(4.7, shout(2.3, at=0.8)), sound_codec=codec)
    recording, items = play(path)
    loudness = [item for item in items if isinstance(item, Loudness)][:39]
    assert times(items) == sorted(times(items))
    assert times(loudness) == pytest.approx([n / 20 for n in range(39)])
    assert times(item for item in loudness if item.decibels > -15) == pytest.approx([0.5, 0.55, 0.6, 0.65])
    assert [loudness[4].decibels, loudness[11].decibels] == pytest.approx([-43, -9], abs=1)
    assert recording.warnings == []


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "libopus")])
def test_a_microphone_that_is_muted_gives_no_loudness_until_it_is_on_again(tmp_path, name, codec):
    sound = np.concatenate([shout(0.5, 0), np.zeros(RATE), shout(0.5, 0)])
    _, items = play(film(tmp_path / name, sound=(0, sound), sound_codec=codec))
    heard = [round(item.t, 2) for item in items if isinstance(item, Loudness)]
    assert {0, 0.4, 1.5, 1.9} <= set(heard)
    assert not [t for t in heard if 0.7 < t < 1.4]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_silent_first_track_is_passed_over(tmp_path, name):
    _, items = play(film(tmp_path / name, sound=(0, shout(1, at=0.2)), silent_track=True))
    loud = [item for item in items if isinstance(item, Loudness) and item.decibels > -12]
    assert loud[0].t == pytest.approx(0.2, abs=0.06)


def cut(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: round(len(data) * share)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt", "options"),
    [
        ("a.mp4", "libx264", "yuv420p", {"movflags": "faststart"}),
        ("a.mp4", "libx264", "yuv420p", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", "libx264", "yuv420p", {}),
        ("a.avi", "mjpeg", "yuvj420p", {}),
    ],
)
def test_cut_off_file_is_read_as_far_as_it_goes(tmp_path, name, codec, pix_fmt, options):
    path = film(tmp_path / name, np.arange(40) / 10, NOISE, codec, pix_fmt, options=options, prepare=tagged(gop_size=1))
    recording, frames = play(cut(path, 0.51))
    assert 15 <= len(frames) <= 22
    (warning,) = recording.warnings
    assert "cut off at 0:00:02" in warning


def test_reading_goes_on_after_damage(tmp_path):
    path = film(tmp_path / "a.mp4", np.arange(40) / 10, NOISE, prepare=tagged(gop_size=1))
    data = bytearray(path.read_bytes())
    tenth = len(data) // 10
    data[4 * tenth : 5 * tenth] = bytes(tenth)
    path.write_bytes(data)
    recording, frames = play(path)
    assert len(frames) < 40
    assert frames[-1].t == pytest.approx(3.9)
    assert "damaged" in recording.warnings[0]


def sound_only(path):
    with av.open(str(path), "w") as container:
        add_sound(container, 0, shout(0.5, at=0), {".wav": "pcm_s16le", ".m4a": "aac"}[path.suffix])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "does not exist"),
        ("a.mp4", Path.touch, "is empty"),
        ("a.mp4", Path.mkdir, "is a folder"),
        ("a.mp4", lambda path: path.write_text("Ann 12, Bo 7\n" * 500), "is not a video"),
        ("a.txt", lambda path: path.write_text("Ann 12, Bo 7\n" * 500), "is not a video"),
        ("a.mp4", lambda path: cut(film(path), 0.4), "never finished"),
        ("a.mp4", lambda path: cut(film(path, [0], NOISE, options={"movflags": "faststart"}), 0.3), "no readable"),
        ("a.jpg", Image.fromarray(PICTURE).save, "is a photo"),
        ("a.heic", Image.fromarray(PICTURE).save, "is a photo"),
        ("a.wav", sound_only, "has no picture"),
        ("a.m4a", sound_only, "has no picture"),
        ("a.mkv", lambda path: film(path, [0, 7 * 3600]), "over 6 hours"),
    ],
)
def test_unusable_files(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=cause) as raised:
        Recording(tmp_path / name)
    assert "\n" not in str(raised.value)


def test_picture_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("nertz_vision.media.picture_track.MAX_VIDEO_PIXELS", 160 * 96 - 1)
    with pytest.raises(InputError, match="is 160x96"):
        Recording(film(tmp_path / "a.mp4"))


def test_undeclared_length_stops_at_the_limit(tmp_path):
    recording, frames = play(film(tmp_path / "a.mkv", [0, 1, 7 * 3600], options={"live": "1"}))
    assert times(frames) == [0, 1]
    assert "first 6 hours" in recording.warnings[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nlocal.ts\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile local.ts\n"),
    ],
)
def test_addresses_and_playlists_are_not_followed(tmp_path, name, text):
    film(tmp_path / "local.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / name).write_text(text.format(url=url))
        for path in (tmp_path / name, Path(url)):
            with pytest.raises(InputError):
                Recording(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_leaving_early_ends_the_thread_and_keeps_the_frame(tmp_path):
    path = film(tmp_path / "a.mp4", np.arange(100) / 10)
    before = set(threading.enumerate())
    with Recording(path) as recording:
        frame = next(iter(recording))
        assert set(threading.enumerate()) > before
    assert set(threading.enumerate()) == before
    assert list(recording) == []
    assert_alike(frame.bgr(), PICTURE)
