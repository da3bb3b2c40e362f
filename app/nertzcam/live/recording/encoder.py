"""Make H.264 of the pictures that did not come with any, as a webcam's do not."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction

import av
from av.video.frame import PictureType

from nertz_vision.media import Frame
from nertz_vision.media.writer import TIME_BASE
from nertzcam.live.capture.sources.source import Item, Packet, Shape

_MOST_WAITING = 6
_COPYING_SECONDS = 0.25  # A frame's packet comes before it, so a frame this far past the last packet had none.
_BREAK_SECONDS = 1.0
# With no latency, each frame gives its packet at once.
_X264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "26", "g": "30", "maxrate": "12M", "bufsize": "12M"}


class Encoder:
    """Encodes on a thread of its own. If that cannot keep up, frames are left out, unless the camera `can_wait`."""

    def __init__(self, deliver: Callable[[Packet], None], spacing: Callable[[], float], can_wait: bool) -> None:
        """`spacing` gives the least time between frames just now, which is infinite while no video is wanted."""
        self._deliver, self._spacing, self._can_wait = deliver, spacing, can_wait
        self._worker = ThreadPoolExecutor(1, "encoder")
        self._jobs = deque[Future[None]]()
        self._x264: av.VideoCodecContext | None = None
        self._copied_until = self._taken = self._encoded = -math.inf

    def add(self, item: Item) -> None:
        """Give it each of the camera's items before passing that on. It raises the errors of earlier frames."""
        if isinstance(item, Packet):
            self._wait_for(0)  # The camera's packets must not get in among ours.
            self._x264, self._copied_until = None, max(self._copied_until, item.t + item.delay)
        elif isinstance(item, Frame) and item.t > self._copied_until + _COPYING_SECONDS:
            self._wait_for(_MOST_WAITING - 1 if self._can_wait else _MOST_WAITING)
            if item.t - self._taken > self._spacing() and len(self._jobs) < _MOST_WAITING:
                self._taken = item.t
                self._jobs.append(self._worker.submit(self._encode, item))

    def close(self) -> None:
        """Finish the frames that wait."""
        self._worker.shutdown()
        self._x264 = None
        self._wait_for(0)

    def _wait_for(self, most_jobs: int) -> None:
        while len(self._jobs) > most_jobs or (self._jobs and self._jobs[0].done()):
            self._jobs.popleft().result()

    def _encode(self, frame: Frame) -> None:
        picture = frame.yuv()
        picture.pict_type = PictureType.NONE  # Or the encoder would copy the camera's keyframes.
        # After a break it starts with a keyframe, or a video would have to start before the break.
        if not self._x264 or _format(self._x264) != _format(picture) or frame.t > self._encoded + _BREAK_SECONDS:
            self._x264 = _open_x264(picture)
        self._encoded, picture.pts, picture.time_base = frame.t, round(frame.t / TIME_BASE), TIME_BASE
        for packet in self._x264.encode(picture):
            self._deliver(Packet(frame.t, 0, bytes(packet), Shape(picture.width, picture.height), packet.is_keyframe))


def _format(video: av.VideoFrame | av.VideoCodecContext) -> tuple[int, int, int, int]:
    return video.width, video.height, video.colorspace, video.color_range


def _open_x264(first: av.VideoFrame) -> av.VideoCodecContext:
    x264 = av.VideoCodecContext.create("libx264", "w")
    assert isinstance(x264, av.VideoCodecContext)
    x264.width, x264.height, x264.colorspace, x264.color_range = _format(first)
    x264.pix_fmt, x264.time_base, x264.framerate = "yuv420p", TIME_BASE, Fraction(30)
    x264.options, x264.thread_count = dict(_X264), 1
    return x264
