"""The camera, the room and the microphone."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nertz_datasets.film.staging.viewpoint import any_tilt_degrees
from nertz_engine import InputError

_STEEPEST_DEGREES = 55


@dataclass(frozen=True)
class FilmLook:
    """How a film looks and sounds. The seed chooses the art, and every detail that is not named here."""

    size: tuple[int, int] = (1920, 1080)
    fps: int = 15
    px_per_mm: float | None = None
    """At the middle of the picture. None takes the closest view that shows every seat."""
    tilt_degrees: float = 0.0
    harsh_light: float = 0.2
    """From 0 for even white light to 1 for a room that may be dim, tinted, patchy and glaring."""
    flicker: float = 0.0
    blur_px: float = 0.5
    noise: float = 1.5
    """The sensor's standard deviation, in grey levels."""
    knocks: int = 0
    focus_hunts: int = 0
    exposure_jumps: int = 0
    clutter: int = 0
    mixed_decks: bool = False
    """Whether decks differ in brand, and not only in their backs."""
    sound: bool = True
    seed: int = 0
    fill: float = 0.95
    """The share of the picture's width or height that the seats take up, if `px_per_mm` is None."""
    raised_bodies: bool = False
    """Whether people rise above the table, and hide what is behind them. The camera stands where they hide least."""
    shadows: float = 0.0
    """The share of the light that is lost where people come between a lamp and the table."""
    auto_exposure: float = 0.0
    """From 0 for a fixed exposure to 1 for one that keeps the middle of the picture at one brightness."""
    shutter_seconds: float = 1 / 100
    drift_mm: float = 0.0
    """The furthest that the picture creeps from where it began, across or down."""
    twist_degrees: float = 0.0
    """How far the camera is turned about its own axis, once, in mid-film."""
    deck_tint: float = 0.0
    """From 0 to 1: how far each deck's paper may have yellowed, or taken on a colour."""
    bend: float = 0.0
    """From 0 to 1: how far a card may arch."""

    def __post_init__(self) -> None:
        if min(self.size) < 16 or any(side % 2 for side in self.size):
            raise InputError(f"A film cannot be {self.size[0]}x{self.size[1]}: use even numbers, 16 or more.")
        if self.fps < 1:
            raise InputError(f"A film cannot have {self.fps} frames a second: use 1 or more.")
        if self.px_per_mm is not None and not 0 < self.px_per_mm < math.inf:
            raise InputError(f"A film cannot have {self.px_per_mm} pixels to the millimetre: use a positive number.")
        if not abs(self.tilt_degrees) <= _STEEPEST_DEGREES:
            raise InputError(f"A tilt of {self.tilt_degrees} degrees is too steep: use {_STEEPEST_DEGREES} at most.")


def any_look(rng: np.random.Generator, *, lifelike: bool = False) -> FilmLook:
    tidy = FilmLook(
        tilt_degrees=rng.uniform(0, 12) if rng.random() < 0.6 else rng.uniform(12, 35),
        harsh_light=rng.uniform(0.3, 1),
        flicker=rng.uniform(0.01, 0.04) * (rng.random() < 0.15),
        blur_px=rng.uniform(0.4, 0.9),
        noise=rng.uniform(0.8, 3),
        knocks=int(rng.random() < 0.2),
        focus_hunts=int(rng.poisson(0.5)),
        exposure_jumps=int(rng.poisson(0.7)),
        clutter=int(rng.poisson(2.5)),
        mixed_decks=rng.random() < 0.6,
        sound=rng.random() < 0.85,
        seed=int(rng.integers(2**32)),
    )
    if not lifelike:
        return tidy
    return replace(
        tidy,
        tilt_degrees=any_tilt_degrees(rng),
        blur_px=rng.uniform(0.4, 1.3),
        fill=rng.uniform(0.75, 0.92),
        raised_bodies=True,
        shadows=rng.uniform(0.08, 0.45),
        auto_exposure=rng.uniform(0.4, 1) * (rng.random() < 0.8),
        shutter_seconds=1 / rng.uniform(30, 120),
        drift_mm=rng.uniform(4, 30) * (rng.random() < 0.6),
        twist_degrees=rng.choice([-1, 1]) * rng.uniform(3, 15) * (rng.random() < 0.15),
        deck_tint=rng.uniform(0.3, 1) * (rng.random() < 0.7),
        bend=rng.random(),
    )


def any_times(rng: np.random.Generator, count: int, seconds: float) -> list[float]:
    """Random times for knocks and other faults of the camera, in a film of that length."""
    return sorted((rng.uniform(0.15, 0.9, count) * seconds).tolist())
