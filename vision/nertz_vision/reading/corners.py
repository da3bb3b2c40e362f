"""Tell one card from two by its corners. A card of odd shape, or with its middle hidden, is often found twice."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from nertz_models.detector import Find
from nertz_models.pose import Part, Pose, Vector

_PARALLEL = 0.8  # A cosine.
# In card widths, which an index tells only roughly.
_SLACK = 0.35
_WIDEST = 1.25
_SHORTEST = 0.6
_LONGEST = 2.0
_TWO_FACES = 0.85
_FACE_TO_INDEX = 1.5
_GUESS_WEIGHT = 0.1


def are_one_card(finds: Sequence[Find]) -> bool:
    """Whether the indices could all be corners of one card, with any faces in its middle."""
    length, width = _length_and_width(finds)
    indices = [find for find in finds if find.part.is_index]
    middles = [find.anchor for find in finds if not find.part.is_index]
    return (
        all(abs(_unit(find.pose.down) @ length) > _PARALLEL for find in indices)
        and all(math.dist(*pair) < _TWO_FACES * width for pair in combinations(middles, 2))
        and all(math.dist(middle, index.anchor) < _FACE_TO_INDEX * width for middle in middles for index in indices)
        and all(_are_corners(one, other, length, width) for one, other in combinations(indices, 2))
    )


def pose_through(finds: Sequence[Find]) -> Pose:
    """The card whose corners are at the indices. Whatever they leave open is as the first find has it."""
    (length, width), guess = _length_and_width(finds), finds[0].pose
    indices = [find for find in finds if find.part.is_index]
    anchors, ends = np.array([find.anchor for find in indices]), np.sign([find.pose.down @ length for find in indices])
    x, y = np.subtract(indices[0].part.anchor, 0.5)
    sides = np.where(abs((anchors - anchors[0]) @ (length[1], -length[0])) < _SLACK * width, 1, -1) * ends[0]
    on_card = np.vstack([np.column_stack([np.ones_like(ends), x * sides, y * ends]), _GUESS_WEIGHT * np.eye(3)])
    seen = np.vstack([anchors, _GUESS_WEIGHT * np.array([guess.centre, guess.across, guess.down])])
    return Pose(*np.linalg.lstsq(on_card, seen, rcond=None)[0])


def _length_and_width(finds: Sequence[Find]) -> tuple[Vector, float]:
    """The direction in which the card lies, pointing as the first find does, and its width in pixels."""
    # Half of a narrow card passes for a whole one that lies crosswise, so only indices are trusted.
    downs = [_unit(find.pose.down) for find in finds if find.part.is_index]
    length = _unit(np.sum([down * np.sign(down @ downs[0]) for down in downs], axis=0))
    return math.copysign(1, length @ finds[0].pose.down) * length, max(find.pose.width for find in finds)


def _are_corners(one: Find, other: Find, length: Vector, width: float) -> bool:
    """Whether each index lies where its kind and heading say, on a card that lies along `length`."""
    down = length * np.sign(length @ one.pose.down)
    inward = np.array([down[1], -down[0]])
    inward *= np.sign(inward @ one.pose.across) * (1 if one.part is Part.INDEX else -1)
    across, along = np.array([inward, down]) @ (other.anchor - one.anchor) / width
    same_end = down @ other.pose.down > 0
    same_side = (one.part is other.part) == same_end
    fits_along = abs(along) < _SLACK if same_end else _SHORTEST < along < _LONGEST
    # A left index is at times taken for a right one, so any two may lie on one side.
    return bool(fits_along and (abs(across) < _SLACK or (not same_side and 0 < across < _WIDEST)))


def _unit(vector: Vector) -> Vector:
    return vector / math.hypot(*vector)
