"""Tell whether a picture is mirrored, as those of many webcams and front cameras are."""

import math
from collections.abc import Sequence

from nertz_models.detector import Find
from nertz_models.pose import Image, Part, Pose
from nertz_models.reader import Reader
from nertz_vision.reading.slant import clear_cards

_MOST_CARDS = 12
_LEAST_GAIN = 1.5  # Few pictures are mirrored, and an A or an 8 reads from behind, so one index is not enough.


def is_mirrored(reader: Reader, picture: Image, finds: Sequence[Find]) -> bool:
    """Whether the indices of the faces read better from behind."""
    faces = clear_cards([find for find in finds if find.part is Part.FACE])[:_MOST_CARDS]
    from_behind = [Pose(face.centre, -face.across, face.down) for face in faces]
    return _legible(reader, picture, from_behind) > 1.2 * _legible(reader, picture, faces) + _LEAST_GAIN


def _legible(reader: Reader, picture: Image, faces: Sequence[Pose]) -> float:
    corners = [Find(Part.INDEX, end, 1) for face in faces for end in (face, face.turned())]
    return sum(read.is_card * math.exp(2 * read.log_chances.max()) for read in reader.read(picture, corners))
