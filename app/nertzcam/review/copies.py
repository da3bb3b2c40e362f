"""A copy of a recording that is quick to jump in. It can always be made again, so only the latest few are kept."""

import math
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

from nertz_vision.media import VideoWriter
from nertz_vision.media.picture_track import PictureTrack
from nertz_vision.media.scrubber import keyframe_times
from nertzcam.live.capture.spool import RESERVE_BYTES
from nertzcam.record.game import RecordingPart
from nertzcam.session import Session

_FULL_HD = 1920 * 1080
_MOST_TO_DECODE = 1.3 * _FULL_HD  # Pixels times seconds between keyframes. Most phones write one every second.
_KEYFRAME_EVERY = 10
_BYTES_A_SECOND = 2_000_000
_KEPT = 4


def recordings_folder(session: Session) -> Path:
    return session.folder / "recordings"


def copy_path(session: Session, part: RecordingPart) -> Path:
    return recordings_folder(session) / f"copy-{part.fingerprint}.mp4"


def needs_copy(path: Path, after_keyframe: Callable[[], None] = lambda: None) -> bool:
    """Whether jumping in this file is slow: it cannot seek, or has too much to decode between keyframes."""
    with closing(PictureTrack(path)) as pictures:
        if not pictures.track.can_seek:
            return True
        pixels = math.prod(pictures.size)
    for earlier, later in pairwise(keyframe_times(path)):
        after_keyframe()
        if (later - earlier) * pixels > _MOST_TO_DECODE:
            return True
    return False


def make_room(folder: Path, seconds: float, keep: set[Path]) -> bool:
    """Delete old copies, and say whether the disk has room for one more of this length."""
    folder.mkdir(exist_ok=True)
    copies = sorted(set(folder.glob("copy-*.mp4")) - keep, key=lambda path: path.stat().st_mtime, reverse=True)
    for path in copies[_KEPT - 1 :]:
        with suppress(OSError):
            path.unlink()
    return shutil.disk_usage(folder).free > RESERVE_BYTES + seconds * _BYTES_A_SECOND


def make_copy(source: Path, copy: Path, after_frame: Callable[[float], None]) -> None:
    """Write a copy that is upright and at most 1080p, with every frame at its original time."""
    with closing(PictureTrack(source)) as pictures:
        width, height = pictures.size
        shown = min(width, round(width * math.sqrt(_FULL_HD / (width * height))))
        with VideoWriter(
            copy, (shown, max(1, round(shown * height / width))), keyframe_every=_KEYFRAME_EVERY
        ) as writer:
            for frame in pictures:
                writer.write(frame.t, frame.bgr() if shown == width else frame.small(shown))
                after_frame(frame.t)
