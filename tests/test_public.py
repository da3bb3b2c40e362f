"""What a release promises to keep. Lines may be added to `fixtures/public.txt`, but never changed or removed."""

import csv
import inspect
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path

import typer

import nertz_engine
from nertzcam.commands.cli import COMMANDS
from nertzcam.output.game_json import report
from nertzcam.store.files.exports import EXPORTS, all_hands_csv
from nertzcam.store.statistics.player_records import PlayerRecord
from nertzcam.store.statistics.summary import GameSummary, SeatSummary

TESTS = Path(__file__).parent


def commands():
    for function in COMMANDS:
        app = typer.Typer(add_completion=False)
        app.command()(function)
        command = function.__name__.rstrip("_")
        yield f"command {command}"
        for parameter in typer.main.get_command(app).params:
            yield from (f"command {command} {name}" for name in parameter.opts if name.startswith("-"))


def engine():
    for name in nertz_engine.__all__:
        thing = getattr(nertz_engine, name)
        if inspect.isclass(thing) and issubclass(thing, Enum):
            yield from (f"engine {name}.{member.name} = {member.value}" for member in thing)
        elif inspect.isfunction(thing) or (inspect.isclass(thing) and is_dataclass(thing)):
            yield from (f"engine {name} {n}: {word}" for n, word in enumerate(inspect.signature(thing).parameters))
        else:
            yield f"engine {name}"
        for member, value in vars(thing).items() if inspect.isclass(thing) else ():
            if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                yield f"engine {name}.{member}"


def paths(value, path):
    if isinstance(value, dict):
        return {inner for key, item in value.items() for inner in paths(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {inner for item in value for inner in paths(item, f"{path}[]")}
    return {path}


def formats():
    for file in sorted((TESTS / "engine" / "fixtures").glob("format-*.nertz")):
        result = nertz_engine.judge_game(nertz_engine.read_game(file))
        yield from paths(report(result, heard=[1.0]), "json game")
    columns, *_ = csv.reader(EXPORTS["csv"].write(result).removeprefix("\ufeff").splitlines())
    yield from (f"csv {number}: {column}" for number, column in enumerate(columns))
    all_columns = all_hands_csv([]).removeprefix("\ufeff").splitlines()
    yield from (f"csv of all hands {number}: {column}" for number, column in enumerate(next(csv.reader(all_columns))))
    for model in (GameSummary, SeatSummary, PlayerRecord):
        yield from (f"api {model.__name__}.{field}" for field in model.model_fields)


def test_every_promise_is_kept_and_none_is_made_by_accident():
    promised = (TESTS / "fixtures" / "public.txt").read_text().splitlines()
    assert {*commands(), *engine(), *formats()} == set(promised)
