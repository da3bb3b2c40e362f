"""The table's shape, and the part of it that each seat takes up. Lengths are in millimetres."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from nertz_datasets.film.staging.motion import TablePose, scatter
from nertz_datasets.film.staging.setting import Habits, StageSetting
from nertz_datasets.paint import Points

CARD_WIDTH = 63.0
CARD_HEIGHT = 88.0
FAN_ROOM = 112.0
"""How far a column may grow before it is squeezed."""
SLIDE_ROOM = 24.0
"""How far cards slid behind a column may stick out before it is moved back."""

_ELBOW_ROOM = 65.0
_TABLE_RIM = 35.0
_LAKE_AREA_PER_SEAT = 62_000.0
_LEAST_LAKE_DEPTH = 250.0

# How many seats are along the bottom, left, top and right of a rectangular table.
_SEATINGS = {
    2: [(0, 1, 0, 1), (1, 0, 1, 0)],
    3: [(1, 1, 0, 1), (2, 0, 1, 0), (1, 1, 1, 0)],
    4: [(2, 0, 2, 0), (1, 1, 1, 1), (2, 0, 2, 0), (1, 1, 2, 0)],
    5: [(2, 1, 2, 0), (1, 1, 2, 1)],
    6: [(2, 1, 2, 1), (3, 0, 3, 0)],
}


@dataclass(frozen=True)
class Mat:
    """Where a seat keeps its piles, in a frame at the middle of its row: x to the player's right, y towards them."""

    frame: TablePose
    columns: tuple[complex, ...]
    nertz: complex
    waste: complex
    stream: complex
    far_left: complex
    near_right: complex

    @property
    def size(self) -> complex:
        return self.near_right - self.far_left

    @property
    def edge(self) -> complex:
        """The middle of the side nearest the player, in the mat's frame."""
        return self.near_right - self.size.real / 2

    @property
    def corners(self) -> list[complex]:
        across = self.size.real
        corners = self.far_left, self.far_left + across, self.near_right, self.near_right - across
        return [self.frame.point(corner) for corner in corners]

    def distance(self, points: Points) -> Points:
        """From each point on the table to the mat."""
        from_middle = (points - self.frame.at) * cmath.rect(1, -self.frame.angle) - self.far_left - self.size / 2
        across = abs(from_middle.real) - self.size.real / 2
        down = abs(from_middle.imag) - self.size.imag / 2
        distances: Points = np.hypot(across.clip(0), down.clip(0))
        return distances


@dataclass(frozen=True)
class TablePlan:
    """The seats' mats, and the table and the lake as the bottom right corners of boxes centred on the origin."""

    mats: tuple[Mat, ...]
    table: complex
    lake: complex
    is_round: bool

    def distance_to_mats(self, points: Points) -> Points:
        distances: Points = np.min([mat.distance(points) for mat in self.mats], axis=0)
        return distances


def lay_out(setting: StageSetting, columns: int, rng: np.random.Generator) -> TablePlan:
    mats = [_mat(habits, columns, rng) for habits in setting.seats]
    slot = complex(max(mat.size.real for mat in mats) + _ELBOW_ROOM, max(mat.size.imag for mat in mats))
    edges, table, lake = (_around_circle if setting.round_table else _around_box)(len(mats), slot, rng)
    if setting.round_table and setting.oval != 1:
        edges, table, lake = _lengthened(edges, table, lake, setting.oval)
    seated = (
        replace(mat, frame=edge.place(scatter(rng, 8 * habits.mess, 0.05 * habits.mess)).place(TablePose(-mat.edge)))
        for mat, edge, habits in zip(mats, edges, setting.seats, strict=True)
    )
    return TablePlan(tuple(seated), table, lake, setting.round_table)


def _mat(habits: Habits, columns: int, rng: np.random.Generator) -> Mat:
    pitch = CARD_WIDTH + rng.uniform(9, 15) + 8 * habits.mess
    row = tuple(complex((number - (columns - 1) / 2) * pitch) for number in range(columns))
    side = -1 if habits.nertz_on_left else 1
    end = row[-1].real + pitch
    nertz = side * (end + rng.uniform(2, 18))
    far, near = (FAN_ROOM, SLIDE_ROOM) if habits.fans_to_lake else (SLIDE_ROOM, FAN_ROOM)
    if habits.waste_in_row:
        waste = complex(-side * (end + rng.uniform(8, 20) + 20 * habits.fans_waste), rng.uniform(0, 20))
        stream = waste + (CARD_HEIGHT + 16) * 1j
    else:
        waste = complex(-side * rng.uniform(-0.4, 1.4) * pitch, near + CARD_HEIGHT + 4)
        stream = waste + side * (pitch + 30)
    across = [nertz, row[0].real, row[-1].real, waste.real]
    half_card = complex(CARD_WIDTH, CARD_HEIGHT) / 2
    far_left = complex(min(across), -far)
    near_right = complex(max(across), max(near, stream.imag))
    return Mat(TablePose(0j), row, complex(nertz), waste, stream, far_left - half_card, near_right + half_card)


def _around_circle(seats: int, slot: complex, rng: np.random.Generator) -> tuple[list[TablePose], complex, complex]:
    """The middle of each seat's near edge, then the table and the lake as `TablePlan` gives them."""
    lake = max(slot.real / 2 / math.tan(math.pi / seats), math.sqrt(_LAKE_AREA_PER_SEAT * seats / math.pi))
    first = math.pi / 2 + rng.normal(0, 0.25)
    angles = (first + math.tau * seat / seats for seat in range(seats))
    edges = [TablePose(0j, angle).place(TablePose((lake + slot.imag) * 1j)) for angle in angles]
    radius = math.hypot(lake + slot.imag, slot.real / 2 - _ELBOW_ROOM) + _TABLE_RIM
    return edges, radius * (1 + 1j), lake * (1 + 1j)


def _lengthened(
    edges: list[TablePose], table: complex, lake: complex, oval: float
) -> tuple[list[TablePose], complex, complex]:
    """Seats move apart with the table's rim, and turn to face it."""
    moved = []
    for at, angle in edges:
        outwards = complex(-math.sin(angle) / oval, math.cos(angle))
        moved.append(TablePose(complex(at.real * oval, at.imag), cmath.phase(outwards / 1j)))
    return moved, complex(table.real * oval, table.imag), lake + table.real * (oval - 1)


def _around_box(seats: int, slot: complex, rng: np.random.Generator) -> tuple[list[TablePose], complex, complex]:
    bottom, left, top, right = sides = _SEATINGS[seats][rng.choice(len(_SEATINGS[seats]))]
    area = _LAKE_AREA_PER_SEAT * seats
    if bottom or top:
        width = max(bottom, top) * slot.real
        height = max(area / width, _LEAST_LAKE_DEPTH)
    else:
        width, height = area / slot.real * rng.uniform(1.2, 1.6), slot.real
    lake = complex(width, height) / 2
    edges = []
    for side, count in enumerate(sides):
        length, out = (height, lake.real) if side % 2 else (width, lake.imag)
        for number in range(count):
            along = length * (0.5 - (number + 0.5) / count)
            edges.append(TablePose(0j, side * math.pi / 2).place(TablePose(complex(along, out + slot.imag))))
    half_width = lake.real + slot.imag * bool(left or right)
    half_height = lake.imag + slot.imag * bool(bottom or top)
    table = complex(half_width, half_height) + _TABLE_RIM * (1 + 1j)
    spare = rng.uniform(60, 350)  # A side with no one at it may run on.
    return edges, table + complex(not (left or right), not (bottom or top)) * spare, lake
