"""One card or two, from where the finds lie, with no picture."""

import numpy as np
import pytest

from nertz_models.detector import Find
from nertz_models.pose import Part, Pose
from nertz_vision.reading.corners import are_one_card, pose_through

NARROW = Pose(np.zeros(2), np.array([60.0, 0]), np.array([0, 120.0]))
CROSSWISE = Pose(np.array([0, -25.0]), np.array([0, -60.0]), np.array([70.0, 0]))


def test_half_of_a_narrow_card_that_is_found_crosswise_is_part_of_it():
    finds = [Find(Part.FACE, CROSSWISE, 0.6), Find(Part.INDEX, NARROW, 0.8), Find(Part.INDEX, NARROW.turned(), 0.8)]
    assert are_one_card(finds)
    assert pose_through(finds).centre == pytest.approx(NARROW.centre, abs=1)


def test_indices_that_lie_crosswise_are_of_two_cards():
    assert not are_one_card([Find(Part.INDEX, NARROW, 0.8), Find(Part.INDEX, CROSSWISE, 0.8)])
