"""Find voices by their loudness alone. No words are recognised."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from nertz_vision.media.sound import Loudness

_WINDOWS_A_WORD = 6  # A card's snap is shorter.
_LEAST_RISE = 3.5  # In decibels.
_LEAST_SHOUT = 9.0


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
