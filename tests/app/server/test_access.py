import socket
import ssl
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import ifaddr
import pytest

from nertzcam.server import access, sharing

HOSTS_COMMANDS = [
    ("delete_game", {}),
    ("continue_game", {}),
    ("choose_rules", {"base": "nna"}),
    ("choose_recording_rules", {"name": "nna"}),
    ("next_game", {"rules": "nna"}),
    ("delete_rules", {"name": "house"}),
    ("edit_person", {"person": "Ann", "handicap": {"nertz_pile": 1}}),
    ("merge_people", {"person": "Ann", "into": "Bo"}),
    ("separate_person", {"person": "Ann"}),
    ("remove_person", {"person": "Ann"}),
    ("add_seat", {"players": ["Bo"], "at": [1, 1]}),
]


def invite(host, kind):
    if kind == "guests":
        host.put("settings/sharing", json={"on": True})
    else:
        host.put("camera", json={"kind": "phone"})
    url = host.get("settings").json()[kind]["url"]
    return url, url.partition("/join")[0]


def operations(host):
    """Every route in the OpenAPI document, so that a new one is guarded or fails these tests."""
    values = {"game_id": host.get("live").json()["game"]["id"]}
    paths = host.get(host.base_url.join("/openapi.json")).json()["paths"]
    filled = type("Filled", (dict,), {"__missing__": lambda *_: "0"})(values)
    return [(method.upper(), path.format_map(filled)) for path, methods in paths.items() for method in methods]


def test_only_loopback_is_open_until_the_host_shares(server, host):
    settings = host.get("settings").json()
    assert server.url.startswith("http://127.0.0.1:")
    assert settings["guests"] is settings["phone"] is None


def test_every_route_needs_the_secret(host, connect):
    url, base = invite(host, "guests")
    pages = [("GET", path) for path in ("/", "/camera", "/static/js/main.js", "/openapi.json", "/join?key=é", "/join")]
    for stranger in (connect(base), connect(base, cookies={"nertzcam-guest": "guess"})):
        assert {stranger.request(*route).status_code for route in pages + operations(host)} == {401}
    assert connect(base, follow_redirects=True).get(url).status_code == 200


def test_a_guest_plays_but_cannot_change_settings_choose_sources_or_delete(host, connect, send):
    url, base = invite(host, "guests")
    guest = connect(base)
    guest.get(url)
    allowed = [route for route in operations(host) if guest.request(*route).status_code != 403]
    assert {method for method, _ in allowed} == {"GET", "POST"}
    assert not [
        path for _, path in allowed if any(part in path for part in ("settings", "camera", "phone", "history/"))
    ]
    live = guest.get("/api/private/live").json()
    guest.base_url, game = f"{base}/api/private", live["game"]["id"]
    assert send(guest, game, "add_seat", players=["Ann"]).status_code == 204
    for kind, fields in HOSTS_COMMANDS:
        assert send(guest, game, kind, **fields).status_code == 403
    assert live["role"] == "guest"


def test_a_guest_changes_and_exports_only_the_game_in_play(server, host, connect, send, scripted):
    games = []
    for _ in range(2):
        games.append(scripted.start(server.session))
        games[-1].type_in((9, 0), (4, 2))
    url, base = invite(host, "guests")
    guest = connect(f"{base}/api/private")
    guest.get(url)
    commands = [
        ("correct_hand", {"hand": 1, "mark": "void"}),
        ("correct_players", {"seat": 0, "players": ["Cy"], "confirmed": True}),
        ("swap_seats", {"hand": 1, "seats": [0, 1]}),
        ("decide", {"hand": 1, "decision": {"kind": "accused", "t": 1, "seat": 0, "foul": "other"}}),
    ]
    past, current = games
    before = past.now.record
    for game, changed, exported in ((past, 403, 403), (current, 204, 200)):
        assert {send(guest, game.id, kind, **fields).status_code for kind, fields in commands} == {changed}
        exports = (f"{base}/api/v1/games/{game.id}/export", f"games/{game.id}/review/report")
        assert {guest.get(path).status_code for path in exports} == {exported}
        assert guest.get(f"games/{game.id}").status_code == 200
    assert guest.get(f"games/{past.id}/review/clip?hand=1&t=1").status_code == 403
    assert past.now.record == before


