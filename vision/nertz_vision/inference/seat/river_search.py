"""A beam search for one seat's river: which cards came into it, moved within it and left it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nertz_vision.inference.beam import Beam
from nertz_vision.inference.costs import COSTS
from nertz_vision.inference.deck import GOES_UNDER
from nertz_vision.inference.seat.river import River, RiverChange, Run
from nertz_vision.inference.seat.river_steps import RiverStep, Shows
from nertz_vision.inference.timing import carry_cost
from nertz_vision.tracking import Span

_COSTS = COSTS["river search"]
_IN_HAND_SECONDS = 6.0


class _InHand(NamedTuple):
    run: Run
    column: int
    lay_on: Run
    since: float


class _RiverState(NamedTuple):
    columns: tuple[Run, ...]
    in_hand: tuple[_InHand, ...] = ()

    def with_column(self, number: int, cards: Run) -> _RiverState:
        return _RiverState((*self.columns[:number], cards, *self.columns[number + 1 :]), self.in_hand)


_Option = tuple[_RiverState, float, tuple[RiverChange, ...]]


def river_search(columns: int) -> Beam[_RiverState, RiverStep, RiverChange, River]:
    """It explains each step by the cheapest moves. Fouls are among them, at a price."""
    empty = ((),) * columns
    return Beam(_RiverState(empty), _options, River(empty, (), (), {}), River.after, River.fouls)


def _options(river: _RiverState, step: RiverStep) -> Iterator[_Option]:
    if river.in_hand and river.in_hand[0].since < step.when.earliest - _IN_HAND_SECONDS:
        river = _RiverState(river.columns, river.in_hand[1:])
    if step.shows is Shows.BARE:
        yield river, _COSTS["falsely bare"], ()
        yield _take_off(river, step.column, 0, step)
        return
    misreads, column = step.misreads, river.columns[step.column]
    yield river, step.weight + misreads[step.names[0]], ()
    if step.shows is Shows.INDEX and column:
        yield river, min([misreads[card] for card in column]), ()
    for card in {*step.names, *column[-2:]}:
        if misreads[card] > step.weight + misreads[step.names[0]] + _COSTS["vanished"]:
            continue
        ways = _ways_to_top if step.shows is Shows.TOP else _ways_to_index
        for after, cost, changes in ways(river, card, step):
            yield after, cost + misreads[card], changes


def _ways_to_top(river: _RiverState, card: int, step: RiverStep) -> Iterator[_Option]:
    column = river.columns[step.column]
    if card in column:
        yield _take_off(river, step.column, column.index(card) + 1, step)
        return
    for keep in range(len(column), -1, -1):
        cleared, cost, changes = _take_off(river, step.column, keep, step)
        if cost > 2 * _COSTS["vanished"]:
            continue
        for after, more, landed in _put_on(cleared, card, step, depth=2):
            if keep == len(column) or not landed[-1].foul:
                yield after, cost + more, changes + landed


def _put_on(river: _RiverState, card: int, step: RiverStep, depth: int) -> Iterator[_Option]:
    """Bring `card` to the top of the step's column, in at most `depth` moves."""
    for fetched, cost, changes, run in _fetch(river, card, step):
        column = fetched.columns[step.column]
        fits = not column or column[-1] in GOES_UNDER[run[0]]
        change = RiverChange(run, step.column, step.when, True, foul=not fits, dealt=step.dealing)
        if fits or depth == 2:
            after = fetched.with_column(step.column, column + run)
            yield after, cost + (0 if fits else _COSTS["wrong card"]), (*changes, change)
        for under in GOES_UNDER[run[0]] if depth > 1 and not (fits and column) and not step.dealing else ():
            for built, more, earlier in _put_on(fetched, under, step, 1) if under not in column else ():
                after = built.with_column(step.column, built.columns[step.column] + run)
                yield after, cost + more + _COSTS["hidden move"], (*changes, *earlier, change._replace(foul=False))


