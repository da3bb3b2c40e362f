"""One video file as a series of frames and loudness."""

import heapq
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from nertz_vision.media.frame import Frame
from nertz_vision.media.picture_track import MAX_HOURS, MAX_SECONDS, SAME_TIME, PictureTrack
from nertz_vision.media.sound import Loudness, LoudnessMeter
from nertz_vision.media.track import MediaTrack, open_container, resampler, sound_track

_MISSING_SECONDS = 0.5  # Whole files often end a little short of the length that they declare.


class FileReader:
    """One pass through a file, with times in seconds from `start`. It adds to `warnings` whatever it cannot read.

    `origin` is the time of the first frame, on the file's own clock.
    """

    def __init__(self, path: Path, start: float, warnings: list[str]) -> None:
        self.path, self.start, self.warnings = path, start, warnings
        with ExitStack() as resources:
            # Each track has a reader of its own, so neither piles up in memory however the file interleaves them.
            pictures = resources.enter_context(closing(PictureTrack(path, spare_a_core=True)))
            self.size, self.duration, self.origin = pictures.size, pictures.duration, pictures.origin
            if start:
                pictures.seek(start)
            self._tracks = [pictures.track]
            frames = _from(start, pictures)
            loudness = self._open_sound(resources.enter_context(open_container(path)))
            self._items = self._merge(frames, loudness)
            self._resources = resources.pop_all()

    def __iter__(self) -> Iterator[Frame | Loudness]:
        return self._items

    def close(self) -> None:
        self._resources.close()

    def _open_sound(self, container: InputContainer) -> Iterator[Loudness]:
        if not (track := sound_track(container, self.origin + self.start if self.start else None)):
            if container.streams.audio:
                self.warnings.append(f"The sound of {self.path} uses an unknown codec, so it was left out.")
            return iter(())
        self._tracks.append(track)
        return _measure(track, self.origin + self.start)

    def _merge(self, frames: Iterator[Frame], loudness: Iterator[Loudness]) -> Iterator[Frame | Loudness]:
        both: list[Iterator[Frame | Loudness]] = [frames, loudness]
        for item in heapq.merge(*both, key=lambda item: item.t):
            if item.t > MAX_SECONDS:
                self.warnings.append(f"Only the first {MAX_HOURS} hours of {self.path} were read.")
                return
            yield item
        self._warn_of_losses()

    def _warn_of_losses(self) -> None:
        reached = max(track.end for track in self._tracks) - self.origin
        damage = [track.damaged_at - self.origin for track in self._tracks if track.damaged_at is not None]
        if self.duration is not None and reached < self.duration - _MISSING_SECONDS:
            where = f"{clock(reached)} of {clock(self.duration)}"
            self.warnings.append(f"{self.path} is cut off at {where}; it was read as far as it goes.")
        elif damage:
            self.warnings.append(f"{self.path} is damaged or cut off at {clock(min(damage))}; some of it is lost.")


def _from(start: float, frames: Iterator[Frame]) -> Iterator[Frame]:
    for frame in frames:
        if frame.t > start - SAME_TIME:
            frame.t = max(frame.t - start, 0.0)
            yield frame


def _measure(track: MediaTrack, origin: float) -> Iterator[Loudness]:
    meter, convert = LoudnessMeter(), resampler()
    for t, frame in track:
        assert isinstance(frame, av.AudioFrame)
        for block in convert(frame):
            samples = np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1)
            yield from meter.add(t - origin, samples, block.sample_rate)
    yield from meter.flush()


def clock(seconds: float) -> str:
    return str(timedelta(seconds=max(0, round(seconds))))
