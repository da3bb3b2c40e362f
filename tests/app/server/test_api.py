import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nertz_engine import NNA
from nertzcam.live.capture.sources import file
from nertzcam.record import Stage
from nertzcam.session.reports import revise_hand

WEEK_SECONDS = 7 * 24 * 3600


@pytest.fixture
def game(host, send):
    """The id of a game in which Ann and Bo have played one hand."""
    game = host.get("live").json()["game"]["id"]
    for name in ("Ann", "Bo"):
        send(host, game, "add_seat", players=[name])
    counts = [{"seat": 0, "lake": 20, "nertz_left": 0}, {"seat": 1, "lake": 5, "nertz_left": 4}]
    assert send(host, game, "correct_hand", hand=1, counts=counts, callers=[0]).status_code == 204
    return game


def test_the_public_api(server, connect, game):
    client = connect(server.url)
    paths = client.get("/openapi.json").json()["paths"]
    public = {path for path, methods in paths.items() for route in methods.values() if route["tags"] == ["public"]}
    assert public == {"/api/v1/games", "/api/v1/players", "/api/v1/games/{game_id}/export"}
    assert all(path.startswith("/api/private/") for path in paths.keys() - public)

    (summary,) = client.get("/api/v1/games").json()
    assert summary.keys() == {"id", "started", "demo", "rules", "hands", "seats", "winner"}
    ann = {"hands": 1, "hands_won": 1, "calls": 1, "best_hand": 20, "sure": True}
    assert summary["seats"][0] == {"seat": 0, "players": ["Ann"], "total": 20, **ann}
    assert client.get("/api/v1/players").json()[0] == {"name": "Ann", "games": 1, "games_won": 0, "points": 20, **ann}
    assert [seat["total"] for seat in client.get(f"/api/v1/games/{game}/export").json()["totals"]] == [20, -3]
    assert client.get(f"/api/v1/games/{game}/export?format=notation").text.startswith("nertz 3\n")
    assert client.get("/api/v1/games/none/export").status_code == 404


def test_rules_rescore_the_game_once_confirmed_and_are_remembered_with_the_names(
    start_server, connect, host, send, game
):
    rules = {"base": "nna", "settings": {"target": "25"}}
    asked = send(host, game, "choose_rules", **rules)
    assert (asked.status_code, asked.json()["action"]) == (409, "Rescore this game")
    send(host, game, "edit_person", person="Bo", handicap={"nertz_pile": 10})
    send(host, game, "choose_rules", **rules, confirmed=True)
    assert host.get(f"games/{game}").json()["outcome"] == "Ann wins with 30."
    send(host, game, "next_game")
    again = connect(start_server().url).get("/api/private/live").json()["game"]
    seats = [(seat["name"], seat["total"], seat["nertz_pile"]) for seat in again["seats"]]
    assert seats == [("Ann", 0, 13), ("Bo", 0, 10)]
    assert (again["rules"]["name"], again["rules"]["target"], again["hands"]) == ("house", 25, [])


def test_last_weeks_game_is_not_resumed_unless_the_host_asks(start_server, connect, send, game, monkeypatch):
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + WEEK_SECONDS)
    host = connect(f"{start_server().url}/api/private")
    assert not host.get("live").json()["game"]["hands"]
    send(host, game, "continue_game")
    assert len(host.get("live").json()["game"]["hands"]) == 1


def test_deleting_the_game_in_progress_starts_another(host, send, game):
    assert send(host, game, "delete_game").status_code == 204
    assert host.get(f"games/{game}").status_code == 404
    assert [seat["name"] for seat in host.get("live").json()["game"]["seats"]] == ["Ann", "Bo"]


def test_flags_can_be_held_until_the_hand_ends(server, host, scripted):
    game, shown = scripted.start(server.session), []
    account = game.account("deal 0 river 9C 8D 2S KH\n9 0 10H nertz to behind R1")
    game.see(account, Stage.PLAYING)
    for hold, stage in ((False, Stage.PLAYING), (True, Stage.PLAYING), (True, Stage.CALLED)):
        host.patch("settings/options", json={"hold_flags": hold})
        server.session.write(revise_hand, game.id, 1, account, stage)
        shown.append(bool(host.get("live").json()["game"]["hands"][0]["flags"]))
    assert shown == [True, False, True]


