"""Notice shouts as they happen, so that the referee is asked at the right moment whether one was the call."""

import math
from collections import deque

from nertz_vision.inference.call.shouts import find_shouts
from nertz_vision.media import Loudness

_VERDICT_SECONDS = 1.65  # The referee takes a shout for the call once play has stopped for this long.
_SAME_MOMENT_SECONDS = 0.5
_SEARCH_SECONDS = 0.19  # A shout matters only a second or more later, so not every window needs a search.


class ShoutDetector:
    def __init__(self) -> None:
        self._recent: deque[Loudness] = deque(maxlen=400)
        self._shouts: list[float] = []
        self._searched = -math.inf

    def hear(self, loudness: Loudness) -> None:
        self._recent.append(loudness)
        if loudness.t > self._searched + _SEARCH_SECONDS:
            self._searched = loudness.t
            self._shouts = [shout.t for shout in find_shouts(list(self._recent))]

    def heard_shout(self, t: float) -> bool:
        return any(abs(shout - t) < _SAME_MOMENT_SECONDS for shout in self._shouts)

    def verdict_due(self, since: float, now: float) -> bool:
        return any(since < shout + _VERDICT_SECONDS <= now for shout in self._shouts)
