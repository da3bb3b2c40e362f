"""An online beam search. Old steps are settled once, and recent ones are searched again on each query."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from nertz_vision.tracking import Span

CONSEQUENCE_SECONDS = 10.0
"""How far past an event `Beam.margin` goes on comparing hypotheses with it and without it."""

_WIDTH = 12
_PRUNING_MARGIN = 14.0  # A hypothesis that costs this much more than the best is dropped.
_KEPT_SECONDS = 45.0  # How far back the search can be run again.


class Observation(Protocol):
    @property
    def t(self) -> float: ...


State = TypeVar("State", bound=Hashable)
Step = TypeVar("Step", bound=Observation)
Event = TypeVar("Event")
Summary = TypeVar("Summary")


@dataclass(slots=True)
class _History(Generic[Event, Summary]):
    """A hypothesis's events, as a linked list that branches share. A `summary` replaces the `past` once it is known."""

    latest: Sequence[Event]
    past: _History[Event, Summary] | None
    summary: Summary | None = None


class _Hypothesis(NamedTuple, Generic[State, Event, Summary]):
    state: State
    cost: float
    history: _History[Event, Summary]


_Frontier = list[_Hypothesis[State, Event, Summary]]
"""The hypotheses that are still in the beam, cheapest first."""


class _Checkpoint(NamedTuple, Generic[State, Event, Summary]):
    t: float
    frontier: _Frontier[State, Event, Summary]


class Beam(Generic[State, Step, Event, Summary]):
    """Keeps the cheapest few hypotheses that explain a sequence of steps.

    `options` gives each way to explain a step, and at least one: the state after it, its cost and its events. `fold`
    returns a new summary with one more event, beginning from `empty`.
    """

    def __init__(
        self,
        start: State,
        options: Callable[[State, Step], Iterable[tuple[State, float, Sequence[Event]]]],
        empty: Summary,
        fold: Callable[[Summary, Event], Summary],
    ) -> None:
        self._options, self._fold = options, fold
        self._steps = deque[Step]()
        root = _Hypothesis(start, 0.0, _History[Event, Summary]((), None, empty))
        self._checkpoints = deque([_Checkpoint(-math.inf, [root])])

    @property
    def settled(self) -> float:
        return self._checkpoints[-1].t

    def settle(self, steps: Sequence[Step], until: float) -> None:
        """Advance the search for good, by the steps from `settled` up to `until`."""
        self._checkpoints.append(_Checkpoint(until, self._run(self._checkpoints[-1].frontier, steps)))
        self._steps += steps
        while self._checkpoints[1].t < until - _KEPT_SECONDS:
            self._checkpoints.popleft()
        while self._steps and self._steps[0].t <= self._checkpoints[0].t:
            self._steps.popleft()

    def likeliest(self, recent: Sequence[Step] = (), until: float = math.inf) -> Summary:
        """The summary of the best hypothesis at `until`. `recent` has the steps that are not yet settled."""
        frontier, steps = self._replay(Span(until, until), recent)
        history, unsummed = self._run(frontier, steps)[0].history, []
        while history.summary is None:
            assert history.past
            unsummed.append(history)
            history = history.past
        summary = history.summary
        for history in reversed(unsummed):
            for event in history.latest:
                summary = self._fold(summary, event)
            history.summary, history.past = summary, None
        return summary

    def margin(self, when: Span, denied: Callable[[Event], bool], recent: Sequence[Step], until: float) -> float:
        """How much more the best hypothesis costs with no denied event. It is 0 if that was too long ago to tell."""
        if when.earliest < self._checkpoints[0].t:
            return 0.0
        frontier, steps = self._replay(Span(when.earliest, min(when.latest + CONSEQUENCE_SECONDS, until)), recent)
        return self._run(frontier, steps, denied)[0].cost - self._run(frontier, steps)[0].cost

    def _replay(self, during: Span, recent: Sequence[Step]) -> tuple[_Frontier[State, Event, Summary], list[Step]]:
        earlier = (checkpoint for checkpoint in reversed(self._checkpoints) if checkpoint.t <= during.earliest)
        since, frontier = next(earlier, self._checkpoints[0])
        return frontier, [step for step in (*self._steps, *recent) if since < step.t <= during.latest]

    def _run(
        self,
        frontier: _Frontier[State, Event, Summary],
        steps: Sequence[Step],
        denied: Callable[[Event], bool] | None = None,
    ) -> _Frontier[State, Event, Summary]:
        for step in steps:
            best: dict[State, tuple[float, Sequence[Event], _History[Event, Summary]]] = {}
            cheapest = math.inf
            for state, so_far, history in frontier:
                for after, cost, events in self._options(state, step):
                    if (total := so_far + cost) > cheapest + _PRUNING_MARGIN or (denied and any(map(denied, events))):
                        continue
                    if (rival := best.get(after)) is None or total < rival[0]:
                        best[after], cheapest = (total, events, history), min(cheapest, total)
            ranked = sorted(best.items(), key=lambda item: item[1][0])[:_WIDTH]
            frontier = [
                _Hypothesis(state, total, _History(events, history) if events else history)
                for state, (total, events, history) in ranked
                if total < cheapest + _PRUNING_MARGIN
            ]
        return frontier
