"""The video of a hand, on the hand's own clock, however many files it lies in."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from nertz_engine import InputError
from nertz_vision.media import Frame, Scrubber
from nertz_vision.media.chapters import JOIN_SECONDS
from nertz_vision.media.picture_track import SAME_TIME
from nertz_vision.media.sound import SAMPLE_RATE
from nertzcam.record import JudgedGame
from nertzcam.review.copies import copy_path
from nertzcam.review.scrubber_pool import ScrubberPool, size_of
from nertzcam.session import NotFoundError, Session

_NOT_FOR_PAGES = Field(exclude=True)


@dataclass(frozen=True)
class Segment:
    """One video file, with its start and end on the hand's clock.

    `copy` has the same frames at the same times, and is quicker to jump in, if it has been made.
    """

    path: Annotated[Path, _NOT_FOR_PAGES]
    start: float
    end: float
    size: tuple[int, int]
    can_seek: bool
    copy: Annotated[Path | None, _NOT_FOR_PAGES] = None

    def on_hands_clock(self, frame: Frame) -> Frame:
        moved = copy.copy(frame)  # The scrubber keeps the frame itself.
        moved.t += self.start
        return moved


@dataclass(frozen=True)
class Footage:
    """Reads frames and sound from a hand's segments as if they were one video. Every time is on the hand's clock."""

    segments: Sequence[Segment]
    scrubbers: ScrubberPool = field(default_factory=ScrubberPool)
    viewer: str | None = None

    def segment_at(self, t: float) -> Segment:
        if not self.segments:
            raise NotFoundError("There is no video of this hand: it was not saved, or has been moved or deleted.")
        begun = [segment for segment in self.segments if segment.start <= t + SAME_TIME]
        return begun[-1] if begun else self.segments[0]

    def frame_at(self, t: float, step: int = 0, quick: bool = False) -> Frame:
        """The frame that shows at `t`, or the one after or before it. A `quick` one may come from the copy."""
        segment = self.segment_at(t)
        wanted = segment.copy if quick or not segment.can_seek else None
        with self.scrubbers.scrubber(wanted if wanted and wanted.exists() else segment.path, self.viewer) as scrubber:
            frame = {0: scrubber.at, 1: scrubber.after, -1: scrubber.before}[step](t - segment.start)
        if frame:
            return segment.on_hands_clock(frame)
        if 0 <= (index := self.segments.index(segment) + step) < len(self.segments):
            return self.frame_at(self.segments[index].start if step > 0 else self.segments[index].end, quick=quick)
        return self.frame_at(t, quick=quick)

    def frames(self, start: float, end: float) -> Iterator[Frame]:
        """From the one that shows at `start`, as far as `end`. Where two files overlap, the first is shown."""
        first, shown = self.segment_at(start), -math.inf
        for segment in (first, *(later for later in self.segments if first.start < later.start <= end)):
            with Scrubber(segment.path) as scrubber:
                for frame in map(segment.on_hands_clock, scrubber.frames(start - segment.start, end - segment.start)):
                    if frame.t > shown + SAME_TIME:
                        shown = frame.t
                        yield frame

    def unbroken_at(self, t: float) -> Self:
        """The segment that shows `t`, with those that run on from it or into it with no break."""
        wanted = self.segment_at(t)
        runs: list[list[Segment]] = []
        for segment in self.segments:
            if not runs or segment.start > runs[-1][-1].end + 2 * JOIN_SECONDS:
                runs.append([])
            runs[-1].append(segment)
        return replace(self, segments=next(run for run in runs if wanted in run))

    def sound(self, start: float, seconds: float) -> NDArray[np.float32]:
        samples = np.zeros(round(seconds * SAMPLE_RATE), np.float32)
        for segment in self.segments:
            if segment.start < start + seconds and start <= segment.end:
                with Scrubber(segment.path) as scrubber:
                    samples += scrubber.sound(start - segment.start, seconds)
        return samples


def segments_of(session: Session, game: JudgedGame, number: int) -> list[Segment]:
    """The video files of the hand with this number.

    A recording's hands share one clock, so each gets all the files. A live game's do not, since the camera may restart
    between them.
    """
    files: list[tuple[Path, float, Path | None]]
    if game.record.is_recording:
        files = [(part.path, part.start, copy_path(session, part)) for part in game.record.parts]
    else:
        hand_id = game.hands[number - 1].id if 0 < number <= len(game.hands) else None
        videos = session.videos.kept(video for video in game.record.videos if video.hand == hand_id)
        files = [(session.videos.path(video), video.start, None) for video in videos]
    segments = []
    for file in files:
        with suppress(InputError):  # It has gone, or its filming has only just begun.
            segments.append(segment_of(*file))
    return segments


def segment_of(path: Path, start: float = 0.0, copy: Path | None = None) -> Segment:
    seconds, size, can_seek = _measure(path, size_of(path))
    return Segment(path, start, start + seconds, size, can_seek, copy)


@lru_cache(maxsize=256)
def _measure(path: Path, _bytes: int) -> tuple[float, tuple[int, int], bool]:
    with Scrubber(path) as scrubber:
        return scrubber.length(), scrubber.size, scrubber.can_seek
