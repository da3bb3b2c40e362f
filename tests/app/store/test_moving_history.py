"""All history goes out as one file, and comes in again without duplicates."""

import csv
import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from nertz_engine import InputError, Seat
from nertzcam.record.changes import Ruled
from nertzcam.record.game import RecordingPart, Video
from nertzcam.review.log_lines import log_lines
from nertzcam.session import Session
from nertzcam.session.games import ContinueGame, NextGame
from nertzcam.session.history import all_history, import_file
from nertzcam.session.people import AddPerson, EditPerson
from nertzcam.session.recordings import add_part
from nertzcam.session.reports import add_recorded_hand, add_video, move_place
from nertzcam.session.rules import ChooseRules
from nertzcam.store.files.archive import archive_of
from nertzcam.store.files.exports import all_hands_csv
from nertzcam.store.statistics.player_records import standings

FIXTURES = Path(__file__).parent / "fixtures"
SHEET = "Date,Ann,Bo|2025-03-14,10,3|,14,-8|,5,6"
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
        return tally(import_file(target, tmp_path / "a.zip", "a.zip"))

    return carry


@pytest.fixture
def take(tmp_path):
    def take(session, rows):
        (tmp_path / "a.csv").write_text(rows.replace("|", "\n"), encoding="utf-8", newline="")
        return tally(import_file(session, tmp_path / "a.csv", "a.csv"))

    return take


def tally(imported):
    return dict(+Counter([outcome.name.lower() for outcome, _ in imported.games], people=len(imported.people)))


def totals(session):
    return sorted([seat.total for seat in game.seats] for game in session.snapshot.summaries())


def records(session):
    return list(standings(session.snapshot.played(), session.snapshot.roster).values())


def test_history_moves_to_a_new_laptop_whole_and_only_once(session, scripted, game, tmp_path, carry):
    scripted.start(session, demo=True).see(SEEN)
    with Session(tmp_path / "new") as new:
        assert carry(session, new) == {"added": 1, "people": 3}
        assert carry(session, new) == carry(new, session) == {"known": 1}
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
    assert carry(other, session) == {"added": 1, "people": 1}
    assert [(one.name, one.games_won) for one in records(session)] == [("Bo", 2), ("Cy", 0), ("=Ann", 0)]
    assert carry(session, other) == {"added": 1, "known": 1, "people": 1}
    assert [one.games_won for one in records(other)] == [2, 0, 0]


def test_changes_made_on_two_laptops_are_joined_and_the_later_stands(session, scripted, game, other, carry):
    carry(session, other)
    game.count(0, hand=2, lake=5)
    assert carry(other, session) == {"known": 1}
    assert carry(session, other) == {"updated": 1}
    there = scripted(other, game.id)
    there.count(0, hand=2, lake=9)
    game.count(0, hand=2, lake=6)
    there.count(1, hand=2, lake=20)
    there.count(1, hand=2, lake=30)
    there.undo()
    assert carry(other, session) == carry(session, other) == {"updated": 1}
    assert game.scores(2) == there.scores(2) == [(2, True), (20, True)]
    assert carry(other, session) == carry(session, other) == {"known": 1}
    assert session._store.game(game.id, session.snapshot.roster).record == game.now.record
    assert game.now.record.videos


def test_a_game_that_went_on_differently_on_each_laptop_is_named_and_left(session, scripted, other, carry):
    (game := scripted.start(session)).type_in((9, 0), (1, 1))
    carry(session, other)
    (there := scripted(other, game.id)).do(ContinueGame)
    there.type_in((5, 0), (1, 1))
    game.type_in((7, 0), (1, 1))
    assert carry(other, session) == {"differing": 1}
    assert game.totals == [16, -2]


def test_house_rules_come_under_a_free_name_or_are_said_to_be_left_out(session, scripted, other, tmp_path):
    for number in range(29):
        scripted(other).do(ChooseRules, base="casual", name=f"Ours {number}", settings={"target": 50})
    for name in ("Ours 0", "Theirs"):
        scripted(session).do(ChooseRules, base="casual", name=name, settings={"target": 70})
    (path := tmp_path / "a.zip").write_bytes(archive_of(all_history(session)))
    renamed, left_out = import_file(other, path, "a.zip").notes
    assert ("Ours 0 (2)" in renamed, "Theirs are left out" in left_out) == (True, True)
    assert [other.snapshot.rule_set(name).rules.target for name in ("Ours 0", "Ours 0 (2)")] == [50, 70]
    assert import_file(other, path, "a.zip").notes == [left_out]


@pytest.mark.parametrize(
    ("again", "outcome", "games"),
    [
        (SHEET.replace("14,-8", "14,-6"), {"updated": 1}, [[29, 3]]),
        (f"{SHEET}|,1,2", {"updated": 1}, [[30, 3]]),
        (SHEET.replace("|,14", "|,1,2|,14"), {"updated": 1}, [[30, 3]]),
        (SHEET.replace("03-14", "03-21"), {"updated": 1}, [[29, 1]]),
        (SHEET.replace("Ann,Bo", "Bo,Ann"), {"updated": 1}, [[29, 1]]),
        (SHEET.replace("Bo", "Bob"), {"updated": 1, "people": 1}, [[29, 1]]),
        ("Bo,Ann|3,10|-8,14|6,5", {"known": 1}, [[29, 1]]),
        ("Ann,Bo|10,3|14,-8|5,7|1,1", {"updated": 1}, [[30, 3]]),
        (SHEET.removesuffix("|,5,6"), {"differing": 1}, [[29, 1]]),
        ("Date,Ann,Bo|2025-03-14,10,9|,1,2", {"added": 1}, [[11, 11], [29, 1]]),
        (SHEET.replace("Ann,Bo", "Cy,Di"), {"added": 1, "people": 2}, [[29, 1], [29, 1]]),
    ],
    ids=["score", "hand", "between", "date", "names", "name", "columns", "undated", "shorter", "other", "table"],
)
def test_a_sheet_that_comes_again_is_not_doubled(session, take, again, outcome, games):
    take(session, SHEET)
    assert (take(session, again), totals(session)) == (outcome, games)


