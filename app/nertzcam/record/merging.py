"""One record from two copies of a game that were changed apart."""

import heapq
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from nertzcam.record.changes import Entry, Named, Typed
from nertzcam.record.game import GameRecord, Stage
from nertzcam.record.renumbering import renumbered_change


def merged(ours: GameRecord, theirs: GameRecord) -> GameRecord | None:
    """The game with the changes of both, in the order in which they were made, so that the later of two stands.

    None if the two went on with different hands or players, which no one game could hold.
    """
    fuller, other = sorted((ours, theirs), key=lambda record: (len(record.hands), record.touched), reverse=True)
    our_log, their_log = _by_identity(ours.log), _by_identity(theirs.log)
    if not _has_the_hands(fuller, other) or _claims(our_log, their_log) & _claims(their_log, our_log):
        return None
    entries = their_log | our_log
    # What both began with stays first, whatever the two clocks said.
    shared = [key for key, _ in takewhile(lambda keys: keys[0] == keys[1], zip(our_log, their_log, strict=False))]
    new = (key for key in their_log if key not in our_log)
    order = [*shared, *heapq.merge(list(our_log)[len(shared) :], new, key=lambda key: entries[key].at)]
    numbers = {key: number for number, key in enumerate(order, 1)}
    for log in (their_log, our_log):
        moved = {old: numbers[key] for old, key in enumerate(log, 1)}
        entries |= {key: renumbered_change(entry, moved, ["entry"]) for key, entry in log.items()}
    return replace(
        fuller,
        places=(*fuller.places, *other.places[len(fuller.places) :]),
        log=tuple(entries[key] for key in order),
        videos=ours.videos,
        parts=(*ours.parts, *theirs.parts[len(ours.parts) :]),
    )


def _by_identity(log: Sequence[Entry]) -> dict[Hashable, Entry]:
    """The entries by what identifies each in either copy. An earlier merge may have changed its number."""
    entries: dict[Hashable, Entry] = {}
    seen = Counter[Hashable]()
    for entry in log:
        seen[made := (entry.at, entry.command)] += 1  # One command may make several entries within a tick of the clock.
        entries[made, seen[made]] = entry
    return entries


def _has_the_hands(fuller: GameRecord, other: GameRecord) -> bool:
    """A hand is known by when it began, which may yet change while it is played or a recording is watched again."""
    starts = {hand.id: hand.account.start for hand in fuller.hands}
    return all(
        hand.id in starts and (starts[hand.id] == hand.account.start or hand.stage is Stage.CUT or other.is_recording)
        for hand in other.hands
    )


def _claims(log: Mapping[Hashable, Entry], other: Mapping[Hashable, Entry]) -> set[tuple[str, int | None]]:
    """The hands that only this log types in, and the seats to which only it gives players."""
    changes = [(entry, change) for key, entry in log.items() if key not in other for change in entry.changes]
    hands = {("hand", entry.hand) for entry, change in changes if isinstance(change, Typed)}
    return hands | {("seat", change.seat) for _, change in changes if isinstance(change, Named)}
