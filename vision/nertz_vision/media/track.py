"""Decoding one stream of a local file, through damage and bad timestamps."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import av
import numpy as np
from av.container import InputContainer

from nertz_engine import InputError
from nertz_vision.media.files import ffmpeg_url
from nertz_vision.media.sound import resampler

# Playlists and other formats that point at further files or addresses are left out. Those of plain sound are in, so
# that such a file can be told what it lacks.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,dv,h264,hevc,wav,mp3,flac,aac"
# In the others, the clock may restart or be missing, so a frame's time is known only by reading all before it.
_ONE_CLOCK = ("mov", "matroska", "avi", "flv", "asf")

# Until version 19, PyAV refuses a file whose title is not UTF-8 unless it is told not to.
_LENIENT: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}

_RESTART_SECONDS = 1.0  # A clock that goes back further than this has restarted; a shorter step back is jitter.
_LEAST_STEP_SECONDS = 0.001
_USUAL_FRAME_RATE = 30

_PROBES = 8
_PROBE_FRAMES = 10
_FAINTEST = 1e-4  # Of full scale. It is above the dither of 16-bit silence.

_Frame = TypeVar("_Frame", bound=av.VideoFrame | av.AudioFrame)


def open_container(path: Path) -> InputContainer:
    """Open a media file in such a way that nothing in its name or content can lead anywhere else."""
    options = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    try:
        container: InputContainer = av.open(ffmpeg_url(path), "r", container_options=options, **_LENIENT)
    except av.FFmpegError as error:
        raise InputError(
            f"{path} is not a video, or its recording was never finished; give a whole MP4, MOV, MKV, WebM or AVI file."
        ) from error
    return container


class MediaTrack(Generic[_Frame]):
    """The decoded frames of a stream, with times that always increase. Times are on the file's own clock."""

    def __init__(self, container: InputContainer, stream: av.VideoStream | av.AudioStream) -> None:
        self.damaged_at: float | None = None
        self.end = 0.0
        """How far the data read so far reaches."""
        self.can_seek = container.format.name.startswith(_ONE_CLOCK)
        self._container = container
        self._stream = stream
        self._last: float | None = None
        self._next = 0.0
        self._shift = 0.0

    def __iter__(self) -> Iterator[tuple[float, _Frame]]:
        for frame in self._decode():
            yield self._place(frame), frame

    def seek(self, t: float) -> None:
        """Make the next iteration start at a keyframe near `t`, and usually before it."""
        self._container.seek(round(t / (self._stream.time_base or 1)), stream=self._stream)
        self._last, self._next, self._shift = None, t, 0.0

    def keyframes(self) -> Iterator[float]:
        """Read the rest without decoding it: the time of each keyframe, and lastly that of the end."""
        t = self._next
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                t = t + self._frame_seconds() if packet.pts is None else float(packet.pts * packet.time_base)
                if packet.is_keyframe:
                    yield t
        yield t

    def _decode(self) -> Iterator[_Frame]:
        try:
            for packet in self._container.demux(self._stream):
                if packet.size == 0:  # A dropped frame or the end; the decoder would take either for the end.
                    continue
                if packet.is_corrupt:
                    self._note_damage()
                if packet.pts is not None:
                    self.end = max(self.end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
                yield from self._decode_packet(packet)
        except av.FFmpegError:
            self._note_damage()
        yield from self._decode_packet(None)

    def _decode_packet(self, packet: "av.Packet[av.stream.Stream] | None") -> list[Any]:
        try:
            return self._stream.decode(packet)
        except av.FFmpegError:
            self._note_damage()
            return []

    def _note_damage(self) -> None:
        if self.damaged_at is None:
            self.damaged_at = self._next

    def _place(self, frame: _Frame) -> float:
        time_base = self._stream.time_base
        t = self._next if frame.pts is None or time_base is None else float(frame.pts * time_base) + self._shift
        if self._last is not None and t <= self._last:
            if t < self._last - _RESTART_SECONDS:
                self._shift += self._next - t
                t = self._next
            else:
                t = self._last + _LEAST_STEP_SECONDS
        length = frame.samples / frame.sample_rate if isinstance(frame, av.AudioFrame) else self._frame_seconds()
        self._last, self._next, self.end = t, t + length, max(self.end, t)
        return t

    def _frame_seconds(self) -> float:
        rate = self._stream.guessed_rate if isinstance(self._stream, av.VideoStream) else None
        return 1 / float(rate or _USUAL_FRAME_RATE)


def sound_track(container: InputContainer, since: float | None = None) -> MediaTrack[av.AudioFrame] | None:
    """The file's sound, if it has any that can be decoded, from some time before `since` on the file's own clock."""
    # An iPhone adds a track of spatial sound, which FFmpeg has no decoder for.
    if not (streams := [stream for stream in container.streams.audio if stream.codec_context is not None]):
        return None
    stream = streams[0]
    if len(streams) > 1:  # A screen recorder or a capture card may leave some of its tracks silent.
        stream = max(streams, key=lambda one: _times_heard(container, one))
        with suppress(av.FFmpegError):
            container.seek(container.start_time or 0)
    track = MediaTrack[av.AudioFrame](container, stream)
    if since is not None and track.can_seek:
        with suppress(av.FFmpegError):
            track.seek(max(since - 1, 0))
    return track


def _times_heard(container: InputContainer, stream: av.AudioStream) -> int:
    """At how many of a few evenly spaced moments the track is not silent."""
    heard, convert = 0, resampler()
    for offset in np.linspace(0, container.duration or 0, _PROBES, endpoint=False):
        with suppress(av.FFmpegError):
            container.seek((container.start_time or 0) + int(offset))
            blocks = chain(*map(convert, islice(container.decode(stream), _PROBE_FRAMES)))
            heard += any(np.abs(block.to_ndarray()).max() > _FAINTEST for block in blocks)
    return heard