def test_a_sheet_undoes_nothing_that_was_changed_on_a_page(session, scripted, take):
    take(session, SHEET)
    game = scripted(session, session.snapshot.played()[0].id)
    game.count(0, points=20)
    game.do(EditPerson, person=game.now.lineup[0][0], name="Annie")
    assert take(session, SHEET) == {"known": 1}
    assert take(session, f"{SHEET}|,1,2") == {"differing": 1}
    assert totals(session) == [[39, 1]]


def test_a_sheet_that_both_laptops_imported_is_one_game(session, scripted, other, take, carry):
    take(session, SHEET)
    take(other, SHEET)
    assert carry(other, session) == {"known": 1}
    take(other, SHEET.replace("14,-8", "14,-6"))
    assert (carry(session, other), carry(other, session)) == ({"known": 1}, {"updated": 1})
    scripted(other, other.snapshot.played()[0].id).count(0, points=20)
    assert (carry(session, other), carry(other, session)) == ({"known": 1}, {"updated": 1})
    assert totals(session) == totals(other) == [[39, 3]]


def test_the_zips_game_takes_the_place_of_the_same_from_the_csv(session, game, other, take, carry):
    take(other, all_hands_csv(all_history(session).games))
    assert carry(other, session) == {"known": 1}
    assert carry(session, other) == {"updated": 1}
    assert (other.game(game.id).record.log, records(other)) == (game.now.record.log, records(session))


def test_our_csv_keeps_any_name_whole(session, scripted, other, take):
    scripted.start(session, [Seat(("Mum & Dad", "=Bo")), "Tom & Jerry", "Total"]).type_in((9, 0), (1, 1), (2, 2))
    take(other, all_hands_csv(all_history(session).games))
    assert [seat.players for seat in other.snapshot.summaries()[0].seats] == [
        ("Mum & Dad", "=Bo"),
        ("Tom & Jerry",),
        ("Total",),
    ]


@pytest.mark.slow
def test_our_csv_of_a_thousand_games_imports(session, scripted, other, take):
    game = scripted.start(session, ("Ann", "Bo", "Cy", "Di"))
    for _ in range(10):
        game.type_in((10, 0), (5, 1), (4, 2), (3, 3))
    headings, rows = all_hands_csv(all_history(session).games).split("\n", 1)
    text = "".join([headings, "\n", *(rows.replace(game.id, f"{number:012x}") for number in range(1000))])
    assert take(other, text) == {"added": 1000, "people": 4}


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
    assert tally(import_file(session, sheet, "hands.csv")) == {"known": 1}
    assert tally(import_file(other, sheet, "hands.csv")) == {"added": 1, "people": 2}
    assert records(other) == records(session)
    assert other.game(game.id).record.started == pytest.approx(game.now.record.started, abs=60)


@pytest.mark.parametrize("fixture", ["history-1.zip", "history-2.zip"])
def test_each_format_of_the_zip_imports_with_the_totals_that_it_was_written_with(other, fixture):
    import_file(other, FIXTURES / fixture, "a.zip")
    rows = csv.DictReader(ZipFile(FIXTURES / fixture).read("hands.csv").decode("utf-8-sig").splitlines())
    written = {(row["game"], row["players"].lstrip("'")): (int(row["total"]), row["finished"]) for row in rows}
    assert written == {
        (game.id, " & ".join(seat.players)): (seat.total, "no" if game.winner is None else "yes")
        for game in other.snapshot.summaries()
        for seat in game.seats
    }


def rezipped(path, change):
    """`change` takes each member's name and text, and gives them back."""
    with ZipFile(FIXTURES / "history-1.zip") as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(*change(name, old.read(name).decode()))
    return path


def test_a_folder_that_was_zipped_again_imports(other, tmp_path):
    again = rezipped(tmp_path / "a.zip", lambda name, text: (f"nertzcam/{name}", text))
    assert tally(import_file(other, again, "a.zip"))["added"] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, text: (name, text.replace('"format": 1', '"format": 3')), "newer nertzcam"),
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
        return done.returncode, done.stderr or done.stdout.splitlines(keepends=True)[-1]

    monkeypatch.chdir(tmp_path)
    assert nertzcam("import", "--dry-run", FIXTURES / "score-sheet.csv") == (0, "Would add 2 games and 4 players.\n")
    assert nertzcam("import", FIXTURES / "score-sheet.csv") == (0, "Added 2 games and 4 players.\n")
    assert nertzcam("export", "all.zip") == (0, "Wrote 2 games to all.zip.\n")
    monkeypatch.setenv("NERTZCAM_HOME", str(tmp_path / "new"))
    assert nertzcam("import", "all.zip") == (0, "Added 2 games and 4 players.\n")
    status, said = nertzcam("import", "none.zip")
    assert (status, said.count("\n"), "none.zip" in said) == (1, 1, True)
