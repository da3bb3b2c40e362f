"""Whether a card that was played at about the moment of the call counts."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from nertz_engine import Pile, Rules
from nertz_vision.inference.call.choice import FoundCall
from nertz_vision.inference.costs import COSTS, Features
from nertz_vision.inference.counts.claims import Claim
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.timing import was_overlooked
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, faces

_COSTS = COSTS["in time"]
_SURELY_SECONDS = 1.5  # A card is surely in time this long before the call, and surely late twice as long after.
_CARRY_SECONDS = 1.0
_RETURN_SECONDS = 12.0


class Lateness:
    """Weighs cards against the call. People put late cards back in their seat's `places`, before `until`."""

    def __init__(self, call: FoundCall | None, rules: Rules, places: Sequence[Sequence[Place]], until: float) -> None:
        self._call, self._rules, self._places, self._until = call, rules, places, until
        self.call_t = call.t if call else math.inf

    def is_close(self, claim: Claim, placed: LakeCard | Landing | None) -> bool:
        return len(self.options(claim, placed)) > 1

    def options(self, claim: Claim, placed: LakeCard | Landing | None) -> list[tuple[bool, float]]:
        """Each possible answer to whether the card was in time, with its cost."""
        came = self._came(claim, placed)
        if came.latest < self.call_t - _SURELY_SECONDS or self._is_callers_nertz_card(claim):
            return [(True, 0.0)]
        left, is_timed = claim.source.left, self._call and self._call.is_timed
        was_lifted_late = is_timed and left and left.earliest > self.call_t + _SURELY_SECONDS
        if was_lifted_late or came.earliest > self.call_t + 2 * _SURELY_SECONDS:
            return [(False, 0.0)]
        cost = _COSTS.of(self.as_in_time(claim, placed))
        either = float(np.logaddexp(0, -cost))
        return [(True, cost + either), (False, either)]

    def as_in_time(self, claim: Claim, placed: LakeCard | Landing | None) -> Features:
        """A card is in time if it landed before the call or, under the Last Card Rule, was picked up by then."""
        assert self._call
        came = self._came(claim, placed)
        left = claim.source.left
        t = self.call_t
        landed = Span(max(came.earliest, left.earliest + _CARRY_SECONDS / 2) if left else came.earliest, came.latest)
        moment = "lifted" if self._rules.last_card else "landed"
        sharp = "" if self._call.is_timed else ", by a guessed call"
        features = {
            f"{moment} in time": 1,
            f"{moment}: hidden after the call{sharp}": _near(landed.earliest - t),
            f"{moment}: shown after the call{sharp}": _near(landed.latest - t),
            f"{moment}: shown just after the call": _near(2 * (landed.latest - t - self._rules.last_card)),
            "never seen to land": placed is None,
            "the caller's": claim.seat == self._call.seat,
            f"seen down before the call{sharp}": landed.latest < t,
            f"{moment}: its pile was clear after the call{sharp}": landed.earliest > t + self._rules.last_card,
            f"{moment}: on its way before the call{sharp}": landed.earliest < t - 0.3 and came.latest < t + 1,
        }
        if left:
            features[f"{moment}: last seen at its source after the call{sharp}"] = _near(left.earliest - t + 0.5)
            features[f"{moment}: found gone after the call"] = _near(left.latest - t)
        if placed:
            features["put back"] = self._was_put_back(claim, placed)
        return features

    def _came(self, claim: Claim, placed: LakeCard | Landing | None) -> Span:
        left = claim.source.left
        if placed and not (left and was_overlooked(left, placed.when)):
            return placed.when
        assert left
        return Span(left.earliest, left.latest + _CARRY_SECONDS)

    def _is_callers_nertz_card(self, claim: Claim) -> bool:
        return bool(
            self._call and self._call.is_out and (claim.seat, claim.source.pile) == (self._call.seat, Pile.NERTZ)
        )

    def _was_put_back(self, claim: Claim, placed: LakeCard | Landing) -> bool:
        places = self._places[claim.seat]
        if isinstance(placed, Landing):
            places = [place for number, place in enumerate(places) if number != placed.change.column]
        during = Span(placed.when.latest, min(self.call_t + _RETURN_SECONDS, self._until))
        shown = (face for place in places for face in faces(place.during(during)) if face.first > during.earliest)
        return any(tracklet.whole and tracklet.chances[placed.card] > 0.8 for tracklet in shown)


def _near(seconds: float) -> float:
    return min(max(seconds, -_SURELY_SECONDS), _SURELY_SECONDS)
