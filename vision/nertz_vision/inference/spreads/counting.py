"""How many cards a spread holds. It shows a lower bound: cards stick together, and indices are missed or imagined."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from statistics import mean, median

import numpy as np
from scipy.special import comb

from nertz_engine import DECK
from nertz_models.pose import Vector
from nertz_vision.inference.spreads.layings import Laying
from nertz_vision.tracking import Tracklet

_CLEAR = 0.9
_COUNTS = np.arange(len(DECK) + 1)
_STUCK = 0.02  # The share of cards that hide under the next, however well the spread is read.
_CLUMPING = 3  # Hidden cards come together, as a negative binomial of this shape.
_UNEVEN = 0.27  # The standard deviation of the logarithm of a step from one index to the next.
_FEWEST_STEPS = 3
_MOST_IN_A_GAP = 3
_LONGEST_STEP = 1.0  # In card widths. A longer one leads to an index at the card's other end.
# The share of indices that no look finds, and what is added by cards that one look found, and by unclear names.
_MISSED = 0.005
_IF_FOUND_ONCE = 0.1
_IF_UNCLEAR = 0.2
# The odds that a card is not there, by whether it was plainly read and then by whether it was found more than once.
_FALSE = {(True, True): 0.002, (True, False): 0.03, (False, True): 0.03, (False, False): 1.0}
_FOUND_TWICE = 3.0  # The odds that a card is only a second find of one beside it that has the same name.
_STRAY = 3.0  # The same for an unclear index that is in no row, or that most looks did not find.
_SELDOM = 1 / 3
_BESIDE = 1.4  # In card widths.
_NOT_WHOLE = 2e-3 * 0.7**_COUNTS  # The likelihood that so many cards have not been laid yet.
_SQUARED = 0.1  # The likelihood that a lone card is the top of a squared pile.


def count_likelihoods(laying: Laying, support: Mapping[Tracklet, float]) -> Vector:
    """For each count from 0 to 52, the likelihood of what a laying shows. The greatest is 1.

    `support` multiplies the odds that a card is really there.
    """
    cards = laying.cards
    missed = _MISSED + mean(_IF_FOUND_ONCE * (card.looks == 1) + _IF_UNCLEAR * (1 - card.chance) for card in cards)
    gaps = [gap for row in laying.rows for gap in _gaps(laying, row.cards, missed)]
    expected = _STUCK * (len(cards) - 1) + missed * (len(cards) - 1 - len(gaps))
    more = _NOT_WHOLE if expected else _SQUARED
    share = expected / (_CLUMPING + expected)
    in_no_gap = comb(_COUNTS + _CLUMPING - 1, _COUNTS) * (1 - share) ** _CLUMPING * share**_COUNTS + more
    likelihoods: Vector = reduce(np.convolve, [*_presences(laying, support), *gaps], in_no_gap)[: len(_COUNTS)]
    return likelihoods / float(likelihoods.max())


def _presences(laying: Laying, support: Mapping[Tracklet, float]) -> Iterator[Vector]:
    """For each card, the odds of its counting as none and as one. A deck has no card twice."""
    cards = sorted(laying.cards, key=lambda card: -card.chance * card.looks)
    in_rows = {laying.cards[number] for row in laying.rows if len(row.cards) > 1 for number in row.cards}
    seldom = _SELDOM * median(card.looks for card in cards)
    for number, card in enumerate(cards):
        namesakes = [other for other in cards[:number] if other.card == card.card]
        is_double = any(math.dist(other.at, card.at) < _BESIDE for other in namesakes)
        false = _FALSE[card.chance > _CLEAR and not namesakes, card.looks > 1]
        if card.chance < _CLEAR and (card.looks <= seldom or (in_rows and card not in in_rows)):
            false = _STRAY
        yield np.array([_FOUND_TWICE if is_double else false, support.get(card, 1)])


def _gaps(laying: Laying, row: Sequence[int], missed: float) -> Iterator[Vector]:
    """For each step along a row, the odds of its holding no card that was missed, one, and so on."""
    pairs = pairwise(laying.cards[number].indices for number in row)
    steps = [min(math.dist(a, b) for a in under for b in over) for under, over in pairs if under and over]
    if len(steps := [step for step in steps if step < _LONGEST_STEP]) < _FEWEST_STEPS:
        return
    held = np.arange(_MOST_IN_A_GAP + 1)
    for step in np.divide(steps, median(steps)).clip(1):
        fits = np.exp(-((np.log(step / (held + 1)) / _UNEVEN) ** 2) / 2) + 1e-4
        yield fits * missed**held
