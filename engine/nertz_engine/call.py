"""The end of a hand: which call stands, and what becomes of cards that land after it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from nertz_engine.cards import named
from nertz_engine.disputes import same_moment
from nertz_engine.events import Call, Event, Play, Stack
from nertz_engine.places import Column, Pile
from nertz_engine.record import Count, Ruling
from nertz_engine.results import Judged
from nertz_engine.table import Table
from nertz_engine.verdicts import FairPlay, Foul, Judgement, Verdict, illegal, legal, unknown, unproven

# When the record does not say when a card was picked up, the time from the call to its landing decides.
_QUICKEST_PLAY_S = 0.4  # A card that lands sooner was surely on its way.
_SLOWEST_PLAY_S = 1.0  # A card that lands later is taken not to have been on its way.
_SURELY_LATE_S = 2.0  # A card that lands later is flagged as a foul.


class Ending:
    """Follows a hand's calls, and judges the plays that land after the one that stands.

    `t` is the time of that call, or None until there is one.
    """

    def __init__(
        self, table: Table, counts: Mapping[int, Count], players: Mapping[int, int], rulings: Sequence[Ruling]
    ) -> None:
        self.t: float | None = None
        self.callers: list[int] = []
        self.unsettled: list[tuple[Play | Stack, bool]] = []
        """Late plays that may or may not have been on their way, each with whether it was counted."""
        self._rulings = [ruling for ruling in rulings if ruling.foul is Foul.PREMATURE_NERTZ]
        self._table = table
        self._counts = counts
        self._players = players
        self._last_cards: Counter[int] = Counter()
        self._slots_filled: Counter[int] = Counter()

    def hear(self, call: Call, later: Sequence[Event]) -> Judgement:
        """Judge a call, and end the hand if it stands. `later` is all that follows it in the record."""
        if self.t is not None and call.t > self.t:
            return legal("The hand had already been called.")
        judgement = self._judge_call(call, later)
        ruled = [r.remedy for r in self._rulings if r.seat == call.seat and same_moment(r.t, call.t)]
        premature = any(ruled) if ruled else judgement.verdict is Verdict.ILLEGAL
        # A call under suspicion did not end the hand if someone had to call again, after playing on.
        called_again = any(isinstance(event, Call) and event.t > call.t + _SURELY_LATE_S for event in later)
        resumed = judgement.kind is not None and called_again
        if not premature and not resumed and call.seat not in self.callers:
            self.t = call.t
            self.callers.append(call.seat)
        return judgement

    def is_ruled_on(self, seat: int) -> bool:
        """Whether a ruling has said that this seat's call stands."""
        return any(r.seat == seat and self.t is not None and same_moment(r.t, self.t) for r in self._rulings)

    def _judge_call(self, call: Call, later: Sequence[Event]) -> Judgement:
        layout, count = self._table.seats[call.seat], self._counts.get(call.seat)
        since = [e for e in later if isinstance(e, Play | Stack) and e.seat == call.seat and Pile.NERTZ in e.sources]
        # A card played from the pile after the call proves that it was not empty. A count alone may miss a play.
        proven = bool(layout.nertz) and any(not play.doubtful for play in since)
        if count is not None and count.points is not None:
            left = len(since)
        elif count is not None and count.nertz_left is not None:
            left = count.nertz_left + len(since)
            least = count.nertz_range[0] if count.nertz_range else count.nertz_left if count.sure else 0
            proven = proven or least > 0
        else:
            left = max(len(layout.nertz), len(since))
            proven = proven or (layout.complete and left > layout.maybe_from_nertz)
        if not left:
            return legal("The Nertz pile was empty.")
        if not since and not proven:
            return unknown(f"Seat {call.seat} called, but {left} of its Nertz cards were not seen to leave.")
        reason = f"Seat {call.seat} called with {left} still in its Nertz pile."
        foul = illegal(reason, Foul.PREMATURE_NERTZ)
        return foul if proven and not call.doubtful else unproven(foul, "That moment was not seen clearly.")

    def play_late(self, play: Play | Stack, call_t: float) -> Judged:
        """Judge a play that came down after the call, and make it if it counts."""
        if play.seat in self.callers and Pile.NERTZ in play.sources:
            return Judged(play, self._table.push(play))  # The call stands, so this card is taken to have been down.
        if filled := self._fill_slot(play):
            return filled
        delay = round(play.t - call_t, 3)
        landed = f"{named(play.cards[0])} came down {delay:.1f} s after the call"
        on_its_way = delay <= _SLOWEST_PLAY_S if play.lifted is None else play.lifted <= call_t
        if on_its_way:
            return self._on_its_way(play, landed, certain=play.lifted is not None or delay <= _QUICKEST_PLAY_S)
        if play.lifted is None and delay <= _SURELY_LATE_S:
            reason = f"{landed} and does not count, but it was not seen when it was picked up."
            if self._table.rules.last_card:
                self.unsettled.append((play, False))
            return Judged(play, unknown(reason, Foul.PLAY_AFTER_CALL, play.cards[0]), counted=False)
        foul = illegal(f"{landed}, and was not on its way by then.", Foul.PLAY_AFTER_CALL, play.cards[0])
        return Judged(play, unproven(foul, "The play was not seen clearly.") if play.doubtful else foul, counted=False)

    def _on_its_way(self, play: Play | Stack, landed: str, certain: bool) -> Judged:
        allowance = self._players.get(play.seat, 1) - self._last_cards[play.seat]
        if not self._table.rules.last_card:
            why = "a card on its way goes back"
        elif allowance <= 0:
            why = "the Last Card Rule covers one card or stack for each player"
        elif (judgement := self._table.judge(play)).verdict is Verdict.ILLEGAL:
            why = "the Last Card Rule covers only a legal play"
        else:
            self._last_cards[play.seat] += 1
            self._table.push(play)
            if certain and not (judgement.verdict is Verdict.UNKNOWN and judgement.kind):
                return Judged(play, legal(f"{landed}, and counts: it was already on its way.", FairPlay.LAST_CARD))
            reason = f"{landed} and counts, but it was not seen for certain to be legal and already on its way."
            self.unsettled.append((play, True))
            return Judged(play, unknown(reason, FairPlay.LAST_CARD, play.cards[0]))
        return Judged(play, legal(f"{landed}, and does not count: {why}.", FairPlay.GOES_BACK), counted=False)

    def _fill_slot(self, play: Play | Stack) -> Judged | None:
        """Make the play if it puts a Nertz card in an open slot, and the rules allow that after the call."""
        rule = self._table.rules.slots_after_call
        target = play.target
        if rule == "stay_open" or (rule == "end_slot" and self._slots_filled[play.seat]):
            return None
        if play.sources != (Pile.NERTZ,) or not isinstance(target, Column) or target.seat is not None:
            return None
        if target.index is None or self._table.seats[play.seat].column(target.index).cards:
            return None
        self._slots_filled[play.seat] += 1
        judgement = self._table.push(play)
        if judgement.verdict is Verdict.LEGAL:
            judgement = legal("An open slot may take a Nertz card after the call.", FairPlay(rule))
        return Judged(play, judgement)
