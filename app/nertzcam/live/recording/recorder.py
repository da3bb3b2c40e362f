"""Save each hand's video and sightings as it is played. Whatever goes wrong here, the scoring goes on."""

import heapq
import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import av

from nertz_vision.media import Frame, Loudness
from nertz_vision.media.sound import WINDOW_SECONDS
from nertz_vision.sightings import Sighting
from nertzcam.live.capture.sources.source import LONGEST_GOP_SECONDS, Item, Packet
from nertzcam.live.capture.spool import RESERVE_BYTES
from nertzcam.live.recording.fragmented_mp4 import FragmentedMp4
from nertzcam.live.recording.sighting_log import SightingLog
from nertzcam.record.game import Video
from nertzcam.session import Session
from nertzcam.session.reports import add_video
from nertzcam.store.videos import discard, sightings_of

_CHECK_SECONDS = 2.0
_IDLE_SECONDS = 300  # A deal may lie unplayed for this long.


@dataclass(eq=False)
class Segment:
    """A stretch of video to save: from a deal to its sweep. `hand` is known once a card has reached the lake."""

    hand: tuple[str, int] | None = None
    """The game's id, and the hand's."""
    clock_shift: float = 0.0
    """What to add to the camera's clock, to get the hand's."""
    idle_seconds: float = _IDLE_SECONDS
    """If it has no hand after this long, it is filmed afresh."""


class Recorder:
    """A video starts at the last keyframe before it is wanted, so the packets and sound since then are kept."""

    def __init__(self, session: Session) -> None:
        self.trouble: str | None = None
        self._session, self._log = session, SightingLog()
        self._segment: Segment | None = None
        self._mp4: FragmentedMp4 | None = None
        self._gop: list[Packet] = []
        self._sounds = deque[Loudness](maxlen=round(LONGEST_GOP_SECONDS / WINDOW_SECONDS))
        self._is_reported = False
        self._checked = -math.inf

    @property
    def recording(self) -> bool:
        return self._mp4 is not None

    def add(self, item: Item, sightings: list[Sighting], wanted: Segment | None) -> None:
        """Take an item that has just been watched, what was seen in it, and the segment to save from there on."""
        try:
            self._log.add(sightings)
            if isinstance(item, Frame):
                self._follow(wanted, item.t)
            elif isinstance(item, Packet):
                self._add_packet(item)
            else:
                self._sounds.append(item)
                if self._mp4:
                    self._mp4.add_sound(item)
        except (OSError, av.FFmpegError) as error:
            self._give_up(f"Video cannot be saved ({error.strerror}); check the disk. Scoring goes on.")

    def finish(self) -> None:
        """End the video that is being saved. It is kept only if it is of a hand."""
        try:
            self._report_video()
            self._log.close()
        finally:
            mp4, is_kept, self._mp4, self._is_reported = self._mp4, self._is_reported, None, False
            if mp4:
                mp4.close()
                if not is_kept:
                    discard(mp4.path)

    def _follow(self, segment: Segment | None, t: float) -> None:
        if not self._session.snapshot.preferences.options.save_video:
            self._gop, segment = [], None
        if segment is not self._segment:
            self.finish()
            self._segment, self.trouble = segment, None
        self._report_video()
        if self._mp4 and segment and not self._is_reported and t > self._mp4.start + segment.idle_seconds:
            self.finish()
        if self._mp4 and t > self._checked + _CHECK_SECONDS:
            self._has_room(t)

    def _add_packet(self, packet: Packet) -> None:
        if packet.is_key:
            self._gop = [packet]
        elif self._gop:
            self._gop.append(packet)
        if self._mp4 and self._mp4.shape != packet.shape:
            self.finish()
        if self._mp4:
            self._mp4.add_packet(packet)
        elif self._gop and self._segment and not self.trouble and self._has_room(packet.t):
            self._start()

    def _start(self) -> None:
        self._mp4 = FragmentedMp4(self._session.videos.new_path(), self._gop[0])
        self._log.open(sightings_of(self._mp4.path))
        tracks: list[Iterable[Packet | Loudness]] = [self._gop, self._sounds]
        for item in heapq.merge(*tracks, key=lambda item: item.t):
            if isinstance(item, Packet):
                self._mp4.add_packet(item)
            else:
                self._mp4.add_sound(item)

    def _has_room(self, t: float) -> bool:
        """Make room within the budget, or give up on this segment."""
        session, self._checked = self._session, t
        budget = session.snapshot.preferences.options.video_gigabytes * 1e9
        session.keep_room()
        if not session.trim_videos(budget, self._mp4.path.name if self._mp4 else None):
            self._give_up(
                "The video budget is filled by this hand and any with a flag open; rule on those, or raise it in "
                "Set-up. Scoring goes on."
            )
        elif session.videos.bytes_free() < RESERVE_BYTES:
            self._give_up("The disk is nearly full, so video is not being saved; free some space. Scoring goes on.")
        return self.trouble is None

    def _report_video(self) -> None:
        if self._mp4 and self._segment and self._segment.hand and not self._is_reported:
            game_id, hand_id = self._segment.hand
            video = Video(hand_id, self._mp4.path.name, self._mp4.start + self._segment.clock_shift)
            self._session.write(add_video, game_id, video)
            self._is_reported = True

    def _give_up(self, trouble: str) -> None:
        self.finish()
        self.trouble = trouble