def _ways_to_index(river: _RiverState, card: int, step: RiverStep) -> Iterator[_Option]:
    """Explain a new index: its card went behind the column, or lies on top where a hand still hides it."""
    if card in river.columns[step.column]:
        return
    for fetched, cost, changes, run in _fetch(river, card, step) if river.columns[step.column] else ():
        column = fetched.columns[step.column]
        fits, slot = card in GOES_UNDER[column[0]], not all(fetched.columns)
        foul = not (fits and slot) and not step.dealing
        cost += _COSTS.of({"behind": 1, "wrong card": not fits, "behind with no slot": foul})
        change = RiverChange(run, step.column, step.when, True, behind=True, foul=foul, dealt=step.dealing)
        yield fetched.with_column(step.column, run + column), cost, (*changes, change)
    if step.held and card == step.names[0]:
        for after, cost, changes in _put_on(river, card, step, depth=1):
            yield after, cost + _COSTS["only its index"], changes


def _fetch(river: _RiverState, card: int, step: RiverStep) -> Iterator[tuple[*_Option, Run]]:
    """Each way to get hold of a run that ends in `card`, with the run."""
    for number, column in enumerate(river.columns):
        if card in column:
            end = column.index(card) + 1
            cleared, cost, changes = _take_off(river, number, end, step)
            for start in range(end):
                run = column[start:end]
                moving = _COSTS["move"] + _stayed(number, run, step)
                yield cleared.with_column(number, column[:start]), cost + moving, changes, run
            return
    for held in river.in_hand:
        if card in held.run:
            if held.column == step.column and held.lay_on != river.columns[step.column]:
                return  # To lift a column and put it back on another card is to slide that card behind it.
            others = tuple(other for other in river.in_hand if other is not held)
            end = held.run.index(card) + 1
            for start in range(end):
                rest = (held._replace(run=held.run[:start]),) if start else ()
                cost = _COSTS.of({"move": 0.5, "hidden move": start > 0})
                yield _RiverState(river.columns, others + rest), cost, (), held.run[start:end]
            return
    if card not in step.entering:
        step.entering[card] = 0 if step.dealing else _entering(card, step)
    yield river, _COSTS["move"] + step.entering[card], (), (card,)


def _take_off(river: _RiverState, number: int, keep: int, step: RiverStep) -> _Option:
    """Lift all but `keep` cards of a column. That is cheap if they are seen again, in the lake or at the seat."""
    column = river.columns[number]
    if not (run := column[keep:]):
        return river, 0, ()
    cost, cheapest = 0.0, np.inf
    for card in reversed(run):
        to_lake, to_seat = step.leaving.get(card) or step.leaving.setdefault(card, _leaving(card, step))
        cheapest = min(cheapest, cost + to_seat)
        cost += to_lake
    in_hand = (*river.in_hand, _InHand(run, number, column[:keep], step.when.latest))
    after = _RiverState(river.with_column(number, column[:keep]).columns, in_hand)
    return after, min(cost, cheapest) + _stayed(number, run, step), (RiverChange(run, number, step.when, came=False),)


def _entering(card: int, step: RiverStep) -> float:
    """The cost of a card coming from the seat's Nertz pile or waste."""
    # Any other hypothesis must also explain why this very card showed.
    cost = _COSTS["top came unseen" if step.shows is Shows.TOP and card in step.names else "came unseen"]
    for tracklet in step.around.others.of(card, 1e-3):
        if tracklet.first < step.when.latest:
            seen = _COSTS.of({"seen to go": 1, "from under another": tracklet.let_go and not tracklet.whole})
            carried = carry_cost(Span(tracklet.last, tracklet.gone), step.when)
            cost = min(cost, seen - float(tracklet.log_chances[card]) + carried)
    in_lake = any(other.card == card and abs(other.when.latest - step.when.latest) < 3 for other in step.around.lake)
    return max(cost, _COSTS["also in the lake"]) if in_lake else cost


def _leaving(card: int, step: RiverStep) -> tuple[float, float]:
    """The costs of a card going to the lake, and to the top of another of the seat's piles."""
    to_lake = [carry_cost(step.when, other.when) for other in step.around.lake if other.card == card]
    return min([*to_lake, _COSTS["vanished"]]), _COSTS["move"] / 2 - float(np.log(step.coming[card] + 1e-6))


def _stayed(number: int, run: Run, step: RiverStep) -> float:
    """The cost of taking away cards that were seen to lie on, undisturbed."""
    if number not in step.staying:
        step.staying[number] = step.around.columns[number].lying_through(step.when.latest).tolist()
    return max([step.staying[number][card] for card in run])
