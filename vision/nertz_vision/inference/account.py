"""The likeliest account of a hand as it stands, with its doubts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from nertz_models.memory import Example
from nertz_models.pose import Vector
from nertz_vision.inference.blind_spots import BlindSpot, blind_spots
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, FoundCall, ReportedCall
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
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile, lake_cards, next_cards
from nertz_vision.inference.pile_locations import PileLocations, pile_locations
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.spreads.heaps import sorted_out
from nertz_vision.inference.spreads.lake_total import LakeTops
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads, SpreadSorter
from nertz_vision.tracking import Span

_CLEAR = 3.0  # The legibility at which a lake card vouches for the card under it.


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
        self.blind_spots = blind_spots(hand.evidence, likeliest, table, self.played, self.was_under_way, call)

        self.spreads, heaps = self._find_spreads(), self._find_heaps()
        if weighs_spreads := (any(map(any, self.spreads)) or any(heaps)) and not self.blind_spots:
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
            self.blind_spots.append(BlindSpot.SORT_DISAGREES)

    def find_call(self, reported: ReportedCall) -> FoundCall | None:
        return self.tracker.call(reported)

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
        has_ended = any(map(any, self.spreads)) or (self.call and BlindSpot.GAP in self.blind_spots)
        if has_ended and self.lake_tops.cards:
            return True
        witnessed = (
            card
            for unknown, outcome, _ in self.posterior.chosen
            if isinstance(card := unknown.subject, LakeCard) and outcome.origin and outcome.origin.left
        )
        return sum(card.seen and card.when.earliest > 0 and not card.wrong for card in witnessed) > self.was_under_way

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
        for (card, *_), outcome, _ in () if self.blind_spots else self.posterior.chosen:
            if isinstance(card, LakeCard) and outcome.scores is not None and (look := card.appearance) is not None:
                spread = self.spreads[outcome.scores].lake
                if spread and card.card in spread.names:
                    yield self.numbers[outcome.scores], look

    def lake_margin(self, wrong: LakeCard) -> float:
        return self.tracker.lake.margin(wrong, self._lake_steps, self.end)

    @cached_property
    def lake_tops(self) -> LakeTops:
        return LakeTops(self.tracker.layout.lake, min(self._ended, self.end))

    @cached_property
    def chances(self) -> list[SeatChances]:
        """Of each seat's counts. Spreads stand alone in a hand that has a blind spot."""
        solved = self.posterior.solver.seats
        if not (self.blind_spots and any(map(any, self.spreads))):
            return solved
        support = self.lake_tops.support(self.spreads)
        lakes = self.lake_tops.share_out([counts.lake_likelihoods(support) for counts in self.seats])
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
        gathered = min(self.tracker.phases.gathered, self.lake_tops.gathered)
        if not ((self._is_over or gathered < math.inf) and (layings := self.tracker.layings(self._ended))):
            return [SeatSpreads()] * len(self.table)
        followed = None if self.blind_spots else followed_cards(self.groups, len(self.table))
        lake = {*self.lake_tops.cards, *(card.card for card in self.lake)}
        sorter = SpreadSorter(self.table, lake, followed, self._ended, gathered)
        return sorter.spreads(layings, self.tracker.evidence.arms, self.weighing.shoulders)

    def _find_heaps(self) -> list[set[int]]:
        lake, gathered = [one for one in self.placements if one.at is None], self.tracker.phases.gathered
        if gathered == math.inf:
            return [set()] * len(self.table)
        known = [{one.placed.card for one in lake if one.plain_owner == seat} for seat in range(len(self.table))]
        return sorted_out([face for face in self.tracker.evidence.faces if face.first > gathered], known, len(lake))
