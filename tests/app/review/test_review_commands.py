import signal
import subprocess
import sys

import av
import httpx
import numpy as np
import pytest


def length(path):
    with av.open(str(path)) as video:
        assert video.streams.video[0].codec_context.name == "h264"
        return video.duration / av.time_base


@pytest.mark.slow
def test_any_video_is_clipped_at_once(nertzcam, tmp_path, film_numbers, home):
    video = film_numbers(tmp_path / "a.mov", np.arange(250) / 25, "libx265", rotation=90)
    done = nertzcam("clip", video, "--at", 5, "-o", tmp_path / "clip.mp4", "--caption", "é牌 {}")
    assert (done.returncode, done.stderr, home.exists()) == (0, "", False)
    assert length(tmp_path / "clip.mp4") == pytest.approx(7, abs=0.2)


@pytest.mark.slow
def test_a_clip_of_a_reviewed_game_replays_the_play(nertzcam, analysed, demo_video, demo_truth, tmp_path):
    nertzcam("clip", demo_video, "--at", demo_truth["hands"][0]["flags"][0]["t"], "-o", tmp_path / "clip.mp4")
    assert length(tmp_path / "clip.mp4") > 12


@pytest.mark.slow
def test_a_report_is_one_page(nertzcam, analysed, demo_video, tmp_path):
    assert nertzcam("report", demo_video, "-o", tmp_path / "game.html").returncode == 0
    page = (tmp_path / "game.html").read_text(encoding="utf-8")
    assert "Slide-under (flagged)" in page
    assert "Not ruled on." in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("clip a.mp4 --at 99 -o out.mp4", "The video ends at 2.0 s"),
        ("clip a.mp4 --at 1 -o a.mp4", "would be overwritten"),
        ("report a.mp4 -o a.mp4", "end it with .html"),
        ("report a.mp4 -o out.html", "No playing cards were seen in a.mp4"),
        ("review missing.mp4 --no-browser --port 0", "does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(nertzcam, tmp_path, film_numbers, command, cause):
    before = film_numbers(tmp_path / "a.mp4", np.arange(50) / 25).read_bytes()
    done = nertzcam(*command.split())
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir() if path.is_file()] == [before]


@pytest.mark.slow
def test_review_opens_the_server_on_the_recording(analysed, demo_video):
    command = [sys.executable, "-m", "nertzcam", "review", str(demo_video), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = httpx.URL(next(word for word in server.stdout.readline().split() if word.startswith("http")))
            address = url.join(f"/api/private/games/{url.fragment.removeprefix('/review/')}/review")
            recording = httpx.get(address, trust_env=False, timeout=60).json()["recording"]
            assert (recording["titles"], recording["hands"]) == (["demo.mp4"], 1)
        finally:
            server.send_signal(signal.SIGTERM)
