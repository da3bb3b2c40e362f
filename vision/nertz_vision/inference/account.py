"""The likeliest account of a hand as it stands, with its doubts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from nertz_engine import DECK, Count, Deal, Doubt, Event, Foul, Hand, Play, Question, Topic, Verdict
from nertz_engine.replay import Replay
from nertz_models.memory import Example
from nertz_vision.inference import doubts, notes
from nertz_vision.inference.blind_spots import BlindSpot, blind_spots
from nertz_vision.inference.call.choice import FoundCall, ReportedCall
from nertz_vision.inference.call.stoppages import stalls
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.answers import Answer
from nertz_vision.inference.counts.groups import group, likeliest_counts
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.outcomes import Unknown
from nertz_vision.inference.counts.placements import Placement
from nertz_vision.inference.counts.posterior import Posterior
from nertz_vision.inference.counts.seat_counts import SeatCounts
from nertz_vision.inference.counts.solver import Solver
from nertz_vision.inference.counts.sort import SortEvidence
from nertz_vision.inference.counts.unseen import unseen_options, unseen_plays
from nertz_vision.inference.counts.vanished import vanished
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.fouls import as_foul, is_proved
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile, lake_cards, next_cards
from nertz_vision.inference.pile_locations import PileLocations, pile_locations
from nertz_vision.inference.plays import PlayDraft, draft_plays
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

_CLEAR = 3.0  # The legibility at which a lake card vouches for the card under it.
_LIKELY = 0.9  # The chance that a count of dealt cards needs before it is reported.
_MOST_SHORT = 3  # A pile that seems to be short by more than this was badly tracked.
_STOOD_SECONDS = 2.5  # A card may yet be taken back, so a foul is not shown until it has stood for so long.


class Account:
    """The plays, call, counts and doubts of one hand, given all its evidence so far.

    `numbers` gives each of the layout's seats its number in the game, which is also its key in `answers`.
    """

    def __init__(
        self, hand: HandTracker, numbers: Sequence[int], answers: Mapping[int, Answer], called_at: float | None
    ) -> None:
        self.tracker, self.numbers = hand, numbers
        given = [answers.get(number, Answer()) for number in numbers]
        self.call_options = hand.calls()
        caller = next((seat for seat, answer in enumerate(given) if answer.called), None)
        self.call = call = self.find_call(ReportedCall(called_at, caller))
        self.end = hand.phases.end(call)
        self.played = Span(hand.layout.start, call.t if call else self.end)
        self._is_over = bool(call or answers) or hand.phases.gathered < math.inf

        self._lake_steps = hand.lake_steps(self.end)
        piles = self.find_lake()
        self.was_under_way = hand.was_under_way(lake_cards(piles))
        self.lake = hand.played(lake_cards(piles))
        self.table = table = [SeatCards(tracker, self.end, self.lake) for tracker in hand.table]

        self.placements = hand.cards.placements([*self.lake, *(next_cards(piles, call.t) if call else ())], table)
        self.lateness = Lateness(call, hand.rules, table, min(hand.evidence.now, hand.phases.gathered))
        sort = SortEvidence(hand.layout, self.placements, call.t, hand.phases.gathered) if call else None
        self.weighing = Weighing(self.placements, table, self.lateness, sort)
        self.unknowns = [self.weigh(placement) for placement in self.placements]
        self.unknowns += vanished(table, self.lake, self.placements, self.lateness)
        self.groups = group(self.unknowns, len(table))

        self.seats = [
            SeatCounts(seat, cards.nertz, hand.sizes[seat], counts.played, call, given[seat])
            for seat, (cards, counts) in enumerate(zip(table, likeliest_counts(self.groups, len(table)), strict=True))
        ]
        self.evidence = {seat: counts.likelihoods() for seat, counts in enumerate(self.seats) if call or answers}
        rivals = Solver(len(table), [one.choice for one in self.groups], self.evidence)
        self.unseen = unseen_options(table, rivals.doubts(), hand.evidence, self.played, call)
        self.posterior = Posterior(self.groups, unseen_plays(self.unseen), self.evidence)

    def find_call(self, reported: ReportedCall) -> FoundCall | None:
        return self.tracker.call(self.call_options, reported)

    def find_lake(self) -> Sequence[TrackedPile]:
        return self.tracker.lake.beam.likeliest(self._lake_steps, self.end)

    def weigh(self, placement: Placement) -> Unknown:
        """During play a settled card keeps its outcomes. Once the hand is over, all of it bears on every card."""
        kept = None if self._is_over else self.tracker.cards.as_weighed(placement)
        return kept or self.weighing.unknown(placement)

    def is_nertz(self) -> bool:
        """Whether a card was seen to go from a seat to the lake. Rows alone could be those of another game."""
        witnessed = (
            card
            for unknown, outcome, _ in self.posterior.chosen
            if isinstance(card := unknown.subject, LakeCard) and outcome.origin and outcome.origin.left
        )
        return sum(card.seen and card.when.earliest > 0 and not card.wrong for card in witnessed) > self.was_under_way

    def hand(self) -> Hand:
        """The hand for the engine. A foul that the evidence does not prove is marked doubtful, so it becomes a note."""
        doubted = {draft for draft, _, features in self.fouls if not self._is_flagged(draft, features)}
        plays = [replace(play, doubtful=True) if draft in doubted else play for draft, play in self._plays.items()]
        events = sorted([*plays, *self._notes(), *self._doubts()], key=lambda event: event.t)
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
        events = (*self._plays.values(), *notes.called(self.call, self.numbers))
        return Replay(Hand(deals, events, counts, start=self.played.earliest), self.tracker.rules, (), ())

    @cached_property
    def _blind_spots(self) -> list[BlindSpot]:
        return blind_spots(
            self.tracker.evidence, self.posterior.chosen, self.table, self.played, self.was_under_way, self.call
        )

    def _lake_margin(self, wrong: LakeCard) -> float:
        return self.tracker.lake.margin(wrong, self._lake_steps, self.end)

    def _is_flagged(self, draft: PlayDraft, features: Features) -> bool:
        has_stood = self.tracker.evidence.now > draft.when.latest + _STOOD_SECONDS
        return has_stood and is_proved(features) and BlindSpot.SEAT_UNSEEN not in self._blind_spots

    def _notes(self) -> Iterator[Event]:
        hand, call = self.tracker, self.call
        yield from notes.called(call, self.numbers)
        yield from notes.too_soon(hand, call, self.call_options, self.numbers)
        yield from (spot.note(self.played) for spot in self._blind_spots)
        times = [draft.t for draft in self._plays if draft.target is not None and draft.t < self.played.latest]
        if times:
            yield from stalls(times, hand.table, self.played.latest, is_over=self.played.latest < hand.evidence.now)

    def _doubts(self) -> Iterator[Question]:
        if self.call:
            yield from doubts.about_the_call(self.call, self.numbers)
        elif self.tracker.phases.gathered == math.inf:
            return
        if not self._blind_spots:
            yield from doubts.about_the_counts(self.posterior, self.seats, self.tracker, self.numbers, self.played)
            return
        doubt = Doubt[self._blind_spots[0].name]
        for number, counts in zip(self.numbers, self.seats, strict=True):
            if not (counts.knows_lake and counts.knows_nertz):
                yield Question(self.played.latest, seat=number, topic=Topic.COUNTS, doubt=doubt)

    def _deal(self, seat: int) -> Deal:
        """One card can leave a Nertz pile unnoticed, so a pile must be two short, from a filmed deal, to be flagged."""
        river = tuple(tuple(DECK[card] for card in column) for column in self.table[seat].river.dealt)
        counts, size = self.seats[seat], self.tracker.sizes[seat]
        if not (counts.is_out and counts.was_emptied and not self.was_under_way):
            return Deal(self.numbers[seat], river)
        chances = self.posterior.solver.seats[seat]
        dealt = chances.likeliest.played
        if not (size - _MOST_SHORT <= dealt < size and chances.table[:, dealt].sum() > _LIKELY):
            return Deal(self.numbers[seat], river)
        is_plain = self.played.earliest and chances.most.played < size - 1
        return Deal(self.numbers[seat], river, nertz_count=dealt, doubtful=not is_plain)

    def _count(self, seat: int) -> Count:
        """A count that the plays add up to is left to them, so that it follows when someone corrects a play."""
        counts, number = self.seats[seat], self.numbers[seat]
        count = counts.count(self.posterior.solver.seats[seat], any(spot.hides_plays for spot in self._blind_spots))
        layout = self._replay.table.seats[number]
        return replace(
            count,
            seat=number,
            lake=None if not counts.knows_lake and count.lake == len(layout.lake) else count.lake,
            nertz_left=None if not counts.knows_nertz and count.nertz_left == len(layout.nertz) else count.nertz_left,
            nertz_range=None if counts.knows_nertz else count.nertz_range,
            sure=not self._blind_spots or (counts.knows_lake and counts.knows_nertz),
        )
