"""Choose the call: a Nertz pile is empty, someone speaks, and play stops. No one of the three is enough."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nertz_vision.inference.call.shouts import Voice
from nertz_vision.inference.costs import COSTS, Features, chances_of

RUN_ON_SECONDS = 1.6
"""How long play may go on after a call."""
STILL_SECONDS = 4.5
"""How long a table must be still before play counts as stopped."""
NEAR_SECONDS = 3.0
"""A call that is further than this from another is a rival to it, and not the same one mistimed."""

_COSTS = COSTS["call"]
_BUTTON_SECONDS = 6.0  # How long after a call its button may be pressed.
_SAME_MOMENT_SECONDS = 1.0
_BLUR_SECONDS = 0.2
_SURE = 0.97
_SECOND_OUT = 1.0  # The cost of the call being by a seat that finished just after another. Too rare to be fitted.


class CallOption(NamedTuple):
    """The hypothesis that `seat` called at `t`. It `was_second` if another seat had just finished."""

    t: float
    seat: int
    voice: Voice | None
    features: Features
    was_second: bool


class CallOptions(NamedTuple):
    """Every call that may have been made, and the features of there having been none."""

    calls: list[CallOption]
    no_call: Features


class ReportedCall(NamedTuple):
    """What people have said of the call."""

    t: float | None = None
    seat: int | None = None


class FoundCall(NamedTuple):
    """The likeliest call.

    `chance` is that of there having been a call, and `vagueness` that of its having been at another moment. `seat` is
    None if people stopped the hand, and no one is known to have called. The caller `is_out` if its pile may be empty.
    `rivals` are other seats that may have been the one to call.
    """

    t: float
    seat: int | None
    voice: Voice | None = None
    chance: float = 1.0
    vagueness: float = 0.0
    rivals: tuple[int, ...] = ()
    is_out: bool = True
    moments: tuple[tuple[float, float], ...] = ()
    """Each time at which it may have been made, with its chance."""

    def chance_after(self, t: float) -> float:
        """If the call was at about this time, the chance that it came after a moment which is known only roughly."""
        times, chances = np.array(self._near_moments or [(self.t, 1)]).T
        return float(expit((times - t) / _BLUR_SECONDS) @ chances / chances.sum())

    @property
    def chance_of_another_time(self) -> float:
        total = sum(chance for _, chance in self.moments)
        return 1 - sum(chance for _, chance in self._near_moments) / total if total else 0

    @property
    def _near_moments(self) -> list[tuple[float, float]]:
        return [(t, chance) for t, chance in self.moments if abs(t - self.t) < NEAR_SECONDS]

    @property
    def is_timed(self) -> bool:
        return self.voice is not None and self.vagueness < 0.2

    @property
    def is_sure(self) -> bool:
        return self.chance > _SURE


def choose_call(options: CallOptions, reported: ReportedCall, now: float) -> FoundCall | None:
    """The likeliest call that agrees with what people said. The camera's time is preferred, as a button is late."""
    calls = [
        call
        for call in options.calls
        if reported.seat in (None, call.seat) and (reported.t is None or -1 < reported.t - call.t < _BUTTON_SECONDS)
    ]
    costs = [_COSTS.of(call.features) + (_SECOND_OUT if call.was_second else 0) for call in calls]
    was_reported = reported != ReportedCall()
    none = _COSTS.of({**options.no_call, "no call, though people say so": was_reported})
    *chances, no_chance = chances_of([*costs, none]).tolist()
    if no_chance > 0.5:
        t = now if reported.t is None else reported.t
        return FoundCall(t, reported.seat, is_out=False) if was_reported else None
    by_seat = np.bincount([call.seat for call in calls], chances) / (1 - no_chance)
    seat = int(by_seat.argmax())
    times = np.array([call.t for call in calls])
    # A silent call's chance is spread over several times, so pool nearby options before comparing it with a voice.
    near = (abs(times - times[:, None]) < _SAME_MOMENT_SECONDS / 2) @ chances + np.array(chances)
    best = calls[int(np.where([call.seat == seat for call in calls], near, -1).argmax())]
    vagueness = float((abs(times - best.t) > _SAME_MOMENT_SECONDS / 3) @ chances) / (1 - no_chance)
    moments = tuple((call.t, chance) for call, chance in zip(calls, chances, strict=True) if chance > 1e-4)
    rivals = tuple(other for other in np.flatnonzero(by_seat > 1 - _SURE).tolist() if other != seat)
    return FoundCall(best.t, seat, best.voice, 1 if was_reported else 1 - no_chance, vagueness, rivals, moments=moments)
