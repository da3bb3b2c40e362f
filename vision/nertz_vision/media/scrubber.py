"""Any moment of a video file, with the very frames and times that a pass through all of it gives."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nertz_vision.media.frame import Frame
from nertz_vision.media.picture_track import MAX_SECONDS, SAME_TIME, PictureTrack
from nertz_vision.media.sound import SAMPLE_RATE, resampler
from nertz_vision.media.track import open_container, sound_track

_KEPT_PIXELS = 16 * 1920 * 1080  # Recent frames, so that most steps back need no seek: about 50 MB.
_DECODE_ON_SECONDS = 1.0  # Up to this far ahead, decoding on is quicker than seeking.


class Scrubber:
    """Seeks to exact frames in one open file. It keeps recent ones if someone `steps_back`. Not thread-safe."""

    def __init__(self, path: Path, steps_back: bool = False) -> None:
        self.path = path
        self._pictures = PictureTrack(path, spare_a_core=not steps_back)
        self.size, self.can_seek = self._pictures.size, self._pictures.track.can_seek
        kept = min(max(_KEPT_PIXELS // math.prod(self.size), 3), 120) if steps_back else 2
        self._recent = deque([next(self._pictures)], maxlen=kept)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._pictures.close()

    def at(self, t: float) -> Frame:
        """The frame that shows at `t`. Before the video starts that is its first, and after it ends its last."""
        t = max(t, 0)
        far_ahead = t > self._recent[-1].t + _DECODE_ON_SECONDS and self.can_seek
        if far_ahead or t + SAME_TIME < self._recent[0].t:
            self._pictures.seek(t)
            self._recent.clear()
        while not self._recent or self._recent[-1].t <= t + SAME_TIME:
            if (frame := next(self._pictures, None)) is None:
                break
            self._recent.append(frame)
        return next((frame for frame in reversed(self._recent) if frame.t <= t + SAME_TIME), self._recent[0])

    def after(self, t: float) -> Frame | None:
        """The frame that follows the one at `t`."""
        shown = self.at(t)
        return next((frame for frame in self._recent if frame.t > shown.t), None)

    def before(self, t: float) -> Frame | None:
        shown = self.at(t)
        return self.at(shown.t - 1.5 * SAME_TIME) if shown.t > SAME_TIME else None

    def frames(self, start: float, end: float) -> Iterator[Frame]:
        """From the one that shows at `start` to the one that shows at `end`."""
        frame: Frame | None = self.at(start)
        while frame and frame.t <= end + SAME_TIME:
            yield frame
            frame = self.after(frame.t)

    def sound(self, start: float, seconds: float) -> NDArray[np.float32]:
        """One channel at `SAMPLE_RATE`, with silence wherever the file has none."""
        samples = np.zeros(round(seconds * SAMPLE_RATE), np.float32)
        convert = resampler("mono", SAMPLE_RATE)
        start, place = start + self._pictures.origin, -math.inf
        with open_container(self.path) as container:
            for t, frame in sound_track(container, start) or ():
                if t > start + seconds:
                    break
                if abs(place - (t - start) * SAMPLE_RATE) > SAMPLE_RATE / 20:  # Following every jitter would click.
                    place = round((t - start) * SAMPLE_RATE)
                frame.pts = None
                for block in convert(frame):
                    first = max(int(place), 0)
                    part = block.to_ndarray()[0, first - int(place) :][: max(len(samples) - first, 0)]
                    samples[first : first + len(part)] = part
                    place += block.samples
        return samples

    def length(self) -> float:
        """The time of the last frame."""
        if self.can_seek:
            return self.at(MAX_SECONDS).t
        return self._pictures.duration or max(keyframe_times(self.path), default=0.0)


def keyframe_times(path: Path) -> Iterator[float]:
    """The times from which decoding can start, and lastly that of the end. Nothing is decoded to find them."""
    with closing(PictureTrack(path)) as pictures:
        for t in pictures.track.keyframes():
            yield t - pictures.origin
