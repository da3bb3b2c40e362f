"""A judged game as the JSON that `score` and `check` print. Most of its names are those of the engine's fields."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import StrEnum
from typing import Any

from nertz_engine import Card, Column, FairPlay, GameResult, HandResult, Judged, Lake, Play, Question, Stack

FORMAT = 1

Json = dict[str, Any]

_RENAMED = {"between": "range", "total_range": "range"}


def report(result: GameResult, heard: Iterable[float] = ()) -> Json:
    """The game in plain lists and dictionaries, ready for `json.dumps`."""
    rules = result.game.rules
    return {
        "format": FORMAT,
        "rules": rules.name,
        "seats": [
            {"seat": number, "at": seat.at and [*map(float, seat.at)], "players": list(seat.players)}
            for number, seat in enumerate(result.game.seats)
        ],
        "heard": sorted(heard),
        "hands": [_hand(hand) for hand in result.hands],
        "totals": [_plain(total) | {"head_start": rules.head_start_for(total.seat)} for total in result.standings],
        "winner": result.winner,
    }


def card_name(card: Card | None) -> str | None:
    return str(card) if card else None


def question_json(question: Question) -> Json:
    """A question as JSON. The pages are sent this same form."""
    return dict(_plain(question))


def _hand(hand: HandResult) -> Json:
    return {
        "start": hand.hand.start,
        "call": {"t": hand.call_t, "seat": hand.callers[0], "seats": list(hand.callers)} if hand.callers else None,
        "warm_up": hand.hand.warm_up,
        "void": hand.void,
        "counted": hand.counted,
        "seats": _plain(hand.scores),
        "plays": [play for entry in hand.judged for play in _plays(entry)],
        "flags": [_plain(flag) | {"rule": flag.kind.rule} for flag in hand.flags],
        "notes": _plain(hand.notes),
        "questions": _plain(hand.questions),
        "stalls": _plain(hand.stalls),
        "highlights": _plain(hand.highlights),
    }


def _plays(entry: Judged) -> Iterator[Json]:
    """One entry for each card of a play that came to rest in the lake or the river."""
    play, judgement = entry.event, entry.judgement
    if not isinstance(play, Play | Stack) or play.target is None or judgement.kind is FairPlay.GOES_BACK:
        return
    for card, source in zip(play.cards, play.sources, strict=True):
        yield {
            "t": play.t,
            "seat": play.seat,
            "card": card_name(card),
            "from": "river" if isinstance(source, Column) else _plain(source),
            "to": "lake" if isinstance(play.target, Lake) else "river",
            "verdict": judgement.verdict.value,
            "kind": _plain(judgement.kind),
            "counted": entry.counted,
        }


def _plain(value: object) -> Any:
    """One of the engine's values in JSON's types."""
    if isinstance(value, Card | StrEnum):
        return str(value)
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        return {_RENAMED.get(field.name, field.name): _plain(getattr(value, field.name)) for field in fields(value)}
    return value
