"""Times when play stopped with no fair call: a stall, or a shout that may have been a call made too soon."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nertz_engine import Stall
from nertz_vision.inference.call.activity import PileMove, count_begun, moves
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, STILL_SECONDS, CallOptions, FoundCall
from nertz_vision.inference.call.shouts import find_shouts
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.seat.tracker import SeatTracker
from nertz_vision.tracking import Span

_NEARLY_OUT = 2
_LISTENING_SECONDS = 20.0
# How long a table goes with no play before it is stalled: if everyone has also stopped turning, and in any case.
_GIVEN_UP_SECONDS = 10.0
_STUCK_SECONDS = 45.0


class Stoppage(NamedTuple):
    """The whole table paused at a shout, when `seat` was nearly out."""

    t: float
    seat: int


def find_stoppage(evidence: Evidence, table: Sequence[SeatTracker], sizes: Sequence[int], new: Span) -> list[Stoppage]:
    """The stoppages that can first be told within the span `new`, since their pause has then lasted long enough."""
    left = [
        size - sum(bool(top.left) for top in one.nertz(new.latest).tops) for one, size in zip(table, sizes, strict=True)
    ]
    if not (seats := [seat for seat, cards in enumerate(left) if 0 < cards <= _NEARLY_OUT]):
        return []
    heard = evidence.sound[bisect_left(evidence.sound, new.latest - _LISTENING_SECONDS, key=lambda sound: sound.t) :]
    found = []
    for t in (shout.t for shout in find_shouts(heard) if new.earliest < shout.t + STILL_SECONDS <= new.latest):
        moved = moves((place for tracker in table for place in tracker.places), Span(t - STILL_SECONDS, new.latest))
        if count_begun(moved, t - 3, t + 1) and not count_begun(moved, t + RUN_ON_SECONDS, t + STILL_SECONDS):
            found += [Stoppage(t, seat) for seat in seats]
    return found


def premature(
    call: FoundCall, options: CallOptions, tracker: SeatTracker, others: Sequence[PileMove]
) -> Iterator[float]:
    """The time of a shout that ended the hand while the caller's last Nertz card still lay on the table.

    It must be the last shout, and the `others` must have stopped for it.
    """
    shouts = [voice.t for voice in options.voices if voice.is_shout and voice.t < call.t + 2]
    if shouts and not call.rivals and (tops := tracker.nertz(call.t).tops):
        t = shouts[-1]
        stopped = count_begun(others, t - 3, t + 0.5) and not count_begun(others, t + 0.5, call.t + 2)
        if stopped and call.t - STILL_SECONDS < t and tops[-1].first < t < tops[-1].last - 0.4:
            yield t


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
    for turned, following in pairwise([last_play, *turns, min(tracker.settled for tracker in table)]):
        if (t := max(turned + STILL_SECONDS, last_play + _GIVEN_UP_SECONDS)) < following:
            return t
    return math.inf
