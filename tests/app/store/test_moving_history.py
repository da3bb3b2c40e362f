"""All history goes out as one file, and comes in again without duplicates."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from nertz_engine import InputError
from nertzcam.record.changes import Ruled
from nertzcam.record.game import RecordingPart, Video
from nertzcam.review.log_lines import log_lines
from nertzcam.session import Session
from nertzcam.session.games import NextGame
from nertzcam.session.history import Imported, all_history, import_file
from nertzcam.session.people import AddPerson, EditPerson
from nertzcam.session.recordings import add_part
from nertzcam.session.reports import add_recorded_hand, add_video, move_place
from nertzcam.session.rules import ChooseRules
from nertzcam.store.archive import archive_of
from nertzcam.store.exports import all_hands_csv
from nertzcam.store.player_records import standings

FIXTURES = Path(__file__).parent / "fixtures"
SEEN = "deal 0 river 9C 8D 2S KH\n9 0 10H nertz to behind R1\n30 1 call doubtful\ncount 1 lake 12 nertz 0"


@pytest.fixture
def game(session, scripted):
    """Bo wins it, with a head start, after a hand that was ruled on and one that was typed in."""
    game = scripted.start(session, ("=Ann", "Bo"))
    game.do(ChooseRules, base="casual", name="Quick", settings={"target": 30})
    game.do(EditPerson, person="Bo", handicap={"head_start": 5})
    game.see(SEEN)
    game.decide(Ruled(t=9, seat=0, foul="slide_under", card="10H", remedy="deduct", points=5, reason="We saw it"))
    session.write(add_video, game.id, Video(1, "hand-1.mp4", 0))
    game.type_in((3, 2), (14, 0), callers=[1])
    return game


@pytest.fixture
def other(tmp_path):
    with Session(tmp_path / "another laptop") as session:
        yield session


@pytest.fixture
def carry(tmp_path):
    def carry(source, target):
        (tmp_path / "a.zip").write_bytes(archive_of(all_history(source)))
        return import_file(target, tmp_path / "a.zip", "a.zip")

    return carry


def records(session):
    return list(standings(session.snapshot.played(), session.snapshot.roster).values())


def test_history_moves_to_a_new_laptop_whole_and_only_once(session, scripted, game, tmp_path, carry):
    scripted.start(session, demo=True).see(SEEN)
    with Session(tmp_path / "new") as new:
        assert carry(session, new) == Imported(added=1, people=3)
        assert carry(session, new) == carry(new, session) == Imported(known=1)
    with Session(tmp_path / "new") as new:
        moved = new.game(game.id)
        assert (moved.record, log_lines(moved)) == (replace(game.now.record, videos=()), log_lines(game.now))
        assert (records(new), new.snapshot.rule_sets()) == (records(session), session.snapshot.rule_sets())
        assert new.snapshot.roster.person("Bo").handicap.head_start == 5


def test_two_tables_make_one_league(session, scripted, game, other, carry):
    for person, name in (("b", "bo"), ("c", "Cy")):
        scripted(other).do(AddPerson, person=person, name=name)
    scripted(other).do(ChooseRules, base="casual", settings={"target": 20})
    scripted(other).do(NextGame, teams=[["b"], ["c"]])
    scripted(other).type_in((21, 0), (4, 6))
    assert carry(other, session) == Imported(added=1, people=1)
    assert [(one.name, one.games_won) for one in records(session)] == [("Bo", 2), ("Cy", 0), ("=Ann", 0)]
    assert carry(session, other) == Imported(added=1, known=1, people=1)
    assert [one.games_won for one in records(other)] == [2, 0, 0]


def test_a_later_copy_of_a_game_is_taken_but_never_over_a_change_made_here(session, scripted, game, other, carry):
    carry(session, other)
    game.count(0, hand=2, lake=5)
    assert carry(other, session) == Imported(known=1)
    assert carry(session, other) == Imported(updated=1)
    assert scripted(other, game.id).totals == game.totals
    game.count(0, hand=2, lake=6)
    scripted(other, game.id).count(0, hand=2, lake=9)
    assert carry(session, other) == Imported(differing=1)
    assert scripted(other, game.id).scores(2)[0] == (5, True)


def test_a_recording_comes_without_its_path(session, scripted, other, carry, tmp_path):
    part = RecordingPart(path=tmp_path / "private" / "a.mp4", title="a.mp4", fingerprint="0f", start=0, seconds=40)
    recording = scripted(session, session.write(add_part, part, None, bool).id)
    for place in (0, 1):
        session.write(move_place, recording.id, place, (place, 0))
    session.write(add_recorded_hand, recording.id, recording.account(SEEN))
    carry(session, other)
    assert b"private" not in ZipFile(tmp_path / "a.zip").read(f"games/{recording.id}.json")
    assert other.game(recording.id).record.parts[0].path.is_relative_to(other.folder)
    assert scripted(other, recording.id).totals == recording.totals


def test_the_csv_of_all_hands_gives_the_same_records(session, game, other, tmp_path):
    (sheet := tmp_path / "hands.csv").write_bytes(all_hands_csv(all_history(session).games).encode())
    assert import_file(session, sheet, "hands.csv") == Imported(known=1)
    assert import_file(other, sheet, "hands.csv") == Imported(added=1, people=2)
    assert records(other) == records(session)
    assert other.game(game.id).record.started == pytest.approx(game.now.record.started, abs=60)


def test_format_1_of_the_zip_imports(other):
    assert import_file(other, FIXTURES / "history-1.zip", "a.zip") == Imported(added=1, people=2)
    (summary,) = other.snapshot.summaries()
    assert ([(seat.players, seat.total) for seat in summary.seats], summary.winner) == (
        [(("=Ann",), -30), (("Bo",), 31)],
        1,
    )


def rezipped(path, change):
    """`change` takes each member's name and text, and gives them back."""
    with ZipFile(FIXTURES / "history-1.zip") as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name).decode()))
    return path