def test_a_page_is_sent_only_what_has_changed(host, send, game):
    first = host.get("live").json()
    assert host.get("live", params={"since": first["version"]}).status_code == 204
    send(host, game, "correct_hand", hand=2)
    hands = host.get("live", params={"since": first["version"]}).json()["game"]["hands"]
    assert [hand and hand["number"] for hand in hands] == [None, 2]
    assert all(host.get("live", params={"since": "from before a restart"}).json()["game"]["hands"])


def test_a_stalled_table_is_led_through_its_burns_and_then_a_nertz_burn(server, host, scripted):
    game, plays = scripted.start(server.session, rules=NNA), "1 0 AH nertz to L0\n20 stall"
    game.see(plays, Stage.PLAYING)
    burns = []
    for number in range(5):
        for _ in ("Ann's tap", "and Bo's at the same moment"):
            host.post("live/countdown", json={"to": "burn", "after": number}).raise_for_status()
        burns.append(host.get("live").json()["countdown"]["to"])
    assert burns == [*["stream_burn"] * 3, "nertz_burn", "stream_burn"]
    server.session.write(revise_hand, game.id, 1, game.account(f"{plays}\n50 1 2H waste to L0"), Stage.PLAYING)
    assert host.get("live").json()["burn"] is None
    assert host.post("live/countdown", json={"to": "burn", "after": 5}).status_code == 400


def test_two_settings_changed_from_one_stale_page_both_hold(host):
    for change in ({"hold_flags": True}, {"speak": True}):
        host.patch("settings/options", json=change)
    assert host.get("settings").json()["options"].items() >= {"hold_flags": True, "speak": True}.items()


def test_in_mid_hand_the_same_camera_is_left_running_and_another_is_asked_about(server, host, scripted):
    phone = {"kind": "phone"}
    host.put("camera", json=phone)
    (game := scripted.start(server.session)).see("1 0 AH nertz to L0", Stage.PLAYING)
    pipeline = server.night.pipeline
    assert host.put("camera", json=phone).status_code == 204
    assert host.patch("settings/options", json={"referee": False}).status_code == 409
    assert "A hand is being played" in host.post("history/imports?name=a.csv").json()["detail"]
    assert host.put("camera", json={"kind": "demo"}).status_code == host.delete("camera").status_code == 409
    assert (server.night.pipeline, game.now.hands[0].stage) == (pipeline, Stage.PLAYING)
    assert host.delete("camera?confirmed=true").status_code == 204
    assert game.now.hands[0].stage is Stage.CUT


def test_a_double_click_on_the_demo_starts_it_once(server, host):
    with ThreadPoolExecutor() as clicks:
        answers = list(clicks.map(lambda _: host.put("camera", json={"kind": "demo"}).status_code, range(2)))
    assert answers == [204, 204]
    assert sum(listing.summary.demo for listing in server.session.snapshot.listings.values()) == 1


def test_a_filming_of_the_demo_that_is_stopped_does_not_spoil_the_next(home, monkeypatch, film_numbers):
    """The first is stopped while the second is under way, as when the camera is turned off and on."""
    home.mkdir()
    drafts = []

    def film_demo(path, _):
        drafts.append(path)
        if len(drafts) == 1:
            next(file.Demo(home).read(threading.Event()))
        path.write_bytes(film_numbers(home / "filmed.mp4", [0, 0.1]).read_bytes())

    monkeypatch.setattr("nertz_datasets.film.demo.film_demo", film_demo)
    assert next(file.Demo(home).read(threading.Event())).t == 0
    assert len(set(drafts)) == 2


