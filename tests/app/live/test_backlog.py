"""What waits for a referee that is behind."""

from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from nertz_vision.media import Frame, Loudness, Recording
from nertzcam.live.capture import backlog, spool
from nertzcam.live.capture.backlog import Backlog

PICTURE = np.full((91, 161, 3), (40, 120, 200), np.uint8)


@pytest.fixture(autouse=True)
def room_for_one_frame_in_memory(monkeypatch):
    monkeypatch.setattr(backlog, "_BYTES_IN_MEMORY", 1)


def through(waiting, items):
    for item in items:
        waiting.put(item)
    waiting.close()
    return list(iter(waiting.get, None))


def test_decoded_video_comes_back_from_the_disk_exactly_and_leaves_no_file(demo_video, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_FILE_BYTES", 1_000_000)
    with Recording(demo_video) as recording:
        items = list(islice(recording, 60))
    for kept, item in zip(through(Backlog(tmp_path), items), items, strict=True):
        assert kept == item if isinstance(item, Loudness) else np.array_equal(kept.bgr(), item.bgr())
        assert kept.t == item.t
    assert not list(tmp_path.iterdir())


def test_frames_are_compressed_when_the_disk_runs_short(demo_video, tmp_path, monkeypatch):
    with Recording(demo_video) as recording:
        frames = list(islice((item for item in recording if isinstance(item, Frame)), 0, 30, 3))
    monkeypatch.setattr(spool, "MOST_BYTES", 4 * frames[0].yuv().to_ndarray().nbytes)
    for kept, frame in zip(through(Backlog(tmp_path), frames), frames, strict=True):
        assert kept.t == frame.t
        assert cv2.absdiff(kept.bgr(), frame.bgr()).mean() < 2


@pytest.mark.parametrize("memory", [1, 10**9])
def test_a_webcams_frames_wait_at_the_rate_at_which_they_are_watched(tmp_path, monkeypatch, memory):
    monkeypatch.setattr(backlog, "_BYTES_IN_MEMORY", memory)
    kept = through(Backlog(tmp_path), [Frame(tick / 30, PICTURE) for tick in range(60)])
    assert [frame.t for frame in kept] == [tick / 30 for tick in range(0, 60, 2)]
    assert np.abs(kept[-1].bgr().astype(int) - PICTURE).max() < 3


@pytest.mark.parametrize(("module", "limit", "value"), [(spool, "MOST_BYTES", 10_000), (backlog, "MOST_SECONDS", 1)])
def test_beyond_its_limits_it_leaves_gaps_that_the_referee_can_notice(tmp_path, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    waiting, times = Backlog(tmp_path), []
    for tick in range(100):
        waiting.put(Frame(tick / 10, PICTURE))
        if tick % 4 == 0 and waiting.newest not in times:
            times.append(waiting.get().t)
    times += [frame.t for frame in through(waiting, [])]
    steps = {round(later - earlier, 1) for earlier, later in pairwise(times)}
    assert min(steps) == 0.1
    assert min(steps - {0.1}) >= 2


def test_a_folder_that_has_gone_leaves_a_gap(tmp_path):
    waiting = Backlog(tmp_path / "gone")
    assert [frame.t for frame in through(waiting, [Frame(0, PICTURE), Frame(1, PICTURE)])] == [0]
    assert waiting.skipped_until > 1
