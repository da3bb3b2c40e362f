"""The cards on the table, as far as they are known, and how each move changes them."""

from collections.abc import Iterable

from nertz_engine import stream
from nertz_engine.cards import Card
from nertz_engine.errors import InputError
from nertz_engine.events import (
    Burn,
    Cards,
    ColumnSeen,
    DeadPile,
    LakeSeen,
    LostRace,
    Move,
    Play,
    Stack,
    TakeBack,
    Turn,
    TurnOver,
)
from nertz_engine.lake import is_dead_heat, judge_landing
from nertz_engine.piles import LakePile, Layout, RiverColumn
from nertz_engine.places import Behind, Column, Lake, Pile, Source
from nertz_engine.record import Deal
from nertz_engine.river import judge_behind, judge_on_column
from nertz_engine.rules import Rules
from nertz_engine.taking import judge_taking, locate, take, unless_missed
from nertz_engine.verdicts import (
    FairPlay,
    Foul,
    Judgement,
    Verdict,
    illegal,
    legal,
    most_serious,
    named,
    sentence,
    unknown,
    unproven,
)

_SEEN = legal("The pile is taken to be as it was seen.")


class Table:
    """A hand in play. `judge` gives the verdict on a play without making it; `push` makes any move, legal or not.

    `seats` maps each seat to its cards, and `lake` each pile's number to that pile. Read them, but change them only
    through `push`.
    """

    def __init__(self, deals: Iterable[Deal], rules: Rules, *, complete: bool = False) -> None:
        self.rules = rules
        self.seats = {deal.seat: Layout.dealt(deal, rules, complete and bool(deal.river)) for deal in deals}
        self.lake: dict[int, LakePile] = {}
        self._complete = all(layout.complete for layout in self.seats.values())
        self._lake_strays: list[Card | None] = []

    def available(self, seat: int) -> list[tuple[Card, Pile | Column]]:
        """The seat's available cards that are known, each with its place: Nertz pile first, waste last."""
        layout = self._layout(seat)
        tops: list[tuple[list[Card | None], Pile | Column]] = [(layout.nertz[:1], Pile.NERTZ)]
        tops += ((column.cards, Column(index)) for index, column in enumerate(layout.river))
        tops.append((layout.waste, Pile.WASTE))
        return [(cards[-1], place) for cards, place in tops if cards and cards[-1] is not None]

    def judge(self, play: Play | Stack) -> Judgement:
        layout = self._layout(play.seat)
        lifts = self._lifts(play)
        taking = most_serious(*(judge_taking(self._holder(play, source), cards, source) for cards, source in lifts))
        landing = self._judge_landing(layout, play, lifts[0][1])
        if isinstance(play.target, Lake) and len(play.cards) > 1:
            judgement = self._judge_stack(layout, play, landing, taking)
        else:
            judgement = most_serious(landing, taking)
        if (other := self._other_river(play)) is not None:
            reason = sentence(f"{named(play.cards[0])} was played on or from the river of seat {other}.")
            judgement = illegal(reason, Foul.OTHER_RIVER, play.cards[0])
        return unproven(judgement, "The play was not seen clearly.") if play.doubtful else judgement

    def push(self, move: Move) -> Judgement:
        if isinstance(move, Play | Stack):
            judgement = self.judge(move)
            self._play(move)
            return judgement
        if isinstance(move, Turn | TurnOver | TakeBack | Burn):
            return self._work_stream(move)
        match move:
            case LostRace():
                return legal("The loser of a race takes the card back.")
            case DeadPile():
                return self._clear(move.pile)
            case LakeSeen():
                self.lake[move.pile] = LakePile([move.top], (move.top,) if move.top else ())
            case ColumnSeen():
                layout = self._layout(move.seat)
                layout.column(move.index)
                layout.river[move.index] = RiverColumn.of(move.cards, move.seat)
                layout.strays = [card for card in layout.strays if card is None or card not in (move.cards or ())]
        return _SEEN

    def _layout(self, seat: int) -> Layout:
        if seat not in self.seats:
            raise InputError(f"Seat {seat} is not in this hand: give it a deal.")
        return self.seats[seat]

    def _holder(self, play: Play | Stack, place: object) -> Layout:
        """The layout to which a place belongs: the player's own, unless it is a column of another seat."""
        return self._layout(place.seat if isinstance(place, Column) and place.seat is not None else play.seat)

    def _other_river(self, play: Play | Stack) -> int | None:
        places = (play.target, *play.sources)
        return next((p.seat for p in places if isinstance(p, Column) and p.seat is not None), None)

    def _strays(self) -> list[Card | None]:
        """The cards that could be on any lake pile, unseen."""
        return [*self._lake_strays, *(card for layout in self.seats.values() for card in layout.strays)]

    def _lifts(self, play: Play | Stack) -> list[tuple[Cards, Source]]:
        """What was picked up from where: a run in one piece, a stack card by card."""
        layout = self._layout(play.seat)
        if isinstance(play, Play) and not isinstance(play.target, Lake):
            return [(play.cards, locate(layout, play.cards, play.source))]
        pairs = zip(play.cards, play.sources, strict=True)
        return [((card,), locate(layout, (card,), source)) for card, source in pairs]

    def _judge_landing(self, layout: Layout, play: Play | Stack, source: Source) -> Judgement:
        target = play.target
        if isinstance(target, Lake) and target.pile is not None:
            return judge_landing(self.lake.get(target.pile), play, self.rules, self._strays(), self._complete)
        if isinstance(play, Play) and isinstance(target, Column):
            return judge_on_column(self._holder(play, target), play, target.index)
        if isinstance(play, Play) and isinstance(target, Behind):
            return judge_behind(layout, play, source, target.index, self.rules)
        return unknown(f"It was not seen where {named(play.cards[0])} came to rest.")

    def _judge_stack(self, layout: Layout, play: Play | Stack, landing: Judgement, taking: Judgement) -> Judgement:
        if not self.rules.stacking:
            reason = f"{len(play.cards)} cards went to the lake at once, which this table does not allow."
            return most_serious(landing, unless_missed(illegal(reason, Foul.ILLEGAL_STACK, play.cards[0]), layout))
        for index, (card, source) in enumerate(zip(play.cards, play.sources, strict=True)):
            if source not in (None, Column(None)) and source in play.sources[:index]:
                reason = sentence(f"{named(card)} was still covered when the stack began.")
                return most_serious(landing, unless_missed(illegal(reason, Foul.ILLEGAL_STACK, card), layout))
        if taking.verdict is Verdict.ILLEGAL:
            taking = illegal(taking.reason, Foul.ILLEGAL_STACK, taking.card)
        return most_serious(legal("Available cards may go to one lake pile together.", FairPlay.STACK), landing, taking)

    def _play(self, play: Play | Stack) -> None:
        owners = []
        for cards, source in self._lifts(play):
            holder = source.seat if isinstance(source, Column) and source.seat is not None else play.seat
            owners += take(self._layout(holder), holder, cards, source)
        layout = self._holder(play, play.target)
        match play.target:
            case Lake(pile=number):
                self._land(play, number, owners)
            case Column(index=int(index)):
                layout.column(index).cards += play.cards
                layout.column(index).owners += owners
            case Behind(index=index):
                column = layout.column(index)
                if column.whole:  # Otherwise the cards join those that are out of sight.
                    column.cards[:0] = play.cards
                    column.owners[:0] = owners
            case _:
                layout.strays += play.cards
                layout.maybe_in_lake += len(play.cards) if play.target is None else 0

    def _land(self, play: Play | Stack, number: int | None, owners: list[int]) -> None:
        for card, owner in zip(play.cards, owners, strict=True):
            self.seats[owner].lake.append(card)
        if number is None:
            self._lake_strays += play.cards
            return
        pile = self.lake.setdefault(number, LakePile())
        tied = is_dead_heat(pile, play)
        for card in play.cards[1:] if tied else play.cards:
            # An unread card is taken to be the next, unless a stray could have got there first.
            lost_count = card is None and any(stray is None or pile.takes(stray) for stray in self._strays())
            pile.tops = () if lost_count else pile.tops_after(card)
        pile.cards += play.cards
        pile.last_seat, pile.last_t = play.seat, play.t

    def _work_stream(self, move: Turn | TurnOver | TakeBack | Burn) -> Judgement:
        layout = self._layout(move.seat)
        match move:
            case Turn():
                judgement = stream.turn(layout, move, self.rules.stream_turn_for(move.seat))
            case TurnOver():
                judgement = stream.turn_over(layout)
            case TakeBack():
                judgement = stream.take_back(layout)
            case Burn():
                judgement = stream.burn(layout, move.pile)
        return unless_missed(judgement, layout)

    def _clear(self, number: int) -> Judgement:
        pile = self.lake.pop(number, None)
        if pile and pile.is_finished:
            return legal("A finished pile is turned down or taken away, and its cards still count.", FairPlay.DEAD_PILE)
        return unknown(f"Lake pile {number} was cleared, but its king was not seen.")
