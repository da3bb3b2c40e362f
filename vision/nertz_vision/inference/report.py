"""An account of a hand, written down as the engine's values: deals, plays, notes, questions and counts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from nertz_engine import DECK, Call, Count, Deal, Doubt, Event, Foul, Hand, Play, Question, Verdict
from nertz_engine.replay import Replay
from nertz_vision.inference import doubts
from nertz_vision.inference.account import Account
from nertz_vision.inference.blind_spots import BlindSpot
from nertz_vision.inference.call.stoppages import stalls
from nertz_vision.inference.costs import Features
from nertz_vision.inference.fouls import as_foul, in_a_burst, is_proved
from nertz_vision.inference.plays import PlayDraft, draft_plays
from nertz_vision.tracking import Span

_LIKELY = 0.9  # The chance that a count of dealt cards needs before it is reported.
_MOST_SHORT = 3  # A pile that seems to be short by more than this was badly tracked.
_STOOD_SECONDS = 2.5  # A card may yet be taken back, so a foul is not shown until it has stood for so long.


class HandReport:
    def __init__(self, account: Account) -> None:
        self._account, self._numbers, self._played = account, account.numbers, account.played
        drafts = draft_plays(account.posterior.chosen, account.table, account.lateness.call_t)
        self._plays = {draft: draft.play(account.numbers) for draft in drafts}
        self._deals = tuple(map(self._deal, range(len(account.table))))
        self._replay = self._replayed()
        # What fills a long gap is guesswork. A guess that breaks the rules is left out, and not noted against a seat.
        while guesses := [draft for draft in self._illegal() if self._is_in_long_gap(draft)]:
            self._plays = {draft: play for draft, play in self._plays.items() if draft not in guesses}
            self._replay = self._replayed()

    def hand(self) -> Hand:
        """A foul that the evidence does not prove is marked doubtful, so it becomes a note."""
        wrong = [draft for draft, kind, _ in self.fouls if kind is Foul.ILLEGAL_LAKE]
        doubted = {draft for draft, _, features in self.fouls if not self._is_flagged(draft, features)}
        doubted.update(in_a_burst(wrong))
        plays = [replace(play, doubtful=True) if draft in doubted else play for draft, play in self._plays.items()]
        events = sorted([*plays, *self._notes(), *self._doubts()], key=lambda event: event.t)
        counts = tuple(map(self._count, range(len(self._deals))))
        return Hand(self._deals, tuple(events), counts, start=self._played.earliest)

    @cached_property
    def fouls(self) -> list[tuple[PlayDraft, Foul, Features]]:
        """The plays that the engine takes for fouls, each with the evidence that it was one."""
        account, kinds = self._account, self._illegal()
        odd = [draft for draft in self._plays if draft.target is None or (draft in kinds and not draft.chosen)]
        context = odd, account.posterior.chosen, account.table, account.call, account.lake_margin
        return [(draft, kind, as_foul(draft, kind, *context)) for draft, kind in kinds.items()]

    def _replayed(self) -> Replay:
        numbered = zip(self._numbers, self._account.seats, strict=True)
        out = tuple(Count(number, nertz_left=0) for number, counts in numbered if counts.is_out)
        hand = Hand(self._deals, (*self._plays.values(), *self._called()), out, start=self._played.earliest)
        return Replay(hand, self._account.tracker.rules, (), ())

    def _illegal(self) -> dict[PlayDraft, Foul]:
        drafts = {id(play): draft for draft, play in self._plays.items()}
        return {
            drafts[id(entry.event)]: kind
            for entry in self._replay.judged
            if entry.judgement.verdict is Verdict.ILLEGAL and isinstance(entry.event, Play)
            if isinstance(kind := entry.judgement.kind, Foul)
        }

    def _is_in_long_gap(self, draft: PlayDraft) -> bool:
        evidence, around = self._account.tracker.evidence, _around(draft)
        return evidence.unwatched(around) > 0 and evidence.lost_track(Span(0, around.latest))

    def _is_flagged(self, draft: PlayDraft, features: Features) -> bool:
        """A gap in the pictures accuses no one."""
        evidence, around, until_seen = self._account.tracker.evidence, _around(draft), Span(0, draft.when.latest)
        if evidence.now <= around.latest or evidence.unwatched(around) or evidence.lost_track(until_seen):
            return False
        return is_proved(features) and BlindSpot.SEAT_UNSEEN not in self._account.blind_spots

    def _called(self) -> Iterator[Call]:
        # A voice does not say whose it was, so this call is not firm enough to accuse anyone of making it too soon.
        if (call := self._account.call) and call.seat is not None:
            yield Call(call.t, self._numbers[call.seat], doubtful=True)

    def _notes(self) -> Iterator[Event]:
        account, hand, ended = self._account, self._account.tracker, self._played.latest
        yield from self._called()
        yield from (spot.note(self._played) for spot in account.blind_spots)
        if times := [draft.t for draft in self._plays if draft.target is not None and draft.t < ended]:
            for stall in stalls(times, hand.table, ended, is_over=ended < hand.evidence.now):
                if not hand.evidence.lost_track(Span(stall.t, stall.until or ended)):
                    yield stall

    def _doubts(self) -> Iterator[Question]:
        account = self._account
        yield from doubts.about_shouts(account.tracker, account.call, self._numbers)
        if account.call:
            yield from doubts.about_the_call(account.call, self._numbers)
        elif account.tracker.phases.gathered == math.inf:
            return
        if account.blind_spots:
            doubt = Doubt[account.blind_spots[0].name]
            questions = doubts.about_every_seat(doubt, account.seats, account.chances, self._played)
        else:
            questions = doubts.about_the_counts(account.posterior, account.seats, account.tracker, self._played)
        for question in questions:
            assert question.seat is not None
            asked = doubts.about_a_spread(question, account.spreads, account.lake_tops)
            yield replace(asked, seat=self._numbers[question.seat])

    def _deal(self, seat: int) -> Deal:
        """One card can leave a Nertz pile unnoticed, so a pile must be two short, from a filmed deal, to be flagged."""
        account = self._account
        river = tuple(tuple(DECK[card] for card in column) for column in account.table[seat].river.dealt)
        counts, size = account.seats[seat], account.tracker.sizes[seat]
        if not (counts.is_out and counts.was_emptied and not account.was_under_way):
            return Deal(self._numbers[seat], river)
        chances = account.posterior.solver.seats[seat]
        dealt = chances.likeliest.played
        if not (size - _MOST_SHORT <= dealt < size and chances.table[:, dealt].sum() > _LIKELY):
            return Deal(self._numbers[seat], river)
        is_plain = self._played.earliest and chances.most.played < size - 1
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


def _around(draft: PlayDraft) -> Span:
    return Span(draft.when.earliest - _STOOD_SECONDS, draft.when.latest + _STOOD_SECONDS)