BAD_REQUESTS = [
    ("POST", "commands", {"kind": "add_person", "person": "1", "name": "x" * 25}, "at most 24 characters"),
    ("POST", "commands", {"kind": "add_person", "person": "1", "name": " \u200b\u202e"}, "'name' cannot be used"),
    ("POST", "commands", {"kind": "correct_hand", "hand": 1, "callers": [0, 99]}, "'callers' cannot be used"),
    ("POST", "commands", {"kind": "correct_hand", "hand": 1, "counts": [{"seat": 0, "lake": 53}]}, "'lake' cannot"),
    ("POST", "commands", {"kind": "correct_hand", "hand": 3}, "no such hand"),
    ("POST", "commands", {"kind": "correct_hand", "hand": 2, "counts": [{"seat": 0}]}, "give both"),
    ("POST", "commands", {"kind": "press", "hand": 1, "button": "nertz"}, "no hand in play"),
    ("POST", "commands", {"kind": "choose_rules", "base": "casual", "settings": {"target": 0}}, "nearest is 1"),
    ("POST", "commands", {"kind": "set_seat", "seat": 0, "players": ["Al"]}, "no such player"),
    ("POST", "commands", {"kind": "set_seat", "seat": 0, "players": ["Bo"]}, "Bo has a seat"),
    ("PUT", "camera", {"kind": "file", "address": "no such film.mp4"}, "does not exist"),
    ("PUT", "camera", {"kind": "file", "address": "a\0b"}, "not a file's name"),
    ("PUT", "camera", {"kind": "stream", "address": "\ud800"}, "cannot be used"),
    ("PATCH", "settings/options", {"video_gigabytes": float("nan")}, "finite"),
    ("GET", "games/{game}/videos/..%2Fgames.sqlite", None, "Not Found"),
]


def test_bad_input_gets_one_line_and_changes_nothing(host, game):
    before, headers = host.get("live").json(), {"Content-Type": "application/json"}
    for method, path, body, cause in BAD_REQUESTS:
        content = json.dumps({**body, "game": game} if path == "commands" else body)
        answer = host.request(method, path.format(game=game), content=content, headers=headers)
        assert answer.is_client_error, cause
        assert cause in answer.json()["detail"]
        assert host.get("live").json() == before, cause


_HAND, _SEAT, _COUNT = st.integers(1, 2), st.integers(0, 3), st.none() | st.integers(0, 52)
_TEXT = st.text(min_size=1, max_size=24)
_COUNTS = st.lists(st.fixed_dictionaries({"seat": _SEAT, "lake": _COUNT, "nertz_left": _COUNT}), max_size=2)
_TIMEOUT = {"kind": st.just("timed_out"), "seat": _SEAT, "t": st.floats(0, 1e7), "reason": _TEXT}
_FIELDS = {
    "correct_hand": {
        "hand": _HAND,
        "counts": _COUNTS,
        "callers": st.none() | st.lists(_SEAT, max_size=3),
        "mark": st.sampled_from([None, "counts", "warm_up", "void"]),
    },
    "decide": {"hand": _HAND, "decision": st.fixed_dictionaries(_TIMEOUT)},
    "add_seat": {"players": st.lists(_TEXT, max_size=2)},
    "correct_players": {"seat": _SEAT, "players": st.lists(_TEXT, max_size=2)},
    "sit": {"seat": _SEAT, "playing": st.booleans()},
    "swap_seats": {"hand": st.none() | _HAND, "seats": st.tuples(_SEAT, _SEAT)},
}
_COMMAND = st.one_of(st.fixed_dictionaries({"kind": st.just(kind), **fields}) for kind, fields in _FIELDS.items())


@pytest.mark.usefixtures("no_rate_limit")
def test_whatever_people_say_the_game_shows_exports_and_reopens(start_server, connect, host, send, game):
    statuses = set()

    @given(_COMMAND)
    @settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    def say(command):
        statuses.add(send(host, game, **command, confirmed=True).status_code)

    say()
    assert {204, 400} <= statuses <= {204, 400, 404}
    send(host, game, "next_game", confirmed=True)
    export = f"/api/v1/games/{game}/export?format=notation"
    exported = host.get(host.base_url.join(export)).raise_for_status().text
    shown = host.get(f"games/{game}").raise_for_status().json()
    again = connect(start_server().url)
    assert again.get(f"/api/private/games/{game}").json() == shown
    assert again.get(export).text == exported
