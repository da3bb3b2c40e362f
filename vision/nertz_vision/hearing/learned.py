"""How one table calls, whatever its word. Each call is kept as 288 numbers, and not as sound."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.special import expit

from nertz_engine import InputError
from nertz_models.pose import Vector
from nertz_models.spotter import DESCRIPTION
from nertz_vision.media.files import replacing, writing

_MOST_CALLS = 12
_ALIKE = 0.62  # Of a likeness from -1 to 1.
_SOFTNESS = 0.025
_MOST_CHANCE = 0.9  # Below the spotter's best, since that times the word better.
_COMMON_STEPS = 25  # A sound that filled a second of the last minutes is the room's, and not a call.


class LearnedCalls:
    """The latest calls, kept at `path`. Play teaches them again soon, so a file that cannot be used is no error."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._calls: Vector = np.empty((0, DESCRIPTION), np.float32)
        with suppress(OSError, ValueError, EOFError):
            self._calls = np.vstack([self._calls, np.load(path)])

    def chance(self, description: Vector) -> float:
        """A sound must be like two calls, since one may have been a groan that was taken for the call."""
        likeness = np.sort(self._calls @ description)
        return _MOST_CHANCE * float(expit((likeness[-2] - _ALIKE) / _SOFTNESS)) if len(likeness) > 1 else 0

    def add(self, call: Vector, other_sounds: Vector) -> None:
        if np.count_nonzero(other_sounds @ call > _ALIKE) < _COMMON_STEPS:
            self._calls = np.vstack([self._calls, call])[-_MOST_CALLS:]
            with suppress(InputError), replacing(self._path) as draft, writing(draft), draft.open("wb") as file:
                np.save(file, self._calls)

    def forget(self) -> None:
        self._calls = self._calls[:0]
        with writing(self._path):
            self._path.unlink(missing_ok=True)
