"""When people speak up, and how loudly."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nertz_datasets.bots import Act, BotHand
from nertz_datasets.film.staging.motion import now_and_then
from nertz_datasets.film.staging.setting import TALK_LOUDNESS, StageSetting

_SECONDS_BETWEEN_CRIES = 70
_CRIES_AT_LOST_RACE = 0.3
_SECONDS_BETWEEN_WORDS_IN_STALL = 1.5


class Shout(NamedTuple):
    """Anything said. `loudness` is an amplitude: 1 for a real shout, and `TALK_LOUDNESS` for talk."""

    t: float
    seat: int
    says_nertz: bool
    loudness: float = 1.0


def shouts_in(hand: BotHand, setting: StageSetting, rng: np.random.Generator) -> Iterator[Shout]:
    seats = len(setting.seats)
    for action in hand.actions:
        if action.act is Act.CALL:
            yield Shout(action.t, action.seat, says_nertz=True, loudness=setting.call_loudness)
        elif action.act is Act.RETURN and rng.random() < _CRIES_AT_LOST_RACE:
            yield Shout(action.t, action.seat, says_nertz=False)
    for t in now_and_then(hand.actions[0].t, hand.end, _SECONDS_BETWEEN_CRIES, rng):
        yield Shout(t, int(rng.integers(seats)), says_nertz=False)
    for stall in hand.stalls:
        yield from talk(stall.start, stall.end, _SECONDS_BETWEEN_WORDS_IN_STALL, seats, rng)
    for call in hand.calls if setting.groan_loudness else ():
        for seat in range(seats):
            if seat != call.seat:
                loudness = setting.groan_loudness * rng.uniform(0.8, 1.2)
                yield Shout(call.t + rng.uniform(0.6, 1.8), seat, says_nertz=False, loudness=loudness)


def talk(start: float, end: float, seconds_apart: float, seats: int, rng: np.random.Generator) -> Iterator[Shout]:
    for t in now_and_then(start, end, seconds_apart, rng):
        yield Shout(t, int(rng.integers(seats)), says_nertz=False, loudness=TALK_LOUDNESS * rng.uniform(0.7, 1.6))
