"""The keyword spotter: a front end that describes speech, and a small head that knows one word."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nertz_models.pose import Vector
from nertz_models.runtime import WEIGHTS, open_on

RATE = 16_000
FRAME, HOP = 400, 160
STEP = 4 * HOP
"""The networks give one result for every so many samples."""
FRONT_STEPS, HEAD_STEPS = 19, 17
"""How many steps go into each result of the front end, and how many of those results into each of the head's."""
EMBEDDING = 96
"""The features that come first are Google's speech embedding. All are standardised."""
DESCRIPTION = 3 * EMBEDDING

_WINDOW = np.hanning(FRAME + 1)[:-1].astype(np.float32)
_OVERLAP = (FRONT_STEPS - 1) * STEP + FRAME - HOP
_LEAST_STEPS = 3  # Each run goes over the overlap again, so shorter ones would cost more.


class Step(NamedTuple):
    """The `chance` that the word has just ended at `t`, and if so, when it `began`.

    The `description` of the last second is a unit vector, which is much the same whenever the same word is said.
    """

    t: float
    chance: float
    began: float
    description: Vector


class Spotter:
    """Follows one stream of mono sound at `RATE`."""

    def __init__(self, head: Path = WEIGHTS / "word.onnx") -> None:
        self._front, self._head = (open_on(path, threads=1) for path in (WEIGHTS / "speech.onnx", head))
        self._samples = np.zeros(_OVERLAP, np.float32)
        self._features = self._front(spectra(np.zeros(_OVERLAP + HEAD_STEPS * STEP, np.float32)))[0]

    def add(self, samples: Vector, end: float) -> list[Step]:
        """Take the samples that run up to the time `end`."""
        self._samples = np.concatenate([self._samples, samples])
        count, spare = divmod(len(self._samples) - _OVERLAP, STEP)
        if count < _LEAST_STEPS:
            return []
        (new,) = self._front(spectra(self._samples[: _OVERLAP + count * STEP]))
        self._samples = self._samples[count * STEP :]
        self._features = np.vstack([self._features[1 - HEAD_STEPS :], new])
        log_odds, ages = self._head(self._features.T[None])[0][0]
        times = end - (spare + STEP * np.arange(count)[::-1]) / RATE
        sounds = np.hstack([self._features[HEAD_STEPS - 1 - ago :][:count, :EMBEDDING] for ago in (0, 4, 8)])
        sounds /= np.linalg.norm(sounds, axis=1, keepdims=True)
        return list(map(Step, times.tolist(), expit(log_odds).tolist(), (times - ages).tolist(), sounds))


def spectra(samples: Vector) -> Vector:
    """The front end's input: the power in 257 bands, for each hop."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, FRAME)[::HOP]
    power: Vector = np.square(abs(np.fft.rfft(frames * _WINDOW, 512)), dtype=np.float32)
    return power
