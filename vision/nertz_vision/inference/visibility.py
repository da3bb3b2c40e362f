"""When each card was visible in some places."""

from collections.abc import Sequence

import numpy as np

from nertz_engine import DECK
from nertz_models.pose import Vector
from nertz_vision.tracking import Span, Tracklet

_LEAVING_SECONDS = 6.0
_COMING_SECONDS = 4.0


class Visibility:
    """A snapshot of some face-up tracklets, for queries about all the cards of the deck at once."""

    def __init__(self, tracklets: Sequence[Tracklet]) -> None:
        self.tracklets = tracklets
        self._chances = np.array([tracklet.chances for tracklet in tracklets]).reshape(-1, len(DECK))
        self._whole = np.array([tracklet.whole for tracklet in tracklets], bool)
        self._first, self._last = np.array([(tracklet.first, tracklet.last) for tracklet in tracklets]).reshape(-1, 2).T

    def leaving(self, came: Span) -> Vector:
        """For each card, the best chance that it was last seen just before it would have come somewhere else."""
        return self._best((self._last > came.earliest - _LEAVING_SECONDS) & (self._last < came.latest + 0.2))

    def coming(self, left: Span) -> Vector:
        """For each card, the best chance that it came to the top of a pile just after leaving another."""
        soon = (self._first > left.earliest) & (self._first < left.latest + _COMING_SECONDS)
        return self._best(soon & self._whole)

    def lying_through(self, t: float) -> Vector:
        """For each card, the cost of denying that it lay still from before a time until well after it."""
        chosen = np.flatnonzero((self._first < t - 0.5) & (self._last > t + 1.5))
        weights = np.array([self.tracklets[n].weight for n in chosen.tolist()])
        costs: Vector = np.minimum(-np.log(1.0001 - self._chances[chosen]), weights[:, None]).max(0, initial=0)
        return costs

    def of(self, card: int, least_chance: float) -> list[Tracklet]:
        return [self.tracklets[n] for n in np.flatnonzero(self._chances[:, card] > least_chance).tolist()]

    def _best(self, chosen: Vector) -> Vector:
        best: Vector = self._chances[chosen].max(0, initial=0)
        return best
