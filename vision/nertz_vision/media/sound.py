"""Sound, in short windows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

import av
import numpy as np
from numpy.typing import NDArray

WINDOW_SECONDS = 0.05  # Shorter than a syllable, so the start of a shout is sharp; longer than a card's snap.
SILENCE_DECIBELS = -90.0  # A muted microphone, with its dither. The quietest room is louder.
SAMPLE_RATE = 24_000
"""Of sound that is played back, which need only carry voices."""


@dataclass(frozen=True, slots=True)
class Loudness:
    """The mean power of the window that starts at `t` seconds, in decibels relative to full scale.

    Until it has been listened to for words, it also has its `samples`, in mono at `rate`.
    """

    t: float
    decibels: float
    samples: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)
    rate: int = field(default=0, compare=False, repr=False)


def resampler(layout: str | None = None, rate: int | None = None) -> Callable[[av.AudioFrame], list[av.AudioFrame]]:
    """Converts to packed floats. FFmpeg's own accepts only the kind of frame that it saw first, and streams change."""
    for_kind = cache(lambda *_: av.AudioResampler("flt", layout, rate))
    return lambda frame: for_kind(frame.format.name, frame.layout.name, frame.sample_rate).resample(frame)


def mono_frame(samples: NDArray[np.float32], rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
    frame.sample_rate = rate
    return frame


class LoudnessMeter:
    """Cuts blocks of samples into windows, on a grid that starts at time zero. Sound before that is dropped."""

    def __init__(self) -> None:
        self._window = self._rate = 0
        self._parts: list[NDArray[np.float32]] = []
        self._to_floats = resampler()

    def add_frame(self, t: float, frame: av.AudioFrame) -> Iterator[Loudness]:
        for block in self._to_floats(frame):
            yield from self.add(t, np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1), block.rate)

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
            self._parts.append(samples[start:stop])
            self._rate, start = rate, stop
        return finished

    def flush(self) -> list[Loudness]:
        """Finish the window in progress. Digital silence is no sound, and gives no window."""
        parts, self._parts = self._parts, []
        power = sum(float(np.vdot(part, part)) for part in parts) / max(sum(part.size for part in parts), 1)
        if not 10 ** (SILENCE_DECIBELS / 10) < power < math.inf:
            return []
        mono = np.concatenate([part.mean(1) for part in parts])
        return [Loudness(self._window * WINDOW_SECONDS, 10 * math.log10(power), mono, self._rate)]
