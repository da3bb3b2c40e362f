"""What the simulator hides and hears of a lifelike game."""

import math
from itertools import islice

import numpy as np

from nertz_datasets.bots import play_hand
from nertz_datasets.film.demo import play_demo
from nertz_datasets.film.staging.setting import Habits, StageSetting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.viewpoint import Viewpoint
from nertz_engine import CASUAL
from nertz_vision.media.sound import Loudness
from nertz_vision.sightings import Cover
from nertzcam.evaluation.noise import Noise
from nertzcam.evaluation.simulation import Simulation


def sightings(stage, kind, viewpoint=None):
    simulation = Simulation(stage, Noise(np.random.default_rng(0), 0), sound=True, viewpoint=viewpoint)
    return (seen for seen in simulation.sightings() if isinstance(seen, kind))


def test_more_is_hidden_from_behind_a_player_than_from_overhead():
    stage = StagedGame([play_hand(1, 2)], CASUAL, StageSetting((Habits(hunch_mm=200),) * 2))
    bearing = np.angle(stage.layout.mats[0].frame.at)
    overhead, behind = (
        next(islice(sightings(stage, Cover, Viewpoint(math.radians(tilt), bearing, 2400)), 4, None)).cells.mean()
        for tilt in (0, 50)
    )
    assert behind > 2 * overhead > 0


def test_the_loudest_moment_is_a_groan_and_not_a_spoken_call():
    stage = StagedGame([play_demo()], CASUAL, StageSetting((Habits(),) * 2, call_loudness=0.15, groan_loudness=1.6))
    call = stage.hands[0].call.t
    heard = [(one.t - call, one.decibels) for one in sightings(stage, Loudness)]
    room, word, groan = (
        np.sort([decibels for after, decibels in heard if start <= after < end])[-3:].mean()
        for start, end in ((-0.5, 0), (0, 0.5), (0.6, 2.4))
    )
    assert room + 3 < word < groan - 12
