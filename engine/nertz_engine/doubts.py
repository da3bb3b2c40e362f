"""The doubts that follow from the record itself: plays that are too close to decide."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nertz_engine.disputes import could_mean
from nertz_engine.events import Play, Stack
from nertz_engine.places import Lake, Pile
from nertz_engine.replay import Replay
from nertz_engine.results import Judged
from nertz_engine.scoring import Estimate, Tally
from nertz_engine.topics import Doubt
from nertz_engine.verdicts import FairPlay, Verdict


class ClosePlay(NamedTuple):
    """A play that could count or not, depending on a moment that was not seen."""

    play: Play | Stack
    counted: bool
    doubt: Doubt


def close_plays(replay: Replay) -> list[ClosePlay]:
    """The close plays on whose card no one has ruled."""
    close = list(_dead_heats(replay.judged))
    close += (ClosePlay(play, counted, Doubt.LATE_CARD) for play, counted in replay.ending.unsettled)
    return [each for each in close if not any(r.card and could_mean(each.play, r.t, r.card) for r in replay.rulings)]


def widen(tallies: Mapping[int, Tally], close: Sequence[ClosePlay], callers: Sequence[int]) -> None:
    """Widen each tally's ranges by what the record leaves open."""
    for play, counted, _ in close:
        tally = tallies[play.seat]
        to_lake = len(play.cards) if isinstance(play.target, Lake) else 0
        from_nertz = play.sources.count(Pile.NERTZ)
        if counted:
            tally.lake.fewer += to_lake
            tally.nertz_left.more += from_nertz
        else:
            tally.lake.more += to_lake
            tally.nertz_left.fewer += from_nertz
    for seat in callers:
        # A call that stands is better evidence of an empty pile than plays that may have been missed.
        tally = tallies[seat]
        if unseen := tally.nertz_left.value:
            tally.nertz_left = Estimate(0, more=unseen)
            tally.lake.more += unseen


def _dead_heats(judged: Sequence[Judged]) -> Iterator[ClosePlay]:
    """Both plays of each dead heat that is left to the table."""
    latest: dict[Lake, Play | Stack] = {}
    for entry in judged:
        play, judgement = entry.event, entry.judgement
        if not (isinstance(play, Play | Stack) and isinstance(play.target, Lake) and entry.counted):
            continue
        if judgement.kind is FairPlay.DEAD_HEAT and judgement.verdict is Verdict.UNKNOWN:
            yield from (ClosePlay(each, True, Doubt.DEAD_HEAT) for each in (latest[play.target], play))
        latest[play.target] = play
