"""Reading the lines of one hand."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nertz_engine.errors import InputError
from nertz_engine.events import ColumnSeen, Event, Play, Stack
from nertz_engine.notation.timed import read_event
from nertz_engine.notation.tokens import Tokens
from nertz_engine.places import Behind, Column, owner
from nertz_engine.record import Basis, Count, Deal, Hand, Remedy, Ruling, Undo, Vote
from nertz_engine.rules import Rules

_DEAL_PARTS = ("river", "nertz", "stream", "counted", "doubtful")
_SIDES = ("ayes", "noes")
_REMEDIES: dict[str, Remedy | None] = {"dismiss": None} | {remedy.value: remedy for remedy in Remedy}


class HandReader:
    """Gathers a hand, line by line."""

    def __init__(self, rules: Rules, version: int) -> None:
        self._rules = rules
        self._version = version
        self._heading = Hand(complete=True)
        self._deals: dict[int, Deal] = {}
        self._events: list[Event] = []
        self._counts: list[Count] = []
        self._rulings: list[Ruling | Undo] = []

    def hand(self) -> Hand:
        return replace(
            self._heading,
            deals=tuple(self._deals.values()),
            events=tuple(self._events),
            counts=tuple(self._counts),
            rulings=tuple(self._rulings),
        )

    def heading(self, tokens: Tokens) -> None:
        tokens.maybe(tokens.number)  # A hand's number is for people: its place in the file is what counts.
        parts = {
            "start": ("start", tokens.time),
            "warm_up": ("warm_up", lambda: True),
            "partial": ("complete", lambda: False),
            "last": ("last", lambda: True),
        }
        self._heading = replace(self._heading, **_read_parts(tokens, "part of a hand's heading", parts))

    def deal(self, tokens: Tokens) -> None:
        seat = tokens.seat()
        parts = {
            "river": ("river", lambda: tokens.several(tokens.column, until=_DEAL_PARTS)),
            "nertz": ("nertz", lambda: tokens.cards(until=_DEAL_PARTS)),
            "stream": ("stream", lambda: tokens.cards(until=_DEAL_PARTS)),
            "counted": ("nertz_count", tokens.number),
            "doubtful": ("doubtful", lambda: True),
        }
        before = self._deals.get(seat, Deal(seat))
        stated = _read_parts(tokens, "part of a deal", parts)
        if any(getattr(before, field) for field in stated):
            raise InputError(f"That part of seat {seat}'s deal is given twice: keep one, or start a new `hand`.")
        deal = replace(before, **stated)
        cards = Counter((*(card for column in deal.river for card in column or ()), *deal.nertz, *deal.stream))
        if self._heading.complete and (twice := [card for card, copies in cards.items() if card and copies > 1]):
            raise InputError(f"Seat {seat} is dealt the {twice[0]} twice: correct one, or mark the hand `partial`.")
        self._deals[seat] = deal

    def event(self, tokens: Tokens) -> None:
        event = read_event(tokens, self._version)
        if self._heading.complete and isinstance(event, Play | Stack | ColumnSeen):
            self._check_columns(event)
        self._events.append(event)

    def count(self, tokens: Tokens) -> None:
        seat = tokens.seat()
        parts = {
            "lake": ("lake", tokens.number),
            "nertz": ("nertz_left", tokens.number),
            "kings": ("kings", tokens.number),
            "points": ("points", tokens.points),
            "lake_between": ("lake_range", lambda: (tokens.number(), tokens.number())),
            "nertz_between": ("nertz_range", lambda: (tokens.number(), tokens.number())),
            "unsure": ("sure", lambda: False),
            "laid_out": ("rests_on", lambda: Basis.LAID_OUT),
        }
        self._counts.append(Count(seat, **_read_parts(tokens, "something to count", parts)))

    def ruling(self, tokens: Tokens) -> None:
        t, seat = tokens.time(), tokens.seat()
        foul = tokens.foul() if tokens.is_long and tokens.next not in _REMEDIES else None
        card = tokens.known_card()
        remedy = _REMEDIES[tokens.keyword("a remedy", _REMEDIES)]
        points = tokens.maybe(tokens.number)
        vote = None
        if tokens.next in _SIDES:
            sides = {side: (side, lambda: tokens.several(tokens.seat, until=_SIDES)) for side in _SIDES}
            vote = Vote(**_read_parts(tokens, "a side in a vote", sides))
        self._rulings.append(Ruling(t, seat, foul, card, remedy, points, vote))

    def undo(self, tokens: Tokens) -> None:
        undo = Undo(tokens.time(), tokens.seat())
        if not any((ruling.t, ruling.seat) == (undo.t, undo.seat) for ruling in self._rulings):
            raise InputError("There is no such ruling above to undo: repeat the ruling's own time and seat.")
        self._rulings.append(undo)

    def _check_columns(self, event: Play | Stack | ColumnSeen) -> None:
        places = (Column(event.index),) if isinstance(event, ColumnSeen) else (event.target, *event.sources)
        for place in places:
            if isinstance(place, Column | Behind) and place.index is not None:
                seat = owner(place, event.seat)
                columns = max(self._rules.columns, len(self._deals.get(seat, Deal(seat)).river))
                if place.index >= columns:
                    raise InputError(f"Seat {seat} has no column {place.index + 1}: use R1 to R{columns}.")


def _read_parts(tokens: Tokens, wanted: str, parts: dict[str, tuple[str, Callable[[], Any]]]) -> dict[str, Any]:
    """Read the rest of a line, whose parts each start with a keyword and come in any order, as fields and values."""
    stated: dict[str, Any] = {}
    while tokens:
        keyword = tokens.keyword(wanted, parts)
        field, read = parts[keyword]
        if field in stated:
            raise InputError(f"`{keyword}` is given twice: keep one.")
        stated[field] = read()
    return stated
