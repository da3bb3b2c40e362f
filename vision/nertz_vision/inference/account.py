"""The likeliest account of a hand as it stands, with its doubts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from nertz_models.memory import Example
from nertz_models.pose import Vector
from nertz_vision.inference.blind_spots import BlindSpot, blind_spots
from nertz_vision.inference.call.choice import FoundCall, ReportedCall
from nertz_vision.inference.counts.groups import group
from nertz_vision.inference.counts.laid_out import followed_cards, proof_of_lake, with_spreads
from nertz_vision.inference.counts.outcomes import Unknown
from nertz_vision.inference.counts.placements import Placement
from nertz_vision.inference.counts.posterior import Chosen, Posterior, likeliest
from nertz_vision.inference.counts.seat_counts import Answer, SeatCounts
from nertz_vision.inference.counts.solver import SeatChances, Solver
from nertz_vision.inference.counts.unseen import unseen_options, unseen_plays
from nertz_vision.inference.counts.vanished import vanished
from nertz_vision.inference.counts.weighing import Weighing
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile, lake_cards, next_cards
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.spreads.heaps import sorted_out
from nertz_vision.inference.spreads.lake_total import LakeTops
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads, SpreadSorter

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
        call = self.find_call(ReportedCall(called_at, caller))
        self.end, gathered = hand.phases.end(call), hand.phases.gathered
        self._is_over = bool(call or answers) or gathered < math.inf

        self._lake_steps = hand.lake_steps(self.end)
        piles = self.find_lake()
        lake, was_under_way = hand.played(lake_cards(piles)), hand.was_under_way(lake_cards(piles))
        table = [SeatCards(seat, tracker, self.end, lake) for seat, tracker in enumerate(hand.table)]
        self.found = found = Findings(hand.evidence, hand.rules, table, lake, call, gathered, was_under_way)
        self.lake_tops = LakeTops(hand.layout.lake, min(found.ended, self.end))

        guesses = next_cards(piles, call.t) if call else ()
        self.placements = [hand.cards.placement(placed, found) for placed in (*found.placed, *guesses)]
        looks = [(numbers.index(number), look) for number, look in earlier if number in numbers]
        self.weighing = Weighing(self.placements, found, looks)
        self.unknowns = [*map(self.weigh, self.placements), *vanished(self.placements, found)]
        groups = group(self.unknowns, len(table))
        self.blind_spots = blind_spots(found, chosen := likeliest(groups))

        self.spreads, heaps = self._find_spreads(chosen), self._find_heaps()
        if weighs_spreads := (any(map(any, self.spreads)) or any(heaps)) and not self.blind_spots:
            groups = group([with_spreads(unknown, self.spreads, heaps) for unknown in self.unknowns], len(table))
            chosen = likeliest(groups)
        played = sum((one.choice.adds[0] for one in groups), np.zeros((len(table), 2), int))[:, 1].tolist()
        self.seats = [SeatCounts(n, found, played[n], given[n], self.spreads[n]) for n in range(len(table))]
        known = self.seats if call or answers else ()
        likelihoods = {seat: counts.likelihoods(with_spreads=weighs_spreads) for seat, counts in enumerate(known)}
        self.without_unseen = Solver(len(table), [one.choice for one in groups], likelihoods)
        proofs = [*map(proof_of_lake, self.spreads, followed_cards(chosen, len(table)))]
        self.unseen = unseen_options(found, self.without_unseen.doubts(), proofs)
        self.posterior = Posterior(groups, unseen_plays(self.unseen), likelihoods)
        if weighs_spreads and any(map(SeatCounts.is_contradicted, self.seats, self.posterior.seats)):
            self.blind_spots.append(BlindSpot.SORT_DISAGREES)

    def find_call(self, reported: ReportedCall) -> FoundCall | None:
        return self.tracker.call(reported)

    def find_lake(self) -> Sequence[TrackedPile]:
        return self.tracker.lake.likeliest(self._lake_steps, self.end)

    def weigh(self, placement: Placement) -> Unknown:
        """During play a settled card keeps its outcomes. Once the hand is over, all of it bears on every card."""
        kept = None if self._is_over else self.tracker.cards.as_weighed(placement.placed)
        return kept or self.weighing.unknown(placement)

    def is_nertz(self) -> bool:
        """Whether a card was seen to go from a seat to the lake. Rows alone could be those of another game.

        If play was out of sight, a lake is enough with a call or with a spread.
        """
        has_ended = any(map(any, self.spreads)) or (self.found.call and BlindSpot.GAP in self.blind_spots)
        if has_ended and self.lake_tops.cards:
            return True
        lake = [(card, one.origin) for card, one, _ in self.posterior.chosen if isinstance(card, LakeCard)]
        witnessed = (card for card, origin in lake if origin and origin.left and card.seen and not card.wrong)
        return sum(card.when.earliest > 0 for card in witnessed) > self.found.was_under_way

    def examples(self) -> Iterator[Example]:
        """Lake faces that were hard to read, but whose names are proved by a clear card that was played on top."""
        piled = {(card.pile, card.depth): card for card in self.found.lake}
        for card in self.found.lake:
            above = piled.get((card.pile, card.depth + 1))
            crop = card.tracklet.crop if card.tracklet else None
            if crop is not None and above and above.legibility > _CLEAR and not (card.wrong or above.wrong):
                yield Example(card.card, crop, is_index=False)

    def proved_looks(self) -> Iterator[tuple[int, Vector]]:
        """The owner's number, and the appearance in the lake, of each card that its owner's spread showed."""
        for card, outcome, _ in () if self.blind_spots else self.posterior.chosen:
            if isinstance(card, LakeCard) and outcome.scores is not None and (look := card.appearance) is not None:
                spread = self.spreads[outcome.scores].lake
                if spread and card.card in spread.names:
                    yield self.numbers[outcome.scores], look

    def lake_margin(self, wrong: LakeCard) -> float:
        return self.tracker.lake.margin(wrong.when, self._lake_steps, self.end)

    @cached_property
    def chances(self) -> list[SeatChances]:
        """Of each seat's counts. Spreads stand alone in a hand that has a blind spot."""
        solved = self.posterior.seats
        if not (self.blind_spots and any(map(any, self.spreads))):
            return solved
        support = self.lake_tops.support(self.spreads)
        lakes = self.lake_tops.share_out([counts.lake_likelihoods(support) for counts in self.seats])
        return [
            counts.by_spreads_alone(chances, lake) if any(counts.spreads) else chances
            for counts, chances, lake in zip(self.seats, solved, lakes, strict=True)
        ]

    def _find_spreads(self, chosen: Sequence[Chosen]) -> list[SeatSpreads]:
        found, gathered = self.found, min(self.found.gathered, self.lake_tops.gathered)
        if not ((self._is_over or gathered < math.inf) and (layings := self.tracker.layings(found.ended))):
            return [SeatSpreads()] * len(found.table)
        followed = None if self.blind_spots else followed_cards(chosen, len(found.table))
        lake = {*self.lake_tops.cards, *(card.card for card in found.lake)}
        return SpreadSorter(found, lake, gathered, followed).spreads(layings, self.weighing.shoulders)

    def _find_heaps(self) -> list[set[int]]:
        found, lake = self.found, [one for one in self.placements if isinstance(one.placed, LakeCard)]
        known = [{one.placed.card for one in lake if one.plain_owner == seat} for seat in range(len(found.table))]
        return sorted_out([face for face in found.evidence.faces if face.first > found.gathered], known, len(lake))
