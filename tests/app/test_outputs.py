"""No command writes over a file unasked."""

import os

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "export mine.csv",
        "export mine.zip",
        "score a.mp4 --log mine.nertz",
        "score a.mp4 --overlay mine.mp4",
        "watch a.mp4 --overlay mine.mp4",
        "demo --overlay mine.mp4",
        "clip a.mp4 --at 1 -o mine.mp4",
        "report a.mp4 -o mine.html",
    ],
)
def test_a_file_that_is_there_is_kept(nertzcam, tmp_path, command):
    (mine := tmp_path / command.split()[-1]).write_text("mine")
    result = nertzcam(*command.split())
    assert (result.returncode, "--force" in result.stderr, mine.read_text()) == (1, True, "mine")


def test_force_writes_over_it_and_clears_away_what_a_killed_command_left(nertzcam, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for name in ("killed", "running"):
        (tmp_path / f".nertzcam-{name}.part").touch()
    os.utime(tmp_path / ".nertzcam-killed.part", (0, 0))
    result = nertzcam("export", "mine.csv", "--force")
    assert (result.returncode, result.stderr) == (0, "")
    assert "players" in (tmp_path / "mine.csv").read_text(encoding="utf-8")
    assert [path.name for path in tmp_path.glob(".*")] == [".nertzcam-running.part"]


def test_an_export_has_no_draft_to_leave_behind_while_it_works(nertzcam, tmp_path, monkeypatch):
    drafts = []
    monkeypatch.setattr(
        "nertzcam.store.files.archive.archive_of", lambda _: drafts.extend(tmp_path.glob(".*")) or b"zip"
    )
    result = nertzcam("export", "all.zip")
    assert (result.returncode, result.stderr, drafts) == (0, "", [])


def test_the_recording_is_never_overwritten(nertzcam, tmp_path):
    (video := tmp_path / "game.mp4").write_text("mine")
    assert "would be overwritten" in nertzcam("score", video, "--overlay", "game.mp4", "--force").stderr
    assert video.read_text() == "mine"
