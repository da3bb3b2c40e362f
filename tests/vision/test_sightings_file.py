import gzip
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from nertz_engine import InputError
from nertz_models.pose import Pose, scaling
from nertz_vision.media import Loudness
from nertz_vision.sightings import CardDetection, Cover, Framing, Look, TableLost, Word
from nertz_vision.sightings_file import SightingsWriter, load_sightings

FIXTURES = Path(__file__).parent / "fixtures"

POSE = Pose(np.array([2.5, 1.25]), np.array([1.0, 0.1]), np.array([-0.14, 1.4]))
CHANCES = -np.arange(52, dtype=np.float32) / 3
EVERY_KIND = [
    Framing(0.0, scaling(70, (3, 4)), (1280, 720), fresh=True),
    Loudness(0.05, -41.5),
    Cover(0.1, np.arange(33).reshape(3, 11) % 4 == 0),
    Look(
        0.1,
        (4, 2),
        np.arange(12, dtype=np.uint8).reshape(3, 4) % 4,
        (
            CardDetection(POSE, CHANCES, True, (np.array([2.1, 0.7]),), 0.25, appearance=np.float32([0.1, -0.2, 1])),
            CardDetection(POSE, CHANCES, False, (np.array([2.1, 0.7]),)),
            CardDetection(POSE, None, True),
        ),
    ),
    Framing(0.2, scaling(72), (720, 1280), correction=scaling(0.97)),
    TableLost(0.3),
    Word(0.25, 0.875),
]


def save(path, sightings):
    with closing(SightingsWriter(path)) as writer:
        for sighting in sightings:
            writer.write(sighting)
    return path


@pytest.mark.parametrize(
    ("fixture", "saved"),
    [(None, EVERY_KIND), ("format-1.sightings", EVERY_KIND[:-1]), ("format-2.sightings", EVERY_KIND)],
)
def test_sightings_come_back_exactly(tmp_path, fixture, saved):
    loaded = list(load_sightings(FIXTURES / fixture if fixture else save(tmp_path / "new.sightings", saved)))
    assert list(map(type, loaded)) == list(map(type, saved))
    np.testing.assert_equal(list(map(astuple, loaded)), list(map(astuple, saved)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b'{"format": 3}\n["smell", 1]\n'), "newer"),
        ((FIXTURES / "format-1.sightings").read_bytes()[:-30], "damaged"),
        (gzip.compress(b'{"format": 1}\n["look", 1]\n'), "damaged"),
        (b"", "damaged"),
    ],
    ids=["newer", "cut off", "garbled", "empty"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "bad.sightings").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(load_sightings(tmp_path / "bad.sightings"))
