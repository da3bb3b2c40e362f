"""Film a staged game."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from nertz_datasets.art import Art
from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.film.painting.painter import Painter
from nertz_datasets.film.painting.recording import write_recording
from nertz_datasets.film.painting.sound import record
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.truth import TruthJson, truth_of
from nertz_datasets.paint import Image

Progress = Callable[[float], object]
"""A callback for the share of the work that is done, from 0 to 1."""


def film(path: Path, stage: StagedGame, look: FilmLook, art: Art, progress: Progress | None = None) -> TruthJson:
    """Write an MP4 file, and return its truth."""
    painter = Painter(stage, look, art)
    count = int(stage.seconds * look.fps)

    def frames() -> Iterator[Image]:
        for number in range(count):
            yield painter.paint(number / look.fps)
            if progress:
                progress((number + 1) / count)

    write_recording(path, look, frames(), record(stage, np.random.default_rng(look.seed)) if look.sound else None)
    return truth_of(stage, painter.aim.view, painter.aim.px_per_mm, painter.aim.moved)
