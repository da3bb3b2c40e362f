from pathlib import Path

import numpy as np
import pytest

from nertz_engine import InputError
from nertz_vision.media import Chapter, Frame, Recording, VideoWriter, chapters_of
from nertz_vision.media.chapters import as_given, filming_order
from nertz_vision.media.sound import SAMPLE_RATE


@pytest.mark.parametrize(
    ("given", "order"),
    [
        ("b.mp4 a.mp4", "b.mp4 a.mp4"),
        ("GX010123.MP4 GX010124.MP4 GX020123.MP4", "GX010123.MP4 GX020123.MP4 GX010124.MP4"),
        ("GX010123.MP4 GX020123.MP4 GX010124.MP4", "GX010123.MP4 GX020123.MP4 GX010124.MP4"),
        ("GX010124.MP4 GX010123.MP4", "GX010124.MP4 GX010123.MP4"),
        ("GOPR0007.mp4 GOPR0008.mp4 GP010007.mp4", "GOPR0007.mp4 GP010007.mp4 GOPR0008.mp4"),
        ("100/GH019999.MP4 101/GH010001.MP4", "100/GH019999.MP4 101/GH010001.MP4"),
    ],
)
def test_files_go_as_given_unless_a_shell_listed_a_gopros(given, order):
    assert as_given([*map(Path, given.split())]) == [*map(Path, order.split())]


@pytest.mark.parametrize(
    "order", ["GX010123.MP4 GX020123.MP4 GX010124.MP4", "night-9.mov Night-10.mov", "IMG_0099.MOV IMG_0100.MOV"]
)
def test_names_sort_as_they_were_filmed(order):
    backwards = order.split()[::-1]
    assert sorted(backwards, key=filming_order) == order.split()


@pytest.fixture
def chapters(tmp_path, film_numbers):
    """Three files, of three codecs and frame rates, and one of them on its side."""
    return chapters_of(
        [
            film_numbers(tmp_path / "a.mp4", np.arange(31) / 30),
            film_numbers(tmp_path / "b.mkv", 5 + np.arange(11) / 10, "mjpeg"),
            film_numbers(tmp_path / "c.mov", np.arange(61) / 60, "libx265", rotation=90),
        ]
    )


def test_times_run_on_from_file_to_file_and_no_frame_is_lost(chapters, number_in):
    with Recording(chapters) as recording:
        frames = list(recording)
        assert recording.duration == pytest.approx(3.1, abs=0.05)
    assert [number_in(frame.bgr()) for frame in frames] == [*range(31), *range(11), *range(61)]
    assert [frames[n].t for n in (30, 31, 41, 42)] == pytest.approx([1, 1.033, 2.033, 2.067], abs=0.002)
    assert not recording.warnings


def test_a_pass_may_start_in_any_file(chapters, number_in):
    with Recording(chapters, chapters[1].start + 0.8) as recording:
        frames = list(recording)
    assert [number_in(frame.bgr()) for frame in frames[:4]] == [8, 9, 10, 0]
    assert [frame.t for frame in frames[:4]] == pytest.approx([0, 0.1, 0.2, 0.233], abs=0.002)


def test_sound_that_outlasts_its_pictures_does_not_turn_the_clock_back(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", (64, 64), with_sound=True) as writer:
        writer.add_sound(np.sin(np.arange(2 * SAMPLE_RATE, dtype=np.float32) / 10) / 10)
        for t in np.arange(10) / 10:
            writer.write(t, np.zeros((64, 64, 3), np.uint8))
    with Recording(chapters_of([tmp_path / "a.mp4"] * 2)) as recording:
        items = list(recording)
    assert [item.t for item in items] == sorted(item.t for item in items)
    assert (sum(isinstance(item, Frame) for item in items), recording.warnings) == (20, [])
    assert len(items) > 60


def test_frames_that_would_overlap_the_next_file_are_owned_up_to(chapters):
    with Recording([chapters[0], Chapter(chapters[1].path, 0.5)]) as recording:
        times = [frame.t for frame in recording]
    assert times == sorted(times)
    assert ["a.mp4 runs on" in warning for warning in recording.warnings] == [True]


def test_a_bad_file_or_too_many_are_refused_before_any_is_read(chapters, tmp_path):
    (tmp_path / "notes.mp4").write_text("nothing")
    with pytest.raises(InputError, match=r"notes\.mp4 is not a video"):
        chapters_of([chapters[0].path, tmp_path / "notes.mp4"])
    with pytest.raises(InputError, match="may have 50 files"):
        chapters_of([chapters[0].path] * 51)
