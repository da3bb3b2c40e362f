"""A phone's video, posted to the real server as Safari records it."""

import io
import ssl
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest

from nertzcam.live.capture import backlog
from nertzcam.live.capture.sources import phone as phones


def record(seconds, size=(320, 180), rotation=0):
    """Fragmented MP4 with H.264 and AAC, in a piece for each second."""
    flags = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}
    with av.open(file := io.BytesIO(), "w", format="mp4", container_options=flags) as container:
        video = container.add_stream("h264", rate=15, options={"g": "15", "tune": "zerolatency"})
        audio = container.add_stream("aac", rate=48_000, layout="mono")
        video.width, video.height = size
        if rotation:
            video.set_display_rotation(rotation)
        for tick in range(15 * seconds):
            picture = av.VideoFrame.from_ndarray(np.full((*size[::-1], 3), 120, np.uint8), format="bgr24")
            sound = av.AudioFrame.from_ndarray(np.full((1, 3200), 0.1, np.float32), format="fltp", layout="mono")
            picture.pts, picture.time_base, sound.pts, sound.sample_rate = tick, Fraction(1, 15), tick * 3200, 48_000
            container.mux([*video.encode(picture), *audio.encode(sound)])
    first, *rest = file.getvalue().split(b"moof")
    starts = np.cumsum([len(first) - 4, *(len(part) + 4 for part in rest)])
    return [file.getvalue()[start:end] for start, end in pairwise([0, *starts[1:-1], None])]


@pytest.fixture
def frames(monkeypatch):
    """Those that the referee is given."""
    given, get = [], backlog.Backlog.get

    def noting(self):
        if hasattr(item := get(self), "size"):
            given.append((item.t, item.size))
        return item

    monkeypatch.setattr(backlog.Backlog, "get", noting)
    return given


@pytest.fixture
def start_phone(frames, host, connect, home):
    host.put("camera", json={"kind": "phone"})
    url = host.get("settings").json()["phone"]["url"]

    def start():
        trusted = ssl.create_default_context(cafile=home / "certificate-127.0.0.1.pem")
        phone = connect(url.partition("/join")[0] + "/api/private/phone", verify=trusted)
        phone.get(url)
        options = {"params": {"sender": phone.post("senders").json()}}
        options["headers"] = {"Content-Type": "application/octet-stream"}
        phone.send_piece = lambda take, number, piece: phone.post(f"{take}/{number}", content=piece, **options)
        return phone

    return start


def test_a_phone_that_lost_the_wifi_for_20_s_sends_what_it_kept(start_phone, frames, host, eventually, monkeypatch):
    phone, pieces = start_phone(), record(24)
    for number in range(3):
        phone.send_piece("a", number, pieces[number]).raise_for_status()
    eventually(lambda: frames)
    with monkeypatch.context() as patch:
        patch.setattr(phones, "PATIENCE_SECONDS", 0)
        assert "The phone stopped sending" in host.get("live").json()["camera"]["message"]
        assert [advice["kind"] for advice in phone.get("advice").json()] == ["no_picture"]
    for number in range(2, len(pieces)):  # The answer to piece 2 never came.
        phone.send_piece("a", number, pieces[number]).raise_for_status()
    eventually(lambda: frames[-1][0] > 22.5)
    assert np.diff([t for t, _ in frames]).max() < 0.1


def test_a_phone_that_is_turned_is_followed_to_its_new_shape(start_phone, frames, eventually):
    phone = start_phone()
    for take, rotation in enumerate((90, 0)):
        for number, piece in enumerate(record(3, rotation=rotation)):
            phone.send_piece(take, number, piece).raise_for_status()
    eventually(lambda: len(frames) > 60)
    assert [size for _, size in frames[:50]] == [(180, 320)] * 45 + [(320, 180)] * 5


def test_a_stream_that_changes_shape_in_mid_take_is_not_stretched(start_phone, frames, eventually):
    with av.open(file := io.BytesIO(), "w", format="webm") as container:
        stream = container.add_stream("libvpx", rate=15, width=180, height=320)
        turned = av.CodecContext.create("libvpx", "w")
        turned.width, turned.height, turned.pix_fmt, turned.time_base = 320, 180, "yuv420p", Fraction(1, 15)
        for tick in range(60):
            encoder = stream if tick < 15 else turned
            frame = av.VideoFrame.from_ndarray(np.zeros((encoder.height, encoder.width, 3), np.uint8), format="bgr24")
            frame.pts = tick
            for packet in encoder.encode(frame):
                packet.stream = stream
                container.mux(packet)
    start_phone().send_piece("a", 0, file.getvalue())
    eventually(lambda: len(frames) > 20)
    assert (frames[0][1], frames[20][1]) == ((180, 320), (320, 180))


def test_a_missing_piece_ends_the_take_and_a_full_laptop_asks_for_it_again(start_phone, monkeypatch):
    phone, pieces = start_phone(), record(3)
    assert phone.send_piece("a", 0, pieces[0]).status_code == 204
    with monkeypatch.context() as patch:
        patch.setattr(phones, "MOST_WAITING_BYTES", -1)
        assert phone.send_piece("a", 1, pieces[1]).status_code == 429
    assert phone.send_piece("a", 2, pieces[2]).status_code == 400
    assert phone.send_piece("a", 1, pieces[1]).status_code == 204
