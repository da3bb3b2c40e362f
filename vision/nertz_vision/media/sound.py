"""Sound, reduced to the one thing that the referee hears: how loud it is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WINDOW_SECONDS = 0.05  # Shorter than a syllable, so the start of a shout is sharp; longer than a card's snap.
SILENCE_DECIBELS = -90.0  # A muted microphone, with its dither. The quietest room is louder.
SAMPLE_RATE = 24_000
"""Of sound that is played back, which need only carry voices."""


@dataclass(frozen=True, slots=True)
class Loudness:
    """The mean power of the window that starts at `t` seconds, in decibels relative to full scale."""

    t: float
    decibels: float


class LoudnessMeter:
    """Cuts blocks of samples into windows, on a grid that starts at time zero. Sound before that is dropped."""

    def __init__(self) -> None:
        self._window = 0
        self._energy = 0.0
        self._count = 0

    def add(self, t: float, samples: NDArray[np.float32], rate: int) -> list[Loudness]:
        """Take samples from -1 to 1, shaped (length, channels) and starting at `t`; return the windows they finish."""
        finished = []
        start = max(0, round(-t * rate))
        while start < len(samples):
            window = math.floor((t + (start + 0.5) / rate) / WINDOW_SECONDS)
            stop = max(start + 1, round(((window + 1) * WINDOW_SECONDS - t) * rate))
            if window > self._window:
                finished += self.flush()
                self._window = window
            part = samples[start:stop]
            self._energy += float(np.vdot(part, part))
            self._count += part.size
            start = stop
        return finished

    def flush(self) -> list[Loudness]:
        """Finish the window in progress. Digital silence is no sound, and gives no window."""
        energy, count = self._energy, self._count
        self._energy, self._count = 0.0, 0
        if count == 0 or not 10 ** (SILENCE_DECIBELS / 10) < energy / count < math.inf:
            return []
        return [Loudness(self._window * WINDOW_SECONDS, 10 * math.log10(energy / count))]
