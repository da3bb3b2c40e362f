import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from nertz_engine import NNA, Foul, InputError, Status
from nertz_vision.media import Scrubber, VideoWriter
from nertz_vision.reading.recognizer import CardRecognizer
from nertzcam.record.changes import Ruled
from nertzcam.review import library
from nertzcam.review.copies import copy_path, make_copy, needs_copy
from nertzcam.review.footage import Footage, segment_of, segments_of
from nertzcam.review.scan import RecordingScan
from nertzcam.review.scrubber_pool import ScrubberPool
from nertzcam.review.timeline import Timeline
from nertzcam.session.players import AddSeat
from nertzcam.session.recordings import add_part
from nertzcam.session.reports import add_recorded_hand
from nertzcam.session.rules import judge_recording_by

UNEVEN = np.random.default_rng(1).choice([0.008, 0.033, 0.05, 0.4], 100).cumsum()


def counts(result):
    return [(score.lake, score.nertz_left) for score in result.scores]


def test_the_analysis_is_that_of_score_and_is_kept_for_the_file_under_any_name(
    analysed, session, demo_video, demo_scored, tmp_path
):
    moved = shutil.copy(demo_video, tmp_path / "é牌 night.MP4")
    game = library.open_game(session, [moved])
    assert (game.record.parts[0].gaps(), game.record.parts[0].path) == ([], moved)
    assert game.result.hands[0].hand == demo_scored.hand
    assert session.current.id != game.id


@pytest.mark.slow
def test_the_hand_at_the_playhead_comes_first_and_rulings_stay_with_their_hands(
    session, scripted, demo_video, demo_scored, tmp_path
):
    with Scrubber(demo_video) as demo, VideoWriter(tmp_path / "two.mp4", demo.size) as writer:
        for start in (0, 45):
            for frame in islice(demo.frames(0, 37), 0, None, 2):
                writer.write(start + frame.t, frame.bgr())
            for t in np.arange(37.2, 44.9, 0.2):
                writer.write(start + t, np.broadcast_to(frame.crop(0, 0, 1, 1), frame.bgr().shape).copy())
    game = scripted(session, library.open_game(session, [tmp_path / "two.mp4"]).id)

    def count_the_first_hand_found():
        if game.now.hands and not game.now.record.log:
            assert 37 < game.now.hands[0].record.account.start < 46
            game.count(0, lake=40, nertz_left=0)

    analysis = RecordingScan(session, game.id, CardRecognizer(), count_the_first_hand_found)
    analysis.playhead = 70
    analysis.run()
    first, second = game.now.result.hands
    assert counts(first) == counts(demo_scored)
    assert counts(second) == [(40, 0), counts(demo_scored)[1]]
    assert second.flags[0].t == pytest.approx(45 + demo_scored.flags[0].t, abs=1)
    assert (len(game.now.seats), analysis.share_done) == (2, 1)


@pytest.mark.slow
def test_a_ruling_made_before_the_analysis_joins_the_hand_that_is_found(analysed, session, scripted, demo_video):
    game = library.open_game(session, [demo_video])
    (found,), flag = game.record.hands, game.result.hands[0].flags[0]
    early = scripted(session, session.write(add_part, game.record.parts[0], None, bool).id)
    for name in ("Ann", "Bo"):
        early.do(AddSeat, players=[name], at=(0, 0))
    early.decide(Ruled(t=flag.t + 1, seat=flag.seat, foul=Foul.SLIDE_UNDER, remedy="deduct", points=4), hand=None)
    assert [sure for _, sure in early.scores()] == [False, False]
    session.write(add_recorded_hand, early.id, found.account)
    (hand,) = early.now.result.hands
    assert ([flag.status for flag in hand.flags], hand.scores[flag.seat].penalty) == ([Status.UPHELD], -4)


