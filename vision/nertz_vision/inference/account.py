"""The likeliest account of a hand as it stands, with its doubts."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from nertz_engine import DECK, Count, Deal, Event, Foul, Hand, Pile, Play, Verdict
from nertz_engine.replay import Replay
from nertz_models.memory import Example
from nertz_vision.inference import remarks
from nertz_vision.inference.blind_spots import blind_spots
from nertz_vision.inference.call.choice import ReportedCall
from nertz_vision.inference.call.stoppages import stalls
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.answers import Answer
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.owners import NERTZ, group
from nertz_vision.inference.counts.posterior import CountPosterior, bounds, likeliest
from nertz_vision.inference.counts.seat_counts import SeatCounts
from nertz_vision.inference.counts.sort import SortEvidence
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, lake_cards
from nertz_vision.inference.oversights import oversight_chances, signs_of_trouble
from nertz_vision.inference.pile_locations import PileLocations, pile_locations
from nertz_vision.inference.plays import PlayDraft, draft_plays
from nertz_vision.inference.proof import as_foul, is_proved
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.tracking import Span

_CLEAR = 3.0  # The legibility at which a lake card vouches for the card under it.
_LIKELY = 0.9  # The chance that a count of dealt cards needs before it is reported.
_MOST_SHORT = 3  # A pile that seems to be short by more than this was badly tracked.
_STOOD_SECONDS = 2.5  # A card may yet be taken back, so a foul is not shown until it has stood for so long.


class Account:
    """The plays, call, counts and questions of one hand, given all its evidence so far.

    `numbers` gives each of the layout's seats its number in the game, which is also its key in `answers`.
    """

    def __init__(
        self, hand: HandTracker, numbers: Sequence[int], answers: Mapping[int, Answer], called_at: float | None
    ) -> None:
        self.tracker, self.numbers = hand, numbers
        given = [answers.get(number, Answer()) for number in numbers]
        caller = next((seat for seat, answer in enumerate(given) if answer.called), None)
        self.call_options = hand.calls()
        self.call = call = hand.call(self.call_options, ReportedCall(called_at, caller))
        self.end = hand.phases.end(call)
        self.played = Span(hand.layout.start, call.t if call else self.end)

        self._lake_steps = hand.lake_steps(self.end)
        lake = lake_cards(hand.lake.beam.likeliest(self._lake_steps, self.end))
        self.was_under_way = hand.was_under_way(lake)
        self.lake = hand.played(lake)
        self.table = [Holdings(tracker, self.end, self.lake) for tracker in hand.table]
        contests = hand.claims.contests(self.lake, self.table, self.played.latest + 1)
        sort = SortEvidence(hand.layout, contests, call.t if call else math.inf, hand.phases.gathered)
        self.contests = sort.weigh(contests)
        places = [tracker.places for tracker in hand.table]
        self.lateness = Lateness(call, hand.rules, places, min(hand.evidence.now, hand.phases.gathered))
        self.groups = group(self.contests, self.table, self.lateness)

        unaided = list(likeliest(self.groups, {}))
        self.signs = signs_of_trouble(unaided, self.table, hand, call, sort, self.played)
        gone = Counter(claim.seat for _, (claim, _), _ in unaided if claim and claim.source.pile is Pile.NERTZ)
        self.seats = [
            SeatCounts(seat, holdings, hand.sizes[seat], gone[seat], call, given[seat])
            for seat, holdings in enumerate(self.table)
        ]
        self.evidence = {count: likelihood for seat in self.seats for count, likelihood in seat.evidence().items()}
        oversights = [oversight_chances(count, signs) for count, signs in enumerate(self.signs)]
        self.posterior = CountPosterior(self.groups, oversights, self.evidence if call or answers else {})

    def is_nertz(self) -> bool:
        """Whether a card was seen to go from a seat to the lake. Rows alone could be those of another game."""
        witnessed = (
            card
            for (card, _, _), (claim, _), _ in self.posterior.chosen
            if isinstance(card, LakeCard) and claim and claim.source.left
        )
        return sum(card.seen and card.when.earliest > 0 and not card.wrong for card in witnessed) > self.was_under_way

    def hand(self) -> Hand:
        """The hand for the engine. A foul that the evidence does not prove is marked doubtful, so it becomes a note."""
        doubted = {draft for draft, _, features in self.fouls if not self._is_flagged(draft, features)}
        plays = [replace(play, doubtful=True) if draft in doubted else play for draft, play in self._plays.items()]
        events = sorted([*plays, *self._remarks()], key=lambda event: event.t)
        seats = range(len(self.table))
        return Hand(
            tuple(map(self._deal, seats)), tuple(events), tuple(map(self._count, seats)), start=self.played.earliest
        )

    def pile_locations(self) -> PileLocations:
        seats = dict(zip(self.numbers, self.tracker.table, strict=True))
        return pile_locations(seats, self.lake, self.tracker.evidence.framing)

    def examples(self) -> Iterator[Example]:
        """Lake faces that were hard to read, but whose names are proved by a clear card that was played on top."""
        piled = {(card.pile, card.depth): card for card in self.lake}
        for card in self.lake:
            above = piled.get((card.pile, card.depth + 1))
            crop = card.tracklet.crop if card.tracklet else None
            if crop is not None and above and above.legibility > _CLEAR and not (card.wrong or above.wrong):
                yield Example(card.card, crop, is_index=False)

    @cached_property
    def fouls(self) -> list[tuple[PlayDraft, Foul, Features]]:
        """The plays that the engine takes for fouls, each with the evidence that it was one."""
        drafts = {id(play): draft for draft, play in self._plays.items()}
        kinds = {
            drafts[id(entry.event)]: kind
            for entry in self._replay.judged
            if entry.judgement.verdict is Verdict.ILLEGAL and isinstance(entry.event, Play)
            if isinstance(kind := entry.judgement.kind, Foul)
        }
        odd = [draft for draft in self._plays if draft.target is None or (draft in kinds and not draft.chosen)]
        return [
            (draft, kind, as_foul(draft, kind, odd, self.posterior.chosen, self.table, self.call, self._lake_margin))
            for draft, kind in kinds.items()
        ]

    @cached_property
    def _plays(self) -> dict[PlayDraft, Play]:
        drafts = draft_plays(self.posterior.chosen, self.table, self.lateness.call_t)
        return {draft: draft.play(self.numbers) for draft in drafts}

    @cached_property
    def _replay(self) -> Replay:
        deals = tuple(map(self._deal, range(len(self.table))))
        counts = tuple(
            Count(self.numbers[seat], nertz_left=0) for seat, counts in enumerate(self.seats) if counts.is_out
        )
        events = (*self._plays.values(), *remarks.called(self.call, self.numbers))
        return Replay(Hand(deals, events, counts, start=self.played.earliest), self.tracker.rules, (), ())

    @cached_property
    def _blind_spots(self) -> list[remarks.BlindSpot]:
        return blind_spots(
            self.tracker.evidence, self.posterior.chosen, self.table, self.played, self.was_under_way, self.call
        )

    def _lake_margin(self, wrong: LakeCard) -> float:
        return self.tracker.lake.margin(wrong, self._lake_steps, self.end)

    def _is_flagged(self, draft: PlayDraft, features: Features) -> bool:
        has_stood = self.tracker.evidence.now > draft.when.latest + _STOOD_SECONDS
        return has_stood and is_proved(features) and remarks.BlindSpot.SEAT_UNSEEN not in self._blind_spots

    def _remarks(self) -> Iterator[Event]:
        hand, call = self.tracker, self.call
        yield from remarks.called(call, self.numbers)
        yield from remarks.too_soon(hand, call, self.call_options, self.numbers)
        yield from (spot.note(self.played) for spot in self._blind_spots)
        if call or hand.phases.gathered < math.inf:
            yield from remarks.questions(
                self.posterior, self.signs, self.seats, hand, call, self._blind_spots, self.numbers, self.played
            )
        times = [draft.t for draft in self._plays if draft.target is not None and draft.t < self.played.latest]
        if times:
            yield from stalls(times, hand.table, self.played.latest, is_over=self.played.latest < hand.evidence.now)

    def _deal(self, seat: int) -> Deal:
        """One card can leave a Nertz pile unnoticed, so a pile must be two short, from a filmed deal, to be flagged."""
        river = tuple(tuple(DECK[card] for card in column) for column in self.table[seat].river.dealt)
        counts, size = self.seats[seat], self.tracker.sizes[seat]
        gone = self.posterior.values[2 * seat + NERTZ]
        dealt = int(gone.argmax())
        was_counted = counts.is_out and counts.was_emptied and not self.was_under_way
        if not (was_counted and size - _MOST_SHORT <= dealt < size and gone[dealt] > _LIKELY):
            return Deal(self.numbers[seat], river)
        is_plain = self.played.earliest and bounds(gone)[1] < size - 1
        return Deal(self.numbers[seat], river, nertz_count=dealt, doubtful=not is_plain)

    def _count(self, seat: int) -> Count:
        """A count that the plays add up to is left to them, so that it follows when someone corrects a play."""
        is_incomplete = any(spot.hides_plays for spot in self._blind_spots)
        count = self.seats[seat].count(self.posterior.values, is_incomplete)
        number = self.numbers[seat]
        layout = self._replay.table.seats[number]
        unanswered = self.seats[seat].unanswered
        return replace(
            count,
            seat=number,
            lake=None if count.lake_range and count.lake == len(layout.lake) else count.lake,
            nertz_left=None
            if 2 * seat + NERTZ in unanswered and count.nertz_left == len(layout.nertz)
            else count.nertz_left,
            nertz_range=count.nertz_range if 2 * seat + NERTZ in unanswered else None,
            sure=not (self._blind_spots and unanswered),
        )
