"""One record from two copies of a game that were changed apart."""

import heapq
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from pydantic import BaseModel

from nertzcam.record.changes import Entry, Named, Typed
from nertzcam.record.game import GameRecord, Stage

_Model = TypeVar("_Model", bound=BaseModel)


def merged(ours: GameRecord, theirs: GameRecord) -> GameRecord | None:
    """The game with the changes of both, in the order in which they were made, so that the later of two stands.

    None if the two went on with different hands or players, which no one game could hold.
    """
    fuller, other = sorted((ours, theirs), key=lambda record: (len(record.hands), record.touched), reverse=True)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours.log, theirs.log, strict=False)))
    our_keys, their_keys = (_keys(record.log, shared) for record in (ours, theirs))
    only_ours, only_theirs = (
        [entry for key, entry in one.items() if key not in another]
        for one, another in ((our_keys, their_keys), (their_keys, our_keys))
    )
    if not _has_the_hands(fuller, other) or _claims(only_ours) & _claims(only_theirs):
        return None
    new = (key for key in their_keys if key not in our_keys)
    entries = their_keys | our_keys
    order = [*list(our_keys)[:shared], *heapq.merge(list(our_keys)[shared:], new, key=lambda key: entries[key].at)]
    numbers = {key: number for number, key in enumerate(order, 1)}
    for keys in (their_keys, our_keys):
        moved = {old: numbers[key] for old, key in enumerate(keys, 1)}
        entries |= {key: _renumbered(entry, moved) for key, entry in keys.items()}
    return replace(
        fuller,
        places=(*fuller.places, *other.places[len(fuller.places) :]),
        log=tuple(entries[key] for key in order),
        videos=ours.videos,
        parts=(*ours.parts, *theirs.parts[len(ours.parts) :]),
    )


def _keys(log: Sequence[Entry], shared: int) -> dict[Hashable, Entry]:
    """The entries by what identifies each in either copy. An earlier merge may have changed its number."""
    keys: dict[Hashable, Entry] = dict(enumerate(log[:shared]))
    for entry in log[shared:]:
        key: Hashable = entry.at, entry.command
        while key in keys:  # One command may make several entries within a tick of the clock.
            key = (key,)
        keys[key] = entry
    return keys


def _has_the_hands(fuller: GameRecord, other: GameRecord) -> bool:
    """A hand is known by when it began, which may yet change while it is played or a recording is watched again."""
    starts = {hand.id: hand.account.start for hand in fuller.hands}
    return all(
        hand.id in starts and (starts[hand.id] == hand.account.start or hand.stage is Stage.CUT or other.is_recording)
        for hand in other.hands
    )


def _claims(entries: Sequence[Entry]) -> set[tuple[str, int | None]]:
    """The hands that these entries type in, and the seats to which they give players."""

    def claims() -> Iterator[tuple[str, int | None]]:
        for entry in entries:
            yield from (("hand", entry.hand) for change in entry.changes if isinstance(change, Typed))
            yield from (("seat", change.seat) for change in entry.changes if isinstance(change, Named))

    return set(claims())


def _renumbered(model: _Model, moved: Mapping[int, int]) -> _Model:
    """The entry, or a part of one, with each `entry` that it refers to under its new number."""
    update: dict[str, object] = {}
    for name, value in model:
        if name == "entry":
            update[name] = moved.get(value, value)
        elif name == "changes":
            update[name] = tuple(_renumbered(change, moved) for change in value)
        elif isinstance(value, BaseModel):
            update[name] = _renumbered(value, moved)
    return model.model_copy(update=update)
