"""The cards on the table, as far as they are known, and how each move changes them."""

from collections.abc import Iterable

from nertz_engine import events, stream
from nertz_engine.cards import Card, named
from nertz_engine.events import Cards, Move, Play, Stack
from nertz_engine.lake import is_dead_heat, judge_landing, judge_stack
from nertz_engine.piles import LakePile, Layout, RiverColumn
from nertz_engine.places import Behind, Column, Lake, Pile, Source, Target, owner
from nertz_engine.record import Deal
from nertz_engine.river import judge_behind, judge_on_column
from nertz_engine.rules import Rules
from nertz_engine.taking import judge_taking, locate, take
from nertz_engine.verdicts import FairPlay, Foul, Judgement, illegal, legal, most_serious, unknown, unproven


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
        layout = self.seats[seat]
        tops: list[tuple[list[Card | None], Pile | Column]] = [(layout.nertz[:1], Pile.NERTZ)]
        tops += ((column.cards, Column(index)) for index, column in enumerate(layout.river))
        tops.append((layout.waste, Pile.WASTE))
        return [(cards[-1], place) for cards, place in tops if cards and cards[-1] is not None]

    def judge(self, play: Play | Stack) -> Judgement:
        layout = self.seats[play.seat]
        lifts = self._lifts(play)
        taking = most_serious(*(judge_taking(self._holder(play, source), cards, source) for cards, source in lifts))
        landing = self._judge_landing(layout, play, lifts[0][1])
        if isinstance(play.target, Lake) and len(play.cards) > 1:
            judgement = judge_stack(layout, play, self.rules, landing, taking)
        else:
            judgement = most_serious(landing, taking)
        if others := other_rivers(play):
            reason = f"{named(play.cards[0])} was played on or from the river of seat {others[0]}."
            judgement = illegal(reason, Foul.OTHER_RIVER, play.cards[0])
        return unproven(judgement, "The play was not seen clearly.") if play.doubtful else judgement

    def push(self, move: Move) -> Judgement:
        match move:
            case Play() | Stack():
                judgement = self.judge(move)
                self._play(move)
                return judgement
            case events.Turn() | events.TurnOver() | events.TakeBack() | events.Burn():
                return stream.work(self.seats[move.seat], move, self.rules)
            case events.LostRace():
                return legal("The loser of a race takes the card back.")
            case events.DeadPile():
                return self._clear(move.pile)
            case events.LakeSeen():
                self.lake[move.pile] = LakePile([move.top], (move.top,) if move.top else ())
            case events.ColumnSeen():
                layout = self.seats[move.seat]
                layout.column(move.index)
                layout.river[move.index] = RiverColumn.of(move.cards, move.seat)
                layout.strays = [card for card in layout.strays if card is None or card not in (move.cards or ())]
        return legal("The pile is taken to be as it was seen.")

    def _holder(self, play: Play | Stack, place: Source | Target) -> Layout:
        return self.seats[owner(place, play.seat)]

    def _strays(self) -> list[Card | None]:
        """The cards that could be on any lake pile, unseen."""
        return [*self._lake_strays, *(card for layout in self.seats.values() for card in layout.strays)]

    def _lifts(self, play: Play | Stack) -> list[tuple[Cards, Source]]:
        """What was picked up from where: a run in one piece, a stack card by card."""
        layout = self.seats[play.seat]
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

    def _play(self, play: Play | Stack) -> None:
        owners = []
        for cards, source in self._lifts(play):
            owners += take(self._holder(play, source), cards, source)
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
        for card, seat in zip(play.cards, owners, strict=True):
            self.seats[seat].lake.append(card)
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

    def _clear(self, number: int) -> Judgement:
        pile = self.lake.pop(number, None)
        if pile and pile.is_finished:
            return legal("A finished pile is turned down or taken away, and its cards still count.", FairPlay.DEAD_PILE)
        return unknown(f"Lake pile {number} was cleared, but its king was not seen.")


def other_rivers(play: Play | Stack) -> list[int]:
    """The other seats on or from whose rivers a play was made."""
    return [seat for place in (play.target, *play.sources) if (seat := owner(place, play.seat)) != play.seat]
