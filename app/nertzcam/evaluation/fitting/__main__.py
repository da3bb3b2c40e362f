"""Fit `costs.json` to simulated hands, films and recordings that people have checked."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import InputError
from nertz_vision.inference import Referee
from nertz_vision.inference.costs import COSTS, PATH
from nertzcam.evaluation.fitting.calibration import calibration_table
from nertzcam.evaluation.fitting.examples import examples_in
from nertzcam.evaluation.fitting.regression import TrainingExample, fit
from nertzcam.evaluation.trials import KnownGame, games_in, read_games, simulated
from nertzcam.output.progress import progress_bar

_MILD_NOISE = 0.3


def fit_costs(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(help="Bundles, or recordings with their truth in NAME.json.", show_default=False),
    ] = None,
    hard: Annotated[int, typer.Option(min=0, help="How many long, unruly and badly read hands to simulate.")] = 160,
    mild: Annotated[int, typer.Option(min=0, help="How many well read hands to simulate, some with a gap.")] = 100,
    out: Annotated[Path, typer.Option(help="Where to write the costs.", show_default="those in use")] = PATH,
) -> None:
    """Move each cost from its present value towards the one that best explains hands with known truth."""
    paths = [path for folder in folders or () for path in games_in(folder)]
    examples = defaultdict[str, list[TrainingExample]](list)
    with progress_bar() as bar:
        games = bar.track(_games(paths, hard, mild), len(paths) + hard + mild, description="Refereeing")
        for truth, rules, sightings in games:
            for example in examples_in(truth, Referee(rules), sightings):
                examples[example.decision].append(example)
    print("How often the likeliest option was right, by the chance that it had before this fit:")
    print(calibration_table(examples, COSTS))
    costs = {decision: fit(examples[decision], old) if decision in examples else old for decision, old in COSTS.items()}
    out.write_text(json.dumps(costs, indent=2) + "\n")


def _games(paths: list[Path], hard: int, mild: int) -> Iterator[KnownGame]:
    """Seeds from 1000 up are kept for measuring."""
    yield from read_games(paths)
    for seed in range(hard):
        yield simulated(seed, 1.0, lifelike=True)
    for seed in range(200, 200 + mild):
        yield simulated(seed, _MILD_NOISE, lifelike=seed % 2 == 0, with_gap=seed % 3 == 0)


if __name__ == "__main__":
    try:
        typer.run(fit_costs)
    except (InputError, OSError) as error:
        raise SystemExit(f"nertzcam: {error}") from None
