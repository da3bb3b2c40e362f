"""Hear the word as it is said."""

import math
from collections import deque

import numpy as np

from nertz_engine import Call, Game, Question
from nertz_engine.topics import CALL_TOPICS
from nertz_models.pose import Vector
from nertz_models.spotter import RATE, STEP, Spotter, Step
from nertz_vision.hearing.learned import LearnedCalls
from nertz_vision.media.sound import WINDOW_SECONDS, Loudness, mono_frame, resampler
from nertz_vision.sightings import LIKELY_WORD, Sighting, Word

_LEAST_CHANCE, _CERTAIN = 0.1, 0.9
_PEAK_SECONDS = 0.1  # How long a word waits for a better step.
_SAME_WORD_SECONDS = 0.5
_CALL_SECONDS = 0.72  # A call is described this long after it began.
_KEPT_SECONDS = 300  # A call is learned only when its hand has been counted and swept.
_LONGEST_SILENCE = 1.5  # The spotter remembers no further back.


class Listener:
    """Turns one stream of sound into sightings. It goes by the sound's own times, as the watcher does."""

    def __init__(self, learned: LearnedCalls, spotter: Spotter | None = None) -> None:
        self._learned, self._spotter = learned, spotter or Spotter()
        self._resample = resampler("mono", RATE)
        self._steps = deque[Step](maxlen=_KEPT_SECONDS * RATE // STEP)
        self._best: Step | None = None
        self._end = self._to_beat = 0.0
        self._said = self._called = -math.inf

    def hear(self, window: Loudness) -> list[Sighting]:
        """The window without its samples, and any word that has just ended."""
        sightings: list[Sighting] = [Loudness(window.t, window.decibels)]
        if window.samples is not None:
            # Digital silence has no windows, and a microphone that suppresses noise gives it between words.
            if (silence := min(window.t - self._end, _LONGEST_SILENCE)) > WINDOW_SECONDS / 2:
                sightings += self._spot(np.zeros(round(silence * RATE), np.float32), self._end + silence)
            self._end = window.t + WINDOW_SECONDS
            for block in self._resample(mono_frame(window.samples, window.rate)):
                sightings += self._spot(block.to_ndarray().ravel(), self._end)
        return sightings

    def learn(self, game: Game) -> None:
        """Learn the call of the last hand, which is over, if the referee has no doubt that it was the call."""
        events = game.hands[-1].events if game.hands else ()
        called = max((event.t for event in events if isinstance(event, Call)), default=-math.inf)
        is_doubted = any(isinstance(event, Question) and event.topic in CALL_TOPICS for event in events)
        if called > self._called + _CALL_SECONDS and not is_doubted:
            self._called = called
            after = np.array([step.t for step in self._steps]) - self._called - _CALL_SECONDS
            if abs(after).min(initial=math.inf) < STEP / RATE:
                sounds = np.array([step.description for step in self._steps])
                self._learned.add(sounds[abs(after).argmin()], sounds[abs(after) > _CALL_SECONDS])

    def _spot(self, samples: Vector, end: float) -> list[Word]:
        words = []
        for step in self._spotter.add(samples, end):
            self._steps.append(step)
            if (chance := self._learned.chance(step.description)) > step.chance:
                step = step._replace(chance=chance, began=step.t - _CALL_SECONDS)
            least = self._to_beat if step.t < self._said + _SAME_WORD_SECONDS else _LEAST_CHANCE
            if step.chance > (self._best.chance if self._best else least):
                self._best = step
            if (best := self._best) and (best.chance > _CERTAIN or step.t > best.t + _PEAK_SECONDS):
                words.append(Word(round(max(best.began, 0), 2), round(best.chance, 3)))
                # A word is given out once, unless it was weak at first and is then heard.
                self._best, self._said, self._to_beat = None, best.t, LIKELY_WORD if best.chance < LIKELY_WORD else 1
        return words
