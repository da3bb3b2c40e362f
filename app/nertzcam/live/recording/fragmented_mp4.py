"""An MP4 file that plays however suddenly its writing stops."""

import io
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from nertz_vision.media import Loudness
from nertz_vision.media.files import ffmpeg_url
from nertz_vision.media.sound import SAMPLE_RATE
from nertz_vision.media.writer import TIME_BASE, SoundWriter
from nertzcam.live.capture.sources.source import Packet

_LEAST_TICKS = round(0.001 / TIME_BASE)
_LEAST_LAG_SECONDS = 0.25
_MOST_LAG_SECONDS = 3  # Safari sends a second or more of pictures, and only then their sound.
_SLIP_SAMPLES = SAMPLE_RATE // 10
# AAC starts this far ahead of its first sample. Were that before 0, the muxer would shift all but the first picture.
_PRIMING_SAMPLES = 1024
# Each second or so is a fragment, and nothing waits in a buffer.
_CONTAINER = {
    "movflags": "frag_keyframe+empty_moov+default_base_moof",
    "frag_duration": "1000000",
    "flush_packets": "1",
}


class FragmentedMp4:
    """`start` is the time of the first picture, on the camera's clock. Writing raises `OSError` or `av.FFmpegError`."""

    def __init__(self, path: Path, keyframe: Packet) -> None:
        """`keyframe` must be the first packet that is added."""
        self.path, self.start, self.shape = path, keyframe.t + keyframe.delay, keyframe.shape
        self._zero, self._last_tick = keyframe.t, -_LEAST_TICKS
        with av.open(io.BytesIO(keyframe.data), "r", format="h264") as template:
            self._container = av.open(ffmpeg_url(path), "w", format="mp4", container_options=_CONTAINER)
            self._video = self._container.add_stream_from_template(template.streams.video[0], opaque=True)
        self._video.time_base = TIME_BASE
        if keyframe.shape.display_matrix:
            self._video.set_display_matrix(keyframe.shape.display_matrix)
        self._sound = SoundWriter(self._container, _PRIMING_SAMPLES)  # A microphone may be plugged in at any time.
        self._sound_lag = _LEAST_LAG_SECONDS
        """How long to wait for sound before taking it for silence: twice the latest that any has been."""

    def add_packet(self, packet: Packet) -> None:
        muxed = av.Packet(packet.data)
        muxed.stream, muxed.time_base, muxed.is_keyframe = self._video, TIME_BASE, packet.is_key
        # A camera's clock may step back, and the file's must not.
        muxed.dts = self._last_tick = max(self._tick(packet.t), self._last_tick + _LEAST_TICKS)
        muxed.pts = max(self._tick(packet.t + packet.delay), self._last_tick)
        self._container.mux(muxed)
        # The muxer holds pictures back while it waits for sound, so a microphone that is silent must not starve it.
        self._fill_with_silence(packet.t - self._sound_lag)

    def add_sound(self, window: Loudness) -> None:
        if window.samples is not None and window.t >= self._zero:
            lag = self._zero + self._last_tick * TIME_BASE - window.t
            self._sound_lag = min(max(self._sound_lag, 2 * lag), _MOST_LAG_SECONDS)
            self._fill_with_silence(window.t)
            if self._samples_missing(window.t) > -_SLIP_SAMPLES:
                self._sound.add(window.samples, window.rate)

    def close(self) -> None:
        with suppress(OSError, av.FFmpegError):  # What was written already plays.
            self._sound.flush()
        with suppress(OSError, av.FFmpegError):
            self._container.close()

    def _tick(self, t: float) -> int:
        return round((t - self._zero) / TIME_BASE)

    def _samples_missing(self, until: float) -> int:
        return round((until - self._zero) * SAMPLE_RATE) - self._sound.samples

    def _fill_with_silence(self, until: float) -> None:
        while (missing := self._samples_missing(until)) > _SLIP_SAMPLES:
            self._sound.add(np.zeros(min(missing, SAMPLE_RATE), np.float32))
