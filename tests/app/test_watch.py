import json
import shutil
from contextlib import closing

import numpy as np
import pytest

from nertz_datasets.pictures.spread import lettered_deck, spread
from nertz_engine import Card
from nertz_models.spotter import DESCRIPTION
from nertz_vision.hearing import LearnedCalls
from nertz_vision.media import Frame, Recording, VideoWriter, chapters_of
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.sightings import TableLost
from nertzcam.household import saved_sightings
from nertzcam.household.home import calls_file
from nertzcam.household.saved_sightings import forget_recordings
from nertzcam.recordings.watching import sightings_in

FELT = np.full((300, 480, 3), (60, 100, 50), np.uint8)


def film(path, pictures):
    """Each picture shows for a second and a half."""
    with VideoWriter(path, FELT.shape[1::-1]) as writer:
        for number in range(15 * len(pictures)):
            writer.write(number / 10, pictures[number // 15])
    return path


@pytest.fixture
def clip(tmp_path):
    """A king lies there from the start, and two cards join it."""
    deck = lettered_deck(np.random.default_rng(0))
    cards = [(deck.face(Card.parse(name)), (x, 0), 0.1) for name, x in (("KC", -100), ("9D", 0), ("10S", 100))]
    return film(tmp_path / "é 牌.mp4", [spread(FELT, cards[:count], 1.4) for count in (1, 2, 3)])


@pytest.mark.slow
def test_each_card_that_is_put_down_is_listed_and_drawn(nertzcam, tmp_path, clip):
    listed = json.loads(nertzcam("watch", clip, "--json", "--overlay", tmp_path / "seen.mp4").stdout)
    assert listed["format"] == 1
    assert [(one["card"], one["t"], one["at"]) for one in listed["arrivals"]] == [
        ("9D", pytest.approx(1.5, abs=0.4), pytest.approx([240, 150], abs=6)),
        ("10S", pytest.approx(3.0, abs=0.4), pytest.approx([380, 150], abs=6)),
    ]
    with Recording(tmp_path / "seen.mp4") as seen, Recording(clip) as plain:
        drawn, undrawn = ([item for item in video if isinstance(item, Frame)][35].bgr() for video in (seen, plain))
    assert (abs(drawn.astype(int) - undrawn).max(2) > 80).mean() > 0.005
    assert [line.split()[2] for line in nertzcam("watch", clip).stdout.splitlines()] == ["9D", "10S"]


@pytest.mark.slow
def test_a_video_with_no_cards_gives_an_empty_list(nertzcam, tmp_path):
    result = nertzcam("watch", film(tmp_path / "bare.mp4", [FELT]), "--json")
    assert (result.returncode, json.loads(result.stdout)) == (0, {"format": 1, "arrivals": []})


def test_a_file_that_is_no_video_gets_one_line(nertzcam, tmp_path):
    (tmp_path / "notes.mp4").write_text("Ann won.")
    result = nertzcam("watch", tmp_path / "notes.mp4")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


def watched(video):
    """The times of the sightings, and whether any frame was read for them."""
    read = []

    class Counted(Recording):
        def __iter__(self):
            read.append(True)
            return super().__iter__()

    with Counted(video) as recording:
        return [sighting.t for sighting in sightings_in(recording, CardRecognizer(), lambda _: None)], bool(read)


def test_a_recording_is_watched_once_under_any_name(clip):
    times, was_read = watched(clip)
    assert times
    assert was_read
    assert watched(clip.rename(clip.with_name("renamed.mp4"))) == (times, False)


def test_saved_warnings_name_each_file_as_it_is_called_now(clip, tmp_path):
    def warnings(*paths, said=()):
        with Recording(chapters_of(paths)) as recording:
            recording.warnings += said
            list(saved_sightings.cached(recording, iter([TableLost(1)]), lambda _: None))
        return recording.warnings

    first, second, third = clip, shutil.copyfile(clip, tmp_path / f"{clip.name}.mp4"), tmp_path / "{third}.mp4"
    warnings(first, second, said=[f"{first} and {second} are frozen."])
    assert warnings(second, first.rename(third)) == [f"{second} and {third} are frozen."]


def test_a_folder_that_cannot_be_written_costs_only_time(home, clip):
    home.mkdir()
    (home / "watched").touch()
    times, _ = watched(clip)
    assert times
    assert watched(clip) == (times, True)


def test_a_change_to_the_watcher_has_it_watched_again_but_not_one_to_the_referee(clip, tmp_path, monkeypatch):
    packages = [shutil.copytree(package, tmp_path / package.name) for package in saved_sightings._PACKAGES]
    monkeypatch.setattr(saved_sightings, "_PACKAGES", packages)
    watched(clip)
    (packages[0] / "inference" / "referee.py").write_text("# changed")
    assert not watched(clip)[1]
    (packages[0] / "watcher" / "looks.py").write_text("# changed")
    assert watched(clip)[1]


def test_a_recording_that_was_given_up_half_way_is_watched_again(clip):
    with Recording(clip) as recording, closing(sightings_in(recording, CardRecognizer(), lambda _: None)) as sightings:
        assert any(sighting.t > 1 for sighting in sightings)
    assert max(watched(clip)[0]) > 4


@pytest.mark.parametrize(
    "spoil",
    [
        lambda _: forget_recordings(),
        lambda _: LearnedCalls(calls_file()).add(np.ones(DESCRIPTION), np.empty((0, DESCRIPTION))),
        lambda home: next(home.rglob("*.sightings")).write_bytes(b"\x1f\x8b"),
    ],
    ids=["a deck was taught", "a call was learned", "the file is damaged"],
)
def test_it_is_watched_again_when_what_was_saved_is_no_good(home, clip, spoil):
    first = watched(clip)
    spoil(home)
    assert watched(clip) == first
