"""A beam search for the lake's piles, card by card. Whose each card is comes later."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from nertz_engine.cards import ACE, KING
from nertz_vision.inference.beam import Beam
from nertz_vision.inference.costs import COSTS
from nertz_vision.inference.deck import RANK, lake_run
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile
from nertz_vision.inference.lake.steps import LakeStep
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place

_COSTS = COSTS["lake search"]
_CLEAR_INDEX = 0.8
_LONGEST_SKIP = 6
_KEPT_TRACKLETS = 8


class _PileState(NamedTuple):
    place: Place
    cards: tuple[int, ...]
    due: int  # What the top card would be if every card played had been right.


class _PileSeen(NamedTuple):
    """Pile number `pile` was seen to hold `cards`. It is a `foul` if a wrong card has just been put on top."""

    step: LakeStep
    pile: int
    cards: tuple[int, ...]
    foul: bool = False


_Lake = tuple[_PileState, ...]
_Option = tuple[_Lake, float, Sequence[_PileSeen]]


def lake_search(found_by: float) -> Beam[_Lake, LakeStep, _PileSeen, tuple[TrackedPile, ...]]:
    """Cards that showed before `found_by` may have lain there from the start."""
    return Beam((), partial(_options, found_by), (), _fold, _fouls)


def _options(found_by: float, lake: _Lake, step: LakeStep) -> Iterator[_Option]:
    here = [n for n, pile in enumerate(lake) if pile.place is step.place and RANK[pile.due] != KING]
    if not (tracklet := step.tracklet):
        # Only a finished pile is turned down or taken away, and its king may never have been in sight.
        # A wrong card in the king's place does not finish it: whoever turns a pile down has looked at its top.
        is_early = any(pile.place is step.place and RANK[pile.cards[-1]] != KING for pile in lake)
        yield lake, _COSTS["cleared early"] if is_early else 0, ()
        yield from (_finished(lake, number, step) for number in here)
        return
    ignoring = tracklet.weight if here else min(tracklet.weight, _COSTS["ignored where no pile lies"])
    yield lake, ignoring + min(step.misreads), ()
    for number, pile in enumerate(lake):
        if (reach := step.reaches.get(pile.place, math.inf)) < math.inf:
            for after, cost, foul in _changes(pile, step, tracklet):
                yield _changed(lake, number, after, step, reach + cost, foul)
    for card in step.names if tracklet.whole else ():
        pile = _PileState(step.place, lake_run(None, card), card)
        was_there = tracklet.since == 0 and tracklet.first < found_by
        cost = step.misreads[card] + (_COSTS["play"] if was_there else _cost(pile.cards, step))
        yield _changed(lake, len(lake), pile, step, cost + (_COSTS["two piles touch"] if here else 0))
        for number in here if RANK[card] == ACE else ():
            finished, first, seen = _finished(lake, number, replace(step, tracklet=None))
            begun, then, more = _changed(finished, len(lake), pile, step, cost)
            yield begun, first + then + _COSTS["swapped unseen"], (*seen, *more)


def _changes(pile: _PileState, step: LakeStep, tracklet: Tracklet) -> Iterator[tuple[_PileState, float, bool]]:
    """Each way in which the pile could have come to show the tracklet, with its cost and whether it is a foul."""
    showing = pile.cards[-1:] if tracklet.whole and not step.beneath else pile.cards
    misreads, is_wrong = step.misreads, pile.cards[-1] != pile.due
    moved = tracklet.whole and pile.place is not step.place
    yield pile._replace(place=step.place) if moved else pile, min([misreads[card] for card in showing]), False
    # With no hand in the way, a new card would show whole. An unclear index is mostly a false detection.
    if not tracklet.whole and (tracklet.let_go or step.beneath or tracklet.chance < _CLEAR_INDEX):
        return
    following = [] if RANK[pile.due] == KING else [pile.due + 1]
    for card in {*step.names, *following}:
        runs = [run for top in {pile.due, pile.cards[-1], pile.due - is_wrong} if (run := lake_run(top, card))]
        if cards := min(runs, key=len, default=()):
            yield _PileState(step.place, pile.cards + cards, card), misreads[card] + _cost(cards, step), False
        # A few skipped ranks are left to the search for owners, which knows better whether anyone had them.
        if not tracklet.whole or moved or 0 < len(cards) <= _LONGEST_SKIP:
            continue
        if pile.cards[-2:-1] == (card,):
            cost = _COSTS["wrong card taken back" if is_wrong else "right card taken back"]
            yield _PileState(step.place, pile.cards[:-1], card), misreads[card] + cost, False
        elif following and card != pile.cards[-1]:
            cost = _COSTS["wrong card, over one that stayed" if step.beneath else "wrong card"] + step.play_costs[card]
            yield _PileState(step.place, (*pile.cards, card), pile.due + 1), misreads[card] + cost, True


def _changed(lake: _Lake, number: int, pile: _PileState, step: LakeStep, cost: float, foul: bool = False) -> _Option:
    return (*lake[:number], pile, *lake[number + 1 :]), cost, (_PileSeen(step, number, pile.cards, foul),)


def _finished(lake: _Lake, number: int, step: LakeStep) -> _Option:
    pile = lake[number]
    king = pile.due + KING - RANK[pile.due]
    cards = lake_run(pile.due, king)
    return _changed(lake, number, _PileState(step.place, pile.cards + cards, king), step, _cost(cards, step))


def _cost(cards: Sequence[int], step: LakeStep) -> float:
    return sum([step.play_costs[card] for card in cards]) + _COSTS["hidden play"] * (len(cards) - 1)


def _fold(piles: tuple[TrackedPile, ...], seen: _PileSeen) -> tuple[TrackedPile, ...]:
    step, number, cards, foul = seen
    before = piles[number] if number < len(piles) else TrackedPile((), step.place)
    tracklet = step.tracklet
    pile = list(before.cards[: len(cards)])
    # The old top may still seem whole in the first look at the new one, and then says nothing of when that came.
    old = before.last_shown
    when = Span(old.last, step.t) if old and old.last < step.t else step.when
    for card in cards[len(pile) :]:
        if pile and not foul:
            pile[-1] = replace(pile[-1], built_on=True)
        at = (tracklet or step.place.home).pose.centre
        on_unseen = len(pile) > len(before.cards)
        due = pile[0].card + len(pile) if foul and len(pile) < KING else None
        pile.append(LakeCard(card, number, len(pile), when, at, foul, on_unseen=on_unseen, due=due))
    if tracklet:
        on_top = tracklet.whole and not step.beneath
        depth = len(cards) - 1 if on_top else min(range(len(cards)), key=lambda n: step.misreads[cards[n]])
        pile[depth] = _seen_again(pile[depth], tracklet, math.exp(-step.misreads[cards[depth]]))
    shown = before.shown if len(pile) == len(before.cards) else ()
    if tracklet and tracklet.whole:
        after = TrackedPile(tuple(pile), step.place, (*shown[-_KEPT_TRACKLETS:], tracklet))
    else:
        after = before._replace(cards=tuple(pile))
    return (*piles[:number], after, *piles[number + 1 :])


def _seen_again(card: LakeCard, tracklet: Tracklet, chance: float) -> LakeCard:
    is_best = tracklet.whole and (card.tracklet is None or tracklet.weight > card.tracklet.weight)
    return replace(
        card,
        legibility=max(card.legibility, -math.log(1.0001 - chance) if tracklet.whole else 0),
        weight=card.weight + tracklet.weight * chance,
        peeps_out=card.peeps_out or (not tracklet.whole and tracklet.let_go and chance > _CLEAR_INDEX),
        tracklet=tracklet if is_best else card.tracklet,
    )


def _fouls(piles: Sequence[TrackedPile]) -> list[Span]:
    return [card.when for pile in piles for card in pile.cards if card.wrong]
