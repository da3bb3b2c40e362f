"""Find voices by their loudness, and tell which of them said the word."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from nertz_vision.media.sound import Loudness
from nertz_vision.sightings import LIKELY_WORD, Word
from nertz_vision.tracking import Span

_WINDOWS_A_WORD = 6  # A card's snap is shorter.
_LEAST_RISE = 3.5  # In decibels.
_LEAST_SHOUT = 9.0
_VERDICT_SECONDS = 1.65  # The referee takes a shout for the call once play has stopped for this long.
_SAME_MOMENT_SECONDS = 0.5
_SEARCH_SECONDS = 0.19  # A shout matters only a second or more later, so not every window needs a search.


class Voice(NamedTuple):
    """Someone began to speak at `t`, `decibels_over` the table's usual noise. `word` is the chance of "Nertz"."""

    t: float
    decibels_over: float
    word: float = 0.0

    @property
    def is_shout(self) -> bool:
        return self.decibels_over > _LEAST_SHOUT


def find_voices(sound: Sequence[Loudness], words: Sequence[Word], during: Span) -> list[Voice]:
    """A word is timed by the rise in loudness at its start, if there is one: that is the sharper of the two."""
    first, last = (bisect_left(sound, t, key=lambda window: window.t) for t in during)
    voices = _rises(sound[first:last])
    for word in (word for word in words if during.earliest < word.t < during.latest):
        near = (voice for voice in voices if abs(voice.t - word.t) < _SAME_MOMENT_SECONDS)
        voice = min(near, key=lambda voice: abs(voice.t - word.t), default=Voice(word.t, 0))
        voices = [*(other for other in voices if other is not voice), voice._replace(word=word.chance)]
    return sorted(voices)


def _rises(sound: Sequence[Loudness]) -> list[Voice]:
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


class ShoutDetector:
    """Notices shouts and the word as they happen, so that the referee is asked at the right moment about the call."""

    def __init__(self) -> None:
        self._recent: deque[Loudness] = deque(maxlen=400)
        self._shouts: dict[float, float] = {}
        """When the verdict on each is due."""
        self._word: dict[float, float] = {}
        self._searched = -math.inf

    def hear_word(self, word: Word, now: float) -> None:
        """Its verdict is due with the first picture after `now`, which may be ahead of the sound."""
        if word.chance > LIKELY_WORD:
            self._word = {word.t: math.nextafter(now, math.inf)}

    def hear(self, sound: Loudness) -> None:
        self._recent.append(sound)
        if sound.t > self._searched + _SEARCH_SECONDS:
            self._searched = sound.t
            shouts = (voice.t for voice in _rises(list(self._recent)) if voice.is_shout)
            self._shouts = {t: t + _VERDICT_SECONDS for t in shouts}

    def heard_shout(self, t: float) -> bool:
        return any(abs(shout - t) < _SAME_MOMENT_SECONDS for shout in self._shouts | self._word)

    def verdict_due(self, since: float, now: float) -> bool:
        return any(since < due <= now for due in (*self._shouts.values(), *self._word.values()))
