"""A short, tidy game with one slide-under in it, which needs no art from outside the project."""

from dataclasses import replace
from pathlib import Path

from nertz_datasets.art import Art
from nertz_datasets.bots import BotHand, play_hand
from nertz_datasets.film.filming import Progress, film
from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.film.staging.setting import Habits, StageSetting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.truth import TruthJson
from nertz_engine import CASUAL, Foul

# About one deal in a thousand gives two seats so quick a Nertz. The tests say if a change to the bots loses it.
_HAND_SEED = 2699
_SETTING = StageSetting(seats=(Habits(mess=0.2), Habits(mess=0.25)), seed=5)
DEMO_LOOK = FilmLook(size=(1280, 720), fps=15, px_per_mm=1.25, harsh_light=0.15, noise=1.0, seed=85)


def film_demo(path: Path, progress: Progress | None = None) -> TruthJson:
    """Write the demo as an MP4 file, and return its truth."""
    return film(path, stage_demo(), DEMO_LOOK, Art(), progress)


def stage_demo() -> StagedGame:
    return StagedGame([play_demo()], CASUAL, _SETTING)


def play_demo() -> BotHand:
    """The hand without its last play, which lands 0.2 s before the call: so close that the referee would ask."""
    hand = play_hand(_HAND_SEED, seats=2, rules=CASUAL, cheats=[Foul.SLIDE_UNDER])
    actions, events = hand.actions, hand.record.events
    record = replace(hand.record, events=(*events[:-2], events[-1]))
    return replace(hand, record=record, actions=(*actions[:-2], actions[-1]))
