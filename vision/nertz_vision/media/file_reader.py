"""One video file as a series of frames and loudness."""

import heapq
from collections.abc import Generator, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import av

from nertz_vision.media.frame import Frame
from nertz_vision.media.picture_track import MAX_HOURS, MAX_SECONDS, SAME_TIME, PictureTrack
from nertz_vision.media.sound import Loudness, LoudnessMeter
from nertz_vision.media.track import MediaTrack, open_container, sound_track

_MISSING_SECONDS = 0.5  # Whole files often end a little short of the length that they declare.


class FileReader:
    """One pass through a file, with times in seconds from `start`. It adds to `warnings` whatever it cannot read.

    `origin` is the time of the first frame, on the file's own clock.
    """

    def __init__(self, path: Path, start: float, warnings: list[str]) -> None:
        self._path, self._warnings = path, warnings
        self._pictures = pictures = PictureTrack(path, spare_a_core=True)
        self.size, self.duration, self.origin = pictures.size, pictures.duration, pictures.origin
        self._items = self._read(start)

    def __iter__(self) -> Iterator[Frame | Loudness]:
        return self._items

    def close(self) -> None:
        self._items.close()
        self._pictures.close()

    def _read(self, start: float) -> Generator[Frame | Loudness, None, None]:
        if start:
            self._pictures.seek(start)
        # Each track has a reader of its own, so neither piles up in memory however the file interleaves them.
        with open_container(self._path) as container:
            sound = sound_track(container, self.origin + start if start else None)
            if container.streams.audio and not sound:
                self._warnings.append(f"The sound of {self._path} uses an unknown codec, so it was left out.")
            both: list[Iterator[Frame | Loudness]] = [_from(start, self._pictures), _heard(self.origin + start, sound)]
            for item in heapq.merge(*both, key=lambda item: item.t):
                if item.t > MAX_SECONDS:
                    self._warnings.append(f"Only the first {MAX_HOURS} hours of {self._path} were read.")
                    return
                yield item
        self._warn_of_losses([track for track in (self._pictures.track, sound) if track])

    def _warn_of_losses(self, tracks: list[MediaTrack[Any]]) -> None:
        reached = max(track.end for track in tracks) - self.origin
        damage = [track.damaged_at - self.origin for track in tracks if track.damaged_at is not None]
        if self.duration is not None and reached < self.duration - _MISSING_SECONDS:
            where = f"{clock(reached)} of {clock(self.duration)}"
            self._warnings.append(f"{self._path} is cut off at {where}; it was read as far as it goes.")
        elif damage:
            self._warnings.append(f"{self._path} is damaged or cut off at {clock(min(damage))}; some of it is lost.")


def _from(start: float, frames: Iterator[Frame]) -> Iterator[Frame]:
    for frame in frames:
        if frame.t > start - SAME_TIME:
            frame.t = max(frame.t - start, 0.0)
            yield frame


def _heard(origin: float, track: MediaTrack[av.AudioFrame] | None) -> Iterator[Loudness]:
    meter = LoudnessMeter()
    for t, frame in track or ():
        yield from meter.add_frame(t - origin, frame)
    yield from meter.flush()


def clock(seconds: float) -> str:
    return str(timedelta(seconds=max(0, round(seconds))))
