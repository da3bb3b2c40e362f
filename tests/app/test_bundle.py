"""A hand saved for a bug report, and refereed again from the file."""

import gzip
import io
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from nertz_engine import CASUAL, InputError, Seat, parse_game
from nertz_vision.media import Recording
from nertz_vision.sightings import Look
from nertzcam.bundle import read_bundle, reading
from nertzcam.evaluation.trials import trial
from nertzcam.record.changes import Ruled

FIXTURE = Path(__file__).parent / "fixtures" / "bundle-1.zip"
NAMES = "Annabel", "Bogdan"


@pytest.mark.slow
def test_a_corrected_hand_is_saved_while_it_is_still_filmed(server, host, demo_camera, scripted, demo_truth, tmp_path):
    seats = [Seat((name,), tuple(seat["at"])) for name, seat in zip(NAMES, demo_truth["seats"], strict=True)]
    game, (true,) = scripted.start(server.session, seats), demo_truth["hands"]
    demo_camera(server.night).play(37.2)

    def save(**options):
        answer = host.get(f"games/{game.id}/review/bundle", params={"hand": 1, **options})
        (tmp_path / "bundle.zip").write_bytes(answer.raise_for_status().content)
        return ZipFile(io.BytesIO(answer.content))

    game.decide({"kind": "accused", "t": 9, "seat": 0, "foul": "slide_under"})
    game.count(0, lake=3)
    assert server.night.pipeline.recorder.recording
    assert save().namelist() == ["part-1.sightings", "bundle.json"]
    with pytest.raises(InputError, match=r"holds no truth .*not checked yet"):
        read_bundle(tmp_path / "bundle.zip")

    for flag in game.now.result.hands[0].flags:
        card = flag.card and str(flag.card)
        game.decide(Ruled(t=flag.t, seat=flag.seat, foul=flag.kind, card=card, remedy=None, reason="Bogdan says so"))
    for seat, score in enumerate(true["seats"]):
        game.count(seat, lake=score["lake"], nertz_left=score["nertz_left"])
    archive = save(video=True)
    text = archive.read("bundle.json").decode()
    index = json.loads(text)
    assert [name for name in NAMES if name in text] == []
    assert {change["kind"] for change in index["corrections"]} >= {"counted", "accused"}
    assert {"nertzcam", "python", "system", "opencv"} <= index["versions"].keys()
    (part,) = index["parts"]
    assert (part["size"], part["frames_watched_a_second"], part["gaps"]) == ([1280, 720], 15, [])
    assert len(parse_game(index["seen"]).hands) == 1
    with Recording(Path(archive.extract(part["video"], tmp_path))) as recording:
        assert recording.size == (1280, 720)
    marks = trial(*read_bundle(tmp_path / "bundle.zip"))
    assert (marks["exact_seats_once_answered"], marks["calls"], marks["phantoms"]) == (2, 1, 0)


def test_a_hand_with_no_video_has_no_bundle(server, host, scripted):
    game = scripted.start(server.session)
    game.type_in((9, 0), (4, 2))
    assert "turn video on" in host.get(f"games/{game.id}/review/bundle?hand=1").json()["detail"]


def test_format_1_is_read():
    truth, rules, sightings = read_bundle(FIXTURE)
    (hand,) = truth["hands"]
    assert rules == CASUAL
    assert sorted((seat["lake"], seat["nertz_left"]) for seat in hand["seats"]) == [(5, 0), (7, 8)]
    assert hand["plays"][0].keys() == {"t", "seat", "card", "from", "to"}
    assert any(isinstance(one, Look) and one.t > hand["call"]["t"] for one in sightings)


@pytest.mark.slow
def test_evaluate_takes_a_folder_of_bundles(nertzcam, tmp_path):
    shutil.copy(FIXTURE, tmp_path)
    found = json.loads(nertzcam("evaluate", tmp_path, "--json").stdout)
    assert (found["hands"], found["seats"], found["exact_seats"], found["calls"]) == (1, 2, 1, 1)


def changed(**fields):
    return lambda files: {**files, "bundle.json": json.dumps(json.loads(files["bundle.json"]) | fields)}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (changed(format=2, parts=None), "newer nertzcam"),
        (changed(truth={"format": 1, "rules": "../rules.toml"}), "is damaged"),
        (changed(truth=None, why_no_truth="Two\nlines"), "holds no truth"),
        (lambda files: {**files, "bundle.json": "[" * 100_000}, "is damaged"),
        (lambda files: {"bundle.json": files["bundle.json"]}, "is damaged"),
        (lambda files: {"history.json": "{}"}, "has no bundle.json"),
        (lambda files: {**files, "part-1.sightings": files["part-1.sightings"][:9000]}, "is damaged"),
        (lambda files: {**files, "part-1.sightings": gzip.compress(b'{"format":1}\n["lost","x"]')}, "is damaged"),
    ],
)
def test_a_bad_bundle_gets_one_line(tmp_path, spoil, message):
    with ZipFile(FIXTURE) as good, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name, data in spoil({name: good.read(name) for name in good.namelist()}).items():
            bad.writestr(name, data)
    with pytest.raises(InputError, match=message) as refusal:
        read_bundle(tmp_path / "bad.zip")
    assert "\n" not in str(refusal.value)


def test_what_is_no_zip_or_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", FIXTURE.stat().st_size)
    for path, message in ((Path(__file__), "not a bundle"), (tmp_path / "no.zip", "not exist"), (FIXTURE, "limit")):
        with pytest.raises(InputError, match=message):
            read_bundle(path)
