"""Take sightings one at a time, and have an account of the game at any moment."""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

from nertz_engine import Game, Hand, Rules, Seat
from nertz_models.memory import Example
from nertz_models.pose import Vector, project
from nertz_vision.inference.account import Account
from nertz_vision.inference.call.phases import Phase
from nertz_vision.inference.counts.seat_counts import Answer
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.layout.seat_numbers import KnownSeat, number_seats
from nertz_vision.inference.layout.seats import rows_dealt
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.inference.pile_locations import PileLocations, pile_locations
from nertz_vision.inference.report import HandReport
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads
from nertz_vision.inference.view import VisibleSpread, VisibleTable, view_spreads, view_table
from nertz_vision.sightings import Cover, Framing, Sighting
from nertz_vision.tracking import CardTracker, Tracklet
from nertz_vision.tracking.places import faces

_CHECK_SECONDS = 0.4
_RECENT_SECONDS = 20.0
_COUNTING_SECONDS = 300.0  # How long after a sweep spreads are looked for.


class Referee:
    """Turns a game's sightings into its hands.

    Only the last hand to be swept can still change, so a long game is no slower than a short one.
    """

    def __init__(
        self, rules: Rules, so_far: Game | None = None, new_layout: Callable[[int], TableLayout] = TableLayout
    ) -> None:
        self._new_layout = new_layout
        self.tracker = CardTracker()
        self.saw_a_deal = False
        self._rules = rules
        self._hands = list(so_far.hands) if so_far else []
        self._known_seats = [KnownSeat(seat.at) for seat in so_far.seats] if so_far else []
        self._answers: dict[int, dict[int, Answer]] = defaultdict(dict)
        self._examples: dict[int, list[Example]] = {}
        self._pile_locations: dict[int, PileLocations] = {}
        self._looks: dict[int, list[tuple[int, Vector]]] = {}
        self._called_at: dict[int, float | None] = {}
        self.in_play: HandTracker | None = None
        self._last_swept: HandTracker | None = None
        self._checked = self._counting_until = -math.inf
        self._counted: list[int] = []
        self._spreads: list[tuple[int, SeatSpreads]] = []
        self._recent = deque[tuple[Sighting, list[Tracklet]]]()

    @property
    def framing(self) -> Framing | None:
        return self.tracker.framing

    @property
    def lying(self) -> list[Tracklet]:
        """The cards on the table now."""
        return self.tracker.lying

    @property
    def hands_swept(self) -> int:
        return len(self._hands)

    def feed(self, sighting: Sighting) -> None:
        if isinstance(sighting, Framing):
            self._reframe(sighting)
        begun = self.tracker.feed(sighting)
        if isinstance(sighting, Cover) or begun:
            self._recent.append((sighting, begun))
            while self._recent[0][0].t < sighting.t - _RECENT_SECONDS:
                self._recent.popleft()
        if swept := self._being_counted(sighting.t):
            swept.evidence.feed(sighting)
            swept.evidence.faces += faces(begun)
        if hand := self.in_play:
            hand.evidence.feed(sighting)
            hand.evidence.add(begun)
        if isinstance(sighting, Cover):
            self._follow_hands(sighting.t)

    def game(self) -> Game:
        """The hands so far, and the hand in play if a card has reached its lake."""
        self._count_spreads()
        hands, known_seats = self._hands, self._known_seats
        if self.in_play and (hand := self._account(self.in_play, len(hands))):
            hands, known_seats = [*hands, hand], self._numbered(self.in_play)[1]
        return Game(tuple(Seat(at=known.pixel) for known in known_seats), tuple(hands), self._rules)

    def table(self) -> VisibleTable:
        """What shows now. It is empty until two seats have dealt."""
        if not ((hand := self.in_play) and self.framing and len(hand.table) > 1):
            return VisibleTable()
        hand.layout.assign_roles()
        return view_table(hand.layout, self._numbered(hand)[0], self.framing)

    def spreads(self) -> list[VisibleSpread]:
        """The spreads of the latest account that still lie on the table."""
        return list(view_spreads(self._spreads, self.framing)) if self.framing else []

    def pile_locations(self, hand: int) -> PileLocations | None:
        """Where the piles of a hand lay, counting from 0, if this referee has given an account of it."""
        return self._pile_locations.get(hand)

    def take_examples(self) -> list[Example]:
        """What the accounts given since the last call can teach the readers."""
        taken, self._examples = self._examples, {}
        return [example for examples in taken.values() for example in examples]

    def tell(self, hand: int, seat: int, answer: Answer) -> bool:
        """Take an answer about a hand, counting from 0. False if it is too late: one swept hand's evidence is kept."""
        if hand < len(self._hands) - bool(self._last_swept):
            return False
        self._answers[hand][seat] = answer
        if hand < len(self._hands):
            self._account_again()
        return True

    def call(self, t: float | None, seat: int | None = None) -> None:
        """A person says that the hand in play was called at `t`, and perhaps by whom. A time of None takes it back."""
        if self.in_play:
            self._called_at[len(self._hands)] = t
            answers = self._answers[len(self._hands)]
            for number in {*answers} if seat is None else {*answers, seat}:
                answers[number] = replace(answers.get(number, Answer()), called=number == seat and t is not None)

    def _reframe(self, framing: Framing) -> None:
        if framing.fresh:
            self._recent.clear()
            if self.in_play:
                self._close_hand(self.in_play)
            self._known_seats = [replace(known, at=None) for known in self._known_seats]
            self._counting_until = -math.inf
        elif (correction := framing.correction) is not None:
            self._recent.clear()
            self._known_seats = [
                known if known.at is None else replace(known, at=project(correction, known.at))
                for known in self._known_seats
            ]
            for hand in filter(None, (self.in_play, self._being_counted(framing.t))):
                hand.evidence.correct(correction, framing)

    def _being_counted(self, t: float) -> HandTracker | None:
        """The hand that was swept, if people may still lay its cards out. The next deal does not stop them."""
        if self.in_play and self.in_play.phases.phase is not Phase.DEAL:
            self._counting_until = -math.inf
        return self._last_swept if t < self._counting_until else None

    def _count_spreads(self) -> None:
        self.tracker.catch_up()
        if self._last_swept and self._counted != _sizes(self._last_swept):
            self._account_again()

    def _account_again(self) -> None:
        assert self._last_swept
        self._hands[-1] = self._account(self._last_swept, len(self._hands) - 1) or self._hands[-1]
        self._counted = _sizes(self._last_swept)

    def _follow_hands(self, t: float) -> None:
        if hand := self.in_play:
            if hand.phases.is_swept(self.lying) or (hand.is_due and hand.phases.is_dealt_again()):
                self._close_hand(hand)
            elif hand.is_due:
                self._advance(hand)
        elif self.framing and t > self._checked + _CHECK_SECONDS and self.lying:
            self._checked = t
            if rows := rows_dealt(self.lying, self._rules.columns):
                self._open_hand(self.framing, min(tracklet.first for row in rows for tracklet in row))

    def _open_hand(self, framing: Framing, dealt_since: float) -> None:
        """A deal may be noticed only once play has begun, so the hand gets all that was seen since the deal."""
        recent = [(sighting, begun) for sighting, begun in self._recent if sighting.t >= dealt_since]
        opened = max(tracklet.first for tracklet in self.lying)
        evidence = Evidence(opened, framing, self._new_layout(self._rules.columns), recent[0][0].t)
        since_dealt = {tracklet for _, begun in recent for tracklet in begun}
        evidence.add([tracklet for tracklet in self.lying if tracklet not in since_dealt])
        for sighting, begun in recent:
            evidence.feed(sighting)
            evidence.add(begun)
        self.in_play = HandTracker(evidence, self._rules)
        self._called_at.pop(len(self._hands), None)
        self._advance(self.in_play)

    def _advance(self, hand: HandTracker) -> None:
        self.tracker.catch_up()
        hand.review_layout()
        if self._rules.handicaps:
            for seat, number in zip(hand.table, self._numbered(hand)[0], strict=True):
                seat.nertz_size = self._rules.nertz_pile_for(number)
        hand.advance()
        self.saw_a_deal |= len(hand.table) > 1

    def _numbered(self, hand: HandTracker) -> tuple[list[int], list[KnownSeat]]:
        return number_seats(hand.layout.seats, hand.evidence.framing, self._known_seats)

    def _close_hand(self, hand: HandTracker) -> None:
        self._count_spreads()
        self.in_play = None
        if swept := self._account(hand, len(self._hands)):
            self._hands.append(swept)
            self._known_seats, self._last_swept, self._counted = self._numbered(hand)[1], hand, _sizes(hand)
            self._counting_until = hand.evidence.now + _COUNTING_SECONDS

    def _account(self, hand: HandTracker, number: int) -> Hand | None:
        """None if it was no hand of Nertz."""
        self.tracker.catch_up()
        if len(hand.table) < 2:
            return None
        numbers, earlier = self._numbered(hand)[0], self._looks.get(number - 1, ())
        account = Account(hand, numbers, self._answers[number], self._called_at.get(number), earlier)
        if not account.is_nertz():
            return None
        self._examples[number] = list(account.examples())
        self._pile_locations[number] = pile_locations(account.found, numbers)
        self._looks[number] = list(account.proved_looks())
        self._spreads = list(zip(numbers, account.spreads, strict=True))
        return HandReport(account).hand()


def _sizes(hand: HandTracker) -> list[int]:
    """A summary of what has been laid out, which changes whenever that does."""
    return [len(hand.evidence.faces), len(hand.layings())]
