"""Which parts of the table people hide from a camera, or shade from a lamp."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from nertz_datasets.film.staging.moment import StagedMoment
from nertz_datasets.film.staging.solids import Point3, Solid, solids
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.paint import Points

_OVERHEAD_MM = 1700.0
_STEP_BACK_MM = 1100.0
"""How much further off a level camera would stand, to be outside the chairs."""
_BEARINGS_TRIED = 16
_MOMENTS_TRIED = 6
_RIM = np.exp(1j * np.linspace(0, math.tau, 16, endpoint=False))


class Silhouette(NamedTuple):
    """The ellipse of table that a solid hides. `across` and `down` run from its middle to its edge."""

    solid: Solid
    middle: complex
    across: complex
    down: complex

    @property
    def outline(self) -> Points:
        points: Points = self.middle + self.across * _RIM.real + self.down * _RIM.imag
        return points

    def covers(self, points: Points) -> Points:
        offsets = points - self.middle
        area = (self.across.conjugate() * self.down).imag
        x, y = (offsets.conjugate() * self.down).imag, (self.across.conjugate() * offsets).imag
        inside: Points = np.hypot(x, y) < abs(area)
        return inside


class Viewpoint(NamedTuple):
    """A camera or a lamp that faces the table's middle, `tilt` radians from overhead, from the side at `bearing`."""

    tilt: float
    bearing: float
    distance_mm: float

    @property
    def position(self) -> Point3:
        level = cmath.rect(self.distance_mm * math.sin(self.tilt), self.bearing)
        return Point3(level, self.distance_mm * math.cos(self.tilt))

    def behind(self, point: Point3) -> complex:
        """The point of the table that is in line with that one."""
        eye = self.position
        return eye.at + (point.at - eye.at) * self.magnification(point)

    def magnification(self, point: Point3) -> float:
        return self.position.height / (self.position.height - point.height)

    def silhouettes(self, moment: StagedMoment) -> list[Silhouette]:
        """What each part of each person hides, the furthest first."""
        eye = self.position
        return [_silhouette(eye, solid) for solid in sorted(solids(moment), key=lambda s: -eye.to(s.middle).length)]


def _silhouette(eye: Point3, solid: Solid) -> Silhouette:
    slope = (solid.middle.at - eye.at) / (eye.height - solid.middle.height)
    scale = eye.height / (eye.height - solid.middle.height)
    first, second, third = ((axis.at + slope * axis.height) * scale for axis in solid.axes)
    # As complex numbers, the sums of the axes' squares give the ellipse's radii and the direction of the longer.
    spread = abs(first) ** 2 + abs(second) ** 2 + abs(third) ** 2
    stretch = first**2 + second**2 + third**2
    longer = math.sqrt((spread + abs(stretch)) / 2)
    shorter = math.sqrt(max(spread - abs(stretch), 0) / 2)
    mean = (longer + shorter) / 2
    skew = cmath.rect((longer - shorter) / 2, cmath.phase(stretch))
    right = cmath.rect(1, cmath.phase(first))
    across, down = (mean * side + skew * side.conjugate() for side in (right, right * 1j))
    return Silhouette(solid, eye.at + slope * eye.height, across, down)


def any_tilt_degrees(rng: np.random.Generator) -> float:
    """A third of cameras hang overhead, and the rest stand on a tripod or a shelf."""
    return rng.uniform(0, 12) if rng.random() < 0.33 else rng.uniform(12, 55)


def place_camera(stage: StagedGame, tilt_degrees: float, rng: np.random.Generator) -> Viewpoint:
    """Put a camera on the side where people hide the fewest rows, as its owner would."""
    tilt = math.radians(abs(tilt_degrees))
    distance = _OVERHEAD_MM + _STEP_BACK_MM * math.sin(tilt)
    rows = np.array([mat.frame.point(at) for mat in stage.layout.mats for at in (*mat.columns, mat.nertz)])
    hand, table = stage.hands[0], stage.layout.table
    moments = [stage.at(t) for t in rng.uniform(hand.record.start, hand.end, _MOMENTS_TRIED).tolist()]

    def drawback(view: Viewpoint) -> float:
        shapes = (view.silhouettes(moment) for moment in moments)
        hidden = np.mean([np.any([shape.covers(rows) for shape in some], axis=0) for some in shapes])
        # A picture is wider than it is high, so the table's length should lie across it.
        depth = math.hypot(table.real * math.cos(view.bearing), table.imag * math.sin(view.bearing))
        return float(hidden) + 0.3 * depth / abs(table)

    bearings = rng.uniform(0, math.tau) + np.linspace(0, math.tau, _BEARINGS_TRIED, endpoint=False)
    return min((Viewpoint(tilt, bearing, distance) for bearing in bearings.tolist()), key=drawback)
