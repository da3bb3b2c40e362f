"""The real command, and what it leaves behind when it is killed."""

import multiprocessing
import os
import random
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress

import httpx
import pytest

from nertz_vision.media import Frame, Recording
from nertzcam.record import Stage
from nertzcam.server.listener import LOOPBACK, bind
from nertzcam.session import Session

NERTZCAM = [sys.executable, "-m", "nertzcam"]
SERVE = [*NERTZCAM, "serve", "--no-browser", "--port"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.fixture
def launch():
    with ExitStack() as stack:

        def start(*command, **options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, **pipes, **options))
            stack.callback(process.kill)
            return process, re.search(r"http://\S+", process.stdout.readline())[0]

        yield start


def one_line(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    return line


@pytest.mark.slow
@posix_only
@pytest.mark.usefixtures("signals_heeded")
def test_bare_nertzcam_opens_the_page_turns_away_a_second_and_stops_on_ctrl_c(launch, connect, eventually, tmp_path):
    opened = tmp_path / "opened"
    browser = f"{sys.executable} -c 'import sys; open(sys.argv[1], \"w\").write(sys.argv[2])' {opened} %s"
    environment = {**os.environ, "BROWSER": browser}
    process, url = launch(*NERTZCAM, env=environment)
    assert eventually(lambda: opened.exists() and opened.read_text()) == url
    assert "<title>nertzcam</title>" in connect(url).get("/").text
    assert "Another nertzcam is already using" in one_line(*SERVE, "0")
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert "The games are saved" in output


@pytest.mark.slow
def test_a_busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use by another program" in one_line(*SERVE, str(taken.getsockname()[1]))


def test_the_usual_port_gives_way_to_a_free_one():
    with bind(LOOPBACK, 0, any_port=False) as taken, bind(LOOPBACK, taken.getsockname()[1], any_port=True) as free:
        assert free.getsockname() != taken.getsockname()


@pytest.mark.slow
def test_the_doctor_checks_four_things_and_names_what_to_fix(tmp_path, monkeypatch, demo_video):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NERTZCAM_HOME", str(tmp_path / "file" / "home"))
    result = subprocess.run([*NERTZCAM, "doctor", "--source", demo_video], capture_output=True, text=True)
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["Camera", "Microphone", "Speed", "Disk"]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "what to fix about the disk" in result.stderr


@pytest.mark.slow
def test_after_a_kill_in_mid_hand_the_game_resumes_and_the_cut_video_plays(
    launch, connect, eventually, demo_video, home
):
    process, url = launch(*SERVE, "0", "--source", demo_video)
    host = connect(f"{url}/api/private")
    game = eventually(lambda: (game := host.get("live").json()["game"])["hands"] and game)
    eventually(lambda: host.get(f"games/{game['id']}/videos").json())
    process.kill()
    process.wait()
    with Session(home) as session:
        assert (session.current.id, [hand.stage for hand in session.current.hands]) == (game["id"], [Stage.CUT])
        (video,) = session.current.record.videos
    with Recording(session.videos.path(video)) as recording:
        assert sum(isinstance(item, Frame) for item in recording) > 10


_SERVE_UNTIL_KILLED = """
from nertzcam.server.serving import serving
import threading
with serving(home, 0) as server:
    pipe.send(server.url)
    threading.Event().wait()
"""


@pytest.mark.slow
@posix_only
def test_no_confirmed_hand_or_ruling_is_lost_in_fifty_kills(home, connect, send):
    # Each server is forked from one that has done the imports, which take far longer than the start itself.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["nertzcam.server.serving"])
    chance, confirmed, client = random.Random(6), set(), connect("")
    for _ in range(50):
        ours, theirs = processes.Pipe()
        server = processes.Process(target=exec, args=(_SERVE_UNTIL_KILLED, {"home": home, "pipe": theirs}))
        server.start()
        theirs.close()
        client.base_url = f"{ours.recv()}/api/private"
        send(client, client.get("live").json()["game"]["id"], "next_game", confirmed=True).raise_for_status()
        game = client.get("live").json()["game"]
        if not game["seats"]:
            send(client, game["id"], "add_seat", players=["Ann"]).raise_for_status()
            send(client, game["id"], "choose_rules", base="casual", settings={"target": 100_000}).raise_for_status()
        threading.Timer(chance.uniform(0, 0.1), server.kill).start()
        with suppress(httpx.TransportError):
            for hand in range(1, 200):
                counts = [{"seat": 0, "lake": hand % 50, "nertz_left": 0}]
                send(client, game["id"], "correct_hand", hand=hand, counts=counts, callers=[0]).raise_for_status()
                confirmed.add((game["id"], hand, "lake", hand % 50))
                ruled = {"kind": "ruled", "t": 0, "seat": 0, "remedy": "deduct", "points": 5}
                send(client, game["id"], "decide", hand=hand, decision=ruled).raise_for_status()
                confirmed.add((game["id"], hand, "penalty", -5))
        server.join()
    with Session(home) as session:
        games = [session.game(game.id) for game in session.snapshot.summaries()]
    hands = [(game.id, *hand) for game in games for hand in enumerate(game.result.hands, 1)]
    kept = {(game, n, part, getattr(hand.scores[0], part)) for game, n, hand in hands for part in ("lake", "penalty")}
    assert {part for _, _, part, _ in confirmed} == {"lake", "penalty"}
    assert confirmed <= kept
    assert all(hand.callers == (0,) for *_, hand in hands), "a hand that was not confirmed is whole or absent"
