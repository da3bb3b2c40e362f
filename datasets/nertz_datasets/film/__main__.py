"""`python -m nertz_datasets.film FOLDER` films random games, each as NAME.mp4 with its truth in NAME.json."""

import json
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from rich.console import Console
from rich.progress import Progress

from nertz_datasets.art import Art
from nertz_datasets.film import FilmLook, any_look, film
from nertz_datasets.film.staging.games import any_stage
from nertz_datasets.film.staging.moment import PileKind
from nertz_datasets.film.staging.stage import StagedGame
from nertz_engine import Foul, InputError

_USUAL_CHEATS = (Foul.SLIDE_UNDER, Foul.SLIDE_UNDER, Foul.ILLEGAL_LAKE, Foul.ILLEGAL_RIVER)
_LONGEST_TIDY_SECONDS = 180

app = typer.Typer(add_completion=False)


@app.command()
def film_games(
    folder: Annotated[Path, typer.Argument(help="Where to write the films.")],
    seed: Annotated[int, typer.Option(min=0, help="The first game's seed; the others count up from it.")] = 0,
    games: Annotated[int, typer.Option(min=1, help="How many games to film.")] = 1,
    art: Annotated[Path | None, typer.Option(help="A folder of art.", show_default="drawn art")] = None,
    seats: Annotated[int | None, typer.Option(min=2, max=6, help="How many seats.", show_default="any")] = None,
    hands: Annotated[int, typer.Option(min=1, help="How many hands in each game.")] = 1,
    lifelike: Annotated[
        bool, typer.Option("--lifelike/--tidy", help="Whether people and the camera are as unruly as real ones.")
    ] = False,
    longest: Annotated[
        float | None,
        typer.Option(min=1, help="The most seconds that a hand may last.", show_default="180, or 480 if lifelike"),
    ] = None,
    cheat: Annotated[
        list[Foul] | None,
        typer.Option(metavar="FOUL", help="A foul to plant in each hand; may be repeated.", show_default="a few"),
    ] = None,
    honest: Annotated[bool, typer.Option("--honest", help="Plant no fouls.")] = False,
    spreads: Annotated[bool, typer.Option("--spreads", help="Every seat lays its cards out at the end.")] = False,
    size: Annotated[tuple[int, int], typer.Option(metavar="WIDTH HEIGHT", help="In pixels.")] = (1920, 1080),
    fps: Annotated[int, typer.Option(help="Frames a second.")] = 15,
    px_per_mm: Annotated[float | None, typer.Option(help="The scale.", show_default="to fit the seats")] = None,
    tilt: Annotated[float | None, typer.Option(help="Degrees from overhead, up to 55.", show_default="any")] = None,
) -> None:
    """Film random games of Nertz, each as NAME.mp4 with its truth in NAME.json."""
    library, cheats = Art(art), () if honest else cheat or _USUAL_CHEATS
    longest = longest or (math.inf if lifelike else _LONGEST_TIDY_SECONDS)
    for number in range(seed, seed + games):
        for_stage, for_look = np.random.default_rng(number).spawn(2)
        look = replace(any_look(for_look, lifelike=lifelike), size=size, fps=fps, px_per_mm=px_per_mm)
        look = look if tilt is None else replace(look, tilt_degrees=tilt)
        stage = any_stage(
            for_stage, seats=seats, hands=hands, cheats=cheats, longest_seconds=longest, lifelike=lifelike
        )
        if spreads:
            stage.lay_out(dict.fromkeys(range(len(stage.layout.mats)), (PileKind.NERTZ, PileKind.LAKE)))
        _write(folder / f"game-{number}.mp4", stage, look, library)


def _write(video: Path, stage: StagedGame, look: FilmLook, art: Art) -> None:
    video.parent.mkdir(parents=True, exist_ok=True)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(video.name, total=1)
        truth = film(video, stage, look, art, lambda share: progress.update(task, completed=share))
    video.with_suffix(".json").write_text(json.dumps(truth) + "\n")
    print(video)


if __name__ == "__main__":
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(str(error))
