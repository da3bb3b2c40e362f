import io
import json
import random
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from itertools import pairwise

import av
import httpx
import numpy as np
import pytest

from nertz_engine import DECK, Foul, Remedy, parse_game
from nertz_vision.inference.call.shouts import find_voices
from nertz_vision.media import Loudness, Recording
from nertz_vision.teaching import LearnedDecks
from nertz_vision.tracking import Span
from nertzcam.evaluation.marking import figures
from nertzcam.evaluation.trials import recorded, trial
from nertzcam.household.decks import open_recognizer
from nertzcam.household.home import decks_file
from nertzcam.record.changes import ActualPlay, Corrected
from nertzcam.review.teaching import follow_correction

pytestmark = pytest.mark.usefixtures("analysed")


@pytest.fixture
def game(host):
    return f"games/{host.get('recordings').json()[0]['id']}"


def moments(client, game, kind):
    return [moment for moment in client.get(f"{game}/review/hands/1").json()["moments"] if moment["kind"] == kind]


def upholding(flag):
    about = {"t": flag["t"], "seat": flag["seat"], "card": flag["cards"][0]}
    return {"kind": "ruled", **about, "foul": flag["charge"]["foul"], "remedy": "deduct", "points": 5}


def command(client, game, kind, **fields):
    return client.post("commands", json={"kind": kind, "game": game.removeprefix("games/"), **fields})


def decide(client, game, decision):
    return command(client, game, "decide", hand=1, decision=decision)


def join(connect, url):
    phone = connect(str(httpx.URL(url).join("/api/private")))
    return phone, phone.get(url).status_code


def test_only_the_host_and_the_one_referees_phone_can_rule(host, connect, game):
    ruling = upholding(moments(host, game, "flag")[0])
    host.put("settings/sharing", json={"on": True})
    guest, _ = join(connect, host.get("settings").json()["guests"]["url"])
    assert decide(guest, game, ruling).status_code == 403
    assert command(guest, game, "undo", entry=1).status_code == 403
    assert guest.post("recordings?name=a.mp4", content=b"x").status_code == 403
    assert guest.put("settings/sharing", json={"role": "referee", "on": True}).status_code == 403

    host.put("settings/sharing", json={"role": "referee", "on": True})
    url = host.get("settings").json()["referee"]["url"]
    (referee, welcomed), (_, second) = join(connect, url), join(connect, url)
    settings = host.get("settings").json()
    assert (welcomed, second, settings["referee"], settings["has_referee"]) == (303, 401, None, True)
    assert decide(referee, game, ruling).status_code == 204
    assert command(referee, game, "delete_game").status_code == 403
    assert [change["by"] for change in guest.get(f"{game}/review").json()["changes"]] == ["referee"]
    host.put("settings/sharing", json={"role": "referee", "on": False})
    with pytest.raises(httpx.TransportError):
        referee.get("live")


def test_a_sent_file_is_kept_once_and_goes_with_its_game(host, home, tmp_path, film_numbers, eventually):
    video = film_numbers(tmp_path / "a.ts", np.arange(50) / 25)
    sent = [host.post("recordings", params={"name": name}, content=video.read_bytes()).json() for name in ("<a>", "b")]
    assert sent[0]["id"] == sent[1]["id"]
    game = f"games/{sent[0]['id']}"
    eventually(lambda: list((home / "recordings").glob("copy-*")))
    assert len(list((home / "recordings").glob("sent-*"))) == 1
    assert (
        host.get(f"{game}/review").json()["recording"]["troubles"][0].startswith("No playing cards were seen in <a>;")
    )
    assert command(host, game, "continue_game").status_code == 400
    assert command(host, game, "delete_game").status_code == 204
    assert not list((home / "recordings").iterdir())


def test_deleting_a_review_leaves_a_file_that_was_opened_where_it_lay(host, game, demo_video):
    assert command(host, game, "delete_game").status_code == 204
    assert demo_video.exists()


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b"shopping list", "is not a video")])
def test_a_sent_file_that_is_no_video_is_refused_by_name(host, home, content, cause):
    refusal = host.post("recordings", params={"name": "../night.mp4"}, content=content)
    assert (refusal.status_code, refusal.json()["detail"][: 13 + len(cause)]) == (400, f"../night.mp4 {cause}")
    assert not list((home / "recordings").iterdir())


def test_a_cancelled_upload_leaves_nothing(server, home, eventually):
    url = httpx.URL(server.url)
    with closing(HTTPConnection(url.host, url.port)) as browser:
        browser.request("POST", "/api/private/recordings?name=a.mp4", b"the start", {"Content-Length": "1000000"})
        eventually(lambda: list((home / "recordings").glob(".*.part")))
    eventually(lambda: not list((home / "recordings").iterdir()))
    assert len(server.session.snapshot.recordings()) == 1


