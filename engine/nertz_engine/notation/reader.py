"""Reading a game. A faulty line is recorded and passed over, so that one reading reports them all."""

import os
from collections.abc import Sequence
from dataclasses import replace

from nertz_engine.errors import InputError
from nertz_engine.notation import FORMAT
from nertz_engine.notation.hands import HandReader
from nertz_engine.notation.tokens import Tokens
from nertz_engine.record import Game, Seat
from nertz_engine.rules import CASUAL, built_in
from nertz_engine.settings import MAX_SEATS, with_handicap, with_setting
from nertz_engine.text import lines_of, read_text, suggest

_MAX_SIZE = 10_000_000
_MAX_LINES = 200_000
_MAX_LINE_LENGTH = 5_000
_MAX_HANDS = 1_000
_MAX_LINES_A_HAND = 5_000

_GAME_LINES = ("rules", "set", "handicap", "seat")
_HAND_LINES = {"deal": HandReader.deal, "count": HandReader.count, "ruling": HandReader.ruling, "undo": HandReader.undo}


class NotationError(InputError):
    """A game has faulty lines. `faults` holds the number of each, from 1, and what is wrong with it."""

    def __init__(self, faults: Sequence[tuple[int, str]]) -> None:
        self.faults = tuple(faults)
        (line, fault), *others = faults
        numbers = ", ".join(str(number) for number, _ in others[:10]) + (", ..." if others[10:] else "")
        super().__init__(f"Line {line}: {fault}" + (f" Other faulty lines: {numbers}." if others else ""))


class _TooLargeError(InputError):
    """The game is over a limit, so reading stops: every later line would have the same fault."""


def read_game(path: str | os.PathLike[str]) -> Game:
    """Read a file in the notation, in whichever of the usual encodings it was saved."""
    return parse_game(read_text(path, _MAX_SIZE))


def parse_game(text: str) -> Game:
    """Read a game in the notation, or raise `NotationError` with every faulty line."""
    if len(text) > _MAX_SIZE or len(lines := lines_of(text)) > _MAX_LINES:
        raise InputError(f"A game may have {_MAX_LINES:,} lines and {_MAX_SIZE:,} characters: split this one.")
    reader, faults = _GameReader(), []
    for number, line in enumerate(lines, 1):
        try:
            reader.read(line)
        except InputError as error:
            faults.append((number, str(error)))
            if not reader.format or isinstance(error, _TooLargeError):
                break
    if not faults and not reader.format:
        faults.append((1, f"The game is empty: its first line must be `nertz {FORMAT}`."))
    if faults:
        raise NotationError(faults)
    return Game(tuple(reader.seats), tuple(hand.hand() for hand in reader.hands), reader.rules)


class _GameReader:
    def __init__(self) -> None:
        self.format = 0  # Until the first line is read.
        self.rules = CASUAL
        self.seats: list[Seat] = []
        self.hands: list[HandReader] = []
        self._lines_in_hand = 0
        self._rules_begun = False

    def read(self, line: str) -> None:
        if len(line) > _MAX_LINE_LENGTH:
            raise InputError(f"The line is longer than the limit of {_MAX_LINE_LENGTH:,} characters: shorten it.")
        if not (tokens := Tokens(line, self.seats)):
            return
        if not self.format:
            self._open(tokens)
        elif tokens.skip("hand"):
            self._start_hand(tokens)
        elif tokens.next in _GAME_LINES:
            self._read_about_game(tokens)
        else:
            self._read_in_hand(tokens)
        tokens.end()

    def _open(self, tokens: Tokens) -> None:
        if not tokens.skip("nertz") or (version := tokens.maybe(tokens.number)) is None:
            raise InputError(f"This is not a game in the notation: its first line must be `nertz {FORMAT}`.")
        if not 1 <= version <= FORMAT:
            raise InputError(f"The game is in format {version}, and this program reads up to {FORMAT}: upgrade it.")
        self.format = version

    def _start_hand(self, tokens: Tokens) -> None:
        if len(self.hands) == _MAX_HANDS:
            raise _TooLargeError(f"A game may have {_MAX_HANDS:,} hands: split this one.")
        self.hands.append(HandReader(self.rules, self.format))
        self._lines_in_hand = 0
        self.hands[-1].heading(tokens)

    def _read_about_game(self, tokens: Tokens) -> None:
        keyword = tokens.keyword("a kind of line", _GAME_LINES)
        if keyword == "seat":
            self._add_seat(tokens)
            return
        if self.hands:
            raise InputError("The rules cannot change during a game: move this line above the first hand.")
        if keyword == "rules":
            if self._rules_begun:
                raise InputError("`rules` comes once, before any `set` or `handicap`: move or remove this line.")
            self.rules = built_in(tokens.text("the name of the rules"))
        elif keyword == "handicap":
            self.rules = with_handicap(self.rules, tokens.number(), tokens.text("a setting"), tokens.text("a value"))
        elif tokens.skip("name"):
            self.rules = replace(self.rules, name=tokens.text("a name"))
        else:
            key = tokens.text("a setting")
            tokens.skip("=")
            self.rules = with_setting(self.rules, key, tokens.text("a value"))
        self._rules_begun = True

    def _add_seat(self, tokens: Tokens) -> None:
        number = len(self.seats)
        if number == MAX_SEATS:
            raise InputError(f"A game may have {MAX_SEATS} seats in all: remove this one.")
        self.seats.append(Seat())  # Even from a faulty line, so that the lines which use this seat are not blamed too.
        if tokens.maybe(tokens.number) != number:
            raise InputError(f"Seats are numbered in order from 0: start this line with `seat {number}`.")
        players = tokens.several(lambda: tokens.text("a name"), until=["at"])
        self.seats[-1] = Seat(players, tokens.after("at", lambda: (tokens.pixels(), tokens.pixels())))
        if len(players) > 2:
            raise InputError("A seat has one player, or a team of two: put a name of several words in double quotes.")

    def _read_in_hand(self, tokens: Tokens) -> None:
        if tokens.next[:1].isalpha() and tokens.next not in _HAND_LINES:
            tokens.refuse("a time or a kind of line", suggest(tokens.next, ["hand", *_GAME_LINES, *_HAND_LINES]))
        if not self.hands:
            self.hands.append(HandReader(self.rules, self.format))
            raise InputError("This line is outside any hand: put a line with the word `hand` above it.")
        self._lines_in_hand += 1
        if self._lines_in_hand > _MAX_LINES_A_HAND:
            raise _TooLargeError(f"A hand may have {_MAX_LINES_A_HAND:,} lines: check that no `hand` line is missing.")
        if tokens.next in _HAND_LINES:
            _HAND_LINES[tokens.keyword("a kind of line", _HAND_LINES)](self.hands[-1], tokens)
        else:
            self.hands[-1].event(tokens)
