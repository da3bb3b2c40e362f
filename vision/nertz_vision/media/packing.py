"""Turn one frame into bytes quickly, to be kept for a few minutes."""

from collections.abc import Callable
from functools import partial

import av
import cv2
import numpy as np

from nertz_vision.media.frame import Frame
from nertz_vision.media.pixels import Size, decoded_pixels

Unpack = Callable[[bytes], Frame]

_JPEG = cv2.IMWRITE_JPEG_QUALITY, 95


def pack(frame: Frame, compress: bool) -> tuple[bytes, Unpack]:
    """The bytes, and what makes the frame of them again.

    Uncompressed, a decoder's own frame comes back exactly. A JPEG takes a sixth of the room, and far more time.
    """
    yuv = frame.yuv()
    planes = yuv.to_ndarray()
    data = (cv2.imencode(".jpg", planes, _JPEG)[1] if compress else planes).tobytes()
    return data, partial(_unpack, frame.t, frame.size, (yuv.colorspace, yuv.color_range), compress)


def _unpack(t: float, size: Size, colours: tuple[int, int], is_compressed: bool, data: bytes) -> Frame:
    values = np.frombuffer(data, np.uint8)
    planes = cv2.imdecode(values, cv2.IMREAD_GRAYSCALE) if is_compressed else values.reshape(-1, size[0] // 2 * 2)
    yuv = av.VideoFrame.from_numpy_buffer(np.asarray(planes, np.uint8), format="yuv420p")
    yuv.colorspace, yuv.color_range = colours
    return Frame(t, decoded_pixels(yuv, size))
