"""Photo finishes: who was first, to a lake pile or with the call, or that no one can tell."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from nertz_engine import Call, Card, Lake, LostRace, Play
from nertz_engine.disputes import same_moment
from nertz_engine.lake import DEAD_HEAT_S
from nertzcam.record import JudgedHand
from nertzcam.record.changes import Raced
from nertzcam.record.plays import parse_card
from nertzcam.record.wording import Wording
from nertzcam.review.focus import Locator
from nertzcam.review.moments import Finisher, Moment, PhotoFinish
from nertzcam.session.decisions import award

_RACE_SECONDS = 1.0
_LEAST_FRAMES = 1.5  # People who mark the frame in which a card lands often differ by one.


class Races:
    def __init__(self, hand: JudgedHand, words: Wording, locator: Locator) -> None:
        self._hand = hand
        self._result = hand.result
        self._words = words
        self._locator = locator
        events = hand.result.hand.events
        self._plays = [play for play in events if isinstance(play, Play) and isinstance(play.target, Lake)]

    def moments(self) -> list[Moment]:
        """A moment for each race. Times that people marked frame by frame replace the camera's, which are rough."""
        marked = [change for change in self._hand.standing() if isinstance(change, Raced)]
        races: list[Moment] = []
        for race in (*map(self._marked, reversed(marked)), *self._to_the_lake(), *self._to_call()):
            if not any(race.cards == other.cards and same_moment(race.t, other.t) for other in races):
                races.append(race)
        return races

    def _marked(self, race: Raced) -> Moment:
        times, card = {race.seat: race.t, race.rival: race.rival_t}, parse_card(race.card)
        margin = abs(race.t - race.rival_t)
        if (frames := margin / race.frame_seconds) < _LEAST_FRAMES:
            return self._race(times, card, f"Too close to tell at {1 / race.frame_seconds:.0f} frames a second.")
        first = min(times, key=times.__getitem__)
        return self._race(times, card, f"Seat {first} was first, by {margin:.2f} s ({frames:.0f} frames).", first)

    def _to_the_lake(self) -> Iterator[Moment]:
        for lost in (event for event in self._result.hand.events if isinstance(event, LostRace)):
            # Use the plays as first seen, so that the race stays listed once its card is given to the other seat.
            for won in _plays_of([known.first for known in self._hand.plays if known.now], lost.card, lost.t):
                if won.seat != lost.seat and lost.target in (won.target, Lake(None)):
                    yield self._timed({won.seat: won.t, lost.seat: lost.t}, lost.card)
        for one, other in combinations(self._plays, 2):
            alike = (one.cards, one.target) == (other.cards, other.target) and one.target != Lake(None)
            if alike and one.cards[0] and one.seat != other.seat and abs(one.t - other.t) <= _RACE_SECONDS:
                yield self._timed({one.seat: one.t, other.seat: other.t}, one.cards[0])

    def _to_call(self) -> Iterator[Moment]:
        calls = [event for event in self._result.hand.events if isinstance(event, Call)]
        for one, other in combinations(calls, 2):
            if one.seat != other.seat and same_moment(one.t, other.t):
                yield self._timed({one.seat: one.t, other.seat: other.t}, None)
        # The camera hears one shout, and asks whose it was if two seats had no Nertz card left.
        if len(calls) == 1 and self._hand.asks_who_called:
            for score in self._result.scores:
                if not score.nertz_left and score.seat != calls[0].seat:
                    yield self._timed({calls[0].seat: calls[0].t, score.seat: calls[0].t}, None)

    def _timed(self, times: dict[int, float], card: Card | None) -> Moment:
        if (margin := max(times.values()) - min(times.values())) <= DEAD_HEAT_S:
            return self._race(times, card, "Too close for the camera to tell.")
        first = min(times, key=times.__getitem__)
        return self._race(times, card, f"Seat {first} seems to have been first, by about {margin:.1f} s.", first)

    def _race(self, times: dict[int, float], card: Card | None, verdict: str, first: int | None = None) -> Moment:
        (one, t), (other, last) = order = sorted(times.items(), key=lambda finisher: finisher[1])
        deed = f"raced with the {card}" if card else "may both have called"
        plays = [play for play in _plays_of(self._plays, card, t) if play.seat in times]
        finishers = [
            Finisher(seat=seat, t=at, can_be_awarded=self._can_be_awarded(t, card, seat, one + other - seat))
            for seat, at in order
        ]
        return Moment(
            kind="race",
            t=t,
            seat=one,
            title=self._words.say(f"Seats {one} and {other} {deed}"),
            text=self._words.say(verdict),
            cards=[str(card)] if card else [],
            piles=[f"lake {play.target.pile}" for play in plays[:1] if isinstance(play.target, Lake)],
            focus=self._locator.play(plays[0]) if plays else None,
            ring=self._locator.ring(plays[0]) if plays else None,
            stills=(t - 0.3, t, last if last > t else t + 0.3),
            finish=PhotoFinish(finishers=finishers, first=first),
        )

    def _can_be_awarded(self, t: float, card: Card | None, seat: int, rival: int) -> bool:
        if card:
            return bool(award(self._hand, t, str(card), seat, rival))
        return self._hand.asks_who_called or self._result.callers != (seat,)


def _plays_of(plays: Sequence[Play], card: Card | None, t: float) -> list[Play]:
    to_lake = (play for play in plays if isinstance(play.target, Lake))
    return [play for play in to_lake if card and card in play.cards and same_moment(play.t, t)]
