import os
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from nertz_engine import InputError
from nertzcam.record.game import Video
from nertzcam.session import NotFoundError, Session
from nertzcam.session.games import DeleteGame
from nertzcam.session.reports import add_video


def sql(home, script):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "games.sqlite")) as connection:
        connection.executescript(script)


def totals(session):
    return [game.seats[0].total for game in session.snapshot.summaries()]


@pytest.fixture
def saved(home, scripted):
    with Session(home) as session:
        (game := scripted.start(session, ["Ann"])).type_in((9, 0))
    return game.id


def test_the_log_cannot_be_rewritten(home, saved):
    with pytest.raises(sqlite3.IntegrityError, match="never changed"):
        sql(home, "UPDATE log SET json = ''")


def test_a_second_server_is_turned_away(home, session):
    with pytest.raises(InputError, match="Another nertzcam is already using"):
        Session(home)


def test_a_newer_store_is_left_alone(home, saved):
    sql(home, "PRAGMA user_version = 4")
    before = (home / "games.sqlite").read_bytes()
    with pytest.raises(InputError, match="newer nertzcam"):
        Session(home)
    assert (home / "games.sqlite").read_bytes() == before


@pytest.mark.parametrize("keep", [0, 100, 8192])
def test_a_damaged_store_is_left_alone(home, saved, keep):
    path = home / "games.sqlite"
    damaged = path.read_bytes()[:keep].ljust(path.stat().st_size, b"\xa5")
    path.write_bytes(damaged)
    with pytest.raises(InputError, match="is damaged"):
        Session(home)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    "damage",
    [
        "REPLACE INTO preferences VALUES (1, '{\"camera')",
        "UPDATE games SET heading = replace(heading, 'seat 0', '')",
        "UPDATE games SET listing = ''",
        "UPDATE hands SET notation = CAST(x'a5a5' AS TEXT)",
        "UPDATE hands SET notation = 'nertz 1'",
        "UPDATE hands SET stage = 'ovar'",
        "ALTER TABLE hands RENAME COLUMN stage TO stagd",
        "DROP TABLE videos",
        "PRAGMA user_version = 0",
    ],
)
def test_damage_that_sqlite_cannot_see_is_named_too(home, saved, damage):
    sql(home, damage)
    for _ in range(2):  # The first try must let go of the store.
        with pytest.raises(InputError, match="is damaged"):
            Session(home)


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot be written .*NERTZCAM_HOME"):
        Session(tmp_path / "file" / "home")


@contextmanager
def ordinary_user():
    """Permissions do not bind root, as whom containers run."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("name", [".", "games.sqlite"])
def test_a_read_only_folder_or_file(saved, scripted, name):
    with ordinary_user(), TemporaryDirectory(dir="/tmp") as folder:  # TMPDIR may be closed to that user.
        home = Path(folder)
        with Session(home) as session:
            scripted.start(session, ["Ann"]).type_in((9, 0))
        before = (home / "games.sqlite").read_bytes()
        (home / name).chmod(0o500)
        with pytest.raises(InputError, match="cannot be written"):
            Session(home)
        assert (home / "games.sqlite").read_bytes() == before


def test_a_late_word_on_a_deleted_game_neither_revives_it_nor_stops_the_saving(home, saved, scripted):
    with Session(home) as session:
        (deleted := scripted(session, saved)).do(DeleteGame)
        with pytest.raises(NotFoundError):
            deleted.count(0, lake=20)
        session.write(add_video, saved, Video(1, "hand-late.mp4", 0))
        scripted(session).type_in((5, 0))
        assert not session.trouble
    with Session(home) as session:
        assert totals(session) == [5]


def test_the_oldest_video_goes_first_and_a_deleted_game_takes_its_own(server, host, send):
    session, game_id = server.session, server.session.current.id
    for number in (1, 2, 3):
        (path := session.videos.new_path()).write_bytes(bytes(100))
        os.utime(path, (number, number))
        session.write(add_video, game_id, Video(number, path.name, 0))
    assert session.videos.trim(250)
    assert [video["hand"] for video in host.get(f"games/{game_id}/videos").json()] == [2, 3]
    send(host, game_id, "delete_game")
    assert session.videos.bytes_used() == 0
    assert game_id not in session.snapshot.listings
