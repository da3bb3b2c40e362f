import numpy as np
import pytest

from nertz_models.pose import Part, Pose, straighten


def test_a_point_on_a_card_is_located_where_it_was_put():
    pose = Pose(np.array([50.0, 70]), np.array([40.0, -22]), np.array([25.0, 52]))
    assert pose.locate(pose.point(0.2, 0.9)) == pytest.approx((0.2, 0.9))


def test_a_crop_is_upright_however_the_card_lies():
    picture = np.zeros((300, 300, 3), np.uint8)
    picture[150:, 150:] = 255
    upside_down = Pose(np.array([150.0, 150]), np.array([-100.0, 0]), np.array([0, -145.0]))
    crop = straighten(picture, upside_down, Part.FACE)
    assert (crop[:40, :30].min(), crop[48:].max(), crop[:, 34:].max()) == (255, 0, 0)
