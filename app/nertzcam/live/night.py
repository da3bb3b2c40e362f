"""An evening's play: the camera that is chosen, and the commands that concern it too."""

import threading
from contextlib import nullcontext
from typing import Literal

from nertz_engine import InputError
from nertzcam.household.decks import Decks
from nertzcam.live.capture.choosing import source_for
from nertzcam.live.capture.sources.file import Demo
from nertzcam.live.capture.sources.source import CameraSource
from nertzcam.live.capture.sources.webcam import Webcams
from nertzcam.live.countdown import Countdowns
from nertzcam.live.pipeline import Pipeline
from nertzcam.record.fields import Speaker
from nertzcam.session import Session, UnconfirmedError
from nertzcam.session.buttons import Press
from nertzcam.session.command import Command
from nertzcam.session.draft import Draft
from nertzcam.session.games import DeleteGame, NextGame, set_demo
from nertzcam.session.hands import CorrectHand
from nertzcam.session.places import forget_places, unmatched_hands
from nertzcam.session.reports import stop_watching
from nertzcam.store.preferences import CameraChoice


class GameNight:
    def __init__(self, session: Session, webcams: Webcams | None = None) -> None:
        self.session, self.webcams, self.decks = session, webcams or Webcams(), Decks()
        self.pipeline: Pipeline | None = None
        self.choice: CameraChoice | None = None
        self.countdowns = Countdowns()
        self._changing_camera = threading.RLock()

    def is_in_play(self) -> bool:
        return self.pipeline is not None and self.session.current.is_in_play

    def check_change(self, choice: CameraChoice | None) -> None:
        """Raise if people should be asked before the camera is changed to this."""
        if not self.pipeline or choice == self.choice or self.session.current.record.demo:
            return
        if self.pipeline.delay:
            consequence = "The referee is still catching up, and would miss what it has not watched yet."
            raise UnconfirmedError(consequence, "Change the camera")
        if self.is_in_play() and self._is_running():
            number = len(self.session.current.hands)
            consequence = f"Hand {number} is being played. The camera would lose track of it, and so of its counts."
            raise UnconfirmedError(consequence, "Change the camera")
        if unmatched_hands(self.session.current):
            consequence = "No one has said whose cards are whose. You would have to count those hands yourselves."
            raise UnconfirmedError(consequence, "Change the camera")

    def check_turning_referee_off(self) -> None:
        if self.is_in_play() and not self.session.current.record.demo:
            number = len(self.session.current.hands)
            consequence = f"Hand {number} is being played. It would be cut short, and you would count it yourselves."
            raise UnconfirmedError(consequence, "Turn the referee off")

    def count_down(self, to: Literal["go", "burn"], after: int) -> None:
        """`after` is the last countdown that the page saw, so that several taps at once make one."""
        with self._changing_camera:
            if after != self.countdowns.latest.number:
                return
            if to == "burn":
                self.countdowns.burn(self.session.current)
                return
            self.countdowns.start(self.session.current)
            if self.pipeline:
                self.pipeline.analysis.mark_start()

    def choose(self, choice: CameraChoice | None) -> None:
        """Change the camera. A bad choice leaves the last one running, and so does choosing that one again."""
        source = source_for(choice, self.webcams, self.session.folder) if choice else None
        with self._changing_camera:
            if choice and choice == self.choice and self._is_running():
                return
            self.watch(source, is_new=not choice or choice != self.session.snapshot.preferences.camera)
            self.choice = choice
            # A recording is not remembered: played again at the next start, its hands would count twice.
            if not choice or choice.kind not in ("file", "demo"):
                self.session.write(Draft.prefer, camera=choice)
            if choice and choice.kind == "stream":
                self.session.write(Draft.prefer, stream=choice.address)

    def watch(self, source: CameraSource | None, is_new: bool = False) -> None:
        """If the camera `is_new`, where people sat in the last one's picture says nothing."""
        with self._changing_camera:
            self.stop()
            self.session.write(set_demo, isinstance(source, Demo))
            if is_new:
                self.session.write(forget_places)
            self.pipeline = Pipeline(source, self.decks, self.session) if source else None

    def stop(self) -> None:
        with self._changing_camera:
            if self.pipeline:
                self.pipeline.stop()
                self.session.write(stop_watching)
            self.pipeline = self.choice = None

    def do(self, command: Command, by: Speaker = "host") -> bool:
        """As `Session.do`, and the referee has taken it in by the time that this returns, unless it is behind."""
        if isinstance(command, Press):
            return self._press(command, by)
        if isinstance(command, NextGame | DeleteGame):  # The referee must not be seating a row in a game that goes.
            with self._changing_camera, self.pipeline.analysis.paused() if self.pipeline else nullcontext():
                return self.session.do(command, by)
        is_next = (
            isinstance(command, CorrectHand)
            and command.counts
            and not self.session.game(command.game).hand(command.hand)
        )
        if is_next and (pipeline := self.pipeline) and pipeline.is_a_hand_behind:
            consequence = "The referee is still catching up. If it saw this hand too, the hand would count twice."
            command.confirm(consequence, "Add the hand")
        is_new = self.session.do(command, by)
        with self._changing_camera:
            game = self.session.current
            if self.pipeline and is_new and isinstance(command, CorrectHand) and command.has_added_a_hand(game):
                self.pipeline.analysis.mark_end(game.id, game.hands[-1].id)
            if self.pipeline and not self.pipeline.fault and command.game == game.id:
                with self.pipeline.analysis.paused() as scorer:
                    scorer.catch_up()
        return is_new

    def _press(self, press: Press, by: Speaker) -> bool:
        with self._changing_camera:
            if not self.pipeline or (self.pipeline.capture.state == "ended" and self.pipeline.finished.is_set()):
                raise InputError("The camera sees no hand in play; type the hand in instead.")
            t = self.pipeline.capture.now()
            if is_new := self.session.do(press.at(t + self.pipeline.analysis.scorer.clock_shift), by):
                self.pipeline.press(press.button, t)
        return is_new

    def _is_running(self) -> bool:
        pipeline = self.pipeline
        return pipeline is not None and not pipeline.fault and pipeline.capture.state not in ("ended", "failed")
