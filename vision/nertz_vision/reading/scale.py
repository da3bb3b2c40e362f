"""Find cards when no one has said how large they are."""

from collections.abc import Collection

import numpy as np

from nertz_models.detector import Detector, Find
from nertz_models.maps import CARD_WIDTH
from nertz_models.pose import Image, Part

FRAME_TO_CARD = 1.4
"""A card with a jumbo index seems this much too small if its printed frame is taken for its edge."""

_STEP = 1.6
_SMALLEST_CARD = 26
_MOST_CARDS_ACROSS = 48
_CLEAR_SCORE = 0.5


def card_widths(detector: Detector, picture: Image, parts: Collection[Part] = tuple(Part)) -> list[float]:
    """The widths in pixels of the cards whose `parts` are plain to see, smallest first."""
    height, width = picture.shape[:2]
    smallest = max(_SMALLEST_CARD, max(height, width) / _MOST_CARDS_ACROSS)
    votes: list[tuple[float, list[Find]]] = []
    guess = min(height, width) / 1.6
    while guess >= smallest:
        finds = [find for find in detector.detect(picture, guess).finds if find.part in parts and _suits(find, guess)]
        votes.append((sum(find.score**2 for find in finds), finds))
        # Smaller guesses cost the most, and are of no use once the best one is behind us.
        if votes[-1][0] < 0.3 * max(vote for vote, _ in votes) > 1:
            break
        guess /= _STEP
    if not votes or not (best := max(vote for vote, _ in votes)):
        return []
    return sorted(find.pose.width for vote, finds in votes if vote > 0.3 * best for find in finds)


def find_at_any_scale(detector: Detector, picture: Image) -> list[Find]:
    """Look at a few scales that span the cards: on a slanted table, near ones are twice the size of far ones."""
    if not (widths := card_widths(detector, picture)):
        return []
    small, middle, large = np.quantile(widths, (0.05, 0.5, 0.95))
    guesses = np.geomspace(max(small, middle / 2) / 1.25, min(large, middle * 2) * 1.05, 3)
    guesses = np.maximum([*guesses, guesses[-1] * FRAME_TO_CARD], CARD_WIDTH / 2)
    return [
        find
        for guess in guesses
        for find in detector.detect(picture, guess).finds
        if abs(np.log(find.pose.width / guess)) < np.log(_STEP)
    ]


def _suits(find: Find, guess: float) -> bool:
    return find.score > _CLEAR_SCORE and abs(np.log(find.pose.width / guess)) < 0.62 * np.log(_STEP)
