"""The one or two people at a seat, and which of their hands does what."""

from dataclasses import dataclass

import numpy as np

from nertz_datasets.film.staging.layout import Mat
from nertz_datasets.film.staging.motion import TablePose
from nertz_datasets.film.staging.people import Player, PlayerHand
from nertz_datasets.film.staging.setting import Habits, PlayStyle

_CHAIR_MM = 340.0
_PARTNERS_APART_MM = 500.0


@dataclass(frozen=True)
class Crew:
    """A seat's players, and the job of each of their hands.

    `for_row` play the Nertz pile and the columns, and `for_stream` the waste. `spare` helps when they are rushed.
    """

    players: tuple[Player, ...]
    for_row: tuple[PlayerHand, ...]
    for_stream: PlayerHand
    spare: PlayerHand
    holds_stream: PlayerHand | None = None
    holds_nertz: PlayerHand | None = None


def seat_crew(seat: int, mat: Mat, habits: Habits, rng: np.random.Generator) -> Crew:
    side = -1 if habits.nertz_on_left else 1

    def player(across: float, nertz_side_rest: complex, other_rest: complex) -> tuple[Player, PlayerHand, PlayerHand]:
        """A player, the hand on the Nertz pile's side, and the other."""
        chair = mat.frame.place(TablePose(mat.edge + complex(across, _CHAIR_MM + rng.uniform(-30, 30))))
        left, right = (mat.frame.point(rest) for rest in (nertz_side_rest, other_rest)[::-side])
        person = Player(seat, chair, (left, right), habits.hunch_mm, rng)
        near, far = person.hands[::-side]
        return person, near, far

    by_waste = mat.waste + complex(-side * 62, 62)
    by_nertz = mat.nertz + complex(side * 25, 85)
    at_edge = complex(0, mat.edge.imag + 35)
    if habits.style is PlayStyle.TEAM:
        exterminator, near, far = player(side * _PARTNERS_APART_MM / 2, by_nertz, at_edge + side * 110)
        runner, holder, turner = player(-side * _PARTNERS_APART_MM / 2, at_edge + mat.waste.real + side * 100, by_waste)
        return Crew((exterminator, runner), (near, far), turner, near, holds_stream=holder)
    if habits.style is PlayStyle.TWO_HANDS:
        person, near, far = player(0, by_nertz, by_waste)
        return Crew((person,), (near, far), far, near)
    if habits.style is PlayStyle.NERTZ_IN_HAND:
        person, near, far = player(0, mat.nertz + complex(side * 15, 70), by_waste)
        return Crew((person,), (far,), far, near, holds_nertz=near)
    person, near, far = player(0, at_edge + side * rng.uniform(130, 190), by_waste)
    return Crew((person,), (far,), far, near, holds_stream=near)
