"""Whether a hand that is being played live is over, by the call that was found and the buttons that people press."""

import math

from nertz_engine import Call, Hand, Pile, Play, Rules
from nertz_vision.inference.call.phases import PLAYS_THAT_RESUME
from nertz_vision.inference.call.shouts import ShoutDetector

CALL_STANDS_SECONDS = 4.0
"""How long a call in doubt must stand before scores show. Play often falters for less, and scores would stop it."""

_LANDING_SECONDS = 2
_ON_ITS_WAY_SECONDS = 0.7
_MOST_UNSEEN = 1  # Of the caller's Nertz cards.


class HandProgress:
    def __init__(self) -> None:
        self.is_over = False
        """Whether to show the scores. Play may yet resume."""
        self.call_t: float | None = None
        """When the camera takes the call to have been made, whether or not it is believed yet."""
        self.pauses: list[tuple[float, float]] = []
        """The start and end of each pause. A pause that still goes on ends at infinity."""
        self.stopped_at = math.inf
        """When people showed that play had stopped, with a button or by counting."""
        self.played_until = -math.inf
        """When a button ended the hand, if the camera had not seen the call by then."""
        self.is_ended = False
        """People ended it with no caller, so it stays as it was then."""
        self._resumed_at = -math.inf
        self._plays_since_stop = 0

    @property
    def is_paused(self) -> bool:
        return bool(self.pauses) and self.pauses[-1][1] == math.inf

    @property
    def is_stopped(self) -> bool:
        return self.stopped_at < math.inf

    @property
    def quiet_since(self) -> float:
        return min(self.call_t or math.inf, self.stopped_at)

    def rejects(self, call_t: float) -> bool:
        """Whether people have shown that play did not end with this call."""
        return self.is_paused or call_t <= self._resumed_at

    def pause(self, t: float) -> None:
        if not self.is_paused:
            self.pauses.append((t, math.inf))

    def stop(self, t: float) -> None:
        self._unpause(t)
        self.is_over, self.stopped_at = True, min(self.stopped_at, t)
        self._resumed_at, self._plays_since_stop = -math.inf, 0

    def end(self, t: float) -> None:
        self.stop(t)
        self.is_ended = True

    def resume(self, t: float) -> None:
        self._unpause(t)
        self.is_over, self.stopped_at, self.is_ended, self._resumed_at = False, math.inf, False, t
        self.played_until = -math.inf

    def follow(self, hand: Hand, rules: Rules, now: float, shouts: ShoutDetector) -> None:
        """Tables are loud, so a shout is believed at once only if the cards bear it out. Any other call must last."""
        call = next((event for event in hand.events if isinstance(event, Call)), None)
        is_believed = call is not None and (
            (self.is_over and self.call_t == call.t)
            or now >= call.t + CALL_STANDS_SECONDS
            or (shouts.heard_shout(call.t) and _is_borne_out(call, hand, rules))
        )
        self.call_t = call.t if call else None
        self.is_over = is_believed or self.is_stopped

    def plays_on(self, t: float, risen: int) -> bool:
        """Whether play has resumed since people stopped the hand, now that so many more lake piles have `risen`."""
        if t > self.stopped_at + _LANDING_SECONDS:
            self._plays_since_stop += risen
        return self.is_stopped and self._plays_since_stop >= PLAYS_THAT_RESUME

    def _unpause(self, t: float) -> None:
        if self.is_paused:
            self.pauses[-1] = self.pauses[-1][0], t


def _is_borne_out(call: Call, hand: Hand, rules: Rules) -> bool:
    plays = [event for event in hand.events if isinstance(event, Play)]
    emptied = sum(play.seat == call.seat and play.source is Pile.NERTZ for play in plays)
    is_still = all(play.t < call.t + _ON_ITS_WAY_SECONDS for play in plays)
    return is_still and emptied >= rules.nertz_pile_for(call.seat) - _MOST_UNSEEN
