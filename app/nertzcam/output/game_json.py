"""A judged game as the JSON that `score` and `check` print."""

from collections.abc import Iterable, Iterator
from typing import Any

from nertz_engine import (
    Card,
    Column,
    FairPlay,
    Flag,
    GameResult,
    HandResult,
    Judged,
    Lake,
    Play,
    Question,
    SeatScore,
    Source,
    Stack,
)

FORMAT = 1

Json = dict[str, Any]


def report(result: GameResult, heard: Iterable[float] = ()) -> Json:
    """The game in plain lists and dictionaries, ready for `json.dumps`."""
    return {
        "format": FORMAT,
        "rules": result.game.rules.name,
        "seats": [
            {"seat": number, "at": seat.at and [*map(float, seat.at)], "players": list(seat.players)}
            for number, seat in enumerate(result.game.seats)
        ],
        "heard": sorted(heard),
        "hands": [_hand(hand) for hand in result.hands],
        "totals": [
            {
                "seat": standing.seat,
                "total": standing.total,
                "head_start": result.game.rules.head_start_for(standing.seat),
                "range": list(standing.total_range),
                "hands_won": standing.hands_won,
                "sure": standing.sure,
            }
            for standing in result.standings
        ],
        "winner": result.winner,
    }


def card_name(card: Card | None) -> str | None:
    return str(card) if card else None


def _hand(hand: HandResult) -> Json:
    return {
        "start": hand.hand.start,
        "call": {"t": hand.call_t, "seat": hand.callers[0], "seats": list(hand.callers)} if hand.callers else None,
        "warm_up": hand.hand.warm_up,
        "void": hand.void,
        "counted": hand.counted,
        "seats": [_score(score) for score in hand.scores],
        "plays": [play for entry in hand.judged for play in _plays(entry)],
        "flags": [_flag(flag) for flag in hand.flags],
        "notes": [{"t": n.t, "seat": n.seat, "kind": n.kind and n.kind.value, "text": n.text} for n in hand.notes],
        "questions": [question_json(question) for question in hand.questions],
        "stalls": [{"t": stall.t, "until": stall.until} for stall in hand.stalls],
        "highlights": [{"t": h.t, "seat": h.seat, "kind": h.kind.value, "text": h.text} for h in hand.highlights],
    }


def question_json(question: Question) -> Json:
    """A question as JSON. The pages are sent this same form."""
    return {
        "t": question.t,
        "seat": question.seat,
        "text": question.text,
        "topic": question.topic and question.topic.value,
        "doubt": question.doubt and question.doubt.value,
        "card": card_name(question.card),
        "range": question.between and list(question.between),
        "seats": list(question.seats),
    }


def _score(score: SeatScore) -> Json:
    return {
        "seat": score.seat,
        "lake": score.lake,
        "nertz_left": score.nertz_left,
        "kings": score.kings,
        "points": score.points,
        "bonus": score.bonus,
        "penalty": score.penalty,
        "score": score.score,
        "sure": score.sure,
        "rests_on": score.rests_on.value,
        "lake_range": list(score.lake_range),
        "nertz_range": list(score.nertz_range),
        "score_range": list(score.score_range),
        "plays_a_minute": score.plays_a_minute,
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
            "from": _source(source),
            "to": "lake" if isinstance(play.target, Lake) else "river",
            "verdict": judgement.verdict.value,
            "kind": judgement.kind and judgement.kind.value,
            "counted": entry.counted,
        }


def _flag(flag: Flag) -> Json:
    return {
        "t": flag.t,
        "seat": flag.seat,
        "card": card_name(flag.card),
        "kind": flag.kind.value,
        "reason": flag.reason,
        "rule": flag.kind.rule,
        "penalty": flag.penalty,
        "status": flag.status.value,
    }


def _source(source: Source) -> str | None:
    if source is None:
        return None
    return "river" if isinstance(source, Column) else source.value
