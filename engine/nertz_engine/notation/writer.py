"""Writing a game, so that reading it gives the same game back."""

import re
from collections.abc import Iterator

from nertz_engine import events
from nertz_engine.cards import Card
from nertz_engine.notation import FORMAT
from nertz_engine.notation.tokens import QUOTES, SLOT, UNREAD, UNSEEN
from nertz_engine.places import Behind, Column, Lake, Pile, Source, Target
from nertz_engine.record import Basis, Count, Deal, Game, Hand, Ruling, Undo
from nertz_engine.rules import Rules
from nertz_engine.settings import base_of, changes, handicaps

_NEEDS_ESCAPE = re.compile(rf"[\\{QUOTES}\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ONE_WORD = {events.TurnOver: "turn_over", events.TakeBack: "take_back", events.FalseNertz: "false_nertz"}


def write_game(game: Game) -> str:
    """The game in the notation. Save it as UTF-8."""
    lines = [f"nertz {FORMAT}", *_rules(game.rules)]
    for number, seat in enumerate(game.seats):
        at = seat.at and _join("at", *(repr(float(pixels)).removesuffix(".0") for pixels in seat.at))
        lines.append(_join("seat", number, *map(_quote, seat.players), at))
    for number, hand in enumerate(game.hands, 1):
        lines += ("", *_hand(number, hand))
    return "\n".join(lines) + "\n"


def _rules(rules: Rules) -> Iterator[str]:
    base = base_of(rules)
    yield f"rules {base.name}"
    if rules.name != base.name:
        yield f"set name {_quote(rules.name)}"
    yield from (f"set {key} {str(value).lower()}" for key, value in changes(rules, base).items())
    yield from (_join("handicap", *handicap) for handicap in handicaps(rules))


def _hand(number: int, hand: Hand) -> Iterator[str]:
    marks = (_mark("warm_up", hand.warm_up), _mark("partial", not hand.complete), _mark("last", hand.last))
    yield _join("hand", number, "start", _time(hand.start), *marks)
    for deal in hand.deals:
        yield from _deal(deal)
    for event in hand.events:
        yield _join(f"{_time(event.t):<7}", getattr(event, "seat", None), _event(event))
    yield from map(_count, hand.counts)
    yield from map(_ruling, hand.rulings)


def _deal(deal: Deal) -> Iterator[str]:
    river = _part("river", _join(*map(_column, deal.river)) or None)
    yield _join("deal", deal.seat, river, _part("counted", deal.nertz_count), _mark("doubtful", deal.doubtful))
    for pile, cards in (("nertz", deal.nertz), ("stream", deal.stream)):
        if cards:
            yield _join("deal", deal.seat, pile, *map(_card, cards))


def _event(event: events.Event) -> str:
    """What follows the time and the seat."""
    match event:
        case events.Play() | events.Stack():
            return _play(event)
        case events.LostRace():
            return _join("beaten", _card(event.card), "to", _place(event.target))
        case events.Turn():
            return _join("turn", event.top, _part("by", event.count))
        case events.Burn():
            return _join("burn", event.pile)
        case events.Stall():
            return "stall" if event.until is None else f"stall until {_time(event.until)}"
        case events.DeadPile():
            return f"dead L{event.pile}"
        case events.LakeSeen():
            return f"seen L{event.pile} {_card(event.top)}"
        case events.ColumnSeen():
            return _join("seen", _place(Column(event.index)), _column(event.cards))
        case events.TurnOver() | events.TakeBack() | events.FalseNertz():
            return _ONE_WORD[type(event)]
        case _:
            return _spoken(event)


def _spoken(
    event: events.Call | events.Timeout | events.Accusation | events.Audit | events.Note | events.Question,
) -> str:
    match event:
        case events.Call():
            return _join("call", _mark("doubtful", event.doubtful))
        case events.Timeout():
            return _join("timeout", _quote(event.reason) if event.reason else None)
        case events.Accusation():
            return _join("accused", event.foul, event.card, _part("by", event.by))
        case events.Audit():
            counts = _part("nertz", event.nertz), _part("extra", event.extra)
            return _join("audit", *counts, _mark("declined", event.declined))
        case events.Note():
            return _join("note", event.kind, _quote(event.text))
        case events.Question():
            text = _quote(event.text) if event.text or not event.topic else None
            why = _part("because", event.doubt), _part("card", event.card)
            return _join("question", event.topic, *event.seats, *why, text)


def _play(play: events.Play | events.Stack) -> str:
    if isinstance(play, events.Play):
        taken = _join(*map(_card, play.cards), _place(play.source))
    else:
        taken = " + ".join(f"{_card(card)} {_place(at)}" for card, at in zip(play.cards, play.sources, strict=True))
    lifted = None if play.lifted is None else f"lifted {_time(play.lifted)}"
    return _join(taken, "to", _place(play.target), lifted, _mark("doubtful", play.doubtful))


def _count(count: Count) -> str:
    return _join(
        f"count {count.seat}",
        _part("lake", count.lake),
        _part("nertz", count.nertz_left),
        _part("kings", count.kings),
        _part("points", count.points),
        count.lake_range and _join("lake_between", *count.lake_range),
        count.nertz_range and _join("nertz_between", *count.nertz_range),
        _mark("unsure", not count.sure),
        _mark("laid_out", count.rests_on is Basis.LAID_OUT),
    )


def _ruling(ruling: Ruling | Undo) -> str:
    if isinstance(ruling, Undo):
        return _join("undo", _time(ruling.t), ruling.seat)
    vote = ruling.vote and _join("ayes", *ruling.vote.ayes, "noes", *ruling.vote.noes)
    charge = _join(_time(ruling.t), ruling.seat, ruling.foul, ruling.card)
    return _join("ruling", charge, ruling.remedy or "dismiss", ruling.points, vote)


def _place(place: Source | Target) -> str:
    match place:
        case None:
            return UNREAD
        case Pile():
            return place.value
        case Lake():
            return f"L{UNREAD if place.pile is None else place.pile}"
        case Behind():
            return f"behind R{place.index + 1}"
        case Column():
            owner = "" if place.seat is None else f"{place.seat}:"
            return f"{owner}R{UNREAD if place.index is None else place.index + 1}"


def _column(cards: events.Cards | None) -> str:
    return UNSEEN if cards is None else "/".join(map(_card, cards)) or SLOT


def _card(card: Card | None) -> str:
    return UNREAD if card is None else str(card)


def _time(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


def _quote(text: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda c: rf"\{c[0]}" if c[0] in '"\\' else rf"\u{ord(c[0]):04x}", text)
    return f'"{escaped}"'


def _part(keyword: str, value: object) -> str | None:
    return None if value is None else f"{keyword} {value}"


def _mark(keyword: str, present: bool) -> str | None:
    return keyword if present else None


def _join(*words: object) -> str:
    return " ".join(str(word) for word in words if word is not None)
