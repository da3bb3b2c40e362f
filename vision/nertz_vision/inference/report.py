"""An account of a hand, written down as the engine's values: deals, plays, notes, questions and counts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from nertz_engine import DECK, Call, Count, Deal, Event, Foul, Hand, Play, Verdict
from nertz_engine.replay import Replay
from nertz_vision.inference.account import Account
from nertz_vision.inference.call.stoppages import stalls
from nertz_vision.inference.costs import Features
from nertz_vision.inference.doubts import questions
from nertz_vision.inference.fouls import as_foul, in_a_burst, is_in_long_gap, is_proved
from nertz_vision.inference.plays import PlayDraft, draft_plays
from nertz_vision.tracking import Span

_LIKELY = 0.9  # The chance that a count of dealt cards needs before it is reported.
_MOST_SHORT = 3  # A pile that seems to be short by more than this was badly tracked.


class HandReport:
    def __init__(self, account: Account) -> None:
        self._account, self._numbers, self._found = account, account.numbers, account.found
        drafts = draft_plays(account.posterior.chosen, account.found)
        self._plays = {draft: draft.play(account.numbers) for draft in drafts}
        self._deals = tuple(map(self._deal, range(len(account.seats))))
        self._replay = self._replayed()
        # What fills a long gap is guesswork. A guess that breaks the rules is left out, and not noted against a seat.
        while guesses := [draft for draft in self._illegal() if is_in_long_gap(draft, account)]:
            self._plays = {draft: play for draft, play in self._plays.items() if draft not in guesses}
            self._replay = self._replayed()

    def hand(self) -> Hand:
        """A foul that the evidence does not prove is marked doubtful, so it becomes a note."""
        wrong = [draft for draft, kind, _ in self.fouls if kind is Foul.ILLEGAL_LAKE]
        doubted = {draft for draft, _, features in self.fouls if not is_proved(draft, features, self._account)}
        doubted.update(in_a_burst(wrong))
        plays = [replace(play, doubtful=True) if draft in doubted else play for draft, play in self._plays.items()]
        events = sorted([*plays, *self._notes(), *questions(self._account)], key=lambda event: event.t)
        counts = tuple(map(self._count, range(len(self._deals))))
        return Hand(self._deals, tuple(events), counts, start=self._found.played.earliest)

    @cached_property
    def fouls(self) -> list[tuple[PlayDraft, Foul, Features]]:
        """The plays that the engine takes for fouls, each with the evidence that it was one."""
        kinds = self._illegal()
        odd = [draft for draft in self._plays if draft.target is None or (draft in kinds and not draft.chosen)]
        return [(draft, kind, as_foul(draft, kind, odd, self._account)) for draft, kind in kinds.items()]

    def _replayed(self) -> Replay:
        numbered = zip(self._numbers, self._account.seats, strict=True)
        out = tuple(Count(number, nertz_left=0) for number, counts in numbered if counts.is_out)
        hand = Hand(self._deals, (*self._plays.values(), *self._called()), out, start=self._found.played.earliest)
        return Replay(hand, self._found.rules, (), ())

    def _illegal(self) -> dict[PlayDraft, Foul]:
        drafts = {id(play): draft for draft, play in self._plays.items()}
        return {
            drafts[id(entry.event)]: kind
            for entry in self._replay.judged
            if entry.judgement.verdict is Verdict.ILLEGAL and isinstance(entry.event, Play)
            if isinstance(kind := entry.judgement.kind, Foul)
        }

    def _called(self) -> Iterator[Call]:
        # A voice does not say whose it was, so this call is not firm enough to accuse anyone of making it too soon.
        if (call := self._found.call) and call.seat is not None:
            yield Call(call.t, self._numbers[call.seat], doubtful=True)

    def _notes(self) -> Iterator[Event]:
        account, hand, ended = self._account, self._account.tracker, self._found.played.latest
        yield from self._called()
        yield from (spot.note(self._found.played) for spot in account.blind_spots)
        if times := [draft.t for draft in self._plays if draft.target is not None and draft.t < ended]:
            for stall in stalls(times, hand.table, ended, is_over=ended < hand.evidence.now):
                if not hand.evidence.lost_track(Span(stall.t, stall.until or ended)):
                    yield stall

    def _deal(self, seat: int) -> Deal:
        """One card can leave a Nertz pile unnoticed, so a pile must be two short, from a filmed deal, to be flagged."""
        found, counts, chances = self._found, self._account.seats[seat], self._account.posterior.seats[seat]
        river = tuple(tuple(DECK[card] for card in column) for column in found.table[seat].river.dealt)
        dealt, was_played_out = chances.likeliest.played, counts.is_out and counts.was_emptied
        is_short = counts.size - _MOST_SHORT <= dealt < counts.size and chances.table[:, dealt].sum() > _LIKELY
        if found.was_under_way or not (was_played_out and is_short):
            return Deal(self._numbers[seat], river)
        is_plain = found.played.earliest and chances.most.played < counts.size - 1
        return Deal(self._numbers[seat], river, nertz_count=dealt, doubtful=not is_plain)

    def _count(self, seat: int) -> Count:
        """A count that the plays add up to is left to them, so that it follows when someone corrects a play."""
        counts, number, blind_spots = self._account.seats[seat], self._numbers[seat], self._account.blind_spots
        count = counts.count(self._account.chances[seat], any(spot.hides_plays for spot in blind_spots))
        layout, (nertz_spread, lake_spread) = self._replay.table.seats[number], counts.spreads
        lake_follows = not (counts.knows_lake or lake_spread) and count.lake == len(layout.lake)
        nertz_follows = not (counts.knows_nertz or nertz_spread) and count.nertz_left == len(layout.nertz)
        return replace(
            count,
            seat=number,
            lake=None if lake_follows else count.lake,
            nertz_left=None if nertz_follows else count.nertz_left,
            nertz_range=None if counts.knows_nertz else count.nertz_range,
            sure=not blind_spots or any(counts.spreads) or (counts.knows_lake and counts.knows_nertz),
        )
