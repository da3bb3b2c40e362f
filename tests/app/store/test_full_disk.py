"""Nothing is confirmed that the disk has not kept, and video gives way to the games."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from nertz_engine import InputError
from nertzcam.record.changes import Ruled
from nertzcam.record.game import Video
from nertzcam.session import Session
from nertzcam.session.games import NextGame
from nertzcam.session.reports import add_video
from nertzcam.store.videos import VideoStore

resource = pytest.importorskip("resource")

FAIR = "count 0 lake 9 nertz 0\ncount 1 lake 4 nertz 2"
FOUL = f"deal 0 river 9C 8D 2S KH\n9 0 10H nertz to behind R1\n{FAIR}"


@contextmanager
def full_disk():
    """No file can grow, for this process alone."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def totals(home):
    with Session(home) as session:
        return [game.seats[0].total for game in session.snapshot.summaries()]


def film(game, *accounts, size=100):
    """Each hand gets a video, a second later than the one before."""
    for account in accounts:
        hand = game.see(account)
        (path := game.session.videos.new_path()).write_bytes(bytes(size))
        os.utime(path, (hand, hand))
        game.session.write(add_video, game.id, Video(hand, path.name, 0))


def filmed(session, game):
    return [video.hand for video in session.videos.kept(session.game(game.id).record.videos)]


def test_a_hand_that_cannot_be_saved_is_refused_and_can_be_typed_again(home, scripted):
    with Session(home) as session:
        (game := scripted.start(session, ["Ann"])).type_in((9, 0))
        with full_disk(), pytest.raises(InputError, match="could not be saved"):
            game.type_in((20, 0))
        assert game.totals == [9]
        game.type_in((5, 0))
    assert totals(home) == [14]


def test_what_the_camera_saw_waits_for_room(home, scripted):
    with Session(home) as session:
        game = scripted.start(session)
        with full_disk():
            game.see(FAIR)
            session.wait_for_disk()
        assert "cannot be saved" in session.trouble
        session.try_saving_again()
        session.wait_for_disk()
        assert not session.trouble
    assert totals(home) == [9]


def test_stopping_with_scores_unsaved_is_a_failure(home, scripted):
    game = scripted.start(session := Session(home))
    with full_disk(), session:
        game.see(FAIR)
    with pytest.raises(InputError, match="could not be saved"):
        session.check_saved()


def test_the_reserve_is_given_up_to_save_a_hand(home, scripted):
    with Session(home) as session:
        game, database = scripted.start(session, ["Ann"]), session._store
        with full_disk():
            # The disk has room again at the moment when the reserve is let go.
            database._reserve.callback(resource.setrlimit, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            game.type_in((9, 0))
    assert totals(home) == [9]
    assert [path.name for path in home.iterdir()] == ["games.sqlite"]


def test_history_can_be_exported_from_a_full_disk(home, scripted, tmp_path):
    with Session(home) as session:
        scripted.start(session, ["Ann"]).type_in((9, 0))
    limited = ["sh", "-c", 'ulimit -f 1 && exec "$@"', "sh"]  # The export fits, but no page of the store does.
    done = subprocess.run(
        [*limited, sys.executable, "-B", "-m", "nertzcam", "export", tmp_path / "all.csv"],
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert '"Ann",9,0' in (tmp_path / "all.csv").read_text(encoding="utf-8")


def test_old_video_makes_room_for_a_hand(session, scripted, monkeypatch):
    film(game := scripted.start(session), FOUL, FAIR, FAIR)
    monkeypatch.setattr(VideoStore, "bytes_free", lambda videos: 50_000_250 - videos.bytes_used())
    game.type_in((9, 0), (1, 1))
    assert filmed(session, game) == [1, 3]


def test_the_budget_spares_a_hand_until_its_flag_is_ruled_on(home, scripted):
    with Session(home) as session:
        film(game := scripted.start(session), FOUL, FAIR, FAIR)
        assert session.trim_videos(250)
        assert filmed(session, game) == [1, 3]
        game.do(NextGame, confirmed=True)
    with Session(home) as session:
        assert not session.trim_videos(0)
        assert filmed(session, game) == [1]
        scripted(session, game.id).decide(Ruled(t=9, seat=0, foul="slide_under", card="10H", remedy=None))
        assert session.trim_videos(0)


def test_lowering_the_budget_asks_before_it_deletes(server, host, scripted):
    film(game := scripted.start(server.session), FAIR, FAIR, size=600_000)
    assert host.patch("settings/options", json={"video_gigabytes": 1}).status_code == 204
    assert host.patch("settings/options", json={"video_gigabytes": 0.001}).json()["action"] == "Delete old video"
    assert (filmed(server.session, game), server.session.snapshot.preferences.options.video_gigabytes) == ([1, 2], 1)
    host.patch("settings/options?confirmed=true", json={"video_gigabytes": 0.001})
    assert filmed(server.session, game) == [2]
