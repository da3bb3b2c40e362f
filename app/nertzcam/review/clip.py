"""A short video of one moment, with a caption: the whole table with its sound, then the play again, close and slow."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image, ImageDraw, features

from nertz_engine import InputError
from nertz_vision.media import Picture, VideoWriter
from nertzcam.record.wording import Wording, clock
from nertzcam.review.focus import Focus, Ring, view
from nertzcam.review.fonts import font_for
from nertzcam.review.footage import Footage
from nertzcam.review.moments import Moment

_BEFORE_SECONDS = 4.0
_AFTER_SECONDS = 3.0
_REPLAY_BEFORE_SECONDS = 1.5
_REPLAY_AFTER_SECONDS = 1.0
_REPLAY_SLOWDOWN = 2.5
_NEAR_SECONDS = 2.0
_LONG_SIDE = 1280
_TITLE_HEIGHT = 54
_LINE_HEIGHT = 28
_SHORTEST_STEP = 0.012  # Messengers gain nothing from more than 60 frames a second.
_SUITS = {"♣": " of clubs", "♦": " of diamonds", "♥": " of hearts", "♠": " of spades"}


def nearest(moments: list[Moment], t: float) -> Moment | None:
    """The moment that a person most likely means by a time. A dispute is preferred to a play."""
    near = (moment for moment in moments if abs(moment.t - t) <= _NEAR_SECONDS)
    return min(near, key=lambda moment: (not (moment.charge or moment.finish), abs(moment.t - t)), default=None)


@dataclass(frozen=True)
class ClipSubject:
    """What a clip shows and says. It is watched away from the page, so `outcome` says how any charge was ruled."""

    title: str
    text: str = ""
    outcome: str = ""
    focus: Focus | None = None
    ring: Ring | None = None

    @classmethod
    def of(cls, moment: Moment, words: Wording) -> Self:
        title = f"Flagged: {moment.title}" if moment.kind == "flag" else moment.title
        title = title if moment.seat is None or moment.finish else f"{words.name(moment.seat)} - {title}"
        return cls(title, moment.text, moment.charge.outcome if moment.charge else "", moment.focus, moment.ring)


def write_clip(footage: Footage, t: float, path: Path, subject: ClipSubject) -> None:
    segment = footage.segment_at(t)
    if not segment.start - _NEAR_SECONDS <= t <= segment.end + _NEAR_SECONDS:
        raise InputError(f"The video ends at {segment.end - segment.start:.1f} s; give a time within it.")
    footage = footage.unbroken_at(t)
    width, height = (2 * max(round(side * _LONG_SIDE / max(segment.size) / 2), 1) for side in segment.size)
    size = max(width, _LONG_SIDE // 2), height
    band = _caption_band(size[0], subject, clock(t - segment.start))
    scenes: list[tuple[float, float, float, Focus | None, Picture]] = [(_BEFORE_SECONDS, _AFTER_SECONDS, 1, None, band)]
    if subject.focus:
        band = _caption_band(size[0], subject, "slow replay")
        scenes.append((_REPLAY_BEFORE_SECONDS, _REPLAY_AFTER_SECONDS, _REPLAY_SLOWDOWN, subject.focus, band))
    with VideoWriter(path, (size[0], size[1] + len(band)), with_sound=True) as writer:
        written = -1.0
        for before, after, slower, close, band in scenes:
            start, end = max(t - before, footage.segments[0].start), t + after
            begins = written + 0.05 if written >= 0 else 0.0
            if not close:
                writer.add_sound(footage.sound(start, max(min(end, footage.segments[-1].end) - start, 0.1)))
            for frame in footage.frames(start, end):
                if (at := begins + max(frame.t - start, 0) * slower) > written + _SHORTEST_STEP:
                    writer.write(written := at, np.vstack([view(frame, close, size, subject.ring), band]))


def _caption_band(width: int, subject: ClipSubject, corner: str) -> Picture:
    title, text, outcome = map(_drawable, (subject.title, subject.text, subject.outcome))
    font = cache(partial(font_for, title + text + outcome))
    margin = 16
    rows = [(title, 30, "white", width - 3 * margin - font(20).getlength(corner))]
    for paragraph, colour in ((text, "white"), (outcome, "#ffd25e")):
        lines = textwrap.wrap(paragraph, max(width // 12, len(paragraph) // 2 + 10), max_lines=2)
        rows += [(line, 22, colour, width - 2 * margin) for line in lines]
    band = Image.new("RGB", (width, _TITLE_HEIGHT + _LINE_HEIGHT * max(len(rows) - 1, 2) + 10), "#111614")
    draw = ImageDraw.Draw(band)
    draw.text((width - margin, 30), corner, "#a6b1ab", font(20), anchor="rm")
    for number, (line, largest, colour, room) in enumerate(rows):
        fitting = (size for size in range(largest, 10, -1) if font(size).getlength(line) <= room)
        y = _TITLE_HEIGHT + _LINE_HEIGHT * (number - 0.5) if number else 30
        draw.text((margin, y), line, colour, font(next(fitting, 10)), anchor="lm")
    return np.asarray(band)[..., ::-1]


def _drawable(line: str) -> str:
    """The line with its suits spelled out, since not every font has them.

    Without Raqm, the marks that isolate a name are removed too: Pillow would draw a box for each.
    """
    line = line if features.check("raqm") else re.sub("[\u2068\u2069]", "", line)
    return re.sub(f"([{''.join(_SUITS)}])\ufe0e?", lambda suit: _SUITS[suit[1]], " ".join(line.split())[:300])
