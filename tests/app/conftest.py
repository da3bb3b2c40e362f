"""A real server on loopback, and a recording that stands as its camera."""

import math
import shutil
import signal
import sys
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from nertz_engine import CASUAL, Seat, judge_game, parse_game
from nertz_vision.inference import Referee
from nertz_vision.media import Frame, Loudness, Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.watcher import Watcher
from nertz_vision.watcher.freezes import Freezes
from nertzcam.commands import cli
from nertzcam.live.capture.sources.file import VideoFile
from nertzcam.live.capture.sources.webcam import Webcams
from nertzcam.record import Stage
from nertzcam.record.changes import Counted
from nertzcam.record.people import Person
from nertzcam.review.library import open_game
from nertzcam.review.scan import RecordingScan
from nertzcam.server.serving import serving
from nertzcam.session import Session
from nertzcam.session.decisions import Decide, UndoEntry
from nertzcam.session.draft import Draft, new_record
from nertzcam.session.hands import CorrectHand
from nertzcam.session.reports import begin_hand

PATIENCE_SECONDS = 300  # Only so that a broken test ends.


def _eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


@pytest.fixture(scope="session")
def eventually():
    return _eventually


@pytest.fixture
def nertzcam(tmp_path, monkeypatch, capfd):
    """Run a command in the test's folder, with these files in it. A new process would spend seconds on its imports."""

    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["nertzcam", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        stdout, stderr = capfd.readouterr()
        return SimpleNamespace(returncode=stop.value.code, stdout=stdout, stderr=stderr)

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def signals_heeded():
    """A job in the background ignores these signals, and so would the programs that it starts.

    `preexec_fn` cannot undo that: a child that runs Python after a fork hangs as it frees another thread's PyAV scaler.
    """
    before = {stop: signal.signal(stop, signal.default_int_handler) for stop in (signal.SIGINT, signal.SIGHUP)}
    yield
    for stop, handler in before.items():
        signal.signal(stop, handler)


class PacedVideo(VideoFile):
    """A recording that runs only as far as the test says, and loses no frame however slow the machine is."""

    def __init__(self, path, night):
        super().__init__(path, can_wait=True)
        self._night, self._until, self._moved = night, 0, threading.Event()
        night.watch(self)

    def read(self, stop):
        for item in super().read(stop):
            while item.t > self._until and not stop.is_set():
                self._moved.wait(0.02)
                self._moved.clear()
            yield item

    def play(self, until=math.inf):
        self._until, pipeline = until, self._night.pipeline
        self._moved.set()
        _eventually(lambda: pipeline.finished.is_set() or pipeline.analysis.scorer.now > until - 0.1)
        assert not pipeline.fault


@pytest.fixture
def paced_video():
    return PacedVideo


@pytest.fixture
def demo_camera(demo_video, demo_sightings):
    """Call it with a `GameNight`, to make the demo its camera.

    The first watcher repeats what a real one saw in each frame, which spares a run of the networks in every test.
    """
    seen = {t: sightings for t, sightings in demo_sightings if not any(isinstance(one, Loudness) for one in sightings)}

    def start(night, video=demo_video):
        with pytest.MonkeyPatch.context() as patch:
            watcher = SimpleNamespace(watch=lambda frame: seen[frame.t], freezes=Freezes())
            patch.setattr("nertzcam.live.scoring.analysis.Watcher", lambda _: watcher)
            return PacedVideo(video, night)

    return start


@pytest.fixture
def session(home):
    with Session(home) as session:
        yield session


class Scripted:
    """One game, driven as its pages and its camera would drive it."""

    def __init__(self, session, game_id=None):
        self.session, self.id = session, game_id or session.current.id

    @classmethod
    def start(cls, session, players=("Ann", "Bo"), rules=CASUAL, demo=False):
        seats = [player if isinstance(player, Seat) else Seat((player,) if player else ()) for player in players]
        cls.meet(session, *(name for seat in seats for name in seat.players))
        record = new_record(rules, tuple(seat.players for seat in seats), [seat.at for seat in seats], demo)
        return cls(session, session.write(Draft.turn_to, record).id)

    @staticmethod
    def meet(session, *names):
        """Save people whose identities are their names, which keeps the tests readable."""
        new = [Person(id=name, name=name) for name in names if name not in session.snapshot.roster.by_id]
        session.write(Draft.save_people, *new)

    @property
    def now(self):
        return self.session.game(self.id)

    @property
    def totals(self):
        return [standing.total for standing in self.now.result.standings]

    def scores(self, number=1):
        return [(score.score, score.sure) for score in self.now.hands[number - 1].result.scores]

    def account(self, lines):
        seats = "".join(f"seat {number}\n" for number in range(len(self.now.seats)))
        return parse_game(f"nertz 2\n{seats}hand partial\n{lines}").hands[0]

    def see(self, account, stage=Stage.OVER):
        """The camera reports a new hand, which may be given as its lines in the notation."""
        account = self.account(account) if isinstance(account, str) else account
        return self.session.write(begin_hand, self.id, account, stage)

    def do(self, command, /, by="host", **fields):
        teams = [fields.get("players", ()), fields.get("newcomer", ()), *fields.get("teams", ())]
        self.meet(self.session, *(name for team in teams for name in team))
        return self.session.do(command(game=self.id, **fields), by)

    def type_in(self, *counts, callers=(0,)):
        """Each seat's lake cards and Nertz cards left."""
        counts = [Counted(seat=seat, lake=lake, nertz_left=left) for seat, (lake, left) in enumerate(counts)]
        left_out = range(len(counts), len(self.now.seats))
        self.correct(self.now.record.next_hand, counts=counts, callers=callers, left_out=left_out)

    def correct(self, hand=1, **fields):
        self.do(CorrectHand, hand=hand, **{"confirmed": True} | fields)

    def count(self, seat, hand=1, **counts):
        self.correct(hand, counts=[Counted(seat=seat, **counts)])

    def decide(self, decision, hand=1):
        self.do(Decide, hand=hand, decision=decision, confirmed=True)

    def undo(self, entry=None):
        self.do(UndoEntry, entry=entry or len(self.now.record.log), confirmed=True)


@pytest.fixture(scope="session")
def scripted():
    return Scripted


@pytest.fixture(scope="session")
def send():
    """Call it with a client, a game's id, a kind of command and its fields. Any `players` are saved first."""

    def send(client, game, kind, **fields):
        for name in fields.get("players", ()):
            send(client, game, "add_person", person=name, name=name)
        return client.post("commands", json={"kind": kind, "game": game, **fields})

    return send


@pytest.fixture
def start_server(home):
    """Each call stops the last server, and starts another on the same store. Its "Wi-Fi" is loopback too."""
    with ExitStack() as running:

        def start(webcams=None):
            running.close()
            return running.enter_context(serving(home, 0, webcams or Webcams(list), lambda: ["127.0.0.1"]))

        yield start


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def connect():
    with ExitStack() as clients:
        yield lambda url, **options: clients.enter_context(
            httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS, **options)
        )


@pytest.fixture
def host(server, connect):
    return connect(f"{server.url}/api/private")


@pytest.fixture(scope="session")
def demo_sightings(demo_video):
    """Each item's time, with what was seen or heard in it."""
    watcher = Watcher(CardRecognizer())
    with Recording(demo_video) as recording:
        return [(item.t, watcher.watch(item) if isinstance(item, Frame) else [item]) for item in recording]


@pytest.fixture(scope="session")
def demo_scored(demo_sightings):
    """The demo's one hand, judged in one go as `score` does."""
    referee = Referee(CASUAL)
    for _, sightings in demo_sightings:
        for sighting in sightings:
            referee.feed(sighting)
    return judge_game(referee.game()).hands[0]


@pytest.fixture(scope="session")
def analysed_home(demo_video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysed")
    with pytest.MonkeyPatch.context() as patch, Session(folder) as session:
        patch.setenv("NERTZCAM_HOME", str(folder))
        RecordingScan(session, open_game(session, [demo_video]).id, CardRecognizer(), lambda: None).run()
    return folder


@pytest.fixture
def analysed(analysed_home, home):
    """The test's own store already holds the demo."""
    shutil.copytree(analysed_home, home)
