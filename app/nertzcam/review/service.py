"""What the review pages need from the server: video frames, and the analysis and copying of recordings."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from pydantic import BaseModel

from nertz_engine import InputError
from nertzcam.household.decks import open_recognizer
from nertzcam.record import JudgedGame
from nertzcam.record.game import RecordingPart
from nertzcam.review import library
from nertzcam.review.copies import copy_path, make_copy, make_room, needs_copy
from nertzcam.review.coverage import share_watched
from nertzcam.review.focus import ASPECT, Focus, Ring, jpeg, view
from nertzcam.review.footage import Footage, segments_of
from nertzcam.review.scan import RecordingScan
from nertzcam.review.scrubber_pool import ScrubberPool
from nertzcam.session import Session

_log = logging.getLogger(__name__)

_STILL = 560, round(560 / ASPECT)
_PAUSE_SECONDS = 0.1
_FAULT = "The analysis stopped on a fault, which the terminal shows. The video still plays."


class ScanProgress(BaseModel):
    state: Literal["watching", "waiting", "queued", "copying", "stopped", "done"]
    share: float
    fault: str | None = None


class _InterruptedError(Exception):
    """The job has been stopped, or another has gone ahead of it."""


@dataclass
class _Job:
    game_id: str
    playhead: float | None = None
    scan: RecordingScan | None = None
    copied: float | None = None
    working: threading.Lock = field(default_factory=threading.Lock)


class ReviewService:
    """Serves any game's footage, and works on one recording at a time in the background: the one asked for last."""

    def __init__(self, session: Session, is_live: Callable[[], bool]) -> None:
        """Background work waits while `is_live` is true, so that a hand on the table gets the processor."""
        self.session = session
        self._is_live = is_live
        self._scrubbers = ScrubberPool()
        self._stills = ThreadPoolExecutor(1, "stills")
        self._worker = ThreadPoolExecutor(1, "review")
        self._lock = threading.RLock()
        self._jobs: dict[str, _Job] = {}
        """Unfinished work by game, latest first. It is replaced and never changed, so readers need no lock."""
        self._faults: dict[str, str] = {}
        library.delete_partial_files(session)

    def footage(self, game: JudgedGame, hand: int) -> Footage:
        return Footage(segments_of(self.session, game, hand), self._scrubbers)

    def still(self, game: JudgedGame, hand: int, t: float, focus: Focus | None, ring: Ring | None) -> bytes:
        """A JPEG. A page asks for many at once, and each thread that has opened a decoder keeps 35 MB for good."""
        return self._stills.submit(
            lambda: jpeg(view(self.footage(game, hand).frame_at(t), focus, _STILL, ring))
        ).result()

    def start(self, game_id: str, playhead: float | None = None) -> None:
        """Work on this recording next, beginning with the hand at the playhead. Any other goes on afterwards."""
        with self._lock:
            if (job := self._jobs.get(game_id)) and job.copied is not None and self._is_unfinished(game_id):
                self.stop(game_id)  # It has gone past its analysis, and there is more to watch.
            self._faults.pop(game_id, None)
            self._jobs = {game_id: _Job(game_id)} | self._jobs  # A job that is under way is kept, and moves up.
            self._jobs[game_id].playhead = playhead
        self._worker.submit(self._work)

    def steer(self, game_id: str, playhead: float) -> None:
        """Move the analysis to the hand at the playhead. Unlike `start`, this leaves stopped work stopped."""
        if job := self._jobs.get(game_id):
            job.playhead = playhead

    def stop(self, game_id: str) -> None:
        with self._lock:
            if job := self._jobs.get(game_id):
                self._drop(job)
                with job.working:
                    pass  # It lets go at its next checkpoint.

    def progress(self, game_id: str) -> ScanProgress:
        job = self._jobs.get(game_id)
        if job and (copied := job.copied) is not None:
            return ScanProgress(state="copying", share=copied)
        share = scan.share_done if job and (scan := job.scan) else share_watched(self._parts(game_id))
        if job and self._is_unfinished(game_id):
            if self._is_live():
                return ScanProgress(state="waiting", share=share)
            return ScanProgress(state="watching" if job is self._first() else "queued", share=share)
        return ScanProgress(state="done" if share == 1 else "stopped", share=share, fault=self._faults.get(game_id))

    def delete_files(self, game: JudgedGame) -> None:
        """Delete the game's videos, uploads and playback copies."""
        self._scrubbers.close()
        self.session.videos.delete(game.record.videos)
        library.delete_files(self.session, game.record.parts)

    def close(self) -> None:
        with self._lock:
            self._jobs = {}
        self._worker.shutdown()
        self._stills.shutdown()
        self._scrubbers.close()

    def _parts(self, game_id: str) -> Sequence[RecordingPart]:
        listing = self.session.snapshot.listings.get(game_id)
        return listing.parts if listing else ()

    def _is_unfinished(self, game_id: str) -> bool:
        return share_watched(self._parts(game_id)) < 1

    def _first(self) -> _Job | None:
        return next(iter(self._jobs.values()), None)

    def _drop(self, job: _Job) -> None:
        with self._lock:
            self._jobs = {game_id: other for game_id, other in self._jobs.items() if other is not job}

    def _work(self) -> None:
        while job := self._first():
            try:
                with job.working:
                    self._take_turn(job)
            except _InterruptedError:
                continue
            except InputError as error:
                self._faults[job.game_id] = str(error)
            except Exception:
                _log.exception("The review of a recording failed.")
                self._faults[job.game_id] = _FAULT
            self._drop(job)

    def _take_turn(self, job: _Job) -> None:
        """A job that is interrupted keeps the hands that it has found, but no networks or frames."""
        checkpoint = partial(self._checkpoint, job)
        try:
            checkpoint()
            if self._is_unfinished(job.game_id):
                job.scan = RecordingScan(self.session, job.game_id, open_recognizer(), checkpoint)
                checkpoint()
                job.scan.run()
            copies = {copy_path(self.session, part): part for part in self._parts(job.game_id)}
            for copy, part in copies.items():
                is_wanted = not copy.exists() and needs_copy(part.path, checkpoint)
                if is_wanted and make_room(copy.parent, part.seconds, set(copies)):
                    make_copy(part.path, copy, partial(self._note_copied, job, part))
        finally:
            job.scan = job.copied = None

    def _note_copied(self, job: _Job, part: RecordingPart, t: float) -> None:
        job.copied = min(t / max(part.seconds, 1), 1)
        self._checkpoint(job)

    def _checkpoint(self, job: _Job) -> None:
        """Run between frames, to pass on the playhead, give way to live play or another job, and stop if told to."""
        if job.scan and job.playhead is not None:
            job.scan.playhead = job.playhead
            job.playhead = None
        while job is self._first() and self._is_live():
            time.sleep(_PAUSE_SECONDS)
        if job is not self._first():
            raise _InterruptedError
