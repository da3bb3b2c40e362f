"""Training examples about the plays, the fouls and the counts, from the account of a finished hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nertz_engine import DECK, Foul, Pile
from nertz_vision.assignment import assign
from nertz_vision.inference.account import Account
from nertz_vision.inference.costs import COSTS
from nertz_vision.inference.counts.claims import Claim, Contest
from nertz_vision.inference.counts.clarity import as_sharpened, clarity
from nertz_vision.inference.counts.owners import LAKE, as_real
from nertz_vision.inference.counts.posterior import OVERSIGHTS, CountPosterior
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.oversights import as_off_by, decision_of, oversight_chances
from nertz_vision.inference.seat.nertz_pile import NertzTop
from nertz_vision.inference.seat.river import Landing
from nertz_vision.tracking import Span
from nertzcam.evaluation.fitting.regression import TrainingExample, yes_or_no
from nertzcam.evaluation.fitting.true_hand import TrueHand, TruePlay

_FLAG_SECONDS = 3.0
_CARRY_SECONDS = 3.0
_NOTICED_SECONDS = 5.0
# The costs of pairing a Nertz top with a play of another card, and with no play.
_MISREAD = 0.6
_UNMATCHED = 1.0


class _VanishedTop(NamedTuple):
    """A top that left the Nertz pile of the seat `at`, and was not seen to land."""

    top: NertzTop
    left: Span
    at: int
    claim: Claim


def play_examples(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    """`seats` has the true number of each of the account's."""
    copies = Counter(card.card for card in account.lake)
    clear = clarity(account.contests)
    for contest in account.contests:
        if contest.placed.when.earliest < true.call_t + 1:
            for example in _source(contest, copies, seats, true):
                costs = map(COSTS[example.decision].of, example.options)
                yield from (
                    example,
                    TrainingExample("sharpness", [as_sharpened(cost, clear) for cost in costs], example.fits),
                )
    yield from _outcomes(account, seats, true)
    for draft, kind, features in account.fouls:
        flags = true.flagged(seats[draft.seat], kind.value)
        cards = {str(DECK[card]) for card in draft.cards}
        yield yes_or_no(
            "foul", features, any(abs(f["t"] - draft.t) < _FLAG_SECONDS and f["card"] in cards for f in flags)
        )
    if account.call and not account.was_under_way:
        yield from _oversights(account, seats, true)


def _plays_of(placed: LakeCard | Landing, true: TrueHand) -> list[TruePlay]:
    """The card's true plays at that time or, failing that, near it: a card may be noticed late or mistaken."""
    target = "lake" if isinstance(placed, LakeCard) else "river"
    earliest, latest = placed.when
    for when in (placed.when, Span(earliest - _NOTICED_SECONDS, latest + _NOTICED_SECONDS)):
        if plays := [play for play in true.landed(placed.card, target, when) if play.source != target]:
            return plays
    return []


def _agrees(claim: Claim, play: TruePlay, seats: Sequence[int]) -> bool:
    return (seats[claim.seat], claim.source.pile or "river") == (play.seat, play.source)


def _source(contest: Contest, copies: Counter[int], seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    placed, plays = contest.placed, _plays_of(contest.placed, true)
    options = [{name: amount for part in claim.features for name, amount in part.items()} for claim in contest.claims]
    fits = [any(_agrees(claim, play, seats) for play in plays) for claim in contest.claims]
    if isinstance(placed, LakeCard):
        played = sum((play.card, play.target) == (placed.card, "lake") for play in true.plays)
        yield yes_or_no("lake card", contest.as_played(), bool(plays) or played >= copies[placed.card])
    elif not plays:
        # A river card that was misread or imagined should take nothing from the Nertz pile, unless it was seen to.
        fits = [
            claim.seat == contest.at and (claim.source.pile is Pile.WASTE or bool(claim.source.top))
            for claim in contest.claims
        ]
    yield TrainingExample("source", options, fits)


def _outcomes(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    """Whether each Nertz top that went nowhere was real, and whether each card near the call was in time."""
    unclaimed = {play for play in true.plays if play.source == "nertz"}
    judged: list[tuple[Claim, LakeCard | Landing | None, bool]] = []
    for (subject, _, _), (claim, _), _ in account.posterior.chosen:
        if claim and not isinstance(subject, NertzTop):
            for play in [play for play in _plays_of(subject, true) if _agrees(claim, play, seats)][:1]:
                unclaimed.discard(play)
                judged.append((claim, subject, play.counted))
    times = [contest.placed.when.latest for contest in account.contests]
    vanished = [
        _VanishedTop(top, top.left, at, claim)
        for (top, at, outcomes), _, _ in account.posterior.chosen
        if isinstance(top, NertzTop) and top.left and at is not None and (claim := outcomes[-1].claim)
    ]
    plays = sorted(unclaimed)
    matched = assign([[_match_cost(one, play, seats) for play in plays] for one in vanished], limit=_UNMATCHED)
    for number, (top, left, at, claim) in enumerate(vanished):
        went = plays[matched[number]] if number in matched else None
        if account.lateness.is_close(claim, None):
            judged.append((claim, None, went is not None and went.counted))
        elif left.latest < true.call_t:
            yield yes_or_no("Nertz top", as_real(top, account.table[at], times), went is not None)
    for claim, placed, counted in judged:
        if account.lateness.is_close(claim, placed):
            yield yes_or_no("in time", account.lateness.as_in_time(claim, placed), counted)


def _match_cost(vanished: _VanishedTop, play: TruePlay, seats: Sequence[int]) -> float:
    top, left, at, _ = vanished
    if play.seat != seats[at] or not top.last - 0.5 < play.t < left.latest + _CARRY_SECONDS:
        return _UNMATCHED
    return _MISREAD * (play.card != top.card)


def _oversights(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    chances = [oversight_chances(count, signs) for count, signs in enumerate(account.signs)]
    scores = {score["seat"]: score for score in true.json["seats"]}
    for count, signs in enumerate(account.signs):
        score = scores[seats[count // 2]]
        size = account.tracker.sizes[count // 2]
        if count % 2 == LAKE or not true.flagged(score["seat"], Foul.SHORT_NERTZ_PILE.value):
            others = {other: given for other, given in account.evidence.items() if other != count}
            with_none = [*chances[:count], (OVERSIGHTS == 0).astype(float), *chances[count + 1 :]]
            values = CountPosterior(account.groups, with_none, others).values[count]
            wanted = score["lake"] if count % 2 == LAKE else size - score["nertz_left"]
            fits = np.pad(values, OVERSIGHTS[-1])[wanted - OVERSIGHTS + OVERSIGHTS[-1]]
            fits[[0, -1]] += 1e-6
            yield TrainingExample(
                decision_of(count), [as_off_by(offset, signs) for offset in OVERSIGHTS.tolist()], fits.tolist()
            )
