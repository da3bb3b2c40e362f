"""A recording, in one file or several, as one series of frames and loudness."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from nertz_vision.media.chapters import Chapter
from nertz_vision.media.file_reader import FileReader
from nertz_vision.media.frame import Frame
from nertz_vision.media.picture_track import SAME_TIME, PictureTrack
from nertz_vision.media.sound import Loudness

_READ_AHEAD = 8  # Enough to keep the decoder busy through a slow frame; at 4K it holds 100 MB.


class Recording:
    """Local video, opened for one pass. Iterate inside a `with` block for `Frame`s and `Loudness` in time order.

    Times are seconds from the first frame, or from `start` if the pass is to begin there. `size` is (width, height) as
    a viewer shows it, and holds for every frame of the file in which the pass begins. `warnings` is complete once the
    pass is over.
    """

    def __init__(self, video: Path | Sequence[Chapter], start: float = 0.0) -> None:
        self.chapters, self.start = [Chapter(video)] if isinstance(video, Path) else list(video), start
        self.warnings: list[str] = []
        first = bisect_right(self.chapters, start + SAME_TIME, lo=1, key=lambda chapter: chapter.start) - 1
        self._reader = self._open(self.chapters[first])
        self.size = self._reader.size
        self._items = _read_ahead(self._read(first))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame | Loudness]:
        return self._items

    @property
    def name(self) -> str:
        """What to call it in a message."""
        first, *others = (chapter.path for chapter in self.chapters)
        return f"{first} {'to' if others[1:] else 'and'} {others[-1]}" if others else str(first)

    @property
    def duration(self) -> float | None:
        """The length of the whole recording, if its last file declares one."""
        if len(self.chapters) == 1:
            return self._reader.duration
        with closing(PictureTrack(self.chapters[-1].path)) as last:
            return None if last.duration is None else self.chapters[-1].start + last.duration

    def close(self) -> None:
        """Stop decoding and let go of the file. Frames already yielded stay usable."""
        self._items.close()
        self._reader.close()

    def _open(self, chapter: Chapter) -> FileReader:
        return FileReader(chapter.path, max(self.start - chapter.start, 0.0), self.warnings)

    def _read(self, first: int) -> Iterator[Frame | Loudness]:
        ends = [*(chapter.start for chapter in self.chapters[1:]), math.inf]
        for index, chapter in enumerate(self.chapters[first:], first):
            if index > first:
                self._reader.close()
                self._reader = self._open(chapter)
            shift, end = max(chapter.start - self.start, 0.0), ends[index] - self.start
            for item in self._reader:
                if (t := item.t + shift) < end:
                    yield _at(t, item)
                elif isinstance(item, Frame):  # Sound often outlasts the pictures a little, and is not missed.
                    self.warnings.append(f"{chapter.path} runs on past the length that it declares; its end is lost.")
                    break


def _at(t: float, item: Frame | Loudness) -> Frame | Loudness:
    if isinstance(item, Loudness):
        return replace(item, t=t)
    item.t = t
    return item


def _read_ahead(items: Iterator[Frame | Loudness]) -> Generator[Frame | Loudness, None, None]:
    """Keep a thread a few items ahead of the caller. Its errors are raised here, and closing this ends it."""
    worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="decoder")

    def fetch() -> Frame | Loudness | None:
        return next(items, None)

    try:
        queue = deque(worker.submit(fetch) for _ in range(_READ_AHEAD))
        while (item := queue.popleft().result()) is not None:
            queue.append(worker.submit(fetch))
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