def test_turning_sharing_off_closes_the_port_and_voids_the_code(host, connect, monkeypatch):
    monkeypatch.setitem(sharing._PORTS, "guest", 0)  # Another test's server may take the usual port once it is free.
    old, base = invite(host, "guests")
    host.put("settings/sharing", json={"on": False})
    with pytest.raises(httpx.ConnectError):
        connect(base).get(old)
    _, base = invite(host, "guests")
    assert connect(base).get(f"/join?{urlsplit(old).query}").status_code == 401


def test_the_cameras_port_has_a_certificate_for_its_address_and_serves_only_its_routes(host, connect, home):
    url, base = invite(host, "phone")
    phone = connect(base, verify=ssl.create_default_context(cafile=home / "certificate-127.0.0.1.pem"))
    assert phone.get("/camera").status_code == 401
    assert phone.get(url, follow_redirects=True).status_code == 200
    allowed = [path for method, path in operations(host) if phone.request(method, path).status_code != 403]
    assert allowed == [f"/api/private/phone/{path}" for path in ("advice", "senders", "0/0")]


def test_a_firewall_is_suspected_until_a_phone_gets_through(host, connect, monkeypatch):
    url, base = invite(host, "guests")
    assert not host.get("settings").json()["guests"]["blocked"]
    monkeypatch.setattr(sharing, "_UNREACHED_SECONDS", 0)
    assert host.get("settings").json()["guests"]["blocked"]
    connect(base).get(url)
    assert not host.get("settings").json()["guests"]["blocked"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(host, headers):
    assert host.get("live", headers=headers).status_code == 403
    assert host.put("settings/sharing", json={"on": True}, headers=headers).status_code == 403
    assert host.get("settings").json()["guests"] is None


def test_a_large_or_unmeasured_body_is_refused(host):
    assert host.put("camera", content=bytes(access.MAX_BODY_BYTES + 1)).status_code == 413
    assert host.put("camera", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize(("path", "most"), [("recordings?name=a.mp4", 50 * 10**9), ("phone/a/0", 16 * 10**6)])
def test_an_upload_over_its_limit_is_refused_before_any_of_it_is_sent(server, path, most):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=120)) as browser:
        browser.request("POST", f"/api/private/{path}", headers={"Content-Length": str(most + 1)})
        assert browser.getresponse().status == 413


def test_a_flood_of_requests_is_slowed(start_server, connect, monkeypatch):
    monkeypatch.setattr(access, "REQUESTS_A_SECOND", 0.001)
    monkeypatch.setattr(access, "BURST", 3)
    host = connect(start_server().url)
    assert [host.get("/api/private/live").status_code for _ in range(5)] == [200, 200, 200, 429, 429]


def test_the_homes_wifi_comes_first_and_public_addresses_not_at_all(monkeypatch):
    found = {"Tailscale": "100.101.1.2", "eth0": "8.8.4.4", "lo": "127.0.0.1", "Wi-Fi": "100.110.0.9"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert sharing.home_addresses() == ["100.110.0.9", "100.101.1.2"]


def test_with_no_network_sharing_says_so(server, host):
    server.sharing.addresses = list
    assert "no home network" in host.put("settings/sharing", json={"on": True}).json()["detail"]


@pytest.mark.skipif(sys.platform == "win32", reason="asyncio wakes its loop there through a loopback connection")
def test_serving_connects_to_nothing(start_server, demo_camera, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(socket.socket, "sendto", lambda _, *sent: attempts.append(sent))
    server = start_server()
    sharing.home_addresses()
    server.sharing.open("camera")
    demo_camera(server.night).play(1)
    assert not attempts