def test_a_ruling_far_from_any_hand_touches_none_and_leaves_nothing_when_undone(
    analysed, session, scripted, demo_video
):
    game = scripted(session, library.open_game(session, [demo_video]).id)
    before = game.now.result
    game.decide(Ruled(t=600, seat=0, remedy="void"))
    assert [hand.void for hand in game.now.result.hands] == [False, True]
    game.undo()
    assert game.now.result == before
    assert session.snapshot.summaries()[0].hands == 1


@pytest.mark.slow
def test_only_rules_that_the_camera_reasons_from_are_watched_again(analysed, session, demo_video):
    game = library.open_game(session, [demo_video])
    assert not session.write(judge_recording_by, game.id, replace(game.rules, lake_card=2)).record.parts[0].gaps()
    game = session.write(judge_recording_by, game.id, NNA)
    assert game.record.parts[0].gaps()
    assert max(score.bonus for score in game.result.hands[0].scores) == 10


def test_a_slide_under_is_shown_with_all_of_the_seats_columns(analysed, session, demo_video, demo_truth):
    game = library.open_game(session, [demo_video])
    (flag,) = (moment for moment in Timeline(game, game.hands[0], None).moments() if moment.kind == "flag")
    places, focus = game.hands[0].record.where.seats[flag.seat], flag.focus
    turn = np.exp(1j * np.radians(focus.turn))
    shown = np.array([(complex(*column) - complex(focus.x, focus.y)) * turn for column in places.columns])
    assert np.abs(shown.real).max() + game.hands[0].record.where.card_width / 2 < focus.span / 2
    assert np.ptp(shown.imag) < np.ptp(shown.real) / 4
    assert (complex(*places.up) * turn).imag == pytest.approx(-1, abs=0.01)
    assert flag.stills[0] < demo_truth["hands"][0]["flags"][0]["t"] < flag.stills[2]


def test_several_files_are_one_game_that_steps_from_one_to_the_next(session, tmp_path, film_numbers, number_in):
    paths = [film_numbers(tmp_path / f"{frames}.mp4", UNEVEN[:frames]) for frames in (30, 40)]
    game = library.open_game(session, paths)
    assert library.open_game(session, paths).record == game.record
    footage = Footage(segments_of(session, game, 0))
    last = footage.frame_at(footage.segments[0].end)
    following = footage.frame_at(last.t, step=1)
    assert [number_in(frame.bgr()) for frame in (last, following)] == [29, 0]
    assert footage.frame_at(following.t, step=-1).t == last.t


def test_more_viewers_than_open_files_each_get_their_own_frames(tmp_path, film_numbers, number_in):
    segments = [segment_of(film_numbers(tmp_path / f"{rate}.mp4", np.arange(30) / rate)) for rate in (10, 20)]

    def number_shown(request):
        return number_in(Footage([segments[request % 2]], pool, str(request % 3)).frame_at(1).bgr())

    with closing(ScrubberPool()) as pool, ThreadPoolExecutor(6) as viewers:
        assert list(viewers.map(number_shown, range(24))) == [10, 20] * 12


def test_the_playback_copy_has_the_same_frames_at_the_same_times(session, tmp_path, film_numbers, number_in):
    path = film_numbers(tmp_path / "a.ts", UNEVEN)
    assert needs_copy(path)
    assert not needs_copy(film_numbers(tmp_path / "a.mp4", UNEVEN))
    game = library.open_game(session, [path])
    copy = copy_path(session, game.record.parts[0])
    copy.parent.mkdir()
    make_copy(path, copy, lambda t: None)
    with Scrubber(path) as original, Scrubber(copy) as copied:
        for frame in original.frames(0, 100):
            same = copied.at(round(frame.t, 3))
            assert (number_in(same.bgr()), same.t) == (number_in(frame.bgr()), pytest.approx(frame.t, abs=1e-4))


def test_a_file_that_is_no_video_starts_no_game(session, tmp_path, demo_video):
    (tmp_path / "notes.mp4").write_text("nothing")
    with pytest.raises(InputError, match="is not a video"):
        library.open_game(session, [demo_video, tmp_path / "notes.mp4"])
    assert not session.snapshot.recordings()
