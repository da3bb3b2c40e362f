"""Network cameras, against real streams on loopback."""

import socket
import ssl
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, pairwise

import av
import cv2
import numpy as np
import pytest

from nertz_engine import InputError
from nertz_vision.media import Recording
from nertzcam.live.capture.sources.network_camera import NetworkCamera
from nertzcam.server.certificate import certificate_for
from nertzcam.session.draft import Draft
from nertzcam.session.hands import CorrectHand
from nertzcam.store.preferences import Options

PICTURE = np.full((180, 320, 3), (40, 120, 200), np.uint8)


class MjpegCamera(BaseHTTPRequestHandler):
    """Sends 15 pictures at 10 a second, and hangs up."""

    def do_GET(self):
        self.send_response({"/video": 200, "/page": 200, "/locked": 401}[self.path])
        if self.path != "/video":
            self.end_headers()
            self.wfile.write(b"<html>A settings page</html>")
            return
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpeg = cv2.imencode(".jpg", PICTURE)[1].tobytes()
        for _ in range(15):
            self.wfile.write(
                b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)
            )
            time.sleep(0.1)

    def log_message(self, *_):
        pass


class RtspCamera(MjpegCamera):
    """The least of RTSP: one H.264 track, interleaved on the same connection."""

    SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"

    def handle(self):
        method = None
        while method != "PLAY":
            method, *_ = self.rfile.readline().decode().split()
            headers = dict(line.decode().strip().split(": ", 1) for line in iter(self.rfile.readline, b"\r\n"))
            body = self.SDP if method == "DESCRIBE" else ""
            answer = f"RTSP/1.0 200 OK\r\nCSeq: {headers['CSeq']}\r\nSession: 1\r\nContent-Length: {len(body)}\r\n"
            self.wfile.write(f"{answer}Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n{body}".encode())
        encoder, sequence = av.CodecContext.create("libx264", "w"), count()
        encoder.width, encoder.height, encoder.pix_fmt, encoder.options = 320, 180, "yuv420p", {"tune": "zerolatency"}
        for number in range(15):
            (packet,) = encoder.encode(av.VideoFrame.from_ndarray(PICTURE, format="bgr24").reformat(format="yuv420p"))
            for unit in bytes(packet).split(b"\0\0\1")[1:]:
                rtp = struct.pack(">BBHII", 0x80, 96, next(sequence), number * 9000, 1) + unit.rstrip(b"\0")
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)
            time.sleep(0.1)


@pytest.fixture
def network_camera():
    servers = []

    def start(handler, tls=None):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        if tls:
            servers[-1].socket = tls.wrap_socket(servers[-1].socket, server_side=True)
        servers[-1].handle_error = lambda *_: None  # The client hangs up when the test ends.
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(("scheme", "handler"), [("http", MjpegCamera), ("rtsp", RtspCamera)])
def test_a_stream_is_read_and_reconnects_with_its_clock_running_on(
    run, eventually, network_camera, tmp_path, scheme, handler
):
    capture = run(NetworkCamera(f"{scheme}://{network_camera(handler)}/video", tmp_path))
    eventually(lambda: len(capture.frames()) > 16)
    frames = capture.frames()
    steps = [later.t - earlier.t for earlier, later in pairwise(frames)]
    assert min(steps) > 0
    assert max(steps) > 0.9
    assert np.abs(frames[-1].bgr().astype(int) - PICTURE).max() < 8


@pytest.mark.parametrize(("scheme", "handler"), [("http", MjpegCamera), ("rtsp", RtspCamera)])
def test_a_streams_video_is_saved_across_a_reconnection(
    server, host, scripted, eventually, network_camera, scheme, handler
):
    game = scripted.start(server.session)
    server.session.write(Draft.prefer, options=Options(referee=False))
    host.put("camera", json={"kind": "stream", "address": f"{scheme}://{network_camera(handler)}/video"})
    eventually(lambda: server.night.pipeline.analysis.scorer.now > 3.2)
    server.night.do(CorrectHand(game=game.id, hand=1))
    (video,) = eventually(lambda: game.now.record.videos)
    server.night.stop()
    with Recording(server.session.videos.path(video)) as recording:
        frames = list(recording)
    assert (recording.warnings, video.start < 1, video.start + frames[-1].t > 3) == ([], True, True)
    assert all(np.abs(frame.bgr().astype(int) - PICTURE).max() < 8 for frame in frames)


@pytest.mark.parametrize(("path", "cause"), [("page", "sends no video"), ("locked", "as in http://name:password@127")])
def test_a_wrong_address_is_explained_without_its_password(run, eventually, network_camera, tmp_path, path, cause):
    capture = run(NetworkCamera(f"http://me:hunter2@{network_camera(MjpegCamera)}/{path}", tmp_path))
    assert cause in eventually(lambda: capture.trouble)
    assert "hunter2" not in capture.trouble + capture.source.name


@pytest.mark.parametrize(("scheme", "handler"), [("https", MjpegCamera), ("rtsps", RtspCamera)])
def test_a_self_signed_camera_opens_once_it_is_trusted_and_only_with_that_certificate(
    server, host, eventually, network_camera, tmp_path, scheme, handler
):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate_for("127.0.0.2", tmp_path))  # Like most, it does not name the camera's address.
    choice = {"kind": "stream", "address": f"{scheme}://{network_camera(handler, tls)}/video"}
    host.put("camera", json=choice)
    capture = server.night.pipeline.capture
    assert "unknown certificate" in eventually(lambda: capture.trouble)
    assert host.put("camera/certificate", json=choice).json()["action"] == "Trust this camera"
    assert not capture.latest

    host.put("camera/certificate?confirmed=true", json=choice)
    eventually(lambda: capture.latest)
    assert host.put("camera/certificate", json=choice).status_code == 204

    (other := tmp_path / "other").mkdir()
    tls.load_cert_chain(certificate_for("127.0.0.2", other))
    eventually(lambda: "unknown certificate" in (capture.trouble or ""))


def test_the_address_outlasts_turning_the_camera_off(start_server, connect, network_camera):
    address = f"http://{network_camera(MjpegCamera)}/video"
    host = connect(f"{start_server().url}/api/private")
    host.put("camera", json={"kind": "stream", "address": address})
    host.delete("camera")
    settings = connect(start_server().url).get("/api/private/settings").json()
    assert (settings["camera"], settings["stream"]) == (None, address)


def test_a_camera_that_is_off(run, eventually, tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        capture = run(NetworkCamera(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/", tmp_path))
        assert "sends no video" in eventually(lambda: capture.trouble)


@pytest.mark.parametrize(
    "address", ["", "game.mp4", "file:///game.mp4", "concat:a|b", "http://", "http://[", "rtsp://a:b"]
)
def test_only_a_cameras_address_is_taken(tmp_path, address):
    with pytest.raises(InputError, match="not a camera's address"):
        NetworkCamera(address, tmp_path)
