"""Cards that seemed to leave a seat. If no placement is theirs, each was misread or was played out of sight."""

import math
from collections.abc import Iterator, Sequence

from nertz_engine import Pile
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.hindsight import weight_of
from nertz_vision.inference.counts.lateness import Timings, chance_in_time
from nertz_vision.inference.counts.outcomes import Unknown, Vanished, departure, not_played, played
from nertz_vision.inference.counts.placements import Origin, Placement
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span, Tracklet

_CARRY_SECONDS = 1.0
_FAINTEST_READ = 8.0
_BURN_SECONDS = 4.0
_RESTED = 5.0  # The weight of a top that lay there for a while.


def vanished(placements: Sequence[Placement], found: Findings) -> Iterator[Unknown]:
    """Only those that may have been played in time. People pick up their cards once the hand is called."""
    table = found.table
    placed = {origin.seen for placement in placements for origin in placement.origins if origin.is_plain}
    lost = [
        (seat, top.left.earliest)
        for seat, cards in enumerate(table)
        for top in cards.nertz.tops
        if top.left and top.weight > _RESTED and top.tracklets[0] not in placed
    ]
    for seat, cards in enumerate(table):
        for number, top in enumerate(cards.nertz.tops):
            if top.left:
                burned = {other for other, t in lost if other != seat and abs(t - top.last) < _BURN_SECONDS}
                false = {**_as_misread(number, cards), "burned with the table": len(burned) / (len(table) - 1)}
                yield _unknown(Vanished(top.card, top.left), seat, Pile.NERTZ, top.tracklets[0], false, found)
        for card, river_card in cards.river.cards.items():
            if left := river_card.left:
                yield _unknown(Vanished(card, left), seat, None, None, {"false river card": 1}, found)
        for ace, shown in cards.aces_last_on_waste():
            gone = Vanished(ace, Span(shown.last, shown.gone))
            yield _unknown(gone, seat, Pile.WASTE, shown, {"false ace": 1}, found)


def _unknown(
    gone: Vanished, seat: int, pile: Pile | None, seen: Tracklet | None, false: Features, found: Findings
) -> Unknown:
    landed = min(gone.when.latest + _CARRY_SECONDS / 2, gone.when.earliest + _CARRY_SECONDS)
    origin = Origin(gone.card, seat, pile, seen, gone.when, is_plain=False, landed=landed, features={}, cost=0)
    cards, chance = found.table[seat], chance_in_time(origin, found)
    outcomes = [not_played({**false, "picked up at the call": 1 - chance, "held at the call": chance < 1})]
    if chance:
        timings: Timings = [(True, {"unseen, though the call came first": -math.log(chance)})]
        outcomes += played(origin, seat, _to_lake(gone, cards, found.lake, found.call_t + 1), timings)
        outcomes += played(origin, None, _to_river(gone, cards), timings) if pile is Pile.NERTZ else ()
    return Unknown(gone, outcomes, departure(origin))


def _as_misread(number: int, cards: SeatCards) -> Features:
    """Features for a face on a Nertz pile having been a misread, or a card that was held over the pile."""
    pile = cards.nertz.tops
    top, before, after = pile[number], pile[max(number - 1, 0) : number], pile[number + 1 : number + 2]
    with_no_back = [other for other in before if not other.backs] + [other for other in after if not top.backs]
    likeness = [max(top.log_chances[other.card], other.log_chances[top.card]) for other in with_no_back]
    stayed = (one for other in (*before, *after) for one in other.tracklets if one.whole and one.last > top.last + 0.5)
    in_river = cards.river.cards.get(top.card)
    return {
        "false top": 1,
        "false top, but let go": any(tracklet.let_go for tracklet in top.tracklets),
        "false top, but a back followed": bool(top.backs),
        "false top, but a back came before": any(other.backs for other in before),
        "false top, but the table showed": top.last_tracklet.left_bare,
        "false top, unclear": -float(top.log_chances[top.card]),
        "false top, like its neighbour": clamp(_FAINTEST_READ + float(max(likeness, default=-99)), 5),
        "false top, over one that stayed": any(one.first < top.last + 0.1 for one in stayed),
        "false top, on top at another time": sum(other.card == top.card for other in pile) > 1,
        "false top, seen in the stream": clamp(cards.tracker.stream.seen[top.card], 8),
        "false top, in the river before": in_river is not None and in_river.came.latest < top.first,
    }


def _to_river(gone: Vanished, cards: SeatCards) -> Features:
    later = [one for one in cards.shown_in_river(gone.card) if one.first > gone.when.earliest]
    return {
        "unseen to the river": 1,
        "unseen to the river, and seen there later": clamp(weight_of(gone.card, later), 6),
        "unseen to the river, where it fitted": cards.river.could_take(gone.card, gone.when),
    }


def _to_lake(gone: Vanished, cards: SeatCards, lake: Sequence[LakeCard], until: float) -> Features:
    """A pile that it went to may have been missed, or have been seen no more."""
    later = [one for _, one in cards.shown(gone.card) if gone.when.latest < one.last and one.first < until]
    under = [card for card in lake if card.card == gone.card - 1 and card.when.earliest < gone.when.latest]
    fits = gone.card in ACES or any(not card.built_on for card in under)
    return {
        "unseen to the lake": 1,
        "unseen to the lake, where it fitted": fits,
        "unseen to the lake, but showed again": clamp(weight_of(gone.card, later), 10),
    }
