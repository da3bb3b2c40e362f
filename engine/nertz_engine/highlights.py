"""Feats and near misses that players like to hear about, such as a Mega Stack or a missed play."""

from collections.abc import Iterable, Iterator, Sequence

from nertz_engine.cards import ACE, DECK, Card, named
from nertz_engine.events import LostRace, Note, Play, Question, Stack
from nertz_engine.piles import ACES, next_up
from nertz_engine.places import Lake
from nertz_engine.record import Deal
from nertz_engine.results import Feat, Flag, Highlight, Judged, SeatScore, Status
from nertz_engine.table import Table
from nertz_engine.topics import Topic
from nertz_engine.verdicts import Foul, Verdict

_MEGA_STACK_CARDS = 4
_STACK_OF_THE_CENTURY_CARDS = 6
_MISSED_AFTER_S = 3.0  # A card that fits the lake for less time was not missed: no one could have reacted.
_HELD_AFTER_S = 10.0
_MISHAPS = Feat.BURNED, Feat.MISSED_PLAY, Feat.SET_BACK
_NEXT_UP = {card: next_up(card) for card in DECK}


class MissedPlayTracker:
    """Follows the cards that fit the lake, and records those that stay unplayed for a while."""

    def __init__(self, table: Table, start: float) -> None:
        self.missed: list[Highlight] = []
        self.held: list[Note] = []
        self._table = table
        self._wanted: set[Card | None] = set(ACES)
        self._since: dict[int, dict[Card, tuple[float, bool]]] = {seat: {} for seat in table.seats}
        for seat in table.seats:
            self._update(seat, start, ())

    def after_turn(self, seat: int, t: float) -> None:
        self._update(seat, t, ())

    def after_play(self, play: Play | Stack) -> None:
        if not isinstance(play.target, Lake):
            self._update(play.seat, play.t, play.cards)
            return
        self._wanted = {*ACES, *(_NEXT_UP[pile.tops[0]] for pile in self._table.lake.values() if pile.tops)}
        for seat in self._since:
            self._update(seat, play.t, play.cards if seat == play.seat else ())

    def close(self, t: float) -> None:
        self._wanted = set()
        for seat in self._since:
            self._update(seat, t, ())

    def _update(self, seat: int, t: float, played: Sequence[Card | None]) -> None:
        layout, before = self._table.seats[seat], self._since[seat]
        tops = [*layout.nertz[:1], *layout.waste[-1:], *(column.cards[-1] for column in layout.river if column.cards)]
        now = {
            card: before.get(card) or (t, card in layout.nertz[:1])
            for card in tops
            if card is not None and card in self._wanted
        }
        self._since[seat] = now
        for card, (since, on_nertz_pile) in before.items():
            if card in now:
                continue
            if card not in played and t - since >= _MISSED_AFTER_S:
                text = f"Seat {seat} could have played the {card} to the lake for {t - since:.0f} s."
                self.missed.append(Highlight(since, seat, Feat.MISSED_PLAY, text))
            if on_nertz_pile and t - since >= _HELD_AFTER_S and not self._table.rules.hold_nertz_card:
                text = f"The {card} on the Nertz pile fitted the lake for {t - since:.0f} s, perhaps unnoticed."
                self.held.append(Note(since, text, seat, Foul.HOLDING_NERTZ_CARD))


def deserved(feats: Iterable[Highlight], flags: Iterable[Flag], questions: Iterable[Question]) -> list[Highlight]:
    """The highlights, less any praise for a seat with a flag or an accusation that has not been dismissed."""
    charged = {flag.seat for flag in flags if flag.status is not Status.DISMISSED}
    accused = {question.seat for question in questions if question.topic is Topic.RULING}
    return [feat for feat in feats if feat.kind in _MISHAPS or feat.seat not in charged | accused]


def from_moves(judged: Iterable[Judged]) -> Iterator[Highlight]:
    for entry in judged:
        move = entry.event
        if isinstance(move, LostRace):
            text = f"Seat {move.seat} was beaten to the lake with {named(move.card)}."
            yield Highlight(move.t, move.seat, Feat.BURNED, text)
        elif isinstance(move, Stack) and len(move.cards) >= _MEGA_STACK_CARDS and _stands(entry):
            century = len(move.cards) >= _STACK_OF_THE_CENTURY_CARDS
            name = "Stack of the Century" if century else "Mega Stack"
            text = f"Seat {move.seat} laid a {name}: {len(move.cards)} cards at once."
            yield Highlight(move.t, move.seat, Feat.STACK_OF_THE_CENTURY if century else Feat.MEGA_STACK, text)


def _stands(entry: Judged) -> bool:
    return entry.counted and entry.judgement.verdict is not Verdict.ILLEGAL


def quick_callers(scores: Sequence[SeatScore], callers: Sequence[int]) -> Sequence[int]:
    """The callers, if the call set every other seat back."""
    others = [score.score for score in scores if score.seat not in callers]
    return callers if others and max(others) < 0 else ()


def from_scores(scores: Sequence[SeatScore], callers: Sequence[int], t: float) -> Iterator[Highlight]:
    for seat in quick_callers(scores, callers):
        yield Highlight(t, seat, Feat.QUICK_NERTZ, f"Seat {seat} called a quick Nertz, and set the others back.")
    for score in scores:
        if score.score < 0:
            yield Highlight(t, score.seat, Feat.SET_BACK, f"Seat {score.seat} was set back by {-score.score}.")


def from_deal(deal: Deal, t: float) -> Iterator[Highlight]:
    """A White Horse: the river cards and the top Nertz card can all be used at once."""
    river = [cards[0] for cards in deal.river if cards and len(cards) == 1 and cards[0] is not None]
    top = deal.nertz[0] if deal.nertz else None
    if top is None or not river or len(river) < len(deal.river):
        return
    cards = {*river, top}
    to_lake = {card for card in cards if all(Card(rank, card.suit) in cards for rank in range(ACE, card.rank))}
    if to_lake == cards:
        text = f"Seat {deal.seat} was dealt a Perfect White Horse: every card showing could go to the lake."
        yield Highlight(t, deal.seat, Feat.PERFECT_WHITE_HORSE, text)
    elif _all_build(cards - to_lake):
        text = f"Seat {deal.seat} was dealt a White Horse: every card showing could be used at once."
        yield Highlight(t, deal.seat, Feat.WHITE_HORSE, text)


def _all_build(cards: set[Card]) -> bool:
    """Whether each card can go on another of them, or have another go on it."""
    bare = sorted(cards, key=lambda card: (card.rank, card.suit))
    used = set()
    for card in list(bare):
        if base := next((other for other in bare if card.fits_river(other)), None):
            bare.remove(base)
            used |= {card, base}
    return used == cards
