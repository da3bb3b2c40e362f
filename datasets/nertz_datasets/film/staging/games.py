"""Games chosen at random: the seats, the rules, the pace and the home."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from nertz_datasets.bots import BotHand, Manner, Patience, play_hand
from nertz_datasets.film.staging.setting import PlayStyle, StageSetting, any_setting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_engine import CASUAL, NNA, Foul, InputError

_SEATS = {2: 0.2, 3: 0.2, 4: 0.35, 5: 0.13, 6: 0.12}
_MOST_SEATS_WITH_FIVE_COLUMNS = 3
_DEALS_TRIED = 300
_SHORTEST_LIFELIKE_SECONDS = 60.0
_LONGEST_LIFELIKE_SECONDS = 480.0
_DEALS_COMPARED = 6
_SEAT_SECONDS = 380.0
"""About how long quick bots take over a hand, times the number of seats: more decks feed the lake sooner."""
_SLOWEST_THINKING = 3.0
"""The burns of slower seats would be too far apart to count as the table burning together."""


def any_stage(
    rng: np.random.Generator,
    *,
    seats: int | None = None,
    hands: int = 1,
    cheats: Sequence[Foul] = (),
    longest_seconds: float = math.inf,
    lifelike: bool = False,
) -> StagedGame:
    """Every hand ends in a call within `longest_seconds`, and holds each of `cheats` if its cards gave a chance.

    A `lifelike` game has hands of 1 to 8 minutes, and draws every trait of `Manner`, `Habits` and `StageSetting`.
    """
    if seats is None:
        seats = int(rng.choice(list(_SEATS), p=list(_SEATS.values())))
    rules = NNA if rng.random() < 0.4 else CASUAL
    if seats <= _MOST_SEATS_WITH_FIVE_COLUMNS and rng.random() < 0.25:
        rules = replace(rules, columns=5)
    play = partial(play_hand, seats=seats, rules=rules, pace=rng.uniform(0.7, 1.15), cheats=cheats)
    if lifelike:
        setting = any_setting(rng, seats, lifelike=True)
        return StagedGame(_lifelike_hands(rng, play, setting, hands, longest_seconds), rules, setting)
    played = [_called_hands(rng, play, 0, longest_seconds, 1)[0] for _ in range(hands)]
    return StagedGame(played, rules, any_setting(rng, seats))


def _lifelike_hands(
    rng: np.random.Generator, play: Callable[..., BotHand], setting: StageSetting, hands: int, longest_seconds: float
) -> list[BotHand]:
    """Choose a length, let the players be about slow enough for it, and keep the deals that come nearest."""
    longest = min(longest_seconds, _LONGEST_LIFELIKE_SECONDS)
    shortest = min(_SHORTEST_LIFELIKE_SECONDS, longest / 2)
    wanted = math.exp(rng.uniform(math.log(shortest), math.log(longest)))
    seats = len(setting.seats)
    slowness = wanted * seats / _SEAT_SECONDS
    manners = [_any_manner(rng, slowness, habits.style is PlayStyle.TEAM) for habits in setting.seats]
    play = partial(play, manners=manners, patience=Patience(rng.uniform(20, 60) / seats, rng.uniform(3, 12)))
    choices = (_called_hands(rng, play, shortest, longest, _DEALS_COMPARED) for _ in range(hands))
    return [min(choice, key=lambda hand: abs(hand.end - wanted)) for choice in choices]


def _any_manner(rng: np.random.Generator, slowness: float, partners: bool) -> Manner:
    return Manner(
        thinking=float(np.clip(slowness * rng.uniform(0.7, 1.2), 0.7, _SLOWEST_THINKING)),
        overlooks=min(rng.uniform(0.05, 0.13) * slowness, 0.5),
        pauses=rng.uniform(0, 0.025) * slowness,
        slips=rng.uniform(0, 0.03),
        run_on_seconds=rng.uniform(0.3, 1.6) * (rng.random() < 0.8),
        partners=partners,
    )


def _called_hands(
    rng: np.random.Generator, play: Callable[[int], BotHand], shortest: float, longest: float, at_a_time: int
) -> list[BotHand]:
    """Play deals `at_a_time`, until one or more end in a call within those seconds, and return those."""
    for _ in range(_DEALS_TRIED // at_a_time):
        played = (play(int(rng.integers(2**32))) for _ in range(at_a_time))
        if called := [hand for hand in played if shortest <= hand.end <= longest and hand.call]:
            return called
    raise InputError(f"No hand ended within {longest:g} seconds. Allow longer ones.")
