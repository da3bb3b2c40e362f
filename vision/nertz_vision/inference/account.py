"""The likeliest account of a hand as it stands, with its doubts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from nertz_engine import DECK, Count, Deal, Doubt, Event, Foul, Hand, Play, Question, Verdict
from nertz_engine.replay import Replay
from nertz_models.memory import Example
from nertz_models.pose import Vector
from nertz_vision.inference import doubts, notes
from nertz_vision.inference.blind_spots import BlindSpot, blind_spots
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, FoundCall, ReportedCall
from nertz_vision.inference.call.stoppages import stalls
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.answers import Answer
from nertz_vision.inference.counts.groups import group, likeliest_counts
from nertz_vision.inference.counts.laid_out import followed_cards, proof_of_lake, with_spreads
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.outcomes import Unknown
from nertz_vision.inference.counts.placements import Placement
from nertz_vision.inference.counts.posterior import Posterior, chosen_in
from nertz_vision.inference.counts.seat_counts import SeatCounts
from nertz_vision.inference.counts.solver import SeatChances, Solver
from nertz_vision.inference.counts.unseen import unseen_options, unseen_plays
from nertz_vision.inference.counts.vanished import vanished
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.fouls import as_foul, is_proved
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile, lake_cards, next_cards
from nertz_vision.inference.pile_locations import PileLocations, pile_locations
from nertz_vision.inference.plays import PlayDraft, draft_plays
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.spreads.heaps import sorted_out
from nertz_vision.inference.spreads.lake_total import LakeTops
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads, SpreadSorter
from nertz_vision.tracking import Span

_CLEAR = 3.0  # The legibility at which a lake card vouches for the card under it.
_LIKELY = 0.9  # The chance that a count of dealt cards needs before it is reported.
_MOST_SHORT = 3  # A pile that seems to be short by more than this was badly tracked.
_STOOD_SECONDS = 2.5  # A card may yet be taken back, so a foul is not shown until it has stood for so long.


class Account:
    """The plays, call, counts and doubts of one hand, given all its evidence so far.

    `numbers` gives each of the layout's seats its number in the game, which is also its key in `answers`.
    `earlier` is the last hand's `proved_looks`.
    """

    def __init__(
        self,
        hand: HandTracker,
        numbers: Sequence[int],
        answers: Mapping[int, Answer],
        called_at: float | None,
        earlier: Sequence[tuple[int, Vector]] = (),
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
        looks = [(numbers.index(number), look) for number, look in earlier if number in numbers]
        self.weighing = Weighing(self.placements, table, self.lateness, looks)
        self.unknowns = [self.weigh(placement) for placement in self.placements]
        self.unknowns += vanished(table, self.lake, self.placements, self.lateness)
        self.groups = group(self.unknowns, len(table))
        likeliest = [one for each in self.groups for one in chosen_in(each, each.choice.chances)]
        self._blind_spots = blind_spots(hand.evidence, likeliest, table, self.played, self.was_under_way, call)

        self.spreads, heaps = self._find_spreads(), self._find_heaps()
        if weighs_spreads := (any(map(any, self.spreads)) or any(heaps)) and not self._blind_spots:
            self.groups = group([with_spreads(unknown, self.spreads, heaps) for unknown in self.unknowns], len(table))
        self.seats = [
            SeatCounts(seat, table[seat].nertz, hand.sizes[seat], played, call, given[seat], self.spreads[seat])
            for seat, (_, played) in enumerate(likeliest_counts(self.groups, len(table)))
        ]
        known = self.seats if call or answers else ()
        self.evidence = {seat: counts.likelihoods(with_spreads=weighs_spreads) for seat, counts in enumerate(known)}
        rivals = Solver(len(table), [one.choice for one in self.groups], self.evidence)
        proofs = [*map(proof_of_lake, self.spreads, followed_cards(self.groups, len(table)))]
        self.unseen = unseen_options(table, rivals.doubts(), proofs, hand.evidence, self.played, call)
        self.posterior = Posterior(self.groups, unseen_plays(self.unseen), self.evidence)
        if weighs_spreads and any(map(SeatCounts.is_contradicted, self.seats, self.posterior.solver.seats)):
            self._blind_spots.append(BlindSpot.SORT_DISAGREES)

    def find_call(self, reported: ReportedCall) -> FoundCall | None:
        return self.tracker.call(self.call_options, reported)

    def find_lake(self) -> Sequence[TrackedPile]:
        return self.tracker.lake.beam.likeliest(self._lake_steps, self.end)

    def weigh(self, placement: Placement) -> Unknown:
        """During play a settled card keeps its outcomes. Once the hand is over, all of it bears on every card."""
        kept = None if self._is_over else self.tracker.cards.as_weighed(placement)
        return kept or self.weighing.unknown(placement)

    def is_nertz(self) -> bool:
        """Whether a card was seen to go from a seat to the lake. Rows alone could be those of another game.

        If play was out of sight, a lake is enough with a call or with a spread.
        """
        has_ended = any(map(any, self.spreads)) or (self.call and BlindSpot.GAP in self._blind_spots)
        if has_ended and self._lake_tops.cards:
            return True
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

    def proved_looks(self) -> Iterator[tuple[int, Vector]]:
        """The owner's number, and the appearance in the lake, of each card that its owner's spread showed."""
        for (card, *_), outcome, _ in () if self._blind_spots else self.posterior.chosen:
            if isinstance(card, LakeCard) and outcome.scores is not None and (look := card.appearance) is not None:
                spread = self.spreads[outcome.scores].lake
                if spread and card.card in spread.names:
                    yield self.numbers[outcome.scores], look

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
    def _lake_tops(self) -> LakeTops:
        return LakeTops(self.tracker.layout.lake, min(self._ended, self.end))

    @cached_property
    def _chances(self) -> list[SeatChances]:
        solved = self.posterior.solver.seats
        if not (self._blind_spots and any(map(any, self.spreads))):
            return solved
        lakes = self._lake_tops.share_out([counts.lake_likelihoods() for counts in self.seats])
        return [
            counts.by_spreads_alone(chances, lake) if any(counts.spreads) else chances
            for counts, chances, lake in zip(self.seats, solved, lakes, strict=True)
        ]

    @property
    def _ended(self) -> float:
        """When the last card had landed."""
        last_play = max((card.when.latest for card in self.lake), default=self.played.earliest)
        return (self.call.t if self.call else last_play) + RUN_ON_SECONDS

    def _find_spreads(self) -> list[SeatSpreads]:
        gathered = min(self.tracker.phases.gathered, self._lake_tops.gathered)
        if not ((self._is_over or gathered < math.inf) and (layings := self.tracker.layings(self._ended))):
            return [SeatSpreads()] * len(self.table)
        followed = None if self._blind_spots else followed_cards(self.groups, len(self.table))
        lake = {*self._lake_tops.cards, *(card.card for card in self.lake)}
        sorter = SpreadSorter(self.table, lake, followed, self._ended, gathered)
        return sorter.spreads(layings, self.tracker.evidence.arms, self.weighing.shoulders)

    def _find_heaps(self) -> list[set[int]]:
        lake, gathered = [one for one in self.placements if one.at is None], self.tracker.phases.gathered
        if gathered == math.inf:
            return [set()] * len(self.table)
        known = [{one.placed.card for one in lake if one.plain_owner == seat} for seat in range(len(self.table))]
        return sorted_out([face for face in self.tracker.evidence.faces if face.first > gathered], known, len(lake))

    def _lake_margin(self, wrong: LakeCard) -> float:
        return self.tracker.lake.margin(wrong, self._lake_steps, self.end)

    def _is_flagged(self, draft: PlayDraft, features: Features) -> bool:
        """A gap in the pictures accuses no one."""
        evidence, (hidden, shown) = self.tracker.evidence, draft.when
        around = Span(hidden - _STOOD_SECONDS, shown + _STOOD_SECONDS)
        if evidence.now <= around.latest or evidence.unwatched(around) or evidence.lost_track(Span(0, shown)):
            return False
        return is_proved(features) and BlindSpot.SEAT_UNSEEN not in self._blind_spots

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
        if self._blind_spots:
            doubt = Doubt[self._blind_spots[0].name]
            questions = doubts.about_every_seat(doubt, self.seats, self._chances, self.played)
        else:
            questions = doubts.about_the_counts(self.posterior, self.seats, self.tracker, self.played)
        for question in questions:
            assert question.seat is not None
            asked = doubts.about_a_spread(question, self.spreads, self._lake_tops)
            yield replace(asked, seat=self.numbers[question.seat])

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
        count = counts.count(self._chances[seat], any(spot.hides_plays for spot in self._blind_spots))
        layout, (nertz_spread, lake_spread) = self._replay.table.seats[number], counts.spreads
        lake_follows = not (counts.knows_lake or lake_spread) and count.lake == len(layout.lake)
        nertz_follows = not (counts.knows_nertz or nertz_spread) and count.nertz_left == len(layout.nertz)
        return replace(
            count,
            seat=number,
            lake=None if lake_follows else count.lake,
            nertz_left=None if nertz_follows else count.nertz_left,
            nertz_range=None if counts.knows_nertz else count.nertz_range,
            sure=not self._blind_spots or any(counts.spreads) or (counts.knows_lake and counts.knows_nertz),
        )
