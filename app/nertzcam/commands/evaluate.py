"""`nertzcam evaluate`: measure the referee."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import InputError
from nertzcam.commands.options import AsJson


def evaluate(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Bundles, or recordings with their truth in NAME.json.", show_default="simulated hands"),
    ] = None,
    hands: Annotated[int, typer.Option(min=1, max=100_000, help="How many hands to simulate.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="The first hand's seed; the others count up from it.")] = 0,
    noise: Annotated[float, typer.Option(min=0, max=4, help="How often cards are misread, as a multiple.")] = 1.0,
    lifelike: Annotated[
        bool, typer.Option("--lifelike", help="Simulate long, unruly hands, with people in the camera's way.")
    ] = False,
    spreads: Annotated[
        bool, typer.Option("--spreads", help="Simulated seats that are asked lay their cards out, and do not answer.")
    ] = False,
    causes: Annotated[
        bool, typer.Option("--causes", help="Say how many simulated seats would be exact without each cause of error.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure how often the referee is right, on recordings with known truth or on simulated hands."""
    from nertzcam.evaluation.causes import exact_by_cause
    from nertzcam.evaluation.marking import Marks, figures
    from nertzcam.evaluation.trials import games_in, read_games, simulated_trial, trial
    from nertzcam.output.progress import progress_bar

    if folder and (causes or spreads):
        raise InputError(f"--{'causes' if causes else 'spreads'} is for simulated hands; leave out the folder.")
    if causes:
        with progress_bar() as bar:
            seeds = bar.track(range(seed, seed + hands), description="Refereeing")
            _print(exact_by_cause(seeds, noise, lifelike=lifelike), as_json)
        return
    if folder:
        paths = games_in(folder)
        trials, total = (trial(*game) for game in read_games(paths)), len(paths)
    else:
        numbers, total = range(seed, seed + hands), hands
        trials = (simulated_trial(number, noise, lifelike=lifelike, spreads=spreads) for number in numbers)
    marks = Marks()
    with progress_bar() as bar:
        for one in bar.track(trials, total, description="Refereeing"):
            marks.update(one)
    _print(figures(marks), as_json)


def _print(results: dict[str, float], as_json: bool) -> None:
    lines = (f"{name.replace('_', ' '):36}{value:g}" for name, value in results.items())
    print(json.dumps(results) if as_json else "\n".join(lines))
