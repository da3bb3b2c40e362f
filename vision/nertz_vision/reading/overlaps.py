"""Tell which of two overlapping cards lies on the other."""

from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from nertz_models import maps
from nertz_models.detector import Detector
from nertz_models.pose import CARD_ASPECT, Image, Pose, Vector, project, warp
from nertz_vision.reading.cards import FoundCard

_MARGIN = 0.5  # In card widths.
_SHARED = 0.08  # In square card widths: an overlap smaller than this may be an error in the outlines.
_WELL_APART = 0.5  # In card widths. The owner map cannot tell apart two cards whose middles are much nearer.
_OWNER_WEIGHT = 5.0


def lying_on(detector: Detector, picture: Image, cards: Sequence[FoundCard]) -> Vector:
    """For each pair, the evidence that the card of that row lies on the card of that column."""
    evidence = np.zeros((len(cards), len(cards)))
    if len(cards) < 2:
        return evidence
    for one, other in permutations(range(len(cards)), 2):
        evidence[one, other] = _shows_within(cards[one], cards[other])
    poses, paper, owners = _owners(detector, picture, cards)
    for one, other in combinations(range(len(cards)), 2):
        evidence[one, other] += _OWNER_WEIGHT * _owns_overlap(poses, one, other, paper, owners)
    return evidence - evidence.T


def _shows_within(card: FoundCard, other: FoundCard) -> float:
    """How much of `card` shows where the other would have hidden it."""
    showing = [(index, 1.0) for index in card.indices] + [(card.pose.centre, 2.0)] * card.whole
    return sum(weight * _inside(other.pose, point) for point, weight in showing)


def _inside(card: Pose, point: Vector) -> float:
    """From 0 outside a card to 1 well within it. An outline known from one index is least sure across the card."""
    x, y = card.locate(point)
    return float(np.clip(min(x + 0.12, 1.12 - x, CARD_ASPECT * y, CARD_ASPECT * (1 - y)) / 0.15, 0, 1))


def _owners(detector: Detector, picture: Image, cards: Sequence[FoundCard]) -> tuple[list[Pose], Vector, Vector]:
    """From above, in card widths: the cards, the points where paper shows, and the middle of each point's card."""
    model = max(cards, key=lambda card: card.whole).pose
    to_picture = np.vstack([np.column_stack([model.across, model.down / CARD_ASPECT, model.centre]), (0, 0, 1)])
    corners = project(np.linalg.inv(to_picture), np.concatenate([card.pose.corners for card in cards]))
    to_picture[:2, 2] = project(to_picture, corners.min(0) - _MARGIN)
    width, height = np.ceil((np.ptp(corners, axis=0) + 2 * _MARGIN) * maps.CARD_WIDTH).astype(int).tolist()
    from_above = warp(picture, to_picture / (maps.CARD_WIDTH, maps.CARD_WIDTH, 1), (width, height))
    found = detector.detect(from_above, maps.CARD_WIDTH)
    rows, columns = np.nonzero(found.paper > 0.5)
    paper = (np.column_stack([columns, rows]) + 0.5) * maps.STRIDE / maps.CARD_WIDTH
    poses = [card.pose.projected(np.linalg.inv(to_picture)) for card in cards]
    return poses, paper, paper + found.owners[rows, columns] / maps.CARD_WIDTH


def _owns_overlap(poses: Sequence[Pose], one: int, other: int, paper: Vector, owners: Vector) -> float:
    """From 1 if the paper where two cards overlap is the first one's, to -1 if it is the other's."""
    middles = np.array([pose.centre for pose in poses])
    nearest = np.linalg.norm(owners[:, None] - middles, axis=2).argmin(1)
    shared = _covers(poses[one], paper) & _covers(poses[other], paper) & np.isin(nearest, (one, other))
    way = middles[one] - middles[other]
    apart = max(float(np.hypot(*way)), _WELL_APART)
    votes = np.clip((owners[shared] - (middles[one] + middles[other]) / 2) @ way / apart**2 * 2, -1, 1)
    return float(votes.sum()) / max(len(votes), _SHARED * (maps.CARD_WIDTH / maps.STRIDE) ** 2)


def _covers(card: Pose, points: Vector) -> Vector:
    on_card = np.linalg.solve(np.column_stack([card.across, card.down]), (points - card.centre).T)
    return np.asarray((abs(on_card) < 0.47).all(0))
