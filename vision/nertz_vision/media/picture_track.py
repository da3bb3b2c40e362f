"""The pictures of a video file, upright and on one clock, from any moment on."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from nertz_engine import InputError
from nertz_vision.media.files import require_readable
from nertz_vision.media.frame import Frame, Orientation
from nertz_vision.media.photo import is_photo
from nertz_vision.media.pixels import decoded_pixels
from nertz_vision.media.track import MediaTrack, open_container

MAX_VIDEO_PIXELS = 8192 * 4320
MAX_HOURS = 6
MAX_SECONDS = MAX_HOURS * 3600

SAME_TIME = 0.00051
"""A time that was rounded to the millisecond still names its frame."""

_ONE_THREAD_PIXEL_RATE = 1920 * 1088 * 30  # Up to this, one thread decodes faster than the frames are watched.
_RUN_UPS = (0, 1, 10)  # A seek can land late, as when frames before a keyframe are shown after it.


class PictureTrack:
    """An iterator of frames. Times are seconds from the first one, which lies at `origin` on the file's own clock.

    `size` is (width, height) as a viewer shows it. `duration` is the length that the file declares, if it does.
    """

    def __init__(self, path: Path, spare_a_core: bool = False) -> None:
        require_readable(path, "video")
        if is_photo(path):
            raise InputError(f"{path} is a photo, not a video; use `nertzcam read` to name its cards.")
        self._path, self._spare_a_core = path, spare_a_core
        self._open()

    def __iter__(self) -> Iterator[Frame]:
        return self

    def __next__(self) -> Frame:
        t, frame = next(self._decoded)
        return Frame(t - self.origin, decoded_pixels(frame, self._stored_size, self._transfer), self._orientation)

    def seek(self, t: float) -> None:
        """Go to some frame at or before `t`. Where the file's clock cannot be trusted, that is its first."""
        for run_up in _RUN_UPS if self.track.can_seek else ():
            with suppress(av.FFmpegError, StopIteration):
                self.track.seek(self.origin + max(t - run_up, 0))
                if self._peek()[0] - self.origin <= max(t, 0) + SAME_TIME:
                    return
        self.close()
        self._open()

    def close(self) -> None:
        self._container.close()

    def _open(self) -> None:
        self._container = open_container(self._path)
        try:
            self._measure(self._video_stream())
        except BaseException:
            self.close()
            raise

    def _measure(self, stream: av.VideoStream) -> None:
        stream.codec_context.thread_type = "AUTO"
        pixel_rate = stream.codec_context.width * stream.codec_context.height * (stream.guessed_rate or 0)
        if self._spare_a_core and (os.cpu_count() or 1) <= 2 and pixel_rate <= _ONE_THREAD_PIXEL_RATE:
            stream.codec_context.thread_count = 1
        self.track = MediaTrack[av.VideoFrame](self._container, stream)
        try:
            self.origin, first = self._peek()
        except StopIteration:
            raise InputError(f"{self._path} holds no readable frame; copy the video from the camera again.") from None

        # A viewer stretches pixels that are not square, and keeps its window if the resolution changes on the way.
        self._stored_size = (round(first.width * (stream.sample_aspect_ratio or 1)), first.height)
        self._check_size(*self._stored_size)
        self._orientation, self._transfer = Orientation.of(first), stream.codec_context.color_trc
        self.size = self._orientation.turn_size(self._stored_size)
        self.duration = _declared_duration(self._container, stream, self.origin)
        if self.duration is not None and self.duration > MAX_SECONDS:
            raise InputError(f"{self._path} is over {MAX_HOURS} hours long; cut it into shorter parts.")

    def _peek(self) -> tuple[float, av.VideoFrame]:
        """Start decoding from where the file stands."""
        decoded = iter(self.track)
        first = next(decoded)
        self._decoded = itertools.chain([first], decoded)
        return first

    def _video_stream(self) -> av.VideoStream:
        streams = [one for one in self._container.streams.video if not one.disposition & Disposition.attached_pic]
        if not streams:
            raise InputError(f"{self._path} has no picture; give a video of the table.")
        if streams[0].codec_context is None:
            raise InputError(f"{self._path} uses an unknown video codec; convert it to H.264.")
        self._check_size(streams[0].codec_context.width, streams[0].codec_context.height)
        return streams[0]

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MAX_VIDEO_PIXELS:
            raise InputError(f"{self._path} is {width}x{height}, which is larger than 8K; record at 4K or 1080p.")


def _declared_duration(container: InputContainer, stream: av.VideoStream, origin: float) -> float | None:
    if container.format.name == "avi" and stream.frames and stream.time_base:
        return float(stream.frames * stream.time_base)  # FFmpeg shortens its own figure to fit a cut-off file.
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration:
        length = container.duration / av.time_base
        return length - origin if length > origin else length  # Matroska may count from zero, not from its first frame.
    return None
