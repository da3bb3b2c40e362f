"""The demo, cut in two in mid-hand."""

import json
from zipfile import ZipFile

import av
import numpy as np
import pytest

from nertz_vision.media import Scrubber, VideoWriter, chapters_of
from nertz_vision.reading.recognizer import CardRecognizer
from nertzcam.record.changes import Ruled
from nertzcam.review import library
from nertzcam.review.clip import ClipSubject, write_clip
from nertzcam.review.coverage import unwatched
from nertzcam.review.footage import Footage, segment_of, segments_of
from nertzcam.review.scan import RecordingScan
from nertzcam.review.truth import write_truth

CUT_SECONDS = 18


def cut(video, path, start, end, scale=1.0):
    with Scrubber(video) as source:
        frames = [frame.t for frame in source.frames(start, end)][bool(start) :]
        width = round(source.size[0] * scale)
        with VideoWriter(path, source.at(0).small(width).shape[1::-1], with_sound=True) as writer:
            writer.add_sound(source.sound(frames[0], frames[-1] - frames[0]))
            for frame in source.frames(frames[0], end):
                writer.write(frame.t - frames[0], frame.bgr() if scale == 1 else frame.small(width))
    return path


@pytest.fixture(scope="module")
def halves(demo_video, tmp_path_factory):
    """The alphabet would put the second first."""
    folder = tmp_path_factory.mktemp("halves")
    return [
        cut(demo_video, folder / "GX020123.MP4", 0, CUT_SECONDS),
        cut(demo_video, folder / "GX010124.MP4", CUT_SECONDS, 99),
    ]


@pytest.fixture
def truth(demo_truth):
    """Each seat's counts, and the time of the call."""
    (hand,) = demo_truth["hands"]
    return sorted((seat["lake"], seat["nertz_left"]) for seat in hand["seats"]), pytest.approx(hand["call"]["t"], abs=1)


def found(game):
    (hand,) = game.result.hands
    assert all(score.sure for score in hand.scores)
    return sorted((score.lake, score.nertz_left) for score in hand.scores), hand.call_t


def scored(done):
    assert (done.returncode, done.stderr) == (0, "")
    (hand,) = json.loads(done.stdout)["hands"]
    return sorted((seat["lake"], seat["nertz_left"]) for seat in hand["seats"]), hand["call"]["t"]


@pytest.mark.slow
def test_score_takes_a_shells_list_of_files_as_one_hand(nertzcam, halves, truth):
    assert scored(nertzcam("score", "--json", *sorted(halves))) == truth


@pytest.mark.slow
def test_the_second_file_may_be_of_another_size(nertzcam, halves, demo_video, truth, tmp_path):
    larger = cut(demo_video, tmp_path / "b.mp4", CUT_SECONDS, 99, scale=1.25)
    assert scored(nertzcam("score", "--json", halves[0], larger, "--overlay", tmp_path / "seen.mp4")) == truth
    with Scrubber(tmp_path / "seen.mp4") as seen, Scrubber(demo_video) as whole:
        assert (seen.size, seen.length()) == (whole.size, pytest.approx(whole.length(), abs=0.1))


@pytest.mark.slow
def test_a_file_that_is_added_later_finishes_the_hand_even_from_a_playhead_in_it(session, halves, truth):
    first = library.open_game(session, halves[:1])
    RecordingScan(session, first.id, CardRecognizer(), lambda: None).run()
    assert [hand.call_t for hand in session.game(first.id).result.hands] == [None]

    assert library.open_game(session, sorted(halves)).id == first.id
    analysis = RecordingScan(session, first.id, CardRecognizer(), lambda: None)
    analysis.playhead = CUT_SECONDS + 8
    analysis.run()
    assert (found(session.game(first.id)), analysis.share_done) == (truth, 1)


def send(host, paths, **changes):
    files = {"name": [path.name for path in paths], "size": [path.stat().st_size for path in paths]}
    return host.post("recordings", params=files | changes, content=b"".join(path.read_bytes() for path in paths))


@pytest.mark.slow
def test_files_picked_in_the_page_are_one_recording(server, host, halves, truth, eventually):
    sent = send(host, sorted(halves)).json()
    assert sent["titles"] == [path.name for path in halves]
    eventually(lambda: not unwatched(server.session.game(sent["id"]).record.parts))
    assert found(server.session.game(sent["id"])) == truth


@pytest.fixture
def numbered(tmp_path, film_numbers):
    return [film_numbers(tmp_path / f"{frames}.mp4", np.arange(frames) / 25) for frames in (50, 60, 70)]


@pytest.mark.parametrize(
    ("changes", "cause"), [({"size": [1, 2, 3, 4]}, "do not add up"), ({}, "notes.mp4 is not a video")]
)
def test_one_bad_file_among_those_sent_leaves_nothing(host, home, numbered, tmp_path, changes, cause):
    (tmp_path / "notes.mp4").write_text("nothing")
    refusal = send(host, [*numbered, tmp_path / "notes.mp4"], **changes)
    assert (refusal.status_code, cause in refusal.json()["detail"]) == (400, True)
    assert (host.get("recordings").json(), list(home.glob("recordings/*"))) == ([], [])


def test_the_same_files_in_another_order_are_another_game(session, numbered):
    one, two, three = numbered
    game = library.open_game(session, [one, three])
    assert library.open_game(session, [three]).id == game.id
    for order in ([three, one], [one, two, three]):
        assert [part.path for part in library.open_game(session, order).record.parts] == order


@pytest.mark.slow
def test_a_clip_runs_on_across_a_join(session, numbered, tmp_path):
    footage = Footage(segments_of(session, library.open_game(session, numbered), 0))
    write_clip(footage, 4, tmp_path / "clip.mp4", ClipSubject(""))
    with av.open(str(tmp_path / "clip.mp4")) as clip:
        assert clip.streams.video[0].frames == pytest.approx(7 * 25, abs=3)


@pytest.mark.slow
def test_a_hand_that_runs_across_a_join_is_exported_whole(analysed, session, scripted, demo_video, tmp_path):
    game = scripted(session, library.open_game(session, [demo_video]).id)
    (flag,) = game.now.result.hands[0].flags
    game.decide(Ruled(t=flag.t, seat=flag.seat, foul=flag.kind, remedy="warn"))
    parts = cut(demo_video, tmp_path / "a.mp4", 0, 9, scale=0.1), cut(demo_video, tmp_path / "b.mp4", 9, 99, scale=0.2)
    footage = Footage([segment_of(*chapter) for chapter in chapters_of(parts)])
    write_truth(game.now, game.now.hands[0], footage, tmp_path / "hand.zip", lambda _: None)
    with ZipFile(tmp_path / "hand.zip") as export:
        truth = json.loads(export.read("hand.json"))
    (hand,) = truth["hands"]
    assert 0 < hand["plays"][0]["t"] < 9 < hand["call"]["t"] < truth["seconds"]
