"""Each setting of the rules: what it means, which values it takes, and how it is written."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from nertz_engine.errors import InputError, quoted
from nertz_engine.rules import BUILT_IN, Handicap, Rules
from nertz_engine.text import suggest

MAX_SEATS = 12
"""In a whole game, through which players may come and go."""

MAX_COLUMNS = 8

Value = bool | int | str


@dataclass(frozen=True, slots=True)
class Setting:
    meaning: str
    values: range | tuple[str, ...] | None = None
    """None for true or false."""


_POINTS = range(101)
_PENALTY = range(-100, 1)

SETTINGS = {
    "lake_card": Setting("Points for each own card in the lake", _POINTS),
    "nertz_card": Setting("Points for each card left in the Nertz pile", _PENALTY),
    "call_bonus": Setting("Points for calling first; a dead heat shares them", _POINTS),
    "king_bonus": Setting("Extra points for each own king in the lake", _POINTS),
    "target": Setting("The total that ends the game", range(1, 100_001)),
    "hands": Setting("End after this many hands instead; 0 plays to the target", range(1001)),
    "nertz_pile": Setting("Cards dealt to the Nertz pile", range(1, 41)),
    "columns": Setting("River columns", range(1, MAX_COLUMNS + 1)),
    "last_card": Setting("A card on its way at the call may land"),
    "slots_after_call": Setting("Slots that take a Nertz card after the call", ("stay_open", "end_slot", "open_slot")),
    "stream_turn": Setting("Stream cards turned at a time", range(1, 6)),
    "burn_alone": Setting("A seat may burn a card by itself"),
    "nertz_burn_after": Setting("Stream burns in a row before a Nertz burn; 0 for never", range(21)),
    "warm_up_required": Setting("Remind the table to mark the first hand as a warm-up"),
    "stacking": Setting("Several cards may go to the lake at once"),
    "slide_behind": Setting("When a card may go behind a column", ("with_slot", "always", "never")),
    "hold_nertz_card": Setting("A Nertz card that fits the lake may be held back"),
    "lake_dead_heat": Setting("A tie for a lake pile: the table decides, or both count", ("table", "both")),
    "premature_nertz": Setting("Points proposed for a premature Nertz", _PENALTY),
    "false_timeout": Setting("Points proposed for a false timeout", _PENALTY),
    "cheating": Setting("Points proposed for any other foul; 0 leaves it to the table", _PENALTY),
    "shady_play": Setting("Note quick Nertzes three hands running"),
}
_HANDICAPS = {key: SETTINGS[key] for key in ("nertz_pile", "stream_turn")}
_HANDICAPS["head_start"] = Setting("The total with which a seat starts", range(1, 1001))

_BOOLEANS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)


def with_setting(rules: Rules, key: str, typed: object) -> Rules:
    key = normal(key)
    if key not in SETTINGS:
        raise InputError(f"There is no setting {quoted(key)}: {suggest(key, [*SETTINGS, 'base', 'handicaps'])}")
    change: dict[str, Any] = {key: _checked(key, typed)}
    return replace(rules, **change)


def with_handicap(rules: Rules, seat: int, key: str, typed: object) -> Rules:
    key = normal(key)
    if key not in _HANDICAPS:
        raise InputError(f"{quoted(key)} is not a handicap: {suggest(key, _HANDICAPS)}")
    by_seat = {handicap.seat: handicap for handicap in rules.handicaps}
    change: dict[str, Any] = {key: _checked(key, typed)}
    by_seat[seat] = replace(by_seat.get(seat, Handicap(seat)), **change)
    return replace(rules, handicaps=tuple(by_seat[seat] for seat in sorted(by_seat)))


def base_of(rules: Rules) -> Rules:
    """The built-in rules of the same name, or else those from which these differ least."""
    if rules.name in BUILT_IN:
        return BUILT_IN[rules.name]
    return min(BUILT_IN.values(), key=lambda base: len(changes(rules, base)))


def changes(rules: Rules, base: Rules) -> dict[str, Value]:
    return {key: getattr(rules, key) for key in SETTINGS if getattr(rules, key) != getattr(base, key)}


def handicaps(rules: Rules) -> list[tuple[int, str, int]]:
    return [(h.seat, key, getattr(h, key)) for h in rules.handicaps for key in _HANDICAPS if getattr(h, key)]


def normal(word: str) -> str:
    """A keyword in its one spelling: lower case, with underscores for hyphens and spaces."""
    return word.strip().lower().replace("-", "_").replace(" ", "_")


def _checked(key: str, typed: object) -> Value:
    values = (SETTINGS | _HANDICAPS)[key].values
    refusal = f"{key} cannot be {quoted(str(typed).lower() if isinstance(typed, bool) else typed)}"
    if values is None:
        if (boolean := _BOOLEANS.get(str(typed).strip().lower())) is None:
            raise InputError(f"{refusal}: {suggest(str(typed), ('true', 'false'))}")
        return boolean
    if isinstance(values, tuple):
        if normal(str(typed)) not in values:
            raise InputError(f"{refusal}: {suggest(str(typed), values)}")
        return normal(str(typed))
    number, span = _whole_number(typed), f"a whole number from {values[0]} to {values[-1]}"
    if number is None:
        raise InputError(f"{refusal}: give {span}.")
    if number not in values:
        nearest = -number if -number in values and values is _PENALTY else min(max(number, values[0]), values[-1])
        raise InputError(f"{refusal}: it takes {span}, so the nearest is {nearest}.")
    return number


def _whole_number(typed: object) -> int | None:
    with suppress(ValueError):
        if (number := float(str(typed))).is_integer():
            return int(number)
    return None
