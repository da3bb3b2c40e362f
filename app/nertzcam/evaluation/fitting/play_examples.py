"""Training examples about the plays, the fouls and the counts, from the account of a finished hand."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from nertz_engine import DECK
from nertz_vision.inference.account import Account
from nertz_vision.inference.call.choice import NEAR_SECONDS
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.groups import Row, group, used_twice
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, Vanished
from nertz_vision.inference.counts.placements import reach_for
from nertz_vision.inference.counts.solver import VALUES
from nertz_vision.inference.counts.unseen import OFFSETS
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.report import HandReport
from nertzcam.evaluation.fitting.regression import TrainingExample, choice, yes_or_no
from nertzcam.evaluation.true_hand import NOTICED_SECONDS, TrueHand, TruePlay

_FLAG_SECONDS = 3.0
_PRUNING_MARGIN = 14.0  # Wider than in play, so that a right outcome which is now thought unlikely is still there.
_REACHES_APART = 12  # A reach has hundreds of options and few weights, so only some are used.


def play_examples(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    """`seats` has the true number of each of the account's."""
    # With the wrong call, the cards of the sort would be taken for plays that never were.
    if abs(account.found.call_t - true.call_t) < NEAR_SECONDS:
        yield from _groups(account, seats, true)
    yield from _reaches(account, seats, true)
    for draft, kind, features in HandReport(account).fouls:
        flags = true.flagged(seats[draft.seat], kind.value)
        cards = {str(DECK[card]) for card in draft.cards}
        was_planted = any(abs(flag["t"] - draft.t) < _FLAG_SECONDS and flag["card"] in cards for flag in flags)
        yield yes_or_no("foul", features, was_planted)
    if account.found.call and not account.found.was_under_way:
        yield from _unseen_plays(account, seats, true)


def _groups(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    """The right rows of a group are those that explain the most true plays, and make up none."""
    named = {id(one): true.plays_of(one.subject) for one in account.unknowns if not isinstance(one.subject, Vanished)}
    spare = set(true.plays).difference(*named.values())
    for unknowns, rows, _ in group(account.unknowns, len(seats), _PRUNING_MARGIN):
        if len(rows) > 1:
            plays = [named.get(id(one)) or _spare_plays(one, spare, true) for one in unknowns]
            explained = [_explained(unknowns, row, plays, seats) for row in rows]
            needed = {play for one in unknowns for play in named.get(id(one), ())}
            if (most := max(explained)) >= min(len(needed), sum(bool(named.get(id(one))) for one in unknowns)):
                yield choice("play", [_features(row) for row in rows], [count == most for count in explained])


def _spare_plays(unknown: Unknown, spare: set[TruePlay], true: TrueHand) -> list[TruePlay]:
    """For a card with no true play of its name at its time: one that was misread, or that came at another time."""
    times = [outcome.origin.landed for outcome in unknown.outcomes if outcome.origin]
    named = (play for play in sorted(spare) if play.card == unknown.subject.card)
    mistimed = [play for play in named if any(abs(play.t - t) < _FLAG_SECONDS for t in times)]
    return mistimed or true.plays_near(unknown.subject, spare)


def _explained(unknowns: Sequence[Unknown], row: Row, plays: Sequence[Sequence[TruePlay]], seats: Sequence[int]) -> int:
    """How many true plays a row explains, or -1 if it has a play that never was."""
    found = set[TruePlay]()
    for unknown, outcome, candidates in zip(unknowns, row, plays, strict=True):
        if outcome and outcome.origin:
            agreeing = (play for play in candidates if play not in found and _agrees(unknown, outcome, play, seats))
            if not (play := next(agreeing, None)):
                return -1
            found.add(play)
    return len(found)


def _agrees(unknown: Unknown, outcome: Outcome, play: TruePlay, seats: Sequence[int]) -> bool:
    """A card that was misread counts the same, so its name matters only if some outcome has the right one."""
    origin = outcome.origin
    assert origin
    names = {one.origin.card for one in unknown.outcomes if one.origin}
    is_named = origin.card == (play.card if play.card in names else unknown.subject.card)
    said = seats[origin.seat], origin.pile or "river", "river" if outcome.scores is None else "lake", outcome.in_time
    earliest, latest = unknown.subject.when
    was_noticed = earliest - NOTICED_SECONDS < play.t < latest + NOTICED_SECONDS
    is_then = was_noticed or abs(play.t - origin.landed) < _FLAG_SECONDS
    return is_named and is_then and said == (play.seat, play.source, play.target, play.counted)


def _features(row: Row) -> Features:
    total = Counter({"used twice": used_twice(row)})
    for outcome in filter(None, row):
        for part in outcome.features:
            total.update(part)
    return total


def _reaches(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    """Each option is a moment, a seat and a shoulder. The right ones are the player's, at about the true time."""
    shoulders = account.weighing.shoulders.chances
    for placed, *_ in account.placements[::_REACHES_APART]:
        if isinstance(placed, LakeCard) and len(plays := true.plays_of(placed)) == 1:
            reach = reach_for(placed, account.found)
            features = {**reach.features, "an unusual shoulder": np.broadcast_to(-np.log(shoulders), reach.odds.shape)}
            is_then = abs(reach.moments - plays[0].t) < 0.3
            fits = np.outer(is_then, np.equal(seats, plays[0].seat)).repeat(shoulders.shape[1])
            amounts = np.stack([one.ravel() for one in features.values()], axis=1, dtype=np.float32)
            yield TrainingExample("reach", list(features), amounts, fits.tolist())


def _unseen_plays(account: Account, seats: Sequence[int], true: TrueHand) -> Iterator[TrainingExample]:
    for seat, options in enumerate(account.unseen):
        table = account.without_unseen.table(seat)
        counts = (np.subtract(true.counts(seats[seat]), OFFSETS)).clip(0, VALUES[-1])
        yield choice("unseen play", options, table[*counts.T].tolist())
