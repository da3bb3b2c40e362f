"""A frame's pixels as they are stored, converted to BGR only where and when they are asked for."""

from functools import cache, cached_property
from typing import Any, Protocol

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from nertz_vision.media import hdr

Picture = NDArray[np.uint8]
"""Shape (height, width, 3), in OpenCV's order: blue, green, red."""

Size = tuple[int, int]
"""Width and height in pixels."""

_PLANAR_BITS = {"yuv420p": 8, "yuvj420p": 8, "yuv420p10le": 10}

# The weights of red and blue in luma, by the matrix codes of ITU-T H.273. FFmpeg reads an untagged video as BT.601.
_RGB = 0
_BT709 = 1
_UNTAGGED = 2
_BT470 = 5
_BT601 = 6
_BT2020 = 9
_LUMA_WEIGHTS = {
    _BT709: (0.2126, 0.0722),
    _BT2020: (0.2627, 0.0593),
    **dict.fromkeys((_UNTAGGED, _BT470, _BT601), (0.299, 0.114)),
}


class Pixels(Protocol):
    """A stored picture. Both methods return a new array."""

    size: Size
    decoded: av.VideoFrame | None
    """The decoder's frame, if an encoder can take it as it is."""

    def resized(self, size: Size) -> Picture: ...

    def region(self, left: int, top: int, right: int, bottom: int) -> Picture: ...


def decoded_pixels(frame: av.VideoFrame, size: Size, transfer: int | None = None) -> Pixels:
    """The cheapest way to read a decoder's frame, stretched to `size` if it has another. `transfer` is the stream's."""
    if frame.colorspace not in _LUMA_WEIGHTS and not (frame.colorspace == _RGB and frame.format.is_rgb):
        frame.colorspace = _BT709  # FFmpeg refuses to convert the rare matrices, and this one is close to them.
    is_planar = frame.format.name in _PLANAR_BITS and (frame.width, frame.height) == size
    pixels = _PlanarPixels(frame) if is_planar else _OtherPixels(frame, size)
    return _HdrPixels(pixels, transfer) if transfer in hdr.TRANSFERS else pixels


class BgrPixels:
    """A picture that needs no conversion."""

    decoded: av.VideoFrame | None = None

    def __init__(self, picture: Picture) -> None:
        self.size = (picture.shape[1], picture.shape[0])
        self.picture = picture

    def resized(self, size: Size) -> Picture:
        return _resize(self.picture, size)

    def region(self, left: int, top: int, right: int, bottom: int) -> Picture:
        return self.picture[top:bottom, left:right].copy()


class _PlanarPixels:
    """YUV 4:2:0, as nearly every camera writes. Each plane is cut or shrunk first, and only the result is converted."""

    def __init__(self, frame: av.VideoFrame) -> None:
        self.size = (frame.width, frame.height)
        self._frame = frame
        self._bits = _PLANAR_BITS[frame.format.name]
        self.decoded = frame if frame.format.name == "yuv420p" else None

    def resized(self, size: Size) -> Picture:
        return self._to_bgr([_resize(plane, size) for plane in self._planes])

    def region(self, left: int, top: int, right: int, bottom: int) -> Picture:
        luma, *chroma = self._planes
        # With a margin of one sample, the region's edge is interpolated just as it is in the whole picture.
        x, y = max(left // 2 - 1, 0), max(top // 2 - 1, 0)
        halves = (plane[y : bottom // 2 + 2, x : right // 2 + 2] for plane in chroma)
        doubled = (cv2.resize(half, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR) for half in halves)
        trimmed = (plane[top - 2 * y : bottom - 2 * y, left - 2 * x : right - 2 * x] for plane in doubled)
        return self._to_bgr([luma[top:bottom, left:right], *trimmed])

    @cached_property
    def _planes(self) -> list[NDArray[Any]]:
        """Views of the decoder's own memory, less the padding at the end of each row."""
        sample = np.dtype("u1" if self._bits == 8 else "<u2")
        return [
            np.ndarray(
                (plane.height, plane.width), sample, memoryview(plane), strides=(plane.line_size, sample.itemsize)
            )
            for plane in self._frame.planes
        ]

    def _to_bgr(self, planes: list[NDArray[Any]]) -> Picture:
        yuv = cv2.merge(planes)
        if self._bits > 8:
            yuv = cv2.convertScaleAbs(yuv, alpha=2.0 ** (8 - self._bits))
        full_range = self._frame.color_range == ColorRange.JPEG or self._frame.format.name == "yuvj420p"
        return np.asarray(cv2.transform(yuv, _yuv_to_bgr(self._frame.colorspace, full_range)), np.uint8)


class _OtherPixels:
    """Any other layout, which FFmpeg converts whole on first use."""

    decoded: av.VideoFrame | None = None

    def __init__(self, frame: av.VideoFrame, size: Size) -> None:
        self.size = size
        self._frame = frame

    def resized(self, size: Size) -> Picture:
        return self._converted.resized(size)

    def region(self, left: int, top: int, right: int, bottom: int) -> Picture:
        return self._converted.region(left, top, right, bottom)

    @cached_property
    def _converted(self) -> BgrPixels:
        return BgrPixels(np.asarray(self._frame.reformat(*self.size, format="bgr24").to_ndarray(), np.uint8))


class _HdrPixels:
    decoded: av.VideoFrame | None = None

    def __init__(self, pixels: Pixels, transfer: int) -> None:
        self.size = pixels.size
        self._pixels, self._transfer = pixels, transfer

    def resized(self, size: Size) -> Picture:
        return hdr.tone_mapped(self._pixels.resized(size), self._transfer)

    def region(self, left: int, top: int, right: int, bottom: int) -> Picture:
        return hdr.tone_mapped(self._pixels.region(left, top, right, bottom), self._transfer)


def _resize(image: NDArray[Any], size: Size) -> NDArray[Any]:
    """Average over areas. OpenCV halves a picture far faster than it reduces it by any other ratio, and what
    is left after halving is too little to alias much.
    """
    while image.shape[1] > 2 * size[0] and image.shape[0] > 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


@cache
def _yuv_to_bgr(matrix_code: int, full_range: bool) -> NDArray[np.float64]:
    """The (3, 4) affine map from 8-bit Y, U and V to blue, green and red."""
    red, blue = _LUMA_WEIGHTS[matrix_code]
    bgr_to_yuv = np.array([[blue, 1 - red - blue, red]] * 3)
    bgr_to_yuv[1] = ((1, 0, 0) - bgr_to_yuv[0]) / (2 * (1 - blue))
    bgr_to_yuv[2] = ((0, 0, 1) - bgr_to_yuv[0]) / (2 * (1 - red))
    black, span = ((0, 128, 128), (255, 255, 255)) if full_range else ((16, 128, 128), (219, 224, 224))
    linear = np.linalg.inv(bgr_to_yuv) * 255 / span
    return np.column_stack([linear, -linear @ black])
