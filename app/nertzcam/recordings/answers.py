"""Read the file in which people answer the referee's questions."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from nertz_engine import DECK, Game, InputError
from nertz_engine.errors import quoted
from nertz_engine.text import LOOK_ALIKES, lines_of, read_text
from nertz_vision.inference import Answer
from nertzcam.record import counts

Answers = dict[tuple[int, int], Answer]
"""Each answer by its hand, counting from 0, and its seat."""

_MAX_BYTES = 100_000
_EXAMPLE = "hand 1 seat 0 lake 13 nertz 4"
_PHRASE = re.compile(r" ?(?:(hand|seat|lake|nertz) ?(\d{1,3}\b|\?|don't know)|(called)\b)")
_NO_CALL = re.compile(r"(?:hand ?([1-9]\d{0,2}) )?no call")


@dataclass
class AnswerSheet:
    seats: Answers = field(default_factory=dict)
    uncalled: set[int] = field(default_factory=set)
    """The hands, counting from 0, in which no one called."""


def read_answers(path: Path) -> AnswerSheet:
    sheet = AnswerSheet()
    for number, line in enumerate(lines_of(read_text(path, _MAX_BYTES).translate(LOOK_ALIKES)), 1):
        if words := " ".join(re.sub("[,:;=.]", " ", line.partition("#")[0].lower()).split()):
            try:
                _add(sheet, words)
            except ValueError as error:
                raise InputError(f"Line {number} of {path} {error}; write it as in `{_EXAMPLE}`.") from None
    if not (sheet.seats or sheet.uncalled):
        raise InputError(f"{path} holds no answers; write one as in `{_EXAMPLE}`, and save the file.")
    return sheet


def answered(game: Game, sheet: AnswerSheet) -> Game:
    """Check the sheet against the game, and apply its hands with no call.

    The referee that produced `game` must have been told `sheet.seats` already.
    """
    for hand, seat in sheet.seats:
        if hand >= len(game.hands) or seat not in game.hands[hand].seats:
            raise InputError(
                f"An answer is about seat {seat} in hand {hand + 1}, which the recording does not have; "
                "use the numbers that `score` printed."
            )
    hands = list(game.hands)
    for hand in sheet.uncalled:
        if hand >= len(hands):
            raise InputError(f"The recording has no hand {hand + 1}; use the numbers that `score` printed.")
        hands[hand] = counts.with_callers(hands[hand], counts.HandAnswers(callers=()), game.rules)
    return replace(game, hands=tuple(hands))


def _add(sheet: AnswerSheet, words: str) -> None:
    if no_call := _NO_CALL.fullmatch(words):
        sheet.uncalled.add(int(no_call[1] or 1) - 1)
    else:
        _add_seat(sheet.seats, words)
    if any(answer.called and hand in sheet.uncalled for (hand, _), answer in sheet.seats.items()):
        raise ValueError("gives one hand both a caller and no call")


def _add_seat(answers: Answers, words: str) -> None:
    if rest := _PHRASE.sub("", words):
        raise ValueError(f"has {quoted(rest.strip())}, which is no part of an answer")
    phrases = _PHRASE.findall(words)
    if twice := [name for name, times in Counter(name or called for name, _, called in phrases).items() if times > 1]:
        raise ValueError(f"has `{twice[0]}` twice, and each seat needs a line of its own")
    said = {name: int(value) for name, value, _ in phrases if value.isdecimal()}
    if "seat" not in said or said.get("hand") == 0:
        raise ValueError("needs a seat, and a hand from 1 up")
    if max(said.get("lake", 0), said.get("nertz", 0)) > len(DECK):
        raise ValueError("counts more cards than a deck has")
    key = said.get("hand", 1) - 1, said["seat"]
    before = answers.get(key, Answer())
    called = before.called or any(called for _, _, called in phrases)
    if called and any(other.called and hand == key[0] and seat != key[1] for (hand, seat), other in answers.items()):
        raise ValueError("names a second caller for one hand")
    answers[key] = Answer(said.get("lake", before.lake), said.get("nertz", before.nertz_left), called)
