"""What really happened in a staged game, in the form that `nertzcam score --json` reports it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from nertz_datasets.bots import Act, Action, BotHand
from nertz_datasets.bots.actions import Planted
from nertz_datasets.film.staging.sorting import SortRecord
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.paint import Points, in_picture
from nertz_engine import Behind, Card, Column, FairPlay, Foul, Lake, Rules

_FORMAT = 1  # A truth is part of the JSON that `nertzcam score` prints, in this version of it.

TruthJson = dict[str, Any]


def truth_of(
    stage: StagedGame, view: Points, px_per_mm: float, moved: Callable[[float], Points] = lambda _: np.eye(3)
) -> TruthJson:
    """`view` is the homography from table millimetres to pixels, and `moved` how the picture has moved by a time."""

    def pixel(point: complex, t: float) -> list[float]:
        return [*map(float, in_picture(point, moved(t) @ view)[0].round())]

    hands = [_hand(hand, stage.rules) for hand in stage.hands]
    for hand, sort in zip(hands, stage.sorts, strict=False):
        hand["sort"] = _sort(sort, pixel)
    if stage.spreads:
        hands[-1]["spreads"] = [
            {"t": round(t, 2), "seat": seat, "kind": kind.value, "cards": [*map(str, cards)]}
            for t, seat, kind, cards in stage.spreads
        ]
    dealt = stage.hands[0].record.start
    return {
        "format": _FORMAT,
        "rules": stage.rules.name,
        "columns": stage.rules.columns,
        "seconds": stage.seconds,
        "px_per_mm": round(px_per_mm, 2),
        "seats": [{"seat": seat, "at": pixel(mat.frame.at, dealt)} for seat, mat in enumerate(stage.layout.mats)],
        "hands": hands,
    }


def _hand(hand: BotHand, rules: Rules) -> TruthJson:
    result = hand.judge(rules)
    return {
        "start": round(hand.record.start, 2),
        "call": {"t": result.call_t, "seat": result.callers[0]} if result.callers else None,
        "seats": [
            {"seat": score.seat, "lake": score.lake, "nertz_left": score.nertz_left, "score": score.score}
            for score in result.scores
        ],
        "plays": list(_plays(hand.actions)),
        "uncounted": list(_plays(hand.uncounted(rules))),
        "flags": [_flag(foul, hand) for foul in hand.planted],
        "legal_transfers": [
            _entry(action.t, action.seat, action.cards[-1]) | {"kind": FairPlay.METHOD_TRANSFER.value}
            for action in hand.actions
            if action.act is Act.PLAY and isinstance(action.target, Behind) and not action.foul
        ],
        "stalls": [{"start": round(stall.start, 2), "end": round(stall.end, 2)} for stall in hand.stalls],
        "burns": [
            {"t": round(action.t, 2), "seat": action.seat, "pile": str(action.sources[0])}
            for action in hand.actions
            if action.act is Act.BURN
        ],
    }


def _flag(foul: Planted, hand: BotHand) -> TruthJson:
    flag = _entry(foul.t, foul.seat, foul.card) | {"kind": foul.kind.value}
    if foul.kind is Foul.PLAY_AFTER_CALL:
        flag["lifted"] = next(act.lifted for act in hand.actions if (act.t, act.seat) == (foul.t, foul.seat))
    return flag


def _sort(sort: SortRecord, pixel: Callable[[complex, float], list[float]]) -> TruthJson:
    return {
        "start": round(sort.start, 2),
        "end": round(sort.end, 2),
        "cards": sort.style.value,
        "seats": [
            {"seat": seat, "lake": lake, "nertz_left": left, "at": pixel(heap, sort.end)}
            for seat, (lake, left, heap) in enumerate(zip(sort.lake, sort.nertz_left, sort.heaps, strict=True))
        ],
    }


def _plays(actions: Iterable[Action]) -> Iterator[TruthJson]:
    for action in actions:
        if action.act is Act.PLAY:
            to = "lake" if isinstance(action.target, Lake) else "river"
            for card, source in zip(action.cards, action.sources, strict=True):
                origin = "river" if isinstance(source, Column) else source.value
                yield _entry(action.t, action.seat, card) | {"from": origin, "to": to}


def _entry(t: float, seat: int, card: Card | None) -> TruthJson:
    return {"t": round(t, 2), "seat": seat, "card": str(card) if card else None}
