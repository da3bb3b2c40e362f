"""The threads that run while a camera is chosen."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from nertz_vision.watcher.watcher import SAMPLE_SECONDS
from nertzcam.household.decks import Decks
from nertzcam.live.advice import picture as advice
from nertzcam.live.capture.backlog import Backlog
from nertzcam.live.capture.capture import Capture
from nertzcam.live.capture.sources.source import CameraSource, Item
from nertzcam.live.recording.encoder import Encoder
from nertzcam.live.recording.recorder import Recorder
from nertzcam.live.scoring.analysis import Analysis
from nertzcam.session import Session
from nertzcam.session.buttons import Button

_FRAME_SECONDS = 0.025  # A faster camera is encoded at about 30 frames a second.
_BEHIND_SECONDS = 0.6
_FAR_BEHIND_SECONDS = 4
_FROZEN_SECONDS = 3
_RECENT_SECONDS = 20
_QUICKEST_HAND_SECONDS = 30

_log = logging.getLogger(__name__)


class Pipeline:
    def __init__(self, source: CameraSource, decks: Decks, session: Session) -> None:
        self.backlog = Backlog(session.folder, source.can_wait)
        self.capture = Capture(source, self._deliver)
        self.analysis = Analysis(decks, session, self._is_behind)
        self.recorder = Recorder(session)
        self.fault: str | None = None
        self.finished = threading.Event()
        """Set once all of a recording has been scored, or the work has stopped for any other reason."""
        self._encoder = Encoder(self.backlog.put, self._frame_spacing, source.can_wait)
        self._video_fault: str | None = None
        self._session = session
        self._stop = threading.Event()
        self._analysing = threading.Thread(target=self._analyse, name="analysis", daemon=True)
        self._capturing = threading.Thread(target=self._capture, name="capture", daemon=True)
        self._analysing.start()
        self._capturing.start()

    @property
    def lag(self) -> float:
        """How many seconds the referee is behind the table, or behind the last picture if the camera is lost."""
        reached = self.capture.now() if self.capture.state == "live" else self.backlog.newest
        return max(reached - self.analysis.scorer.now, 0)

    @property
    def delay(self) -> str | None:
        """What to tell the table, if the referee is far behind."""
        if (lag := self.lag) < _FAR_BEHIND_SECONDS or self.capture.source.can_wait or self.finished.is_set():
            return None
        if self.backlog.newest < self.backlog.skipped_until + _RECENT_SECONDS:
            return f"The referee is {lag:.0f} s behind, and is missing some play. Close other apps, and check the disk."
        return f"The referee is {lag:.0f} s behind, and will catch up. It helps to plug in and close other apps."

    @property
    def is_a_hand_behind(self) -> bool:
        return bool(self.delay) and self.lag > _QUICKEST_HAND_SECONDS and self.analysis.is_refereeing

    @property
    def may_be_called(self) -> bool:
        """Whether the table may have had a call that the game does not show yet."""
        is_unwatched = self.is_a_hand_behind or (bool(self.delay) and self._session.current.is_in_play)
        return (is_unwatched or self.analysis.may_be_called) and not self.analysis.scorer.awaits_end

    @property
    def video_trouble(self) -> str | None:
        if self.analysis.frozen_seconds > _FROZEN_SECONDS:
            return "The camera's picture is frozen, so the referee sees no play. Restart the camera."
        return self._video_fault or self.recorder.trouble

    def press(self, button: Button, t: float) -> None:
        """Queue a press behind the frames that came before it, unless the analysis has stopped."""
        self.analysis.press(button, t, after=-math.inf if self.finished.is_set() else self.backlog.newest)

    def advice(self) -> Iterator[advice.Advice]:
        if self.fault or not (frame := self.capture.latest) or self.capture.state != "live":
            yield advice.Advice(advice.NO_PICTURE.kind, self.fault) if self.fault else advice.NO_PICTURE
        else:
            if frame.t < self.analysis.lost_at + _RECENT_SECONDS:
                yield advice.Advice("moved", "The camera moved, and the table was lost. Fix it so that it stays put.")
            if self.analysis.is_refereeing or self.analysis.is_checking:
                yield from advice.on_picture(frame, self.analysis.visible_cards)
            yield from advice.on_frame_rate(self.capture.frame_rate)
            if not self.capture.has_sound and frame.t > 3:
                text = (
                    "There is no sound, so a call shows only once play stops. The Nertz button is quicker. "
                    "If there is a microphone, unmute it and allow it in the privacy settings."
                )
                yield advice.Advice("silent", text)

    def stop(self) -> None:
        self._stop.set()
        self.backlog.close(discard=True)
        self._analysing.join()
        self._capturing.join(1)  # It may be waiting on a dead camera, and delivers nothing more.

    def _is_behind(self) -> bool:
        return self.backlog.newest > self.analysis.scorer.now + _BEHIND_SECONDS and not self.capture.source.can_wait

    def _frame_spacing(self) -> float:
        """Only the analysis knows whether a hand is being dealt, so while it is behind, encoding never stops.

        It does go at half the rate then, which leaves time to catch up.
        """
        lag = self.backlog.newest - self.analysis.scorer.now
        is_wanted = lag > _BEHIND_SECONDS or (self.analysis.segment and not self.recorder.trouble)
        can_save = self._session.snapshot.preferences.options.save_video and not (self.fault or self._video_fault)
        if not (is_wanted and can_save):
            return math.inf
        return SAMPLE_SECONDS if self._is_behind() else _FRAME_SECONDS

    def _capture(self) -> None:
        with self._reporting_faults():
            self.capture.run(self._stop)
        with self._reporting_video_faults():
            self._encoder.close()
        self.backlog.close()

    def _deliver(self, item: Item) -> None:
        with self._reporting_video_faults():
            self._encoder.add(item)
        self.backlog.put(item)

    def _analyse(self) -> None:
        with self._reporting_faults():
            for item in iter(self.backlog.get, None):
                sightings = self.analysis.feed(item)
                with self._reporting_video_faults():
                    self.recorder.add(item, sightings, None if self._video_fault else self.analysis.segment)
                self.capture.source.holds_focus = self._session.current.is_in_play
            if not self._stop.is_set() and not self.fault:
                self.analysis.finish()
        self.backlog.close(discard=True)
        with self._reporting_video_faults():
            self.recorder.finish()
        self.finished.set()

    @contextmanager
    def _reporting_video_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            _log.exception("Saving the video failed.")
            self._video_fault = "Video stopped on a fault, which the terminal shows. Scoring goes on."

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        """A thread that died unnoticed would leave a frozen scoreboard that looks alive."""
        try:
            yield
        except Exception:
            _log.exception("The referee failed.")
            self.fault = "The referee stopped on a fault, which the terminal shows. Choose the camera again in Set-up."
