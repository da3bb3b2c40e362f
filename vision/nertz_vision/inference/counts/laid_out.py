"""What spreads add to the hand that was followed: the owners of cards by name, and bounds on the counts."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import comb

from nertz_vision.inference.costs import COSTS
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, Vanished
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.counts.solver import VALUES, CountTable
from nertz_vision.inference.spreads.seat_spreads import FollowedCards, SeatSpreads

_LEAST_LIKELIHOOD = 1e-6


def followed_cards(chosen: Sequence[Chosen], seats: int) -> list[FollowedCards]:
    lakes, played = [set[int]() for _ in range(seats)], [set[int]() for _ in range(seats)]
    for subject, outcome, _ in chosen:
        # A card that only vanished may have been picked up with its pile.
        if outcome.origin and outcome.in_time and not isinstance(subject, Vanished):
            played[outcome.origin.seat].add(outcome.origin.card)
            if outcome.scores is not None:
                lakes[outcome.scores].add(outcome.origin.card)
    return list(map(FollowedCards, lakes, played))


def with_spreads(unknown: Unknown, spreads: Sequence[SeatSpreads], heaps: Sequence[set[int]]) -> Unknown:
    """A card in a seat's lake spread or heap was played by it in time, and one in its Nertz spread was not."""

    def weighed(outcome: Outcome) -> Outcome:
        if not ((origin := outcome.origin) and outcome.in_time):
            return outcome
        features = {}
        if pile := spreads[origin.seat].nertz:
            features["in its Nertz spread"] = float(pile.shown[origin.card])
        if outcome.scores is not None and (lake := spreads[outcome.scores].lake):
            features["in its lake spread"] = float(lake.shown[origin.card])
        elif outcome.scores is not None and heaps[outcome.scores]:
            features["dealt to its heap" if origin.card in heaps[outcome.scores] else "not dealt to its heap"] = 1
        return outcome._replace(features=(*outcome.features, features), cost=outcome.cost + COSTS["play"].of(features))

    return unknown._replace(outcomes=[*map(weighed, unknown.outcomes)])


def spread_likelihoods(spreads: SeatSpreads, size: int, played: int) -> CountTable:
    """For the solver. By the hand, so many cards were `played` from a Nertz pile of that `size`."""
    by_lake, by_played = np.ones(len(VALUES)), np.ones(len(VALUES))
    if lake := spreads.lake:
        # The hand names each lake card, and a given card is only one of many that could be hidden.
        by_lake = lake.likelihoods / comb(VALUES.clip(lake.count), lake.count)
    if pile := spreads.nertz:
        by_left = pile.likelihoods.copy()
        if pile.count < size - played and not pile.was_laid_again:
            by_left[pile.count :] = 1  # Hiding a card would pay its owner, so showing less is no evidence.
        by_played = by_left[(size - VALUES).clip(0)]
    return np.outer(by_lake.clip(_LEAST_LIKELIHOOD), by_played.clip(_LEAST_LIKELIHOOD))


def proof_of_lake(spreads: SeatSpreads, followed: FollowedCards) -> float:
    """What a spread adds to the cost of some lake card not being the seat's. Only one that it does not show can be."""
    if not spreads.lake:
        return 0
    return math.log((len(followed.lake) + 1) / (len({*followed.lake} - spreads.lake.names) + 1))
