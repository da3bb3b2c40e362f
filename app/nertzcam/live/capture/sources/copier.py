"""Take the H.264 that a camera sends, so that its video can be saved without encoding it again."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.bitstream import BitStreamFilterContext

from nertz_vision.media import hdr
from nertzcam.live.capture.sources.source import LONGEST_GOP_SECONDS, Packet, Shape

_MOST_GOP_PIXELS = 300 * 1920 * 1080  # Review decodes up to a whole GOP to show one frame.
_MOST_BYTES_A_SECOND = 1_500_000
_KEYFRAME_BYTES = 1_000_000
_CAN_SAVE_ROTATION = hasattr(av.VideoStream, "set_display_matrix")  # PyAV 17.0 and older cannot.
# FFmpeg also calls some frames keyframes that lean on earlier ones, and so cannot start a file. An IDR frame can.
_IDR = re.compile(rb"\x00\x00\x01[\x25\x45\x65]")
_SPS = re.compile(rb"\x00\x00\x01[\x27\x47\x67](.*?)\x00+\x00\x01", re.DOTALL)


class PacketCopier:
    """Copies one connection's packets from its first keyframe on, if they are ordinary H.264.

    It stops for good if keyframes are too far apart, the bit rate is too high, or the camera changes its settings.
    """

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        matrix = first.side_data.get("DISPLAYMATRIX")
        self._shape = Shape(first.width, first.height, matrix and tuple(np.frombuffer(bytes(matrix), "i4").tolist()))
        self._filter: BitStreamFilterContext | None = None
        if _is_ordinary(stream, first) and (matrix is None or _CAN_SAVE_ROTATION):
            with suppress(av.FFmpegError):
                self._filter = BitStreamFilterContext("h264_mp4toannexb,dump_extra", stream)
        self._settings: list[bytes] | None = None
        self._t: float | None = None
        self._gop_start, self._gop_pixels, self._gop_bytes = 0.0, 0, 0

    def copy(self, packet: "av.Packet[Any]", shown: float) -> Iterator[Packet]:
        """`shown` is the time of the packet's picture. This empties the packet, so decode it first."""
        if not self._filter or not packet.size:
            return
        if packet.pts is not None and packet.dts is not None:
            self._t = shown - float((packet.pts - packet.dts) * packet.time_base)
        elif self._t is None:  # A stream's first few packets may not say when they are decoded.
            self._t = shown
        t, may_be_key = self._t, packet.is_keyframe and not packet.is_corrupt
        with suppress(av.FFmpegError):  # A damaged packet costs a frame, and no more.
            for data in map(bytes, self._filter.filter(packet)):
                is_key = may_be_key and _IDR.search(data) is not None
                if self._accepts(t, data, is_key):
                    yield Packet(t, shown - t, data, self._shape, is_key)

    def _accepts(self, t: float, data: bytes, is_key: bool) -> bool:
        settings = _SPS.findall(data)[-1:] if is_key else self._settings
        if self._settings is None:
            self._settings = settings
        if is_key:
            self._gop_start, self._gop_pixels, self._gop_bytes = t, 0, 0
        elif self._settings is None:
            return False
        self._gop_pixels += self._shape.width * self._shape.height
        self._gop_bytes += len(data)
        seconds = max(t - self._gop_start, 0)
        if (
            not settings
            or settings != self._settings
            or seconds > LONGEST_GOP_SECONDS
            or self._gop_pixels > _MOST_GOP_PIXELS
            or self._gop_bytes > _KEYFRAME_BYTES + seconds * _MOST_BYTES_A_SECOND
        ):
            self._filter = None
        return self._filter is not None


def _is_ordinary(stream: av.VideoStream, first: av.VideoFrame) -> bool:
    """Whether any player would show it as the referee sees it: 8-bit 4:2:0, square pixels, and not HDR."""
    return (
        stream.codec_context.name == "h264"
        and first.format.name in ("yuv420p", "yuvj420p")
        and (stream.sample_aspect_ratio or 1) == 1
        and stream.codec_context.color_trc not in hdr.TRANSFERS
    )
