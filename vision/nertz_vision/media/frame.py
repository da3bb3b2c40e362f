"""One moment of a video, upright."""

from dataclasses import dataclass
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from nertz_vision.media.pixels import BgrPixels, Picture, Pixels, Size


@dataclass(frozen=True)
class Orientation:
    """How a stored picture is shown: transposed first, then flipped. This covers all quarter turns and mirrors."""

    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        """Read the display matrix. `frame.rotation` would not do: it takes a mirror for a half turn."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def turn_size(self, size: Size) -> Size:
        """Stored size to shown size, or the reverse."""
        return (size[1], size[0]) if self.transposed else size

    def stored_box(self, left: int, top: int, right: int, bottom: int, shown: Size) -> tuple[int, int, int, int]:
        """Where a box in the shown picture lies in the stored one."""
        if self.flip_x:
            left, right = shown[0] - right, shown[0] - left
        if self.flip_y:
            top, bottom = shown[1] - bottom, shown[1] - top
        return (top, left, bottom, right) if self.transposed else (left, top, right, bottom)

    def show(self, stored: Picture) -> Picture:
        shown = cv2.transpose(stored) if self.transposed else stored
        if self.flip_x:
            shown = cv2.flip(shown, 1)
        if self.flip_y:
            shown = cv2.flip(shown, 0)
        return np.asarray(shown, np.uint8)


_UPRIGHT = Orientation()


class Frame:
    """A picture at `t` seconds, which costs nothing until its pixels are asked for.

    Sizes and positions are those that a viewer shows. Every picture returned is new, and the caller's to draw on.
    A BGR array given as `pixels` is not copied, so it must not change afterwards.
    """

    def __init__(self, t: float, pixels: Picture | Pixels, orientation: Orientation = _UPRIGHT) -> None:
        self._pixels: Pixels = BgrPixels(pixels) if isinstance(pixels, np.ndarray) else pixels
        self._orientation = orientation
        self.t = t
        self.size = orientation.turn_size(self._pixels.size)

    @property
    def decoded(self) -> av.VideoFrame | None:
        """The decoder's own frame, if it is upright and in 8-bit 4:2:0. Its pixels must not be changed."""
        return self._pixels.decoded if self._orientation == _UPRIGHT else None

    def small(self, width: int) -> Picture:
        """The whole picture, `width` pixels wide and in proportion."""
        height = max(1, round(width * self.size[1] / self.size[0]))
        return self._orientation.show(self._pixels.resized(self._orientation.turn_size((width, height))))

    def crop(self, left: int, top: int, right: int, bottom: int) -> Picture:
        """A region at full resolution, always of shape (bottom - top, right - left, 3): black beyond the picture."""
        inside = x0, y0, x1, y1 = max(left, 0), max(top, 0), min(right, self.size[0]), min(bottom, self.size[1])
        if x0 >= x1 or y0 >= y1:
            return np.zeros((bottom - top, right - left, 3), np.uint8)
        region = self._orientation.show(self._pixels.region(*self._orientation.stored_box(*inside, self.size)))
        if inside == (left, top, right, bottom):
            return region
        return np.pad(region, ((y0 - top, bottom - y1), (x0 - left, right - x1), (0, 0)))

    def bgr(self) -> Picture:
        """The whole picture at full resolution."""
        return self.crop(0, 0, *self.size)

    def yuv(self) -> av.VideoFrame:
        """The whole picture in 8-bit 4:2:0, which needs even sides. It may be `decoded` itself."""
        width, height = (side - side % 2 for side in self.size)
        if self.decoded and self.size == (width, height):
            return self.decoded
        bgr = self._orientation.show(self._pixels.picture) if isinstance(self._pixels, BgrPixels) else self.bgr()
        planes = np.asarray(cv2.cvtColor(bgr[:height, :width], cv2.COLOR_BGR2YUV_I420), np.uint8)
        picture = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
        picture.colorspace, picture.color_range = Colorspace.ITU601, ColorRange.MPEG  # As OpenCV converts.
        return picture
