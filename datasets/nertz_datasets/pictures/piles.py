"""The ways in which people leave cards lying. Lengths are in millimetres, about the pile's own origin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Laid:
    x: float
    y: float
    angle: float
    face_up: bool = True


def any_pile(rng: np.random.Generator) -> list[Laid]:
    """One pile, or a few side by side, from the most covered card to the top one."""
    kinds = (_single, _column, _row, _heap, _squared, _fan, _cascade, _face_down)
    return kinds[rng.choice(len(kinds), p=(0.1, 0.16, 0.16, 0.14, 0.09, 0.18, 0.09, 0.08))](rng)


def ribbon(rng: np.random.Generator, steps: Sequence[float], bend: float = 0) -> list[Laid]:
    """Each card's index is a step to the right of the last. A `bend`, in radians a millimetre, makes a fan of it."""
    angles = np.cumsum([0, *steps]) * bend
    headings = np.exp(1j * (angles - angles.mean()))
    corners = np.cumsum([0, *(steps * headings[:-1])]) + 1j * headings * rng.normal(0, 1.5, len(angles))
    middles = corners + headings * (31 + 44j)
    middles -= middles.mean()
    turns = np.angle(headings) + rng.normal(0, 0.015, len(angles))
    return [Laid(at.real, at.imag, turn) for at, turn in zip(middles.tolist(), turns.tolist(), strict=True)]


def _single(_: np.random.Generator) -> list[Laid]:
    return [Laid(0, 0, 0)]


def _column(rng: np.random.Generator) -> list[Laid]:
    count = int(rng.integers(2, 8))
    step, mess = rng.uniform(13, 34), rng.uniform(0.2, 1) ** 2
    hidden = int(rng.integers(count)) if rng.random() < 0.15 else 0
    x = np.cumsum(rng.normal(0, 4 * mess, count))
    y = np.cumsum(step * rng.uniform(1 - 0.4 * mess, 1 + 0.5 * mess, count))
    return [Laid(x[n], y[n] - y.mean(), rng.normal(0, 0.09 * mess), n >= hidden) for n in range(count)]


def _row(rng: np.random.Generator) -> list[Laid]:
    pitch = rng.uniform(58, 82)
    piles = [(_single, _single, _column, _face_down)[rng.integers(4)](rng) for _ in range(rng.integers(2, 5))]
    return [
        Laid(card.x + (n - len(piles) / 2) * pitch, card.y - pile[0].y, card.angle + rng.normal(0, 0.03), card.face_up)
        for n, pile in enumerate(piles)
        for card in pile
    ]


def _heap(rng: np.random.Generator) -> list[Laid]:
    spread = rng.choice([3, 6, 12, 26])
    spin = rng.choice([0.08, 0.25, 0.6, 1.5])
    return [Laid(rng.normal(0, spread), rng.normal(0, spread), rng.normal(0, spin)) for _ in range(rng.integers(2, 7))]


def _squared(rng: np.random.Generator) -> list[Laid]:
    """A Nertz pile or a waste pile."""
    spread, face_up = rng.uniform(0.5, 5), rng.random() < 0.45
    below = [Laid(rng.normal(0, spread), rng.normal(0, spread), rng.normal(0, spread / 40), face_up) for _ in range(4)]
    return [*below, Laid(0, 0, 0)]


def _fan(rng: np.random.Generator) -> list[Laid]:
    """Or a ribbon. Most are tight, some cards stick to the next, and a left hand spreads the other way."""
    usual = rng.uniform(8, 19) if rng.random() < 0.8 else rng.uniform(19, 45)
    steps = usual * rng.lognormal(0, rng.uniform(0.05, 0.4), rng.integers(2, 13))
    stuck = rng.random(len(steps)) < 0.04
    steps[stuck] = rng.uniform(0, 4, stuck.sum())
    cards = ribbon(rng, steps.tolist(), rng.choice([0, rng.uniform(0, 0.16)]) / usual)
    return [Laid(-card.x, card.y, -card.angle) for card in cards] if rng.random() < 0.15 else cards


def _cascade(rng: np.random.Generator) -> list[Laid]:
    """Each card is a step from the last in any one direction, and may cover only a corner of it."""
    count, heading = int(rng.integers(2, 6)), rng.uniform(0, 2 * np.pi)
    step = np.array([np.cos(heading) * 60, np.sin(heading) * 82]) * rng.uniform(0.35, 1)
    spin, backs = rng.choice([0.04, 0.15, 0.6]), rng.choice([0, 0, 0.35])
    places = (np.arange(count)[:, None] - count / 2) * step + rng.normal(0, 4, (count, 2))
    return [Laid(x, y, rng.normal(0, spin), rng.random() >= backs) for x, y in places.tolist()]


def _face_down(rng: np.random.Generator) -> list[Laid]:
    return [Laid(rng.normal(0, 2), rng.normal(0, 2), rng.normal(0, 0.04), False) for _ in range(rng.integers(1, 4))]
