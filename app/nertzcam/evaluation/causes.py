"""Find where wrong scores come from, by giving the referee the truth about one thing at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from nertz_engine import Game, Seat, judge_game
from nertz_vision.inference import Referee
from nertz_vision.inference.account import Account
from nertz_vision.inference.call.choice import FoundCall, ReportedCall
from nertz_vision.inference.counts.outcomes import Unknown
from nertz_vision.inference.counts.placements import Placement
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard, TrackedPile
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.layout.table import LAKE_ROLE, TableLayout
from nertz_vision.inference.report import HandReport
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, tops
from nertzcam.evaluation.marking import Marks, figures, mark
from nertzcam.evaluation.trials import KnownGame, simulated
from nertzcam.evaluation.true_hand import RIGHT_ROW, TrueHand
from nertzcam.output.game_json import Json, report

_SAME_PLACE = 0.6  # In card widths.
_LANDING_SECONDS = 0.3
_LAKE_SECONDS = 4.0  # A card seldom lies on a waste for so long.
_SURELY_A_ROW = 10
_TOLD = ("call", "lake", "owners")


def exact_by_cause(seeds: Iterable[int], noise: float, *, lifelike: bool) -> dict[str, float]:
    """The share of seats that are exact: as things are, with no misreads, and with each truth and then all put in."""
    marks = defaultdict[str, Marks](Marks)
    for seed in seeds:
        game, unspoiled = (simulated(seed, level, lifelike=lifelike) for level in (noise, 0))
        truth, hand = game[0], _followed(game, Referee(game[1]))
        marks["as_it_is"].update(_marked(truth, hand))
        marks["no_misreads"].update(_marked(truth, _followed(unspoiled, Referee(game[1]))))
        laid_out = hand and _followed(game, Referee(game[1], new_layout=partial(_TrueLayout, truth, hand)))
        marks["true_layout"].update(_marked(truth, laid_out))
        for told in _TOLD:
            marks[f"true_{told}"].update(_marked(truth, hand, told))
        marks["all_four_true"].update(_marked(truth, laid_out, *_TOLD))
    return {cause: figures(some)["exact_seats"] for cause, some in marks.items()}


def _followed(game: KnownGame, referee: Referee) -> HandTracker | None:
    """The hand that the referee followed for longest."""
    sightings = Counter[HandTracker]()
    for sighting in game[2]:
        referee.feed(sighting)
        if (hand := referee.in_play) and len(hand.table) > 1:
            sightings[hand] += 1
    referee.tracker.catch_up()
    return max(sightings, key=sightings.__getitem__, default=None)


def _marked(truth: Json, hand: HandTracker | None, *told: str) -> Marks:
    if not hand:
        return mark(truth, {"seats": [], "hands": []})
    seats = tuple(Seat(at=hand.evidence.framing.whole_pixel(seat.at)) for seat in hand.layout.seats)
    account = _ToldAccount(hand, TrueHand(truth, hand), told)
    return mark(truth, report(judge_game(Game(seats, (HandReport(account).hand(),), hand.rules))))


class _TrueLayout(TableLayout):
    """Knows what each place is for, from the true plays that showed there when the hand was `followed` before."""

    def __init__(self, truth: Json, followed: HandTracker, columns: int) -> None:
        super().__init__(columns)
        self._true = true = TrueHand(truth, followed)
        self._uses: list[tuple[Place, str, int | None]] = []
        for place in followed.layout.places:
            shown = {(pile, seat): true.plays_shown(place, seat, pile) for pile, seat in true.hand_piles}
            shown["lake", None] = sum(map(self._lay_in_lake, tops(place.tracklets)))
            use = max(shown, key=shown.__getitem__)
            if shown[use] > (use[0] != "lake"):
                self._uses.append((place, *use))

    def candidates(self) -> list[SeatArea]:
        rows = [one for one in super().candidates() if self._true.nearest_seat(one.at)[1] < RIGHT_ROW]
        with_pile = [one for one in rows if one.nertz and self._use(one.nertz) == ("nertz", self._seat(one))]
        found = set(map(self._seat, with_pile))
        best = with_pile + [one for one in rows if self._seat(one) not in found]
        return [replace(one, features={**one.features, "a row": _SURELY_A_ROW}) for one in best]

    def role(self, place: Place) -> int | None:
        pile, seat = self._use(place)
        numbers = [self._true.nearest_seat(one.at)[0] for one in self.seats]
        if pile == "waste" and seat is not None and seat in numbers:
            return numbers.index(seat)
        return LAKE_ROLE if pile == "lake" else super().role(place)

    def _lay_in_lake(self, top: Tracklet) -> bool:
        plays = self._true.landed(int(top.chances.argmax()), "lake", Span(top.since, top.first))
        return top.let_go and any(play.t < top.first for play in plays) and top.last > top.first + _LAKE_SECONDS

    def _seat(self, candidate: SeatArea) -> int:
        return self._true.nearest_seat(candidate.at)[0]

    def _use(self, place: Place) -> tuple[str | None, int | None]:
        near = (use for use in self._uses if math.dist(use[0].home.at, place.home.at) < _SAME_PLACE)
        return next(((pile, seat) for _, pile, seat in near), (None, None))


class _ToldAccount(Account):
    def __init__(self, hand: HandTracker, true: TrueHand, told: Sequence[str]) -> None:
        self._true, self._seats = true, true.seats(hand.layout.seats)
        self._told = told if self._seats else ()
        super().__init__(hand, range(len(hand.table)), {}, None)

    def find_call(self, reported: ReportedCall) -> FoundCall | None:
        if "call" not in self._told:
            return super().find_call(reported)
        return FoundCall(self._true.call_t, self._seats.index(self._true.json["call"]["seat"]))

    def find_lake(self) -> Sequence[TrackedPile]:
        """With the true lake, every card that was played is there at its true time, and no other."""
        piles = super().find_lake()
        found = [(card, pile) for pile in piles for card in pile.cards]
        if "lake" not in self._told or not found:
            return piles
        cards = defaultdict[Place, list[LakeCard]](list)
        for play in (play for play in self._true.plays if play.target == "lake" and play.t < self.end):
            near, pile = min(found, key=lambda one: (abs(one[0].card - play.card), abs(one[0].when.latest - play.t)))
            when = Span(play.t - _LANDING_SECONDS, play.t + _LANDING_SECONDS)
            if near.card != play.card or not near.when.earliest - 1 < play.t < near.when.latest + 1:
                near = LakeCard(play.card, near.pile, near.depth + play.card - near.card, when, near.at)
            cards[pile.place].append(replace(near, when=when))
        return [TrackedPile(tuple(some), place) for place, some in cards.items()]

    def weigh(self, placement: Placement) -> Unknown:
        unknown = super().weigh(placement)
        if not isinstance(card := placement.placed, LakeCard):
            return unknown
        played = [outcome for outcome in unknown.outcomes if outcome.origin]
        owners = {play.seat for play in self._true.plays_of(card)}
        if "owners" in self._told and owners:
            played = [one for one in played if one.origin and self._seats[one.origin.seat] in owners]
        elif "lake" not in self._told:
            return unknown
        return unknown._replace(outcomes=played) if any(not one.needs for one in played) else unknown
