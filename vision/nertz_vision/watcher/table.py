"""Watch a table whose place in the picture is known: decide where and when to look, and notice when it is lost."""

import math
from collections.abc import Iterator

from nertz_models.pose import Pose
from nertz_vision.media import Frame
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.reading.slant import LEAST_CARDS, Plan
from nertz_vision.sightings import Cover, Sighting, TableLost
from nertz_vision.watcher.camera import Camera
from nertz_vision.watcher.changes import Changes
from nertz_vision.watcher.freezes import Freezes
from nertz_vision.watcher.looks import cost, look_at
from nertz_vision.watcher.motion import Motion

_SURVEY_SECONDS = 4.0
_WHOLE_SURVEY_SECONDS = 20.0  # The surveys in between leave out what is as it was, and holds no card.
_RESURVEY_SECONDS = 0.4
_FOLLOW_SECONDS = 0.3
_DRIFTING_SECONDS = 1.5  # After the camera has moved, it is followed in every frame for this long.
_LONGEST_BLUR_SECONDS = 1.5  # Focus comes back within this. After it, the table is taken as it is.
_LOST_SECONDS = 2.5
_STRAYED = 0.06  # Of the view. Less may hide half a card at one edge.
_SAME_SPOT = 0.25  # In card widths.


class TableWatcher:
    """Runs the networks wherever something has changed and come to rest, and now and then on all the cards."""

    def __init__(self, recognizer: CardRecognizer, plan: Plan, frame: Frame, freezes: Freezes) -> None:
        self.camera = Camera(plan, frame)
        self.faces: list[Pose] = []
        """The whole faces of the last survey."""
        self.lost = False
        self._recognizer, self._motion = recognizer, Motion(self.camera.thumbnail(frame))
        self._changes, self._freezes = Changes(self._motion), freezes
        self._surveyed = self._surveyed_whole = -math.inf
        self._followed = self._moved = self._sharp = self._relocated = -math.inf
        self._misplaced_since, self._checked = math.inf, self.camera.framing

    def watch(self, frame: Frame) -> Iterator[Sighting]:
        """A frozen picture gives no sightings, so it is a gap like any other."""
        motion, framing, covered = self._motion, self.camera.framing, self._motion.covered
        self._follow_camera(frame)
        yield from (Cover(t, covered) for t in self._freezes.update(frame.t, motion))
        if self.camera.framing is not framing:
            self.lost, self._moved = False, frame.t
            yield self.camera.framing
        if self._freezes.is_frozen:
            return
        disturbed = motion.is_disturbed() or self.camera.framing.size != frame.size
        if not disturbed:
            self._misplaced_since = math.inf
            if self.lost:
                self.lost = False
                yield self.camera.framing
        yield Cover(frame.t, motion.covered | (self._misplaced_since < math.inf))
        if self.lost or (disturbed and motion.unreadable() and frame.t < self._sharp + _LONGEST_BLUR_SECONDS):
            return
        self._sharp = frame.t
        if frame.t > self._surveyed + (_RESURVEY_SECONDS if disturbed else _SURVEY_SECONDS):
            yield from self._survey(frame, disturbed)
        elif self._misplaced_since == math.inf and not (disturbed and len(self.faces) >= LEAST_CARDS):
            for window in self._changes.settled():
                look = look_at(self._recognizer, frame, self.camera.framing, window, motion)
                self._changes.looked(window, look)
                yield look

    def has_strayed(self, frame: Frame) -> bool:
        """Whether the camera has come to rest with much of its view beyond the grid, where nothing is watched."""
        framing = self.camera.framing
        if self._checked is framing or frame.t < self._moved + _DRIFTING_SECONDS or self._misplaced_since < math.inf:
            return False
        self._checked = framing
        return framing.size == frame.size and self.camera.share_off_grid() > _STRAYED

    def _follow_camera(self, frame: Frame) -> None:
        """Compare the frame with the table, wherever the camera has taken it."""
        camera, motion, t = self.camera, self._motion, frame.t
        motion.update(camera.thumbnail(frame), camera.in_view)
        turned = camera.framing.size != frame.size
        due = motion.is_disturbed() or t > self._followed + _FOLLOW_SECONDS or t < self._moved + _DRIFTING_SECONDS
        if due and not turned:
            self._followed = t
            if camera.follow(frame, motion.table_grey, motion.grey, motion.known):
                motion.revise(camera.thumbnail(frame), camera.in_view)
        if (turned or motion.is_disturbed()) and len(self.faces) > 1 and t > self._relocated + _RESURVEY_SECONDS:
            self._relocated = t
            if camera.relocate(frame):
                motion.revise(camera.thumbnail(frame), camera.in_view)
                camera.follow(frame, motion.table_grey, motion.grey, motion.known)
                motion.revise(camera.thumbnail(frame), camera.in_view)

    def _survey(self, frame: Frame, disturbed: bool) -> Iterator[Sighting]:
        self._surveyed, windows = frame.t, self._changes.may_hold_cards()
        rows, columns = self._motion.shape
        whole = slice(0, rows), slice(0, columns)
        if disturbed or frame.t > self._surveyed_whole + _WHOLE_SURVEY_SECONDS or cost(windows) > cost([whole]):
            self._surveyed_whole, windows = frame.t, [whole]
        looks = [look_at(self._recognizer, frame, self.camera.framing, window, self._motion) for window in windows]
        faces = [card.pose for look in looks for card in look.cards if card.whole and card.log_chances is not None]
        if disturbed and (self.camera.framing.size != frame.size or self._is_elsewhere(faces)):
            self._misplaced_since = min(self._misplaced_since, frame.t)
            if frame.t > self._misplaced_since + _LOST_SECONDS:
                self.lost = True
                yield TableLost(self._misplaced_since)
            return
        self._misplaced_since, self.faces = math.inf, faces
        for window, look in zip(windows, looks, strict=True):
            self._changes.looked(window, look)
        self._motion.learn_table_colour()
        if not disturbed:
            self.camera.keep(frame)
        yield from looks

    def _is_elsewhere(self, faces: list[Pose]) -> bool:
        """Whether the picture shows another place. People hide cards and take them, but do not move them all."""
        if len(self.faces) < LEAST_CARDS:
            return False
        unmoved = sum(any(math.dist(new.centre, old.centre) < _SAME_SPOT for old in self.faces) for new in faces)
        if len(faces) >= LEAST_CARDS:
            return unmoved < len(faces) / 4
        return not unmoved and self._motion.is_another_scene()
