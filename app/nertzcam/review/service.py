"""What the review pages need from the server: video frames, and the analysis and copying of recordings."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from nertz_engine import InputError
from nertzcam.household.decks import open_recognizer
from nertzcam.record import JudgedGame
from nertzcam.record.game import RecordingPart
from nertzcam.review import library
from nertzcam.review.copies import copy_path, make_copy, make_room, needs_copy
from nertzcam.review.coverage import share_watched
from nertzcam.review.footage import Footage, segments_of
from nertzcam.review.scan import RecordingScan
from nertzcam.review.scrubber_pool import ScrubberPool
from nertzcam.session import Session

_log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.5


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
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    scan: RecordingScan | None = None
    copied: float | None = None
    fault: str | None = None


class ReviewService:
    """Serves any game's footage, and works on one recording at a time in the background: the one asked for last."""

    def __init__(self, session: Session, is_live: Callable[[], bool]) -> None:
        """Background work waits while `is_live` is true, so that a hand on the table gets the processor."""
        self.session = session
        self._is_live = is_live
        self._scrubbers = ScrubberPool()
        self._lock = threading.RLock()
        self._jobs: dict[str, _Job] = {}
        """By game, with the latest asked for at the end. It is replaced and never changed, so readers need no lock."""
        library.delete_partial_files(session)

    def footage(self, game: JudgedGame, hand: int, viewer: str = "") -> Footage:
        return Footage(segments_of(self.session, game, hand), self._scrubbers, viewer)

    def start(self, game_id: str, playhead: float | None = None) -> None:
        """Work on this recording next, beginning with the hand at the playhead. Any other goes on afterwards."""
        with self._lock:
            if (job := self._running(game_id)) and job.copied is not None and self._is_unfinished(game_id):
                self.stop(game_id)  # It has gone past its analysis, and there is more to watch.
            running = self._running(game_id)
            job = running or _Job(game_id)
            job.playhead = playhead
            self._jobs = {key: other for key, other in self._jobs.items() if key != game_id} | {game_id: job}
            if not running:
                threading.Thread(target=self._work, args=(job,), name="review", daemon=True).start()

    def steer(self, game_id: str, playhead: float) -> None:
        """Move the analysis to the hand at the playhead. Unlike `start`, this leaves stopped work stopped."""
        if job := self._running(game_id):
            job.playhead = playhead

    def stop(self, game_id: str | None = None) -> None:
        with self._lock:
            jobs = [job for job in self._jobs.values() if game_id in (None, job.game_id)]
            for job in jobs:
                job.stop.set()
            for job in jobs:
                job.ended.wait()

    def progress(self, game_id: str) -> ScanProgress:
        job = self._running(game_id)
        if job and (copied := job.copied) is not None:
            return ScanProgress(state="copying", share=copied)
        share = scan.share_done if job and (scan := job.scan) else share_watched(self._parts(game_id))
        if job and self._is_unfinished(game_id):
            if self._is_live():
                return ScanProgress(state="waiting", share=share)
            return ScanProgress(state="watching" if self._has_turn(job) else "queued", share=share)
        fault = last.fault if (last := self._jobs.get(game_id)) else None
        return ScanProgress(state="done" if share == 1 else "stopped", share=share, fault=fault)

    def delete_files(self, game: JudgedGame) -> None:
        """Delete the game's videos, uploads and playback copies."""
        self._scrubbers.close()
        self.session.videos.delete(game.record.videos)
        library.delete_files(self.session, game.record.parts)

    def close(self) -> None:
        self.stop()
        self._scrubbers.close()

    def _parts(self, game_id: str) -> Sequence[RecordingPart]:
        listing = self.session.snapshot.listings.get(game_id)
        return listing.parts if listing else ()

    def _is_unfinished(self, game_id: str) -> bool:
        return share_watched(self._parts(game_id)) < 1

    def _running(self, game_id: str) -> _Job | None:
        job = self._jobs.get(game_id)
        return job if job and not job.ended.is_set() else None

    def _has_turn(self, job: _Job) -> bool:
        return job is next((each for each in reversed(self._jobs.values()) if not each.ended.is_set()), None)

    def _work(self, job: _Job) -> None:
        try:
            while not (job.stop.is_set() or self._take_turn(job)):
                job.stop.wait(_PAUSE_SECONDS)
        except InputError as error:
            job.fault = str(error)
        except Exception:
            _log.exception("The review of a recording failed.")
            job.fault = "The analysis stopped on a fault, which the terminal shows. The video still plays."
        finally:
            job.ended.set()

    def _take_turn(self, job: _Job) -> bool:
        """False if the job is not done. While it waits it holds no networks or frames, and keeps the hands found."""
        try:
            self._checkpoint(job)
            if self._is_unfinished(job.game_id):
                job.scan = RecordingScan(self.session, job.game_id, open_recognizer(), lambda: self._checkpoint(job))
                self._checkpoint(job)
                job.scan.run()
            self._copy(job)
        except _InterruptedError:
            return False
        finally:
            job.scan = job.copied = None
        return True

    def _copy(self, job: _Job) -> None:
        copies = {copy_path(self.session, part): part for part in self._parts(job.game_id)}
        for copy, part in copies.items():
            wanted = not copy.exists() and needs_copy(part.path, lambda: self._checkpoint(job))
            if wanted and make_room(copy.parent, part.seconds, set(copies)):

                def after_frame(t: float, seconds: float = part.seconds) -> None:
                    job.copied = min(t / max(seconds, 1), 1)
                    self._checkpoint(job)

                make_copy(part.path, copy, after_frame)

    def _checkpoint(self, job: _Job) -> None:
        """Run between frames, to pass on the playhead, give way to live play or another job, and stop if told to."""
        if job.scan and job.playhead is not None:
            job.scan.playhead = job.playhead
            job.playhead = None
        while self._is_live() and not job.stop.wait(_PAUSE_SECONDS):
            pass
        if job.stop.is_set() or not self._has_turn(job):
            raise _InterruptedError
