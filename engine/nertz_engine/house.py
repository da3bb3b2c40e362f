"""House rules in a TOML file."""

import json
import os
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from nertz_engine.errors import InputError, quoted
from nertz_engine.rules import BUILT_IN, Rules, built_in
from nertz_engine.settings import MAX_SEATS, SETTINGS, base_of, handicaps, normal, with_handicap, with_setting
from nertz_engine.text import LOOK_ALIKES, lines_of, read_text, suggest

FORMAT = 1
_MAX_BYTES = 64_000
_MAX_DOTS = 200  # The memory that `tomllib` needs for dotted keys grows with the square of their dots.
_DEFAULT_NAME = "house"


def load_rules(name_or_path: str | os.PathLike[str]) -> Rules:
    """The rules called `casual` or `nna`, or those in a house rules file."""
    typed = os.fspath(name_or_path)
    if typed.lower() in BUILT_IN:
        return built_in(typed)
    if Path(typed).stem == typed and not os.path.lexists(typed):
        raise InputError(f"{quoted(typed)} is neither a file nor built-in rules: {suggest(typed, BUILT_IN)}")
    text = read_text(typed, _MAX_BYTES)
    try:
        return _rules_from(_parse(text))
    except InputError as error:
        raise InputError(f"{quoted(typed, limit=200)}: {error}") from None


def write_rules(rules: Rules) -> str:
    """Every setting with its meaning, as a file that `load_rules` reads back."""
    lines = [f"format = {FORMAT}", f"name = {_toml(rules.name)}", f"base = {_toml(base_of(rules).name)}", ""]
    for key, setting in SETTINGS.items():
        choices = f" ({', '.join(setting.values)})" if isinstance(setting.values, tuple) else ""
        lines.append(f"{f'{key} = {_toml(getattr(rules, key))}':<31} # {setting.meaning}{choices}")
    if rules.handicaps:
        lines += ["", "[handicaps]", *(f"{seat}.{key} = {value}" for seat, key, value in handicaps(rules))]
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _parse(text: str) -> dict[str, Any]:
    """Read the text as it stands, so that a name keeps its curly quotes; failing that, with them straightened."""
    lines = lines_of(text)
    if sum(line.count(".") for line in lines if not line.lstrip().startswith("#")) > _MAX_DOTS:
        raise InputError(f"Its settings have over {_MAX_DOTS} dots: write one setting a line.")
    text = "\n".join(lines)
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(text.translate(LOOK_ALIKES))
    except (ValueError, RecursionError) as error:
        cause = quoted(error, limit=100)[1:-1] if isinstance(error, tomllib.TOMLDecodeError) else "Not TOML"
        raise InputError(f'{cause}: write one setting a line, as in target = 150 or base = "nna".') from None


def _rules_from(table: dict[str, Any]) -> Rules:
    settings = {normal(key): value for key, value in table.items()}
    if len(settings) < len(table):
        raise InputError("A setting is given twice, in two spellings: keep one.")
    if not settings:
        raise InputError("It has no settings: `nertzcam rules` prints a file to start from.")
    if str(version := settings.pop("format", FORMAT)) != str(FORMAT):
        raise InputError(f"It is in format {quoted(version)}, and this program reads format {FORMAT}: upgrade it.")
    name = str(settings.pop("name", _DEFAULT_NAME))
    base = built_in(str(settings.pop("base", name if name in BUILT_IN else "casual")).strip())
    rules = replace(base, name=name)
    for seat, handicap in _handicaps(settings.pop("handicaps", {})):
        for key, value in handicap.items():
            rules = with_handicap(rules, seat, key, value)
    for key, value in settings.items():
        rules = with_setting(rules, key, value)
    # A report must not pass changed rules off as built-in ones.
    namesake = BUILT_IN.get(name.strip().lower(), rules)
    return rules if replace(namesake, name=name) == rules else replace(rules, name=_DEFAULT_NAME)


def _handicaps(table: object) -> list[tuple[int, dict[str, Any]]]:
    seats = {str(seat): seat for seat in range(MAX_SEATS)}
    if not isinstance(table, dict) or not all(key in seats and isinstance(v, dict) for key, v in table.items()):
        raise InputError("A handicap starts with a seat's number: put [handicaps] last, then as in 0.nertz_pile = 10.")
    return [(seats[key], handicap) for key, handicap in table.items()]