def test_stopping_in_mid_upload_leaves_nothing_and_reports_no_fault(start_server, home, eventually, caplog):
    url = httpx.URL(start_server().url)
    with closing(HTTPConnection(url.host, url.port)) as browser:
        browser.request("POST", "/api/private/recordings?name=a.mp4", b"the start", {"Content-Length": "1000000"})
        eventually(lambda: list((home / "recordings").glob(".*.part")))
        start_server()
    assert (list((home / "recordings").iterdir()), caplog.records) == ([], [])


def test_the_analysis_stops_and_goes_on(host, game, eventually):
    def state():
        return host.get(f"{game}/review").json()["recording"]["progress"]["state"]

    command(host, game, "choose_recording_rules", name="nna")
    assert state() == "watching"
    host.delete(f"{game}/review/analysis")
    assert state() == "stopped"
    assert moments(host, game, "flag")
    host.put(f"{game}/review/analysis", json={"t": 0})
    assert state() == "watching"


def test_a_second_video_goes_first_and_the_first_then_goes_on(server, host, tmp_path, film_numbers, eventually):
    def state(recording):
        return host.get(f"games/{recording}/review").json()["recording"]["progress"]["state"]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server.reviews, "_is_live", lambda: True)  # So that the first cannot finish meanwhile.
        videos = [film_numbers(tmp_path / f"{frames}.mp4", np.arange(frames) / 25) for frames in (10, 11)]
        sent = [host.post("recordings?name=a.mp4", content=video.read_bytes()).json()["id"] for video in videos]
        assert list(map(state, sent)) == ["waiting", "waiting"]
    eventually(lambda: list(map(state, sent)) == ["done", "done"])


def test_other_rules_for_a_recording_are_a_line_in_changes_that_can_be_undone(host, game):
    def shown():
        review = host.get(f"{game}/review").json()
        totals = [seat["total"] for seat in review["game"]["seats"]]
        return totals, [line["text"] for line in review["changes"]], review["recording"]["progress"]["state"]

    totals, _, _ = shown()
    command(host, game, "choose_recording_rules", name="nna")
    host.delete(f"{game}/review/analysis")
    assert sum(shown()[0]) == sum(totals) + 10
    assert shown()[1] == ["The game was scored again. Rules: nna."]
    assert command(host, game, "undo", entry=1).status_code == 204
    assert (shown()[0], shown()[2]) == (totals, "watching")


def test_odd_requests_get_an_answer(host, game):
    statuses = {
        "frame?hand=1&t=nan": 422,
        "frame?hand=1&t=9999999&step=1": 200,
        "frame?hand=0&t=-5&step=-1&width=16": 200,
        "still?hand=1&t=1&x=-20000&y=20000&span=1": 200,
        "still?hand=1&t=1&span=20000&turn=45": 200,
        "sound?hand=1&t=-60": 200,
        "sound?hand=1&t=9999999": 200,
        "clip?hand=1&t=900": 400,
        "clip?hand=7&t=1": 404,
        "truth?hand=0": 404,
        "hands/2": 404,
    }
    assert {route: host.get(f"{game}/review/{route}").status_code for route in statuses} == statuses


def test_a_page_is_not_told_where_a_video_lies(host, game):
    (segment,) = host.get(f"{game}/review").json()["segments"]
    assert segment.keys() == {"start", "end", "size", "can_seek"}


@pytest.mark.slow
def test_a_clip_has_the_play_twice_with_its_sound(host, game):
    (flag,) = moments(host, game, "flag")
    clip = host.get(f"{game}/review/clip", params={"hand": 1, "t": flag["t"], "moment": flag["key"]})
    with av.open(io.BytesIO(clip.content)) as video:
        assert [stream.codec_context.name for stream in video.streams] == ["h264", "aac"]
        assert video.duration / av.time_base == pytest.approx(7 + 2.5 * 2.5, abs=0.3)


def test_the_report_has_names_as_text_and_the_ruling_with_its_pictures(host, game):
    command(host, game, "add_person", person="1", name="<img src=x>")
    command(host, game, "correct_players", seat=0, players=["1"])
    decide(host, game, upholding(moments(host, game, "flag")[0]))
    page = host.get(f"{game}/review/report").text
    assert "<img src=x>" not in page
    assert "&lt;img src=x&gt;, slide-under" in page
    assert "upheld, 5 points off" in page
    assert page.count('src="') == page.count('src="data:image/jpeg') == 3
    assert "href=" not in page