def test_a_folder_that_was_zipped_again_imports(other, tmp_path):
    again = rezipped(tmp_path / "a.zip", lambda name, text: (f"nertzcam/{name}", text))
    assert import_file(other, again, "a.zip").added == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, text: (name, text.replace('"format": 1', '"format": 2')), "newer nertzcam"),
        (lambda name, text: (f"{name}.txt", text), "is not a nertzcam history"),
        (lambda name, text: (name, text[:-9] if "games/" in name else text), "is damaged"),
        (lambda name, text: (name, text.replace('"nertz_pile":13', '"nertz_pile":999999999')), "is damaged"),
        (lambda name, text: (name, text.replace('"seat":1', '"seat":7')), "is damaged"),
        (lambda name, text: (name, text.replace('"id": "Bo"', '"id": "Cy"')), "is damaged"),
        (lambda name, text: (name, json.dumps(" " * 20_000_000) if "games/" in name else text), "over the limits"),
    ],
)
def test_a_bad_zip_is_named_and_changes_nothing(other, tmp_path, change, cause):
    before = other.snapshot
    with pytest.raises(InputError, match=f"^theirs.zip .*{cause}"):
        import_file(other, rezipped(tmp_path / "a.zip", change), "theirs.zip")
    assert other.snapshot is before


@pytest.mark.slow
def test_the_commands_export_and_import(home, tmp_path, monkeypatch):
    def nertzcam(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "nertzcam", *arguments], capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout + done.stderr

    monkeypatch.chdir(tmp_path)
    assert nertzcam("import", FIXTURES / "score-sheet.csv") == (0, "Added 2 games and 4 players.\n")
    assert nertzcam("export", "all.zip") == (0, "Wrote 2 games to all.zip.\n")
    monkeypatch.setenv("NERTZCAM_HOME", str(tmp_path / "new"))
    assert nertzcam("import", "all.zip") == (0, "Added 2 games and 4 players.\n")
    status, said = nertzcam("import", "none.zip")
    assert (status, said.count("\n"), "none.zip" in said) == (1, 1, True)
