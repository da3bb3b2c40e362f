"""Half a minute at a table: words and real talk in changed voices, across a room, over chatter and cards."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call
from scipy import fft, signal

from nertz_models.pose import Vector
from nertz_models.spotter import RATE
from nertz_models.training.word.voices import load

_LENGTH = 30 * RATE
_HERTZ = (0, 150, 400, 800, 1500, 2500, 3600, 5000, 6500, 8000)
_SHOUT_DECIBELS = np.array([-12, -10, -3, 4, 6, 6, 2, -4, -6, -6])  # Effort goes to the vowel's upper formants.


class Said(NamedTuple):
    word: str
    start: int
    end: int


def scene(
    clips: Mapping[str, Sequence[Path]], talk: Sequence[Path], rng: np.random.Generator
) -> tuple[Vector, list[Said]]:
    """The samples, and where each of `clips` lies in them."""
    speech, said, at = np.zeros(2 * _LENGTH, np.float32), [], RATE
    while at < _LENGTH - 2 * RATE:
        if word := rng.choice([*clips, *clips, *[""] * 6]):
            sound = _performed(_any(clips[word], rng), rng)
            said.append(Said(word, at, at + len(sound)))
        elif rng.random() < 0.25:
            sound = _performed(_excerpt(talk, rng.uniform(0.4, 1), rng), rng)
        else:
            sound = signal.resample_poly(_excerpt(talk, rng.uniform(1, 4), rng), 20, rng.integers(18, 25))
        speech[at : at + len(sound)] += _at_level(sound, rng.uniform(-8, 4))
        at += len(sound) + round(RATE * rng.choice([0, 0.3, 0.7]) * rng.uniform(0.3, 1))
    mixed = _in_room(speech[:_LENGTH] + _background(talk, rng), rng)
    noise = _coloured(rng.standard_normal(_LENGTH, np.float32), np.linspace(0, -rng.uniform(0, 30), 10), rng)
    mixed = _at_level(mixed, 0) + _at_level(noise, -rng.uniform(10, 55))
    microphone = np.array([-rng.uniform(0, 20), *[0] * 6, *[-50 if rng.random() < 0.1 else 0] * 3])
    return np.tanh(_at_level(_coloured(mixed, microphone, rng), rng.uniform(-45, -8))), said


def _performed(clip: Vector, rng: np.random.Generator) -> Vector:
    """As another throat would say it, perhaps a child's, and perhaps as a shout: higher, harsher and drawn out."""
    size, effort = rng.uniform(0.88, 1.35), max(0, rng.uniform(-0.8, 1))
    seconds = len(clip) / RATE
    change = call(parselmouth.Sound(clip, RATE), "To Manipulation", 0.02, 75, 500)
    pitch, lengths = call(change, "Extract pitch tier"), call(change, "Extract duration tier")
    lift, arch, fall = rng.uniform(0.8, 1.25) * (1 + effort), rng.uniform(-0.1, 0.4), rng.uniform(-0.3, 0.4)
    call(pitch, "Formula", f"min(480, self * {lift} * exp({arch} * sin(pi * x / xmax) - {fall} * (x / xmax - 0.5)))")
    pace = size * rng.uniform(0.5, 1.1)
    stretches = rng.uniform(0.3, 1.3), 1 + 2.5 * effort * rng.random(), 1, rng.uniform(0.7, 1.9)
    for along, stretch in zip((0.12, 0.35, 0.6, 1), stretches, strict=True):
        call(lengths, "Add point", along * seconds, pace * stretch)
    call([change, pitch], "Replace pitch tier")
    call([change, lengths], "Replace duration tier")
    samples = call(change, "Get resynthesis (overlap-add)").values[0].astype(np.float32)
    # The consonants at each end vary most in strength.
    decibels = rng.uniform(-18, 3), 0, 0, rng.uniform(-9, 9)
    samples *= 10 ** (np.interp(np.linspace(0, 1, len(samples)), (0.05, 0.2, 0.55, 0.7), decibels) / 20)
    return _coloured(signal.resample_poly(samples, 40, round(40 * size)), effort * _SHOUT_DECIBELS, rng)


def _background(talk: Sequence[Path], rng: np.random.Generator) -> Vector:
    sound = np.zeros(2 * _LENGTH, np.float32)
    chatter, cards = -rng.uniform(3, 20), -rng.uniform(-5, 20)
    for at in rng.integers(_LENGTH, size=rng.choice([0, 4, 10])):
        remark = _at_level(_excerpt(talk, 4, rng), chatter)
        sound[at : at + len(remark)] += remark
    for at in rng.integers(_LENGTH, size=rng.choice([0, 30, 120])):
        length = rng.integers(RATE // 100, RATE // 5)
        snap = rng.standard_normal(length) * np.exp(-np.linspace(0, rng.uniform(1, 10), length))
        snap = signal.lfilter([1, rng.uniform(-1, 1)], [1], snap)
        sound[at : at + length] += _at_level(snap, cards - rng.uniform(0, 15))
    return sound[:_LENGTH]


def _any(files: Sequence[Path], rng: np.random.Generator) -> Vector:
    return load(files[int(rng.integers(len(files)))])


def _excerpt(talk: Sequence[Path], seconds: float, rng: np.random.Generator) -> Vector:
    samples, length = _any(talk, rng), round(seconds * RATE)
    # Backwards, talk is still a real throat, and has runs of sounds that it lacked.
    return samples[rng.integers(max(1, len(samples) - length)) :][:length][:: rng.choice([1, 1, -1])].copy()


def _in_room(sound: Vector, rng: np.random.Generator) -> Vector:
    length = round(rng.uniform(0.15, 0.8) * RATE)
    echoes = rng.standard_normal(length) * np.logspace(0, -3, length) * (np.arange(length) > 40)
    echoes *= 10 ** (rng.uniform(-25, 5) / 20) / np.linalg.norm(echoes)
    echoes[0] = 1
    return signal.oaconvolve(sound, echoes.astype(np.float32))[: len(sound)]


def _coloured(sound: Vector, decibels: Vector, rng: np.random.Generator) -> Vector:
    """Filtered by about these gains at `_HERTZ`."""
    length = fft.next_fast_len(len(sound), real=True)
    gains = np.interp(fft.rfftfreq(length, 1 / RATE), _HERTZ, 10 ** (rng.normal(decibels, 3) / 20))
    return fft.irfft(fft.rfft(sound, length) * gains.astype(np.float32), length)[: len(sound)]


def _at_level(sound: Vector, decibels: float) -> Vector:
    return sound * float(10 ** (decibels / 20) / (sound.std() + 1e-6))
