"""Find the table in a series of frames, measure it better as cards are laid, and find it anew if it is lost."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from nertz_vision.media import Frame
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.reading.slant import LEAST_CARDS, Plan, misfit
from nertz_vision.sightings import Framing, Sighting
from nertz_vision.watcher.calibration import Calibration, calibrate
from nertz_vision.watcher.freezes import Freezes
from nertz_vision.watcher.table import TableWatcher

SAMPLE_SECONDS = 0.06  # A Nertz card may lie in view for half a second, and must be seen still twice.
_SEARCH_SECONDS = 1.0
_SEARCH_AGAIN_SECONDS = 10.0
_QUICK_SEARCHES = 10  # A bare table costs the most to search, and may lie bare for minutes. Then the pace halves.
# Frames are kept while the table is searched for, and are watched once it is found.
_KEPT_FRAMES = 14
_KEEP_SECONDS = 0.19
_ENOUGH_CARDS = 12  # More do not measure the table any better.
_RESIZED = math.log(1.15)
_BETTER_SHAPE = 0.04


class Watcher:
    """Turns frames into sightings. It goes by the frames' own times, so live play and a file give the same result."""

    def __init__(self, recognizer: CardRecognizer) -> None:
        cv2.setNumThreads(1)  # On pictures so small, OpenCV's threads only keep the decoder from its core.
        self._recognizer, self.freezes = recognizer, Freezes()
        self._table: TableWatcher | None = None
        self._unwatched = deque[Frame](maxlen=_KEPT_FRAMES)
        self._sampled = self._searched = -math.inf
        self._measured_from = self._failed_searches = 0

    def watch(self, frame: Frame) -> list[Sighting]:
        """When a table is first found, the sightings start a little earlier, to show its first card being put down."""
        if frame.t < self._sampled + SAMPLE_SECONDS:
            return []
        self._sampled, sightings = frame.t, list[Sighting]()
        if self._is_search_due(frame.t):
            self._searched = frame.t
            found = calibrate(self._recognizer, frame)
            self._failed_searches = 0 if found else self._failed_searches + 1
            if found:
                sightings += self._adopt(found, frame)
        if self._table and self._table.has_strayed(frame):
            camera = self._table.camera.framing
            plan = Plan.spanning(frame.size, np.linalg.inv(camera.to_picture), np.divide(frame.size, 2))
            sightings.append(self._correct(self._table, plan, frame))
        if self._table:
            sightings += self._table.watch(frame)
        elif not self._unwatched or frame.t > self._unwatched[-1].t + _KEEP_SECONDS:
            self._unwatched.append(frame)
        return sightings

    def _is_search_due(self, t: float) -> bool:
        if not (table := self._table) or table.lost:
            return t >= self._searched + _SEARCH_SECONDS * (1 if self._failed_searches < _QUICK_SEARCHES else 2)
        if self._measured_from < _ENOUGH_CARDS and len(table.faces) >= max(2 * self._measured_from, LEAST_CARDS):
            return t >= self._searched + _SEARCH_SECONDS
        in_scale = table.faces and abs(math.log(median(face.width for face in table.faces))) < _RESIZED
        return not in_scale and t >= self._searched + _SEARCH_AGAIN_SECONDS

    def _adopt(self, found: Calibration, frame: Frame) -> Iterator[Sighting]:
        old, self._measured_from = self._table, max(len(found.cards), len(self._table.faces) if self._table else 0)
        if old and not old.lost:
            if old.camera.framing.size == frame.size and _is_better(found, old):
                yield self._correct(old, found.plan, frame)
            return
        earlier = [kept for kept in self._unwatched if kept.size == frame.size]
        self._unwatched.clear()
        self._table = TableWatcher(self._recognizer, found.plan, [*earlier, frame][0], self.freezes)
        self._measured_from = len(found.cards)
        yield replace(self._table.camera.framing, fresh=True)
        for kept in earlier:
            yield from self._table.watch(kept)

    def _correct(self, old: TableWatcher, plan: Plan, frame: Frame) -> Framing:
        """Go on watching the same table, with a better homography."""
        self._table = TableWatcher(self._recognizer, plan, frame, self.freezes)
        correction = np.linalg.inv(plan.to_picture) @ old.camera.framing.to_picture
        return replace(self._table.camera.framing, correction=correction)


def _is_better(found: Calibration, table: TableWatcher) -> bool:
    """Whether a new measurement differs by enough to be worth moving every position for."""
    old, new = (np.linalg.inv(to_picture) for to_picture in (table.camera.framing.to_picture, found.plan.to_picture))
    resized = abs(math.log(median(card.projected(old).width for card in found.cards))) > _RESIZED
    if len(found.cards) < LEAST_CARDS:
        return resized
    before, after = misfit(np.array([old, new]), found.cards).tolist()
    return bool(resized or after < before - _BETTER_SHAPE or np.linalg.det(old) * np.linalg.det(new) < 0)
