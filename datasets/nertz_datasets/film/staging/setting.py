"""What differs from home to home, leaving aside how it looks to a camera."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

TALK_LOUDNESS = 0.15
"""The loudness of ordinary talk, where a shout is 1."""


class PlayStyle(StrEnum):
    """What a seat's hands do."""

    STREAM_IN_HAND = "stream_in_hand"
    NERTZ_IN_HAND = "nertz_in_hand"
    TWO_HANDS = "two_hands"
    TEAM = "team"


class DeadPiles(StrEnum):
    """What is done with a lake pile that has reached its king."""

    KING_TURNED = "king_turned"
    PILE_TURNED = "pile_turned"
    TAKEN_AWAY = "taken_away"


class SortStyle(StrEnum):
    """Which way up the cards lie as they are dealt out to their owners and counted, after a hand."""

    FACE_DOWN = "face_down"
    FACE_UP = "face_up"


@dataclass(frozen=True)
class Habits:
    """How one seat plays. `mess` runs from 0, with every card squared, to 1."""

    style: PlayStyle = PlayStyle.STREAM_IN_HAND
    nertz_on_left: bool = True
    waste_in_row: bool = True
    """Otherwise it lies between the row and its player."""
    fans_to_lake: bool = False
    fans_waste: bool = False
    leans_in: bool = False
    mess: float = 0.2
    hunch_mm: float = 0.0
    """How far the shoulders are in front of the chair, all the time."""
    hovers: float = 0.0
    """The share of its waits that a free hand spends over the cards."""
    presses: float = 0.0
    """The share of plays that a finger holds down, for up to a second."""
    slides: float = 0.0
    """The share of plays that slide on after they land."""
    fidgets: float = 0.0
    """The share of its longer waits in which the seat straightens a column."""
    deal_delay_seconds: float = 0.0
    """How long it goes on shuffling after the others have begun to deal."""


@dataclass(frozen=True)
class StageSetting:
    """A table and the seats around it, clockwise. The seed decides every detail that is not named here."""

    seats: tuple[Habits, ...]
    round_table: bool = False
    dead_piles: DeadPiles = DeadPiles.KING_TURNED
    first_deal_filmed: bool = False
    seed: int = 0
    oval: float = 1.0
    """A round table's length, as a multiple of its width."""
    piles_touch: bool = False
    """Whether lake piles are started so close that their cards overlap."""
    sort: SortStyle | None = None
    """None sweeps the cards up uncounted, and only if another hand follows."""
    call_loudness: float = 1.0
    """A shout is 1, and a call that is spoken about `TALK_LOUDNESS`."""
    groan_loudness: float = 0.0
    """How loud the other seats are just after the call."""
    remarks_a_minute: float = 0.0


def any_setting(rng: np.random.Generator, seats: int, *, lifelike: bool = False) -> StageSetting:
    mess, teams = rng.uniform(0.1, 0.9), rng.random() < 0.12
    tidy = StageSetting(
        seats=tuple(_any_habits(rng, mess, teams) for _ in range(seats)),
        round_table=rng.random() < 0.3,
        dead_piles=list(DeadPiles)[rng.choice(len(DeadPiles))],
        first_deal_filmed=rng.random() < 0.4,
        seed=int(rng.integers(2**32)),
    )
    if not lifelike:
        return tidy
    habits = [_lifelike_habits(rng, own) for own in tidy.seats]
    if has_late_dealer := rng.random() < 0.3:
        late = rng.integers(seats)
        habits[late] = replace(habits[late], deal_delay_seconds=rng.uniform(10, 60))
    return replace(
        tidy,
        seats=tuple(habits),
        first_deal_filmed=has_late_dealer or tidy.first_deal_filmed,
        oval=rng.uniform(1.1, 1.4) if rng.random() < 0.6 else 1.0,
        piles_touch=rng.random() < 0.65,
        sort=(SortStyle.FACE_DOWN, SortStyle.FACE_UP, None)[rng.choice(3, p=(0.6, 0.3, 0.1))],
        call_loudness=TALK_LOUDNESS * rng.uniform(0.8, 1.3) if rng.random() < 0.35 else rng.uniform(0.5, 1),
        groan_loudness=rng.uniform(0.7, 1.7) * (rng.random() < 0.7),
        remarks_a_minute=rng.uniform(2, 14),
    )


def _any_habits(rng: np.random.Generator, mess: float, teams: bool) -> Habits:
    alone = (PlayStyle.STREAM_IN_HAND, PlayStyle.TWO_HANDS, PlayStyle.NERTZ_IN_HAND)[rng.choice(3, p=(0.72, 0.2, 0.08))]
    return Habits(
        style=PlayStyle.TEAM if teams else alone,
        nertz_on_left=rng.random() < 0.6,
        waste_in_row=rng.random() < 0.45,
        fans_to_lake=rng.random() < 0.15,
        fans_waste=rng.random() < 0.3,
        leans_in=rng.random() < 0.3,
        mess=float(np.clip(rng.normal(mess, 0.15), 0, 1)),
    )


def _lifelike_habits(rng: np.random.Generator, tidy: Habits) -> Habits:
    return replace(
        tidy,
        waste_in_row=tidy.waste_in_row and rng.random() < 0.5,
        hunch_mm=rng.uniform(40, 220),
        hovers=rng.uniform(0.1, 0.9),
        presses=rng.uniform(0, 0.6),
        slides=rng.uniform(0, 0.6),
        fidgets=rng.uniform(0, 0.2),
        deal_delay_seconds=rng.exponential(2.5),
    )
