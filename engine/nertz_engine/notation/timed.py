"""Reading the lines that start with a time: one event each."""

from collections.abc import Callable

from nertz_engine import events
from nertz_engine.errors import InputError
from nertz_engine.notation.tokens import Tokens
from nertz_engine.places import Behind, Column, Lake, Pile, Source, Target
from nertz_engine.settings import normal
from nertz_engine.topics import Doubt, Topic

_TO = tuple(map(normal, ("to", ">", "->", "\u2192")))


def read_event(tokens: Tokens, version: int) -> events.Event:
    t = tokens.time()
    # In format 1, a player could go by the name of Stall.
    if not (version == 1 and tokens.is_seat) and tokens.skip("stall"):
        return events.Stall(t, tokens.after("until", tokens.time))
    if tokens.skip("dead"):
        return events.DeadPile(t, _numbered_lake(tokens))
    if tokens.skip("seen"):
        return events.LakeSeen(t, _numbered_lake(tokens), tokens.card())
    if tokens.next in _REMARKS:
        return _REMARKS[tokens.keyword("a remark", _REMARKS)](tokens, t, None)
    seat = tokens.seat()
    if tokens.is_long:
        return _VERBS[tokens.keyword("a card or a move", _VERBS)](tokens, t, seat)
    return _play(tokens, t, seat)


def _play(tokens: Tokens, t: float, seat: int) -> events.Play | events.Stack:
    parts = [(tokens.run(until=("+", *_TO)), _source(tokens))]
    while tokens.skip("+"):
        parts.append(((tokens.card(),), _source(tokens)))
    _to(tokens)
    target = _target(tokens)
    lifted = tokens.after("lifted", tokens.time)
    doubtful = tokens.skip("doubtful")
    if lifted is None:
        lifted = tokens.after("lifted", tokens.time)
    tokens.end("lifted", "doubtful")
    if len(parts) == 1:
        return events.Play(t, seat, *parts[0], target, lifted, doubtful)
    if not isinstance(target, Lake):
        raise InputError("Only the lake takes a stack: write each card that went to the river on its own line.")
    cards = tuple(card for run, _ in parts for card in run)
    return events.Stack(t, seat, cards, tuple(source for run, source in parts for _ in run), target, lifted, doubtful)


def _to(tokens: Tokens) -> None:
    if not tokens.skip(*_TO):
        tokens.refuse("the word `to`", "write a play as in `4.1 0 AH nertz to L1`.")


def _source(tokens: Tokens) -> Source:
    if tokens.next in _TO:
        raise InputError("The play does not say where the card came from: add nertz, waste, a column such as R2, or ?.")
    if isinstance(place := tokens.place(), Lake):
        raise InputError("A card cannot be played from the lake: a ruling can take one back.")
    return place


def _target(tokens: Tokens) -> Target:
    if tokens.skip("behind"):
        return Behind(_own_column(tokens))
    if isinstance(place := tokens.place(), Pile):
        raise InputError(f"A card cannot be played to `{place}`: name a column such as R2 or a lake pile such as L1.")
    return place


def _own_column(tokens: Tokens) -> int:
    place = tokens.place()
    if not isinstance(place, Column) or place.index is None or place.seat is not None:
        raise InputError("This needs one of the seat's own columns: write it as in R2.")
    return place.index


def _numbered_lake(tokens: Tokens) -> int:
    if not isinstance(place := tokens.place(), Lake) or place.pile is None:
        raise InputError("This needs a lake pile's number: write it as in L1.")
    return place.pile


def _note(tokens: Tokens, t: float, seat: int | None) -> events.Note:
    kind = tokens.maybe(tokens.foul)
    return events.Note(t, tokens.quotation(), seat, kind)


def _question(tokens: Tokens, t: float, seat: int | None) -> events.Question:
    if tokens.is_quotation:
        return events.Question(t, tokens.quotation(), seat)
    topic = Topic(tokens.keyword("a topic or a quotation", tuple(Topic)))
    seats = []
    while not tokens.is_quotation and tokens.next not in ("because", "card") and tokens.is_seat:
        seats.append(tokens.seat())
    doubt = tokens.after("because", lambda: Doubt(tokens.keyword("a doubt", tuple(Doubt))))
    card = tokens.after("card", tokens.card)
    return events.Question(t, tokens.quotation() if tokens.is_quotation else "", seat, topic, doubt, card, tuple(seats))


def _lost_race(tokens: Tokens, t: float, seat: int) -> events.LostRace:
    card = tokens.card()
    _to(tokens)
    if not isinstance(target := tokens.place(), Lake):
        raise InputError("This needs a lake pile: write it as in L1.")
    return events.LostRace(t, seat, card, target)


def _turn(tokens: Tokens, t: float, seat: int) -> events.Turn:
    top = tokens.card() if tokens and tokens.next != "by" else None
    return events.Turn(t, seat, top, tokens.after("by", tokens.number))


def _burn(tokens: Tokens, t: float, seat: int) -> events.Burn:
    return events.Burn(t, seat, Pile(tokens.keyword("a pile to burn", ("stream", "nertz"))) if tokens else Pile.STREAM)


def _accusation(tokens: Tokens, t: float, seat: int) -> events.Accusation:
    return events.Accusation(t, seat, tokens.foul(), tokens.known_card(), tokens.after("by", tokens.seat))


def _audit(tokens: Tokens, t: float, seat: int) -> events.Audit:
    return events.Audit(
        t, seat, tokens.after("nertz", tokens.number), tokens.after("extra", tokens.number), tokens.skip("declined")
    )


_REMARKS: dict[str, Callable[[Tokens, float, int | None], events.Event]] = {"note": _note, "question": _question}
_VERBS: dict[str, Callable[[Tokens, float, int], events.Event]] = {
    "beaten": _lost_race,
    "turn": _turn,
    "turn_over": lambda tokens, t, seat: events.TurnOver(t, seat),
    "take_back": lambda tokens, t, seat: events.TakeBack(t, seat),
    "burn": _burn,
    "seen": lambda tokens, t, seat: events.ColumnSeen(t, seat, _own_column(tokens), tokens.column()),
    "call": lambda tokens, t, seat: events.Call(t, seat, tokens.skip("doubtful")),
    "false_nertz": lambda tokens, t, seat: events.FalseNertz(t, seat),
    "timeout": lambda tokens, t, seat: events.Timeout(t, seat, tokens.quotation() if tokens else ""),
    "accused": _accusation,
    "audit": _audit,
    **_REMARKS,
}
