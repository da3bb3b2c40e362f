"""All that is stored of a game. It holds no scores."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from nertz_engine import CASUAL, Hand, Rules
from nertz_vision.inference.pile_locations import PileLocations
from nertz_vision.sightings import Pixel
from nertzcam.record.changes import Change, Entry, Undone
from nertzcam.record.fields import Strict

Span = tuple[float, float]
Lineup = tuple[tuple[str, ...], ...]
"""For each seat, the identities of its people."""

_Change = TypeVar("_Change", bound=Change)


class Stage(StrEnum):
    PLAYING = "playing"
    CALLED = "called"
    """Play has stopped and the cards are still on the table, so it may yet resume."""
    OVER = "over"
    CUT = "cut"
    """The camera was stopped before the call. The hand is void until someone says otherwise."""

    @property
    def is_open(self) -> bool:
        return self in (Stage.PLAYING, Stage.CALLED)

    def closed(self) -> "Stage":
        return {Stage.PLAYING: Stage.CUT, Stage.CALLED: Stage.OVER}.get(self, self)


@dataclass(frozen=True)
class HandRecord:
    id: int
    account: Hand
    """What the camera saw, with places for its seat numbers. It is empty for a hand that was typed in."""
    stage: Stage
    dealt_under: Rules
    """The rules at its deal, from which it keeps the sizes of its piles."""
    where: PileLocations | None = None

    @cached_property
    def span(self) -> Span:
        return self.account.start, max((self.account.start, *(event.t for event in self.account.events)))


class RecordingPart(Strict):
    """One of a recording's files. `start` is on the game's clock, and the spans in `watched` are on the file's own."""

    path: Path
    title: str
    fingerprint: str
    start: float
    seconds: float
    watched: tuple[Span, ...] = ()
    trouble: str | None = None
    """Why no hand was found in some span of it."""
    warning: str | None = None

    def gaps(self) -> list[Span]:
        """The spans of this file that are still to be watched."""
        gaps, reached = [], 0.0
        for start, end in (*sorted(self.watched), (self.seconds, self.seconds)):
            if start > reached:
                gaps.append((reached, start))
            reached = max(reached, end)
        return gaps


@dataclass(frozen=True)
class Video:
    """A file that was filmed live. `start` is the time of its first frame, on its hand's clock."""

    hand: int
    name: str
    start: float


@dataclass(frozen=True)
class GameRecord:
    id: str
    started: float
    touched: float
    """When it was last played, which a correction made afterwards does not change."""
    demo: bool = False
    rules: Rules = CASUAL
    """The rules, like `players`, are those with which the game opened. The log holds any changes."""
    players: Lineup = ()
    places: tuple[Pixel | None, ...] = ()
    """Where each place lies in the picture. There are as many as there are seats."""
    hands: tuple[HandRecord, ...] = ()
    log: tuple[Entry, ...] = ()
    videos: tuple[Video, ...] = ()
    parts: tuple[RecordingPart, ...] = ()

    @property
    def is_recording(self) -> bool:
        """Whether it was filmed first, and watched afterwards."""
        return bool(self.parts)

    @property
    def next_hand(self) -> int:
        return max((hand.id for hand in self.hands), default=0) + 1

    def undone(self) -> set[int]:
        """The numbers of the entries that have been undone."""
        return {change.entry for entry in self.log for change in entry.changes if isinstance(change, Undone)}

    @cached_property
    def standing(self) -> dict[int, Entry]:
        """The entries that have not been undone, by number."""
        undone = self.undone()
        return {number: entry for number, entry in enumerate(self.log, 1) if number not in undone}

    def changes(self, kind: type[_Change]) -> Iterator[tuple[Entry, _Change]]:
        """The changes of one kind that have not been undone, each with its entry."""
        return ((entry, one) for entry in self.standing.values() for one in entry.changes if isinstance(one, kind))

    def with_hand(self, hand: HandRecord) -> Self:
        others = (other for other in self.hands if other.id != hand.id)
        return replace(self, hands=tuple(sorted((*others, hand), key=lambda each: each.id)))

    def with_place(self, place: int, at: Pixel | None) -> Self:
        """The record with a place moved. The number after the last adds a place, and a seat with it."""
        return replace(self, places=(*self.places[:place], at, *self.places[place + 1 :]))

    def with_part(self, index: int, part: RecordingPart) -> Self:
        """The record with a part replaced. The index after the last adds a part."""
        return replace(self, parts=(*self.parts[:index], part, *self.parts[index + 1 :]))

    def with_hands_closed(self) -> Self:
        hands = (replace(hand, stage=hand.stage.closed()) if hand.stage.is_open else hand for hand in self.hands)
        return replace(self, hands=tuple(hands))