@pytest.mark.slow
def test_a_checked_hand_is_exported_for_evaluate(host, game, tmp_path, demo_truth, monkeypatch):
    assert "not checked yet" in host.get(f"{game}/review/truth?hand=1").json()["detail"]
    decide(host, game, upholding(moments(host, game, "flag")[0]))
    monkeypatch.setattr("nertzcam.server.downloads._PATIENCE_SECONDS", 0.2)
    shares = []
    while (answer := host.get(f"{game}/review/truth?hand=1")).status_code == 202:
        shares.append(answer.json())
    assert 0 <= shares[0] < shares[-1] <= 1
    zipfile.ZipFile(io.BytesIO(answer.content)).extractall(tmp_path / "checked")
    (video,) = (tmp_path / "checked").glob("*.mp4")
    truth = json.loads(video.with_suffix(".json").read_text())
    assert truth["hands"][0]["seats"] == demo_truth["hands"][0]["seats"]
    marks = figures(trial(*recorded(video, open_recognizer())))
    assert (marks["exact_seats"], marks["slide_under_recall"], marks["calls"], marks["phantoms"]) == (1, 1, 1, 0)
    with Recording(video) as recording:
        voices = find_voices([item for item in recording if isinstance(item, Loudness)], [], Span(0, 600))
    shouts = [voice for voice in voices if voice.is_shout]
    assert shouts[-1].t == pytest.approx(truth["hands"][0]["call"]["t"], abs=1)


def test_a_renamed_card_is_learned_only_if_it_fits_its_pile_and_unlearned_by_undoing(
    server, host, game, scripted, eventually
):
    plays = [moment for moment in moments(host, game, "play") if moment["play"]["lake_pile"] == 0]
    play = next(one for one, following in pairwise(plays) if following["t"] > one["t"] + 3)
    seat, (fitting,), reviewed = play["seat"], play["cards"], scripted(server.session, game.removeprefix("games/"))

    def renamed(card):
        return Corrected(play=play["play"]["id"], truth=ActualPlay(seat=seat, card=card))

    def learned():
        return {str(DECK[one.card]) for one in LearnedDecks.load(decks_file()).examples}

    reviewed.decide(slip := renamed("QS"))
    now = reviewed.now
    follow_correction(now, now.hands[0], slip, False, server.reviews.footage(now, 1), server.night.decks)
    assert not learned()
    decide(host, game, renamed(fitting).model_dump())
    assert eventually(learned) == {fitting}
    command(host, game, "undo", entry=2)
    eventually(lambda: not learned())


def any_command(chance, plays, entries):
    play, seat, hand = chance.choice(plays), chance.randrange(3), chance.randint(1, 2)
    t, card = chance.choice([play["t"], chance.uniform(0, 200)]), chance.choice([play["cards"][0], "KS", None])
    about, foul, play_id = {"t": t, "seat": seat}, chance.choice(list(Foul)), play["play"]["id"]
    vote, remedy = chance.choice([None, {"ayes": [(seat + 1) % 3], "noes": []}]), chance.choice([*Remedy, None])
    to = chance.choice(["lake", "river", "behind"])
    decisions = [
        {"kind": "ruled", **about, "foul": foul, "card": card, "remedy": remedy, "vote": vote},
        {"kind": "accused", **about, "foul": foul, "card": card, "by": chance.randrange(3)},
        {"kind": "audited", **about, "nertz": chance.randrange(53), "declined": chance.random() < 0.2},
        {"kind": "added", **about, "card": "AH", "origin": "nertz", "to": to, "pile": chance.choice([None, 0, 7])},
        {"kind": "corrected", "play": play_id, "truth": None},
        {"kind": "corrected", "play": play_id, "truth": {"seat": chance.randrange(3), "card": card or "2C"}},
        {"kind": "raced", **about, "rival": 1, "rival_t": t + 0.1, "card": card, "frame_seconds": 0.04},
    ]
    return chance.choice(
        [
            *({"kind": "decide", "hand": 1, "decision": decision} for decision in decisions),
            {"kind": "correct_hand", "hand": hand, "callers": [0, seat]},
            {"kind": "swap_seats", "hand": hand, "seats": [0, seat]},
            {"kind": "undo", "entry": chance.randint(1, entries + 1)},
        ]
    )


@pytest.mark.slow
def test_any_run_of_decisions_is_shown_exported_and_found_after_a_restart(host, game, start_server, connect):
    chance, plays = random.Random(0), moments(host, game, "play")
    command(host, game, "add_seat", at=[600, 50], players=[])
    for entries in range(80):
        assert command(host, game, **any_command(chance, plays, entries)).status_code in (204, 400)
        hands = len(host.get(game).json()["hands"])
        number = chance.randint(1, 2)
        assert host.get(f"{game}/review/hands/{number}").status_code == (200 if number <= hands else 404)
    assert host.get(f"{game}/review/report").status_code == 200
    assert parse_game(host.get(host.base_url.join(f"/api/v1/{game}/export?format=notation")).text).hands
    before = host.get(f"{game}/review").json()
    after = connect(f"{start_server().url}/api/private").get(f"{game}/review").json()
    assert (after["game"], after["changes"]) == (before["game"], before["changes"])
    assert len(after["changes"]) > 40
