"""What the microphone hears: the room, cards landing, talk and shouts. The voices say no words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.voices import Shout

RATE = 16_000

Samples = NDArray[np.floating]

# The first three resonances of the mouth, in hertz. The last vowel is that of "Nertz".
_VOWELS = np.array([(730, 1090, 2440), (270, 2290, 3010), (530, 1840, 2480), (300, 870, 2240), (490, 1350, 1690)])
_RESONANCE_WIDTH_HZ = 110
_HARMONICS = np.arange(1, 25)
_SECONDS_BETWEEN_REMARKS = 6


class _Voice(NamedTuple):
    pitch_hz: float
    loudness: float


def record(stage: StagedGame, rng: np.random.Generator) -> Samples:
    """Mono samples from -1 to 1, `RATE` a second."""
    track = _hum(rng, round(stage.seconds * RATE)) * rng.uniform(0.002, 0.008)
    voices = [_Voice(rng.uniform(95, 240), rng.uniform(0.7, 1.2)) for _ in stage.layout.mats]
    for t in stage.changes:
        _mix(track, t, _hiss(rng, rng.uniform(0.02, 0.06)) * min(rng.exponential(0.012), 0.06))
    for t in rng.uniform(0, stage.seconds, rng.poisson(stage.seconds / _SECONDS_BETWEEN_REMARKS)):
        _mix(track, t, _remark(rng, voices[rng.choice(len(voices))]) * rng.uniform(0.015, 0.05))
    for shout in stage.shouts:
        _mix(track, shout.t, _shout(rng, voices[shout.seat], shout) * rng.uniform(0.17, 0.3) * shout.loudness)
    limited: Samples = np.tanh(track)
    return limited


def _remark(rng: np.random.Generator, voice: _Voice) -> Samples:
    syllables = [
        _syllable(rng.uniform(0.1, 0.26), voice.pitch_hz * rng.uniform(0.85, 1.2), rng.choice(_VOWELS))
        * rng.uniform(0.4, 1.1)
        for _ in range(rng.integers(2, 11))
    ]
    return np.concatenate(syllables) * voice.loudness


def _shout(rng: np.random.Generator, voice: _Voice, shout: Shout) -> Samples:
    vowel = _VOWELS[-1] if shout.says_nertz else rng.choice(_VOWELS)
    # A voice rises in pitch as it is raised.
    cry = _syllable(rng.uniform(0.3, 0.6), voice.pitch_hz * rng.uniform(1.4, 1.8) ** min(shout.loudness, 1), vowel)
    word: Samples = np.concatenate([cry, _hiss(rng, 0.2) * 0.4 * shout.says_nertz])
    return word * voice.loudness


def _syllable(seconds: float, pitch_hz: float, vowel: Samples) -> Samples:
    """A buzz that swells and falls in pitch, coloured by the vowel, at about unit strength."""
    along = np.linspace(0, 1, round(seconds * RATE))
    phase = np.cumsum(pitch_hz * (1.08 - 0.2 * along)) * 2 * np.pi / RATE
    harmonics = _HARMONICS[pitch_hz * _HARMONICS < 0.45 * RATE]
    off_peak = (harmonics[:, None] * pitch_hz - vowel) / _RESONANCE_WIDTH_HZ
    strengths = (1 / (1 + off_peak**2)).sum(axis=1) / np.sqrt(harmonics)
    buzz = np.sin(phase[:, None] * harmonics) @ strengths
    syllable: Samples = buzz / buzz.std() * np.sqrt(np.sin(np.pi * along).clip(0))
    return syllable


def _hiss(rng: np.random.Generator, seconds: float) -> Samples:
    count = round(seconds * RATE)
    return np.diff(rng.standard_normal(count + 1)) * np.exp(-np.linspace(0, 4, count))


def _hum(rng: np.random.Generator, count: int) -> Samples:
    return np.convolve(rng.standard_normal(count), np.ones(16) / 4, "same")


def _mix(track: Samples, t: float, sound: Samples) -> None:
    span = track[max(round(t * RATE), 0) :][: len(sound)]
    span += sound[: len(span)]
