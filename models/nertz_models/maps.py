"""The detector's output: a stack of maps with one cell for every few pixels, and how a pose is written in it."""

import cmath
import math

from nertz_models.pose import CARD_ASPECT, Part, Pose, Vector

STRIDE = 4
CARD_WIDTH = 44
"""The card width in pixels that the detector is trained around. It copes with about 30 to 64."""

PARTS = slice(0, len(Part))
PERSON = len(Part)
PAPER = len(Part) + 1
GEOMETRY = slice(len(Part) + 2, len(Part) + 11)
TABLE = GEOMETRY.stop
OWNER = slice(TABLE + 1, TABLE + 3)
"""Where paper shows: the way to the middle of the card that it belongs to, in units of `CARD_WIDTH`."""
CHANNELS = OWNER.stop
SURFACES = [PERSON, PAPER, TABLE]

# Within GEOMETRY. A face looks the same from either end, so it has a doubled angle, which does too.
OFFSET = slice(0, 2)
HEADING = slice(2, 4)
AXIS = slice(4, 6)
SHAPE = slice(6, 9)


def decode(part: Part, cell: tuple[int, int], geometry: Vector) -> Pose:
    """The pose that the GEOMETRY values at `cell` (column, row) describe."""
    values = geometry.tolist()
    angle = math.atan2(*values[HEADING][::-1]) if part.is_index else math.atan2(*values[AXIS][::-1]) / 2
    log_height, log_width, shear = values[SHAPE]
    down = cmath.rect(math.exp(log_height) * CARD_WIDTH * CARD_ASPECT, angle)
    across = down * complex(shear, -math.exp(log_width) / CARD_ASPECT)
    at = (complex(*cell) + 0.5 + 0.5j + complex(*values[OFFSET])) * STRIDE
    return Pose.of_complex(part.anchor, at, across, down)
