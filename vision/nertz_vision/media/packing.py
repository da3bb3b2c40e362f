"""Hold a frame in less room, for as long as it waits to be watched."""

from typing import NamedTuple, Self

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from nertz_vision.media.frame import Frame
from nertz_vision.media.pixels import Picture, Size, decoded_pixels

_JPEG = cv2.IMWRITE_JPEG_QUALITY, 95


def planar_frame(t: float, picture: Picture) -> Frame:
    """The picture in 4:2:0, as a decoder gives it. That is half the size, quicker to watch, and ready to encode."""
    yuv = Frame(t, picture).yuv()
    return Frame(t, decoded_pixels(yuv, (yuv.width, yuv.height)))


class PackedFrame(NamedTuple):
    """A frame that can be pickled. `data` has its planes one above the other, or a flat JPEG of that."""

    t: float
    size: Size
    colours: tuple[int, int]
    data: NDArray[np.uint8]

    @classmethod
    def of(cls, frame: Frame, compress: bool) -> Self:
        """Uncompressed, a decoder's own frame comes back exactly. A JPEG takes a sixth of the room, and longer."""
        yuv = frame.yuv()
        data = cv2.imencode(".jpg", yuv.to_ndarray(), _JPEG)[1].ravel() if compress else yuv.to_ndarray()
        return cls(frame.t, frame.size, (yuv.colorspace, yuv.color_range), np.asarray(data, np.uint8))

    def unpacked(self) -> Frame:
        planes = cv2.imdecode(self.data, cv2.IMREAD_GRAYSCALE) if self.data.ndim == 1 else self.data
        yuv = av.VideoFrame.from_numpy_buffer(np.asarray(planes, np.uint8), format="yuv420p")
        yuv.colorspace, yuv.color_range = self.colours
        return Frame(self.t, decoded_pixels(yuv, self.size))
