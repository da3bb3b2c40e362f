"""Changes to a recording's files and to what has been watched of them, for `Session.write`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from nertz_engine import InputError, Rules
from nertz_vision.media.chapters import check_count, start_after
from nertzcam.record import JudgedGame
from nertzcam.record.game import RecordingPart
from nertzcam.session.draft import Draft, new_record
from nertzcam.session.snapshot import Snapshot


def find_part(snapshot: Snapshot, part: RecordingPart) -> tuple[str, RecordingPart] | None:
    """The latest game that has this file, and the file as it stands there."""
    everything = ((listing.id, known) for listing in snapshot.recordings() for known in listing.parts)
    return next(((game_id, known) for game_id, known in everything if known.fingerprint == part.fingerprint), None)


def add_part(
    draft: Draft, part: RecordingPart, game_id: str | None, is_kept: Callable[[RecordingPart], bool]
) -> JudgedGame:
    """Add a file to a game, or with no `game_id` to a new one.

    A file that the game has already takes the new path, unless it `is_kept`.
    """
    record = draft.game(game_id).record if game_id else new_record()
    if game_id and not record.is_recording:
        raise InputError("This game was played live; open the file as a game of its own.")
    for index, known in enumerate(record.parts):
        if known.fingerprint == part.fingerprint:
            moved = known if is_kept(known) else known.model_copy(update={"path": part.path})
            return draft.put(record.with_part(index, moved))
    check_count(len(record.parts) + 1)
    start = start_after(record.parts[-1].start, record.parts[-1].seconds) if record.parts else 0
    return draft.put(replace(record, parts=(*_left_open(record.parts), part.model_copy(update={"start": start}))))


def _left_open(parts: Sequence[RecordingPart]) -> tuple[RecordingPart, ...]:
    """The parts with all that follows the last sweep marked unwatched, since that hand may run on into a new file."""
    reopened = list(parts)
    for index, part in reversed(list(enumerate(parts))):
        kept = tuple(span for span in part.watched if span[1] < part.seconds)
        reopened[index] = part.model_copy(update={"watched": kept, "trouble": None, "warning": None})
        if kept:
            break
    return tuple(reopened)


def reanalyse_if_needed(draft: Draft, before: JudgedGame, after: JudgedGame) -> JudgedGame:
    """Mark a recording as unwatched if a rule has changed on which the analysis depends."""
    if not after.record.is_recording or _assumed_by_camera(before.rules) == _assumed_by_camera(after.rules):
        return after
    parts = (part.model_copy(update={"watched": (), "trouble": None}) for part in after.record.parts)
    return draft.put(replace(after.record, parts=tuple(parts)))


def _assumed_by_camera(rules: Rules) -> object:
    return rules.columns, rules.nertz_pile, rules.handicaps, rules.slide_behind, bool(rules.call_bonus)


def mark_watched(draft: Draft, /, game_id: str, index: int, span: tuple[float, float], **remarks: str) -> None:
    """Record that a span of one file has been watched. `remarks` are its `warning` or its `trouble`."""
    record = draft.game(game_id).record
    part = record.parts[index]
    given = {name: text for name, text in remarks.items() if text}
    for named in record.parts:
        given = {name: text.replace(str(named.path), named.title) for name, text in given.items()}
    draft.put(record.with_part(index, part.model_copy(update={"watched": (*part.watched, span), **given})))
