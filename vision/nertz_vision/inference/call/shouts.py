"""Find voices by their loudness alone. No words are recognised."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from nertz_vision.media.sound import Loudness

_WINDOWS_A_WORD = 6  # A card's snap is shorter.
_LEAST_RISE = 3.5  # In decibels.
_LEAST_SHOUT = 9.0
_VERDICT_SECONDS = 1.65  # The referee takes a shout for the call once play has stopped for this long.
_SAME_MOMENT_SECONDS = 0.5
_SEARCH_SECONDS = 0.19  # A shout matters only a second or more later, so not every window needs a search.


class Voice(NamedTuple):
    """Someone began to speak at `t`, `decibels_over` the table's usual noise."""

    t: float
    decibels_over: float

    @property
    def is_shout(self) -> bool:
        return self.decibels_over > _LEAST_SHOUT


def find_voices(sound: Sequence[Loudness]) -> list[Voice]:
    """Each rise in loudness that lasts as long as a word, even over another voice."""
    if len(sound) <= 2 * _WINDOWS_A_WORD:
        return []
    levels = np.array([window.decibels for window in sound])
    words = np.sort(np.lib.stride_tricks.sliding_window_view(levels, _WINDOWS_A_WORD))[:, 1:-1].mean(1)
    rises = words[_WINDOWS_A_WORD:] - words[:-_WINDOWS_A_WORD]
    over = words[_WINDOWS_A_WORD:] - np.quantile(words, 0.3)
    sharpest = rises == maximum_filter1d(rises, _WINDOWS_A_WORD + 3)
    starts = np.flatnonzero(sharpest & (rises > _LEAST_RISE) & (over > _LEAST_RISE))
    starts = starts[np.diff(starts, prepend=-_WINDOWS_A_WORD) >= _WINDOWS_A_WORD]
    return [Voice(sound[n + _WINDOWS_A_WORD].t, float(over[n : n + 3].max())) for n in starts.tolist()]


def find_shouts(sound: Sequence[Loudness]) -> list[Voice]:
    return [voice for voice in find_voices(sound) if voice.is_shout]


class ShoutDetector:
    """Notices shouts as they happen, so that the referee is asked at the right moment whether one was the call."""

    def __init__(self) -> None:
        self._recent: deque[Loudness] = deque(maxlen=400)
        self._shouts: list[float] = []
        self._searched = -math.inf

    def hear(self, loudness: Loudness) -> None:
        self._recent.append(loudness)
        if loudness.t > self._searched + _SEARCH_SECONDS:
            self._searched = loudness.t
            self._shouts = [shout.t for shout in find_shouts(list(self._recent))]

    def heard_shout(self, t: float) -> bool:
        return any(abs(shout - t) < _SAME_MOMENT_SECONDS for shout in self._shouts)

    def verdict_due(self, since: float, now: float) -> bool:
        return any(since < shout + _VERDICT_SECONDS <= now for shout in self._shouts)
