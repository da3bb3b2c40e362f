"""A hand that people have checked, as a video and its truth, which `nertzcam evaluate` reads."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from nertz_engine import Game, InputError, Rules, Status, judge_game
from nertz_engine.settings import base_of
from nertz_vision.media import VideoWriter
from nertzcam.output.game_json import Json, report
from nertzcam.record import JudgedGame, JudgedHand, Stage
from nertzcam.review.focus import view
from nertzcam.review.footage import Footage

_CARD_MM = 63.5
_BEFORE_SECONDS = 3.0
_AFTER_SECONDS = 8.0
_SOUND_SECONDS = 5.0  # Sound is written a piece at a time, or the file would hold it all back to interleave it.


def write_truth(
    game: JudgedGame, hand: JudgedHand, footage: Footage, path: Path, on_progress: Callable[[float], None]
) -> None:
    """Write a zip of the hand's video and its truth. The truth names no one, but the video has hands and voices.

    `on_progress` is called with the share that is done.
    """
    first, last = hand.record.span
    footage = footage.unbroken_at((first + last) / 2)
    start = footage.frame_at(first - _BEFORE_SECONDS).t
    truth = truth_of(game, hand, start)
    video = path.with_suffix(".mp4")
    truth["seconds"] = _write_video(footage, start, last + _AFTER_SECONDS, video, on_progress)
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(video, video.name)
        archive.writestr(path.with_suffix(".json").name, json.dumps(truth))


def truth_of(game: JudgedGame, judged: JudgedHand, start: float) -> Json:
    """The hand as a truth file has it, with times from `start`. It is refused unless people have checked it."""
    seen = judged.record
    ruled = judged.result
    hand = judged.result.hand
    if seen.stage is Stage.PLAYING or not seen.where:
        raise InputError("Only a hand that the camera followed to its end can be exported.")
    if any(flag.status is Status.OPEN for flag in ruled.flags) or not all(score.sure for score in ruled.scores):
        raise InputError("This hand is not checked yet; rule on each flag, and confirm each count that has a “?”.")
    rules = _named_rules(judged.rules)
    rows = {seat: row for seat in hand.seats if (row := seen.where.seats.get(judged.place_of(seat)))}
    # The camera is marked on what it could have seen, which is the hand before anyone ruled on it.
    scored = report(judge_game(Game(game.seats, (replace(hand, rulings=()),), rules)))
    (plain,) = scored["hands"]
    upheld = (flag for flag in ruled.flags if flag.status is Status.UPHELD)
    flags = [{"t": f.t, "seat": f.seat, "card": f.card and str(f.card), "kind": f.kind.value} for f in upheld]

    def kept(entries: list[Json], *names: str) -> list[Json]:
        return [{name: round(one[name] - start, 3) if name == "t" else one[name] for name in names} for one in entries]

    return {
        "format": scored["format"],
        "rules": rules.name,
        "columns": rules.columns,
        "px_per_mm": round(seen.where.card_width / _CARD_MM, 2),
        "seats": [{"seat": seat, "at": np.mean(row.columns, axis=0).round().tolist()} for seat, row in rows.items()],
        "hands": [
            {
                "start": round(max(hand.start - start, 0), 3),
                "call": plain["call"] and kept([plain["call"]], "t", "seat")[0],
                "seats": kept(plain["seats"], "seat", "lake", "nertz_left", "score"),
                "plays": kept(plain["plays"], "t", "seat", "card", "from", "to"),
                "flags": kept(flags, "t", "seat", "card", "kind"),
            }
        ],
    }


def _named_rules(rules: Rules) -> Rules:
    """The built-in rules on which these are based, since a truth file can only name its rules."""
    base = base_of(rules)
    if {rules.nertz_pile, *(rules.nertz_pile_for(given.seat) for given in rules.handicaps)} != {base.nertz_pile}:
        raise InputError(f"Only a hand with Nertz piles of {base.nertz_pile} cards can be exported.")
    return replace(base, columns=rules.columns)


def _write_video(footage: Footage, start: float, end: float, path: Path, on_progress: Callable[[float], None]) -> float:
    size = footage.segments[0].size
    t = heard = 0.0
    with VideoWriter(path, size, with_sound=True) as writer:
        for frame in footage.frames(start, end):
            t = max(frame.t - start, 0)
            while heard <= t:
                writer.add_sound(footage.sound(start + heard, _SOUND_SECONDS))
                heard += _SOUND_SECONDS
            writer.write(t, frame.bgr() if frame.size == size else view(frame, None, size))
            on_progress(t / max(min(end, footage.segments[-1].end) - start, 1))
    return round(t, 1)
