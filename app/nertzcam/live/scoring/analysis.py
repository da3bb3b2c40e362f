"""Run the watcher and the referee on what the camera gives, as `score` does on a file."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nertz_vision.hearing import Listener
from nertz_vision.media import Frame, Loudness
from nertz_vision.sightings import Sighting, TableLost
from nertz_vision.watcher import Watcher
from nertzcam.household.decks import Decks
from nertzcam.live.capture.sources.source import Item
from nertzcam.live.recording.recorder import Segment
from nertzcam.live.scoring.scorer import Scorer
from nertzcam.live.visible_cards import VisibleCard, visible_cards
from nertzcam.session import Session
from nertzcam.session.buttons import ENDINGS, Button
from nertzcam.session.reports import stop_watching

_UPDATE_SECONDS = 0.3
_SLOWEST_UPDATE_SECONDS = 2.0
_REST = 10  # Accounts are spaced by this many times what they cost, which leaves most of the time for watching.
_LONGEST_HAND_SECONDS = 30 * 60
_NEARLY_SECONDS = 0.5
_SOON_SECONDS = 3  # People wait this long for the scores before they start to count.


class _Press(NamedTuple):
    button: Button
    t: float
    after: float


class Analysis:
    def __init__(self, decks: Decks, session: Session, is_behind: Callable[[], bool]) -> None:
        self.scorer = Scorer(session, 0)
        self.visible_cards: list[VisibleCard] = []
        self.lost_at = -math.inf
        """When the camera was last found to have moved off the table."""
        self.updated_at = 0.0
        self.is_checking = False
        """The referee rests while the table is checked, so that the cards laid out for that are in no hand."""
        self._decks, self._session, self._watcher = decks, session, Watcher(decks.recognizer)
        self._listener = Listener(decks.calls)
        self._lock = threading.Lock()
        self._due, self._cost, self._is_behind = 0.0, 0.0, is_behind
        self._unwatched: Segment | None = None
        """The segment being recorded while the referee is off."""
        self._has_started = False
        self._presses = deque[_Press]()

    @property
    def is_refereeing(self) -> bool:
        return self._unwatched is None

    @property
    def segment(self) -> Segment | None:
        return self._unwatched or self.scorer.segment

    @property
    def frozen_seconds(self) -> float:
        return self._watcher.freezes.seconds

    @property
    def is_paused(self) -> bool:
        """At the table, so that people can resume before the referee has reached their pause."""
        waiting = self._presses.copy()
        return waiting[-1].button == "pause" if waiting else self.scorer.is_paused

    @property
    def may_be_called(self) -> bool:
        return self.scorer.may_be_called or any(press.button in ENDINGS for press in self._presses.copy())

    def mark_start(self) -> None:
        """With the referee off, only people can say where a hand starts. What was filmed before that is dropped."""
        with self._lock:
            if self._unwatched and not self._has_started:
                self._unwatched, self._has_started = Segment(idle_seconds=_LONGEST_HAND_SECONDS), True

    def mark_end(self, game_id: str, hand_id: int) -> None:
        """With the referee off, what has been filmed is this hand."""
        with self._lock:
            if self._unwatched:
                self._unwatched.hand = game_id, hand_id
                self._unwatched, self._has_started = Segment(idle_seconds=_LONGEST_HAND_SECONDS), False

    @contextmanager
    def paused(self) -> Iterator[Scorer]:
        """Pause the analysis, so that another thread can pass people's answers to the scorer."""
        with self._lock:
            yield self.scorer

    def press(self, button: Button, t: float, after: float) -> None:
        """A button that was pressed at `t` takes effect once the pictures up to `after` have been watched."""
        with self._lock:
            if button == "resume":
                self._presses = deque(press for press in self._presses if press.button not in ENDINGS)
                self.scorer.stop_awaiting()
            self._presses.append(_Press(button, t, after))
            self._take_presses()
            if button in ENDINGS and after > self.scorer.now + _SOON_SECONDS:
                self.scorer.await_end()

    def feed(self, item: Item) -> list[Sighting]:
        """Give the referee what is seen or heard in the item, and return that."""
        sightings = []
        if isinstance(item, Frame):
            self._follow_switch(item.t)
            if self.is_refereeing:
                return self._watch(item)
            self.scorer.now = item.t
        elif isinstance(item, Loudness) and self.is_refereeing:
            sightings = self._listener.hear(item)
            with self._lock:
                for sighting in sightings:
                    self.scorer.feed(sighting)
        return sightings

    def finish(self) -> None:
        """The pictures have run out, so the hand in play is over."""
        with self._lock:
            self.scorer.update(last=True)
            self._learn()

    def _follow_switch(self, t: float) -> None:
        snapshot = self._session.snapshot
        wanted = (snapshot.preferences.options.referee or snapshot.current.record.demo) and not self.is_checking
        if wanted == self.is_refereeing:
            return
        with self._lock:
            self._session.write(stop_watching)
            self._start_afresh(t)
            self._unwatched = None if wanted else Segment(idle_seconds=_LONGEST_HAND_SECONDS)

    def _start_afresh(self, t: float) -> None:
        self._watcher, self.scorer = Watcher(self._decks.recognizer), Scorer(self._session, t)
        self.visible_cards, self._has_started = [], False

    def _watch(self, frame: Frame) -> list[Sighting]:
        sightings = self._watcher.watch(frame)
        if any(isinstance(sighting, TableLost) for sighting in sightings):
            self.lost_at = frame.t
        with self._lock:
            scorer = self.scorer
            is_due, swept = self._is_due(frame.t), scorer.referee.hands_swept
            scorer.now = frame.t
            for sighting in sightings:
                scorer.feed(sighting)
            if scorer.referee.hands_swept > swept:
                self._learn()
                self._update(frame.t)
            elif is_due:
                self._update(frame.t)
            self._take_presses()
        return sightings

    def _take_presses(self) -> None:
        while any(press.after <= self.scorer.now + _NEARLY_SECONDS for press in self._presses):
            button, t, _ = self._presses.popleft()
            self.scorer.press(button, t)

    def _is_due(self, t: float) -> bool:
        """Whether to ask the referee for an account now.

        Routine ones are rarer while the analysis is behind. One is put off if a call could come due while it ran.
        """
        due = self.updated_at + _SLOWEST_UPDATE_SECONDS if self._is_behind() else self._due
        return self.scorer.awaits_verdict(t) or (t >= due and not self.scorer.awaits_verdict(t + self._cost))

    def _update(self, t: float) -> None:
        began = time.thread_time()
        self.scorer.update()
        self.visible_cards, self.updated_at = visible_cards(self.scorer.referee), t
        self._cost = time.thread_time() - began
        self._due = t + min(max(_REST * self._cost, _UPDATE_SECONDS), _SLOWEST_UPDATE_SECONDS)
        if self.scorer.is_outdated:
            self._start_afresh(t)

    def _learn(self) -> None:
        if not self._session.current.record.demo:  # The bots' decks and voices are not the household's.
            self._decks.learn_from_play(self.scorer.referee)
            self._listener.learn(self.scorer.referee.game())
