"""Tell decks apart by their paper and print, as far as that is seen to work at this table."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.special import softmax

from nertz_models.pose import Vector

_LEAST_KNOWN = 4
_PARTS = (slice(3), slice(3, None))  # Of an appearance: the paper, and the print.
_TRUSTS = np.array([*product((0, 0.1, 0.2, 0.4, 0.7, 1), repeat=len(_PARTS))])
_LUCK = 3.0  # How much paper or print must add to the log likelihood of the known owners, to be trusted at all.
_PRIOR_CARDS = 4  # A seat's cards at home, in the light there, count for as much as this many of its lake cards.
_ODD_CARDS = 1.0  # However many known cards were told apart, about this many more would not have been.


class DeckLooks:
    """A linear discriminant over the appearances of faces, scaled by its `trust` in paper and in print.

    It is learned from each seat's cards `at_home`, and from the lake cards whose owners are `known`. Each trust, from 0
    to 1, is whichever best predicts those owners, each from all the other cards. Light that differs from seat to seat
    tells apart the cards at home but not those in the lake, and so earns none.
    """

    def __init__(self, at_home: Sequence[Sequence[Vector]], known: Sequence[tuple[int, Vector]]) -> None:
        self.trust, self._seats, self._odd = _TRUSTS[0], len(at_home), _ODD_CARDS / (len(known) + _ODD_CARDS)
        if len(known) < _LEAST_KNOWN or not any(map(len, at_home)):
            return
        owners, looks = np.array([seat for seat, _ in known]), np.array([look for _, look in known], float)
        everyone = np.concatenate([cards for cards in at_home if len(cards)]).mean(0)
        homes = np.array([np.mean(cards, axis=0) if len(cards) else everyone for cards in at_home])
        is_own = np.eye(self._seats)[owners]
        lake_light = (looks - homes[owners]).mean(0)
        sums, weights = _PRIOR_CARDS * (homes + lake_light) + is_own.T @ looks, _PRIOR_CARDS + is_own.sum(0)
        self._means = sums / weights[:, None]
        spreads = [np.subtract(cards, home) for cards, home in zip(at_home, homes, strict=True) if len(cards)]
        spread = np.concatenate([looks - self._means[owners], *spreads])
        self._whitenings = [_whitening(spread[:, part]) for part in _PARTS]
        without_each = (sums - is_own[..., None] * looks[:, None]) / (weights - is_own)[..., None]
        misfits = self._misfits(looks[:, None] - without_each)
        scores = np.array([-(self._costs(misfits, trust) * is_own).sum() for trust in _TRUSTS])
        self.trust = _TRUSTS[(scores - _LUCK * (_TRUSTS > 0).sum(1)).argmax()]

    def seat_costs(self, appearance: Vector | None) -> Vector:
        """For each seat, how much more it costs than the likeliest to say that a face is from its deck."""
        if appearance is None or not self.trust.any():
            return np.zeros(self._seats)
        costs = self._costs(self._misfits(appearance - self._means), self.trust)
        return costs - float(costs.min())

    def _misfits(self, differences: Vector) -> Vector:
        parts = zip(_PARTS, self._whitenings, strict=True)
        return np.stack([((differences[..., part] @ whitening) ** 2).sum(-1) / 2 for part, whitening in parts], -1)

    def _costs(self, misfits: Vector, trust: Vector) -> Vector:
        return np.asarray(-np.log((1 - self._odd) * softmax(-misfits @ trust, axis=-1) + self._odd / self._seats))


def _whitening(spreads: Vector) -> Vector:
    """With few cards, the correlations between traits are shrunk towards none."""
    cards, traits = spreads.shape
    covariance = spreads.T @ spreads / cards
    shrunk = (cards * covariance + traits * np.diag(covariance.diagonal())) / (cards + traits)
    return np.linalg.cholesky(np.linalg.inv(shrunk + 1e-6 * np.eye(traits)))
