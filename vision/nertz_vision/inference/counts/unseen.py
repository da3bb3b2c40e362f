"""A play that no one saw leave or land, or one that was counted twice over. It is a rival to every seat's counts."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from nertz_vision.inference.costs import COSTS, Features, chances_of, clamp
from nertz_vision.inference.counts.solver import Choice, Counts
from nertz_vision.inference.findings import Findings
from nertz_vision.tracking import Span

OFFSETS = [Counts(*pair) for pair in product(range(-3, 4), repeat=2)]

_CLEAR_SEAT = 5.0
_SLIGHT_DOUBT = 0.01


def unseen_options(found: Findings, doubts: Sequence[float], proofs: Sequence[float]) -> list[list[Features]]:
    """For each seat, features for its true counts being each of the `OFFSETS` more than its plays add up to.

    `doubts` are as the solver gives them. What hides one play wholly also leaves others half seen, so an unseen play is
    likelier where several cards have rivals. `proofs` has what each seat's spread costs a count that is one lower.
    """
    end, other_call = found.played.latest, found.call.chance_of_another_time if found.call else 0
    of_all = {
        "several cards have rivals": math.log1p(sum(sorted(doubts)[:-1]) / len(found.table) / _SLIGHT_DOUBT),
        "the end went unwatched": clamp(found.evidence.unwatched(Span(end - 2, end + 5)), 2),
        "the call may have come at another time": math.log1p(other_call / _SLIGHT_DOUBT),
    }
    options = []
    for seat, proof in zip(found.table, proofs, strict=True):
        either = {**of_all, "the seat's layout is in doubt": clamp(1 - seat.area.margin / _CLEAR_SEAT, 1)}
        options.append([_features(offset, either, not seat.nertz.tops, proof) for offset in OFFSETS])
    return options


def _features(offset: Counts, either: Features, is_pile_unseen: bool, proof: float) -> Features:
    lake, nertz = offset
    if not (lake or nertz):
        return {}
    return {
        **either,
        "Nertz pile never seen": is_pile_unseen and nertz > 0,
        "more in the lake": lake > 0,
        "fewer in the lake": lake < 0,
        "fewer in the lake, though laid out": proof * max(-lake, 0),
        "more from the Nertz pile": nertz > 0,
        "fewer from the Nertz pile": nertz < 0,
        "both counts": bool(lake and nertz),
        "the counts go opposite ways": lake * nertz < 0,
        "each further card": max(abs(lake) - 1, 0) + max(abs(nertz) - 1, 0),
    }


def unseen_plays(options: Sequence[Sequence[Features]]) -> list[Choice]:
    """From the `unseen_options`, a choice for each seat."""
    choices = []
    for seat, own in enumerate(options):
        adds = np.zeros((len(OFFSETS), len(options), 2), int)
        adds[:, seat] = OFFSETS
        choices.append(Choice(chances_of(map(COSTS["unseen play"].of, own)), adds))
    return choices
