"""An MP4 file that plays however suddenly its writing stops."""

import io
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from nertz_vision.media.files import ffmpeg_url
from nertzcam.live.capture.sources.source import SOUND_RATE, Packet, Sound

_TICKS_PER_SECOND = 90_000
_LEAST_TICKS = _TICKS_PER_SECOND // 1000
_LATE_SOUND_SECONDS = 3  # Safari sends a second or more of pictures, and only then their sound.
_SLIP_SAMPLES = SOUND_RATE // 10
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

    def __init__(self, path: Path, keyframe: Packet, with_sound: bool) -> None:
        """`keyframe` must be the first packet that is added."""
        self.path, self.start, self.shape = path, keyframe.t + keyframe.delay, keyframe.shape
        self._zero, self._last_tick, self._samples = keyframe.t, -_LEAST_TICKS, _PRIMING_SAMPLES
        with av.open(io.BytesIO(keyframe.data), "r", format="h264") as template:
            self._container = av.open(ffmpeg_url(path), "w", format="mp4", container_options=_CONTAINER)
            self._video = self._container.add_stream_from_template(template.streams.video[0], opaque=True)
        self._video.time_base = Fraction(1, _TICKS_PER_SECOND)
        if keyframe.shape.display_matrix:
            self._video.set_display_matrix(keyframe.shape.display_matrix)
        self._audio = self._container.add_stream("aac", rate=SOUND_RATE, layout="mono") if with_sound else None

    @property
    def has_sound(self) -> bool:
        return self._audio is not None

    def add_packet(self, packet: Packet) -> None:
        muxed = av.Packet(packet.data)
        muxed.stream, muxed.time_base, muxed.is_keyframe = self._video, Fraction(1, _TICKS_PER_SECOND), packet.is_key
        # A camera's clock may step back, and the file's must not.
        muxed.dts = self._last_tick = max(self._tick(packet.t), self._last_tick + _LEAST_TICKS)
        muxed.pts = max(self._tick(packet.t + packet.delay), self._last_tick)
        self._container.mux(muxed)
        # The muxer holds pictures back while it waits for sound, so a microphone that has stopped must not starve it.
        self._fill_with_silence(packet.t - _LATE_SOUND_SECONDS)

    def add_sound(self, sound: Sound) -> None:
        if sound.t >= self._zero:
            self._fill_with_silence(sound.t)
            if (sound.t - self._zero) * SOUND_RATE > self._samples - _SLIP_SAMPLES:
                self._add_samples(sound.samples)

    def close(self) -> None:
        with suppress(OSError, av.FFmpegError):  # What was written already plays.
            if self._audio:
                self._container.mux(self._audio.encode(None))
        with suppress(OSError, av.FFmpegError):
            self._container.close()

    def _tick(self, t: float) -> int:
        return round((t - self._zero) * _TICKS_PER_SECOND)

    def _fill_with_silence(self, until: float) -> None:
        while self._audio and (missing := round((until - self._zero) * SOUND_RATE) - self._samples) > _SLIP_SAMPLES:
            self._add_samples(np.zeros(min(missing, SOUND_RATE), np.float32))

    def _add_samples(self, samples: np.ndarray) -> None:
        if self._audio and len(samples):
            block = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
            block.sample_rate, block.pts, block.time_base = SOUND_RATE, self._samples, Fraction(1, SOUND_RATE)
            self._samples += len(samples)
            self._container.mux(self._audio.encode(block))
