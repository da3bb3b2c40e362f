"""Where every card and arm is at any time in a bots' game, with no pixels."""

from nertz_datasets.film.staging.games import any_stage
from nertz_datasets.film.staging.moment import PileId, PileKind, PlacedCard, StagedMoment
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.viewpoint import Viewpoint, any_tilt_degrees, place_camera
from nertz_datasets.film.staging.voices import Shout

__all__ = [
    "PileId",
    "PileKind",
    "PlacedCard",
    "Shout",
    "StagedGame",
    "StagedMoment",
    "Viewpoint",
    "any_stage",
    "any_tilt_degrees",
    "place_camera",
]
