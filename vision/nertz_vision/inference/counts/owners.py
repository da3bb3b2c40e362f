"""Share the cards out among the claims. A deck has one of each card, and a Nertz card leaves its pile once."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from nertz_engine import Pile
from nertz_models.pose import Vector
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.claims import Claim, Contest
from nertz_vision.inference.counts.clarity import sharpness
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.sources import CandidateSource
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.nertz_pile import NertzTop
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.tracking import Span

# A seat's two counts are numbered `2 * seat + LAKE` and `2 * seat + NERTZ`. The second is of cards that left the pile.
LAKE = 0
NERTZ = 1

_PRUNING_MARGIN = 8.5  # An outcome that costs this much more than the best is dropped.
_CARD_TWICE = 10.0  # The cost of a deck holding a card twice. Family decks get mixed.
_MOST_OUTCOMES = 48
_QUIET_SECONDS = 10.0


_Strays = dict[tuple[int, int], dict[int, float]]
"""For a river and a card that another seat may have put in it, the cost of each owner. It scores for its owner."""


class Outcome(NamedTuple):
    """One answer about one card: who played it from where, or None if no one did."""

    claim: Claim | None
    in_time: bool = True


class Unknown(NamedTuple):
    """A card that was put down, or seen on the Nertz pile of the seat `at`, and all that may be true of it."""

    subject: LakeCard | Landing | NertzTop
    at: int | None
    outcomes: list[Outcome]


class Group(NamedTuple):
    """Unknowns that bear on each other. Each row of `picks` has an outcome for each, or -1 for a top that was claimed.

    `adds`, of shape (rows, counts), is what each row adds to each count.
    """

    unknowns: list[Unknown]
    picks: Vector
    chances: Vector
    adds: Vector
    is_settled: bool


class _Option(NamedTuple):
    """One outcome's cost. It uses up a Nertz `top` and a deck's `copy` of a card, and `adds` one to some counts."""

    cost: float
    top: Hashable = None
    copy: Hashable = None
    adds: tuple[int, ...] = ()


class _Variable(NamedTuple):
    """The options for one unknown. If it is about a Nertz `top`, it drops out once a claim has used that top."""

    options: tuple[_Option, ...]
    top: Hashable = None


def group(contests: Sequence[Contest], table: Sequence[Holdings], lateness: Lateness) -> list[Group]:
    """Gather the unknowns that compete for a top or a copy of a card, and list the joint outcomes of each group."""
    contested = _contested(contests)
    strays = _strays(contests)
    sharp = sharpness(contests)
    pairs = [_of_contest(contest, lateness, contest.placed.card in contested, strays, sharp) for contest in contests]
    plays = [contest.placed.when.latest for contest in contests]
    pairs += (pair for seat, holdings in enumerate(table) for pair in _of_tops(seat, holdings, plays, lateness))
    linked, users = DisjointSet(range(len(pairs))), dict[Hashable, int]()
    for number, (_, variable) in enumerate(pairs):
        for used in {variable.top, *(key for option in variable.options for key in (option.top, option.copy))} - {None}:
            linked.merge(number, users.setdefault(used, number))
    members = defaultdict(list)
    for number, pair in enumerate(pairs):
        members[linked[number]].append(pair)
    return [
        Group([unknown for unknown, _ in some], *_enumerate(tuple(variable for _, variable in some), 2 * len(table)))
        for some in members.values()
    ]


def as_real(top: NertzTop, holdings: Holdings, plays: Sequence[float]) -> Features:
    """For the hypothesis that a top which was seen nowhere else did leave the pile, and was not misread or burned."""
    assert top.left
    pile = holdings.nertz.tops
    place = next(n for n, other in enumerate(pile) if other.first_tracklet is top.first_tracklet)
    neighbours = (*pile[max(place - 1, 0) : place], *pile[place + 1 : place + 2])
    last_play = max((t for t in plays if t < top.left.earliest + 2), default=0)
    return {
        "a top": 1,
        "weight": top.weight,
        "let go": top.first_tracklet.let_go or top.last_tracklet.let_go,
        "whole": top.first_tracklet.whole or top.last_tracklet.whole,
        "clearly read": math.exp(top.log_chances[top.card]),
        "a back followed": bool(top.backs),
        "a back came before": bool(place and pile[place - 1].backs),
        "the table showed": top.last_tracklet.left_bare,
        "like its neighbour": any(_is_alike(top.card, other.card) for other in neighbours),
        "on top again": any(other.card == top.card for other in pile[place + 1 :]),
        "on top before": any(other.card == top.card for other in pile[:place]),
        "seen in the stream": clamp(holdings.tracker.stream.seen[top.card], 8),
        "in the river before": top.card in holdings.river.cards
        and holdings.river.cards[top.card].came.latest < top.first,
        "seen at the seat later": any(tracklet.first > top.left.latest for tracklet in holdings.shown(top.card)),
        "nothing was being played": clamp(top.left.earliest - last_play, _QUIET_SECONDS),
    }


def _is_alike(card: int, other: int) -> bool:
    return (card - other) % 13 == 0 or card // 13 == other // 13


def _contested(contests: Sequence[Contest]) -> set[int]:
    """The cards whose best claims cannot all be true, so that poorer ones must be kept."""
    users = defaultdict(list)
    for contest in contests:
        for claim in contest.claims[:1]:
            for used in {*_uses(contest, claim, claim.seat)} - {None}:
                users[used].append(contest.placed.card)
    return {card for cards in users.values() if len(cards) > 1 for card in cards}


def _strays(contests: Sequence[Contest]) -> _Strays:
    strays = {}
    for placed, at, claims in contests:
        if at is not None and any(claim.seat != at for claim in claims):
            strays[at, placed.card] = {claim.seat: claim.cost - claims[0].cost for claim in reversed(claims)}
    return strays


def _uses(contest: Contest, claim: Claim, owner: int) -> tuple[Hashable, Hashable]:
    top = claim.source.top
    return top and (claim.seat, top.first, top.since), (owner, contest.placed.card) if contest.at is None else None


def _of_contest(
    contest: Contest, lateness: Lateness, contested: bool, strays: _Strays, sharp: float
) -> tuple[Unknown, _Variable]:
    denial = contest.denial
    outcomes = []
    options = []
    least = min([denial, *(claim.cost for claim in contest.claims[:1])])
    most = least + _PRUNING_MARGIN + _CARD_TWICE * contested
    for claim in contest.claims:
        if claim.cost > most:
            break
        own = {claim.seat: 0.0}
        owners = own if claim.source.pile else strays.get((claim.seat, contest.placed.card), own)
        for (owner, owning), (in_time, timing) in product(owners.items(), lateness.options(claim, contest.placed)):
            adds = (2 * owner + LAKE,) * (contest.at is None)
            adds += (2 * claim.seat + NERTZ,) * (claim.source.pile is Pile.NERTZ)
            cost = round(sharp * (claim.cost + owning - least) + timing, 2)
            outcomes.append(Outcome(claim, in_time))
            options.append(_Option(cost, *_uses(contest, claim, owner), adds * in_time))
    if denial <= most:
        outcomes.append(Outcome(None))
        options.append(_Option(round(sharp * (denial - least), 2)))
    return Unknown(contest.placed, contest.at, outcomes), _Variable(tuple(options))


def _of_tops(
    seat: int, holdings: Holdings, plays: Sequence[float], lateness: Lateness
) -> Iterator[tuple[Unknown, _Variable]]:
    for top in holdings.nertz.tops:
        if top.left and top.first < lateness.call_t + 1:
            real = COSTS["Nertz top"].of(as_real(top, holdings, plays))
            either = float(np.logaddexp(0, -real))
            claim = Claim(seat, CandidateSource(Pile.NERTZ, 0, {}, top.left, top.first_tracklet), real + either, ())
            outcomes, options = [Outcome(None)], [_Option(round(either, 1))]
            for in_time, cost in lateness.options(claim, None):
                outcomes.append(Outcome(claim, in_time))
                options.append(_Option(round(claim.cost + cost, 1), adds=(2 * seat + NERTZ,) * in_time))
            yield Unknown(top, seat, outcomes), _Variable(tuple(options), (seat, top.first, top.first_tracklet.since))


@lru_cache(maxsize=2048)
def _enumerate(variables: tuple[_Variable, ...], counts: int) -> tuple[Vector, Vector, Vector, bool]:
    """The fields of a `Group` after its unknowns. They are cached, as most groups do not change between updates."""
    rows: list[tuple[float, tuple[int, ...], frozenset[Hashable]]] = [(0.0, (), frozenset())]
    for options, top in variables:
        longer = []
        for so_far, picks, used in rows:
            if top in used:
                longer.append((so_far, (*picks, -1), used))
                continue
            for pick, option in enumerate(options):
                cost = so_far + option.cost + _CARD_TWICE * ((option.copy in used) + 2 * (option.top in used))
                longer.append((cost, (*picks, pick), used.union({option.top, option.copy} - {None})))
        longer.sort(key=lambda row: row[0])
        rows = [row for row in longer[:_MOST_OUTCOMES] if row[0] < longer[0][0] + _PRUNING_MARGIN + _CARD_TWICE]
    rows = [row for row in rows if row[0] < rows[0][0] + _PRUNING_MARGIN]
    adds = np.zeros((len(rows), counts), int)
    for added, (_, picks, _) in zip(adds, rows, strict=True):
        for variable, pick in zip(variables, picks, strict=True):
            for count in variable.options[pick].adds if pick >= 0 else ():
                added[count] += 1
    odds = np.exp([rows[0][0] - cost for cost, _, _ in rows])
    return np.array([picks for _, picks, _ in rows]), odds / odds.sum(), adds, bool((adds == adds[0]).all())


def span_of(unknown: Unknown) -> Span:
    subject = unknown.subject
    return (subject.left or Span(subject.last, subject.last)) if isinstance(subject, NertzTop) else subject.when
