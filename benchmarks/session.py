"""How long pages wait for a large store: `python benchmarks/session.py`.

The store has 50 recordings of ten hands and a live game of 100, all played by bots. Each request goes to the real
server over loopback. Times are the CPU time of the server and its client together, which leaves out the wait for the
disk.
"""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import httpx

from nertz_datasets.bots import play_hand
from nertz_engine import CASUAL, Hand
from nertzcam.record import Stage
from nertzcam.record.game import RecordingPart
from nertzcam.record.renumbering import shifted
from nertzcam.server.serving import serving
from nertzcam.session import Session
from nertzcam.session.draft import Draft, new_record
from nertzcam.session.recordings import add_part, mark_watched
from nertzcam.session.reports import add_recorded_hand, begin_hand, move_place

RECORDINGS = 50
RECORDED_HANDS = 10
LIVE_HANDS = 100
HAND_SECONDS = 600
SEATS = 4
TRIES = 20
BUDGET_MS = 50


def add_recording(session: Session, number: int, hands: Sequence[Hand]) -> None:
    name = f"game-{number}.mp4"
    seconds = len(hands) * HAND_SECONDS
    part = RecordingPart(path=session.folder / name, title=name, fingerprint=name, start=0, seconds=seconds)
    game_id = session.write(add_part, part, None, lambda _: True).id
    for place in range(SEATS):
        session.write(move_place, game_id, place, (400 * place, 500))
    for index, hand in enumerate(hands):
        session.write(add_recorded_hand, game_id, shifted(hand, index * HAND_SECONDS))
    session.write(mark_watched, game_id, 0, (0, seconds))


def fill(folder: Path) -> str:
    """The identity of the live game."""
    hands = [play_hand(seed=seed, seats=SEATS).record for seed in range(LIVE_HANDS)]
    record = new_record(replace(CASUAL, name="house", target=100_000), ((),) * SEATS)
    with Session(folder) as session:
        for number in range(RECORDINGS):
            add_recording(session, number, hands[number : number + RECORDED_HANDS])
        session.write(Draft.turn_to, record)
        for hand in hands:
            session.write(begin_hand, record.id, hand, Stage.OVER)
    return record.id


def measure(name: str, request: Callable[[int], httpx.Response]) -> float:
    times = []
    for number in range(TRIES):
        began = time.process_time()
        answer = request(number).raise_for_status()
        times.append((time.process_time() - began) * 1000)
    print(f"{name:44}{median(times):8.1f}{max(times):8.1f}{len(answer.content):8}", flush=True)
    return median(times)


def main(folder: Path) -> None:
    os.environ["NERTZCAM_HOME"] = str(folder)
    game_id = fill(folder)
    with serving(folder, 0) as server, httpx.Client(base_url=f"{server.url}/api/private", trust_env=False) as client:

        def correct(number: int) -> httpx.Response:
            counts = [{"seat": number % SEATS, "lake": 30}]
            command = {"kind": "correct_hand", "game": game_id, "hand": 1 + number, "counts": counts, "confirmed": True}
            return client.post("commands", json=command)

        def correct_and_show(number: int) -> httpx.Response:
            correct(TRIES + number).raise_for_status()
            return poll()

        version = ""

        def poll() -> httpx.Response:
            nonlocal version
            if (answer := client.get("live", params={"since": version})).content:
                version = answer.json()["version"]
            return answer

        print(f"The whole scoreboard is {len(poll().content):,} bytes.")
        print(f"{'ms':44}{'median':>8}{'slowest':>8}{'bytes':>8}")
        medians = [
            measure(f"List {RECORDINGS} recordings", lambda _: client.get("recordings")),
            measure(f"Edit a count in a game of {LIVE_HANDS} hands", correct),
            measure("The same, and fetch the new scoreboard", correct_and_show),
            measure("Fetch that scoreboard again", lambda _: poll()),
        ]
        if len(server.session.current.record.log) != 2 * TRIES:
            raise SystemExit("Some corrections changed nothing, so their times mean nothing.")
    if max(medians) > BUDGET_MS:
        raise SystemExit(f"A median is over the budget of {BUDGET_MS} ms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
