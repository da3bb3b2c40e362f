import numpy as np

from nertz_models.pose import scaling
from nertz_vision.sightings import Cover, Framing
from nertz_vision.sightings_file import load_sightings
from nertzcam.live.recording.sighting_log import SightingLog


def covers(times):
    return [Cover(t, np.zeros((2, 2), bool)) for t in times]


def test_a_hand_late_in_the_evening_starts_with_where_the_table_is_and_its_deal(tmp_path):
    log, drifted = SightingLog(), Framing(9, scaling(71), (1280, 720))
    log.add([Framing(0, scaling(70), (1280, 720), fresh=True), drifted, *covers(range(10, 101, 10))])
    log.open(tmp_path / "hand.sightings")
    log.add(covers([110]))
    log.close()
    log.add(covers([120]))
    framing, *rest = load_sightings(tmp_path / "hand.sightings")
    assert (framing.fresh, framing.card_pixels) == (True, drifted.card_pixels)
    assert [cover.t for cover in rest] == [70, 80, 90, 100, 110]
