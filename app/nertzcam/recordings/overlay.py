"""A copy of a recording with what the referee saw drawn on it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from nertz_engine import Column, GameResult, HandResult, Lake, Play
from nertz_models.pose import Image
from nertz_vision.drawing import RED, WHITE, Colour, label, mark_card
from nertz_vision.media import Frame, Recording, VideoWriter
from nertz_vision.reading.cards import card_name
from nertz_vision.sightings import Cover, Framing, Sighting
from nertz_vision.tracking import Arrivals, CardTracker, Tracklet
from nertzcam.output.progress import progress

_PLAY_SECONDS = 2.0
_FLAG_SECONDS = 4.0


class Overlay:
    """Notes the cards while a recording is watched, and draws on a second pass, when the plays are known too."""

    def __init__(self, recording: Recording, tracker: CardTracker, writer: VideoWriter) -> None:
        self._chapters = recording.chapters
        self._tracker = tracker
        self._writer = writer
        self._by_second: dict[int, set[Tracklet]] = defaultdict(set)
        self._framings: list[Framing] = []

    def note(self, sighting: Sighting) -> None:
        """Call it once the tracker has been fed the sighting."""
        if isinstance(sighting, Framing):
            if (correction := sighting.correction) is not None:
                undo = np.linalg.inv(correction)
                self._framings = [replace(old, to_picture=old.to_picture @ undo) for old in self._framings]
                for tracklet in set[Tracklet]().union(*self._by_second.values()):
                    tracklet.correct(correction)
            self._framings.append(sighting)
        elif isinstance(sighting, Cover):
            self._tracker.catch_up()
            self._by_second[int(sighting.t)].update(self._tracker.lying)

    def write(self, caption: Callable[[Image, float], None]) -> None:
        written = -1.0
        with Recording(self._chapters) as recording, progress("Drawing", recording.duration) as reached:
            for frame in recording:
                if isinstance(frame, Frame) and frame.t > written + 0.001:
                    picture, written = frame.bgr(), frame.t
                    self._draw_cards(picture, frame.t)
                    caption(picture, frame.t)
                    fitted = picture if frame.size == recording.size else cv2.resize(picture, recording.size)
                    self._writer.write(frame.t, np.asarray(fitted, np.uint8))
                    reached(frame.t)

    def _draw_cards(self, picture: Image, t: float) -> None:
        for tracklet in sorted(self._by_second[int(t)], key=lambda tracklet: (tracklet.whole, tracklet.first)):
            if tracklet.first <= t <= tracklet.last:
                framing = self._framings[bisect_right(self._framings, t, key=lambda framing: framing.t) - 1]
                index = None if tracklet.whole else framing.pixel(tracklet.indices[0])
                name = card_name(tracklet.card, tracklet.chance) if tracklet.face_up else None
                mark_card(picture, framing.in_picture(tracklet.pose), name, index)


@contextmanager
def overlaid(recording: Recording, tracker: CardTracker, path: Path | None) -> Iterator[Overlay | None]:
    """An overlay, if one is wanted. Its file is opened now, so that a bad name is refused before the long wait."""
    with VideoWriter(path, recording.size) if path else nullcontext() as writer:
        yield Overlay(recording, tracker, writer) if writer else None


def draw_arrivals(picture: Image, t: float, arrivals: Arrivals) -> None:
    """The cards just put down, listed at the top of the picture."""
    if names := [arrival.name for arrival in arrivals if arrival.t <= t < arrival.t + _PLAY_SECONDS]:
        height = len(picture) / 30
        label(picture, f"Put down: {' '.join(names)}", np.array([picture.shape[1] / 2, height]), height, WHITE)


def draw_game(picture: Image, t: float, result: GameResult) -> None:
    if not (hand := next((hand for hand in reversed(result.hands) if hand.hand.start <= t), None)):
        return
    height = len(picture) / 55
    for score in hand.scores:
        at = np.array(result.game.seats[score.seat].at)
        inward = np.array(picture.shape[1::-1]) / 2 - at
        at = at + inward / (np.linalg.norm(inward) + 1) * 6 * height
        for line, (text, colour) in enumerate(_captions(hand, score.seat, t)):
            label(picture, text, at + np.array([0, 1.5 * line * height]), height, colour)


def _captions(hand: HandResult, seat: int, t: float) -> Iterator[tuple[str, Colour]]:
    events = (entry.event for entry in hand.judged if entry.counted)
    plays = [play for play in events if isinstance(play, Play) and play.seat == seat and play.t <= t]
    if hand.call_t is not None and t >= hand.call_t:
        score = next(score for score in hand.scores if score.seat == seat)
        yield f"Seat {seat}{' calls Nertz' * (seat in hand.callers)}: {score.score}{'' if score.sure else '?'}", WHITE
    else:
        yield f"Seat {seat}: {sum(isinstance(play.target, Lake) for play in plays)} in the lake", WHITE
    if plays and t < (play := plays[-1]).t + _PLAY_SECONDS and play.target:
        source = "river" if isinstance(play.source, Column) else play.source or "?"
        yield f"{play.cards[0] or '?'}, {source} to {'lake' if isinstance(play.target, Lake) else 'river'}", WHITE
    for flag in hand.flags:
        if flag.seat == seat and flag.t <= t < flag.t + _FLAG_SECONDS:
            yield f"{flag.kind.label}: {flag.card}" if flag.card else flag.kind.label, RED
