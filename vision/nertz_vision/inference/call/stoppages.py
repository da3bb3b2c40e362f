"""Times when play stopped with no fair call: a stall, or a call that was made too soon."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nertz_engine import Stall
from nertz_vision.inference.call.activity import count_begun, moves
from nertz_vision.inference.call.choice import STILL_SECONDS, FoundCall
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.seat.tracker import SeatTracker
from nertz_vision.sightings import LIKELY_WORD
from nertz_vision.tracking import Span

_NEARLY_OUT = 3  # Nertz cards, of which the camera may have missed one.
_REACTED_SECONDS = 1.8
_PAUSE_SECONDS = 4.0
_LAIN_SECONDS = 0.4
# How long a table goes with no play before it is stalled: if everyone has also stopped turning, and in any case.
_GIVEN_UP_SECONDS = 10.0
_STUCK_SECONDS = 45.0


class Stoppage(NamedTuple):
    """The whole table stopped at the word, at a time when the `seats` were nearly out."""

    t: float
    seats: tuple[int, ...]

    def was_too_soon(self, call: FoundCall | None, table: Sequence[SeatTracker]) -> bool:
        """Whether play went on afterwards, or the hand ended with the caller's last Nertz card yet to be picked up."""
        if not call or self.t < call.t - STILL_SECONDS:
            return True
        if call.seat is None or call.rivals or not call.is_out:
            return False
        return any(top.first < self.t < top.last - _LAIN_SECONDS for top in table[call.seat].nertz(call.t).tops[-1:])


def find_stoppages(evidence: Evidence, table: Sequence[SeatTracker], new: Span) -> Iterator[Stoppage]:
    """The stoppages that can first be told within the span `new`, since their pause has then lasted long enough.

    Only the word will do: a slow table often pauses after some other cry.
    """
    for t in (word.t for word in evidence.words if word.chance > LIKELY_WORD):
        if new.earliest < t + STILL_SECONDS <= new.latest:
            moved = moves((place for one in table for place in one.area.places), Span(t - STILL_SECONDS, new.latest))
            before = count_begun(moved, t - _PAUSE_SECONDS, t + 1)
            after = count_begun(moved, t + _REACTED_SECONDS, t + _PAUSE_SECONDS)
            seats = tuple(seat for seat, tracker in enumerate(table) if _was_nearly_out(tracker, t, new.latest))
            # One stray move is allowed if the table was busy.
            if seats and after <= 1 and before > 1 + 2 * after:
                yield Stoppage(t, seats)


def _was_nearly_out(seat: SeatTracker, t: float, now: float) -> bool:
    pile = seat.nertz(now)
    return t < pile.emptied and pile.cards_seen(t) > seat.nertz_size - _NEARLY_OUT


def stalls(plays: Sequence[float], table: Sequence[SeatTracker], until: float, is_over: bool) -> Iterator[Stall]:
    """Spells with no play, in which every stream went round or all stopped turning. `plays` are times, in order."""
    for last, following in pairwise([*plays, until]):
        if following - last > _GIVEN_UP_SECONDS:
            passed = max(tracker.stream.passed(last) or math.inf for tracker in table)
            since = min(max(passed, last + _GIVEN_UP_SECONDS), _all_still(table, last), last + _STUCK_SECONDS)
            if since < following - 1:
                yield Stall(since, None if following == until and not is_over else following)


def _all_still(table: Sequence[SeatTracker], last_play: float) -> float:
    turns = sorted(t for one in table for t in one.stream.times[bisect_right(one.stream.times, last_play) :])
    for turned, following in pairwise([last_play, *turns, min(tracker.river.settled for tracker in table)]):
        if (t := max(turned + STILL_SECONDS, last_play + _GIVEN_UP_SECONDS)) < following:
            return t
    return math.inf
