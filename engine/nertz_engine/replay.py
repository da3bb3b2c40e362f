"""Playing a hand's record through on a table, with a verdict for each event."""

from bisect import bisect_left
from collections.abc import Sequence

from nertz_engine.call import Ending
from nertz_engine.disputes import judge_accusation, judge_audit, judge_holding, judge_timeout
from nertz_engine.events import (
    Accusation,
    Audit,
    Burn,
    Call,
    Event,
    FalseNertz,
    Move,
    Note,
    Play,
    Question,
    Stack,
    Stall,
    Timeout,
    Turn,
    TurnOver,
)
from nertz_engine.highlights import MissedPlayTracker
from nertz_engine.places import Pile
from nertz_engine.record import Deal, Hand, Ruling, Seat
from nertz_engine.results import Judged
from nertz_engine.rules import Rules
from nertz_engine.stalls import stalls_in
from nertz_engine.table import Table, other_rivers
from nertz_engine.taking import unless_missed
from nertz_engine.verdicts import FairPlay, Foul, Judgement, Verdict, illegal, legal, unknown

_BURN_TOGETHER_S = 10.0  # Seats that agree to burn do not all move at the same instant.


class Replay:
    """Plays a hand's events in order of time, and holds the verdicts and the table as they stand at the end."""

    def __init__(self, hand: Hand, rules: Rules, seats: Sequence[Seat], rulings: Sequence[Ruling]) -> None:
        self.hand = hand
        self.rulings = rulings
        self.table = Table(_deals(hand), rules, complete=hand.complete)
        self.counts = {count.seat: count for count in hand.counts}
        players = {number: max(len(seat.players), 1) for number, seat in enumerate(seats)}
        self.ending = Ending(self.table, self.counts, players, rulings)
        self.missed_plays = MissedPlayTracker(self.table, hand.start)
        self.judged: list[Judged] = []
        self.stalls = stalls_in(hand.events)
        self.in_play = False

        # A card that lands at the very moment of a call is down in time.
        events = sorted(hand.events, key=lambda event: (event.t, isinstance(event, Call)))
        self._burns: dict[tuple[int, Pile], list[float]] = {}
        for event in events:
            if isinstance(event, Burn):
                self._burns.setdefault((event.seat, event.pile), []).append(event.t)
        self._burns_in_a_row = dict.fromkeys(self.table.seats, 0)
        for index, event in enumerate(events):
            if isinstance(event, Call):
                self.judged.append(Judged(event, self.ending.hear(event, events[index + 1 :])))
            elif not isinstance(event, Stall | Note | Question):
                self.judged.append(self._judge(event))
        self.end = self.ending.t if self.ending.t is not None else max((j.event.t for j in self.judged), default=0.0)
        self.missed_plays.close(self.end)
        self._weigh_accusations()

    def _judge(self, event: Move | FalseNertz | Timeout | Accusation | Audit) -> Judged:
        match event:
            case Play() | Stack():
                return self._play(event)
            case Turn() | TurnOver():
                judgement = self.table.push(event)
                self.in_play = True
                if self.ending.t is None:
                    self.missed_plays.after_turn(event.seat, event.t)
            case Burn():
                judgement = self._burn(event)
            case FalseNertz():
                judgement = illegal(f"Seat {event.seat} called the word with no claim to the hand.", Foul.FALSE_NERTZ)
            case Timeout():
                judgement = judge_timeout(event)
            case Audit():
                judgement = judge_audit(event, self.table.rules, self.in_play)
            case Accusation():
                # Holding is judged on the table as it stands now; any other charge, once all the plays are in.
                judgement = judge_holding(self.table, event)
            case _:
                judgement = self.table.push(event)
        return Judged(event, judgement)

    def _play(self, play: Play | Stack) -> Judged:
        if self.ending.t is not None:
            return self.ending.play_late(play, self.ending.t)
        hoarding = not self.table.seats[play.seat].nertz
        judgement = self.table.push(play)
        self.in_play = True
        self.missed_plays.after_play(play)
        self._burns_in_a_row = dict.fromkeys(self.table.seats, 0)
        if hoarding and judgement.verdict is Verdict.LEGAL and judgement.kind is None:
            judgement = legal("A seat whose Nertz pile is empty may play on before it calls.", FairPlay.HOARDING)
        return Judged(play, judgement)

    def _burn(self, burn: Burn) -> Judgement:
        judgement, rules = self.table.push(burn), self.table.rules
        self.missed_plays.after_turn(burn.seat, burn.t)
        absent = [seat for seat in self.table.seats if not self._burned_too(seat, burn)]
        if absent and not rules.burn_alone and not self._comes_of_a_stall(burn):
            foul = illegal(f"Seat {burn.seat} burned a card, and seat {absent[0]} did not.", Foul.BURNING_ALONE)
            return unless_missed(foul, self.table.seats[absent[0]])
        in_a_row = self._burns_in_a_row[burn.seat]
        self._burns_in_a_row[burn.seat] = in_a_row + 1 if burn.pile is Pile.STREAM else 0
        if burn.pile is Pile.NERTZ and not 0 < rules.nertz_burn_after <= in_a_row:
            reason = f"Seat {burn.seat} burned a Nertz card that the rules did not call for, perhaps by agreement."
            return unknown(reason, FairPlay.NERTZ_BURN)
        return judgement

    def _comes_of_a_stall(self, burn: Burn) -> bool:
        """Whether the burn falls in a stall or just after it: a slow seat may burn once a quick one has played on."""
        return any(
            stall.t <= burn.t and (stall.until is None or burn.t <= stall.until + _BURN_TOGETHER_S)
            for stall in self.stalls
        )

    def _burned_too(self, seat: int, burn: Burn) -> bool:
        layout = self.table.seats[seat]
        if len(layout.nertz if burn.pile is Pile.NERTZ else layout.stream + layout.waste) < 2:
            return True  # It has nothing to burn.
        times = self._burns.get((seat, burn.pile), [])
        first = bisect_left(times, burn.t - _BURN_TOGETHER_S)
        return first < len(times) and times[first] <= burn.t + _BURN_TOGETHER_S

    def _weigh_accusations(self) -> None:
        for index, entry in enumerate(self.judged):
            if isinstance(charge := entry.event, Accusation) and charge.foul is not Foul.HOLDING_NERTZ_CARD:
                complete = self.table.seats[charge.seat].complete
                self.judged[index] = Judged(charge, judge_accusation(charge, self.judged, complete))


def _deals(hand: Hand) -> list[Deal]:
    """A deal for every seat in the hand, with nothing known where none is on record."""
    dealt = {deal.seat: deal for deal in hand.deals}
    return [dealt.get(seat) or Deal(seat) for seat in sorted({*hand.seats, *rivers_played_on(hand.events)})]


def rivers_played_on(events: Sequence[Event]) -> set[int]:
    return {seat for play in events if isinstance(play, Play | Stack) for seat in other_rivers(play)}
