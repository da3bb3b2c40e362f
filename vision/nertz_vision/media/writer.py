"""Writing H.264 video that a browser or a phone can play."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from nertz_engine import InputError
from nertz_vision.media.files import ffmpeg_url, replacing, writing
from nertz_vision.media.pixels import Picture, Size
from nertz_vision.media.sound import SAMPLE_RATE, mono_frame, resampler

TIME_BASE = Fraction(1, 90_000)

_FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
_ENCODER_OPTIONS = {
    "preset": "superfast",  # The default takes several times as long as the analysis that it illustrates.
    "crf": "23",
    "bf": "0",  # Reordered frames make an MP4 of uneven frame rate declare the wrong length.
}


class SoundWriter:
    """Adds a track of sound to a file. `samples` is how far it reaches, at `SAMPLE_RATE`."""

    def __init__(self, container: OutputContainer, start: int = 0) -> None:
        self.samples, self._container = start, container
        self._stream = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        self._resample = resampler("mono", SAMPLE_RATE)

    def add(self, samples: NDArray[np.float32], rate: int = SAMPLE_RATE) -> None:
        """One channel, which follows on from the sound so far."""
        for block in self._resample(mono_frame(np.nan_to_num(samples).clip(-1, 1), rate)):
            block.pts, block.time_base = self.samples, Fraction(1, SAMPLE_RATE)
            self.samples += block.samples
            self._container.mux(self._stream.encode(block))

    def flush(self) -> None:
        self._container.mux(self._stream.encode(None))


class VideoWriter:
    """Writes video inside a `with` block. The file appears only if the block succeeds and wrote a frame."""

    def __init__(self, path: Path, size: Size, with_sound: bool = False, keyframe_every: int = 30) -> None:
        """Frequent keyframes make seeking quick, and the file large."""
        file_format = _FORMATS.get(path.suffix.lower())
        if file_format is None:
            raise InputError(f"{path} does not name a video format; end it with .mp4, .mov or .mkv.")
        self._path = path
        self._size, self._keyframe_every = size, keyframe_every
        self._last_tick = -1
        with ExitStack() as resources:
            draft = resources.enter_context(replacing(path))
            self._container = resources.enter_context(self._open(draft, file_format, with_sound))
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self._resources.__exit__(*exception)

    def write(self, t: float, picture: Picture) -> None:
        """Show `picture` from `t` seconds on. Times must increase, but need not be evenly spaced."""
        height, width = picture.shape[:2]
        tick = round(t / TIME_BASE)
        if (width, height) != self._size:
            raise ValueError(f"a picture of size {(width, height)} does not fit a video of size {self._size}")
        if tick <= self._last_tick:
            raise ValueError(f"times must increase from zero, and {t} does not")
        if width % 2 or height % 2:
            picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        frame = av.VideoFrame.from_ndarray(picture, format="bgr24").reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        frame.pts = self._last_tick = tick
        frame.time_base = TIME_BASE
        with writing(self._path):
            self._container.mux(self._stream.encode(frame))

    def add_sound(self, samples: NDArray[np.float32]) -> None:
        """One channel at `SAMPLE_RATE`, which follows on from the sound so far."""
        if not self._sound:
            raise ValueError("this video was opened without sound")
        with writing(self._path):
            self._sound.add(samples)

    @contextmanager
    def _open(self, draft: Path, file_format: str, with_sound: bool) -> Iterator[OutputContainer]:
        options = {} if file_format == "matroska" else {"movflags": "faststart"}
        container = av.open(ffmpeg_url(draft), "w", format=file_format, container_options=options)
        try:
            self._stream = container.add_stream("h264", rate=30, options=_ENCODER_OPTIONS)
            encoder = self._stream.codec_context
            encoder.width, encoder.height = (side + side % 2 for side in self._size)  # 4:2:0 needs even sides.
            encoder.pix_fmt, encoder.gop_size = "yuv420p", self._keyframe_every
            encoder.time_base = TIME_BASE
            encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
            self._sound = SoundWriter(container) if with_sound else None
            yield container
            if self._last_tick < 0:
                raise InputError(f"{self._path} was not written, as there was no frame to put in it.")
            with writing(self._path):
                container.mux(self._stream.encode(None))
                if self._sound:
                    self._sound.flush()
                container.close()
        finally:
            with suppress(av.FFmpegError):  # After a failure, the first error is the one to report.
                container.close()
