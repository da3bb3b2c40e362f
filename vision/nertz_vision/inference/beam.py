"""An online beam search. Old steps are settled once, and recent ones are searched again on each query."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Generic, Protocol, TypeVar

from nertz_vision.tracking import Span

_WIDTH = 12
_PRUNING_MARGIN = 14.0  # A hypothesis that costs this much more than the best is dropped.
_KEPT_SECONDS = 45.0  # How far back the search can be run again.
_CONSEQUENCE_SECONDS = 10.0  # How far past a foul the hypotheses with it and without it are compared.


class Observation(Protocol):
    """Something came to show within the span `when`. It is searched at the time `t`."""

    t: float
    when: Span


class Change(Protocol):
    @property
    def foul(self) -> bool: ...


State = TypeVar("State", bound=Hashable)
Step = TypeVar("Step", bound=Observation)
Event = TypeVar("Event", bound=Change)
Summary = TypeVar("Summary")


@dataclass(slots=True)
class _Hypothesis(Generic[State, Event, Summary]):
    """The `events` of one step led to it from its `past`. A `summary` of all its events replaces that once known."""

    state: State
    cost: float
    events: Sequence[Event]
    past: _Hypothesis[State, Event, Summary] | None
    summary: Summary | None = None


_Frontier = list[_Hypothesis[State, Event, Summary]]
"""The hypotheses that are still in the beam, cheapest first."""


class Beam(Generic[State, Step, Event, Summary]):
    """Keeps the cheapest few hypotheses that explain a sequence of steps. All up to the time `settled` is final.

    `options` gives each way to explain a step, and at least one: the state after it, its cost and its events. `fold`
    returns a new summary with one more event, beginning from `empty`. `fouls` gives the times of those in a summary.
    """

    def __init__(
        self,
        start: State,
        options: Callable[[State, Step], Iterable[tuple[State, float, Sequence[Event]]]],
        empty: Summary,
        fold: Callable[[Summary, Event], Summary],
        fouls: Callable[[Summary], Iterable[Span]],
    ) -> None:
        self._options, self._fold, self._fouls = options, fold, fouls
        self.settled = -math.inf
        self._steps: list[Step] = []
        self._frontiers = {self.settled: [_Hypothesis[State, Event, Summary](start, 0.0, (), None, empty)]}
        self._margins: dict[Span, float] = {}

    def settle(self, steps: Sequence[Step], until: float) -> None:
        """Advance the search for good, by the steps from `settled` up to `until`."""
        self._frontiers[until] = self._run(self._frontiers[self.settled], steps)
        self.settled, oldest = until, self._checkpoint(until - _KEPT_SECONDS)
        self._frontiers = {t: frontier for t, frontier in self._frontiers.items() if t >= oldest}
        self._steps = [step for step in (*self._steps, *steps) if step.t > oldest]
        for foul in self._fouls(self.likeliest()):
            if foul.latest < until - _CONSEQUENCE_SECONDS:
                self._margins[foul] = self.margin(foul, (), until)

    def likeliest(self, recent: Sequence[Step] = (), until: float = math.inf) -> Summary:
        """The summary of the best hypothesis at `until`. `recent` has the steps that are not yet settled."""
        hypothesis, unsummed = self._run(*self._replay(until, until, recent))[0], []
        while hypothesis.summary is None:
            assert hypothesis.past
            unsummed.append(hypothesis)
            hypothesis = hypothesis.past
        summary = hypothesis.summary
        for hypothesis in reversed(unsummed):
            summary = reduce(self._fold, hypothesis.events, summary)
            hypothesis.summary, hypothesis.past = summary, None
        return summary

    def margin(self, foul: Span, recent: Sequence[Step], until: float) -> float:
        """How much more the best hypothesis costs with no foul at about that time. It is 0 if that is too long ago."""
        since, fair_until = foul.earliest - 1, foul.latest + 3
        if foul in self._margins or since < min(self._frontiers):
            return self._margins.get(foul, 0.0)
        frontier, steps = self._replay(since, min(fair_until + _CONSEQUENCE_SECONDS, until), recent)
        return self._run(frontier, steps, fair_until)[0].cost - self._run(frontier, steps)[0].cost

    def _checkpoint(self, t: float) -> float:
        """The last time up to `t` at which a frontier was kept, or else the first."""
        return max((kept for kept in self._frontiers if kept <= t), default=min(self._frontiers))

    def _replay(
        self, since: float, until: float, recent: Sequence[Step]
    ) -> tuple[_Frontier[State, Event, Summary], list[Step]]:
        start = self._checkpoint(since)
        return self._frontiers[start], [step for step in (*self._steps, *recent) if start < step.t <= until]

    def _run(
        self, frontier: _Frontier[State, Event, Summary], steps: Sequence[Step], fair_until: float = -math.inf
    ) -> _Frontier[State, Event, Summary]:
        """No foul is allowed before `fair_until`."""
        for step in steps:
            best: dict[State, _Hypothesis[State, Event, Summary]] = {}
            limit, is_fair = math.inf, step.when.latest < fair_until
            for past in frontier:
                for state, cost, events in self._options(past.state, step):
                    if (total := past.cost + cost) > limit or (is_fair and any(event.foul for event in events)):
                        continue
                    if (rival := best.get(state)) is None or total < rival.cost:
                        best[state] = _Hypothesis(state, total, events, past)
                        limit = min(limit, total + _PRUNING_MARGIN)
            frontier = [one for one in sorted(best.values(), key=lambda one: one.cost)[:_WIDTH] if one.cost < limit]
        return frontier
