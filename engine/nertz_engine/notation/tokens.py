"""One line of the notation as a queue of tokens, and the values that a token can hold."""

import re
from collections import deque
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn, TypeVar

from nertz_engine.cards import DECK, Card
from nertz_engine.errors import InputError, quoted
from nertz_engine.events import Cards
from nertz_engine.places import Column, Lake, Pile
from nertz_engine.record import Seat
from nertz_engine.settings import normal
from nertz_engine.text import LOOK_ALIKES, suggest
from nertz_engine.verdicts import Foul

T = TypeVar("T")

UNREAD = "?"
SLOT = "-"
UNSEEN = "*"
QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb'

_TOKEN = re.compile(
    rf"""
      [{QUOTES}] (?P<text> (?: \\. | [^{QUOTES}\\] )* ) [{QUOTES}]
    | (?P<comment> \# .* )
    | (?P<open> [{QUOTES}] )
    | (?P<word> (?: [^\s,;\#{QUOTES}] | (?<=\d),(?=\d) )+ )  # A comma between digits is a decimal one.
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|(["\\]))')
_TIME = r"(-?)(?:(?:(\d{1,4}):)?(\d{1,4}):(?=[0-5]\d(?!\d)))?(\d{1,10}(?:[.,]\d{1,20})?)s?"
_PIXELS = r"-?\d{1,9}(\.\d{1,20})?(e-\d{1,3})?"
_PLACE = re.compile(r"(?:(?P<seat>.+):)?r(?P<column>[1-9]\d?|\?)|l(?P<pile>-?\d{1,9}|\?)")
_PILES = {pile.value: pile for pile in Pile}


class _Token(NamedTuple):
    text: str
    keyword: str = ""
    """The text in a keyword's one spelling; empty for a quotation."""


class Tokens:
    """The unread part of one line.

    Each method takes a value from the front of it, or raises `InputError` saying what should be there.
    """

    def __init__(self, line: str, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self._tokens: deque[_Token] = deque()
        for match in _TOKEN.finditer(line):
            if match["open"]:
                raise InputError("A quotation is not closed: end it with a double quote.")
            if match["text"] is not None:
                self._tokens.append(_Token(_ESCAPE.sub(_unescape, match["text"])))
            elif word := (match["word"] or "").translate(LOOK_ALIKES):
                self._tokens.append(_Token(word, normal(word)))

    def __bool__(self) -> bool:
        return bool(self._tokens)

    @property
    def next(self) -> str:
        """The next word as a keyword; empty at the end of the line or before a quotation."""
        return self._tokens[0].keyword if self._tokens else ""

    @property
    def is_long(self) -> bool:
        """Whether the next word has too many letters to be meant for a card."""
        return len(self.next) >= 3 and self.next[:3].isalpha()

    @property
    def is_seat(self) -> bool:
        return self._seat_called(self._typed) is not None

    @property
    def is_quotation(self) -> bool:
        return bool(self._tokens) and not self.next

    def skip(self, *keywords: str) -> bool:
        """Take the next word if it is one of these."""
        if found := self.next in keywords:
            self._tokens.popleft()
        return found

    def after(self, keyword: str, read: Callable[[], T]) -> T | None:
        """The value that follows `keyword`, if that is the next word."""
        return read() if self.skip(keyword) else None

    def maybe(self, read: Callable[[], T]) -> T | None:
        """A value of one word, if the next word is one."""
        with suppress(InputError):
            return read()
        return None

    def end(self, *also_possible: str) -> None:
        """Refuse anything that is left on the line."""
        if self._tokens:
            word = self._tokens[0].text
            remedy = suggest(word, also_possible) if also_possible else "remove it, or put # before a comment."
            raise InputError(f"{quoted(word)} does not belong there: {remedy}")

    def refuse(self, wanted: str, remedy: str) -> NoReturn:
        found = f"{quoted(self._tokens[0].text)} is not {wanted}" if self._tokens else f"The line ends before {wanted}"
        raise InputError(f"{found}: {remedy}")

    def text(self, wanted: str) -> str:
        if not self._tokens:
            self.refuse(wanted, "add it.")
        return self._tokens.popleft().text

    def quotation(self) -> str:
        if not self.is_quotation:
            self.refuse("a quotation", "put the text in double quotes.")
        return self._tokens.popleft().text

    def keyword(self, wanted: str, known: Collection[str]) -> str:
        if (word := self.next) not in known:
            self.refuse(wanted, suggest(word, known))
        return self._take(word)

    def number(self) -> int:
        return int(self._matching(r"\d{1,3}", "a count", "write a whole number from 0 to 999.")[0])

    def points(self) -> int:
        return int(self._matching(r"[-+]?\d{1,4}", "a score", "write a whole number from -9999 to 9999.")[0])

    def pixels(self) -> float:
        return float(self._matching(_PIXELS, "a position", "write two numbers, as in `at 598 798.5`.")[0])

    def time(self) -> float:
        match = self._matching(_TIME, "a time", "write seconds, as in 73.9, or 1:13.9.")
        sign, hours, minutes, seconds = match.groups()
        total = int(hours or 0) * 3600 + int(minutes or 0) * 60 + float(seconds.replace(",", "."))
        return -total if sign else total

    def seat(self) -> int:
        if (seat := self._seat_called(self._typed)) is None:
            self.refuse("a seat", "write the number, or a name, from a `seat` line above.")
        return self._take(seat)

    def foul(self) -> Foul:
        return Foul(self.keyword("a foul", tuple(Foul)))

    def card(self) -> Card | None:
        if not self._tokens:
            self.refuse("a card", "write a rank and a suit, as in 10H.")
        return self._take(_card(self._tokens[0].text))

    def known_card(self) -> Card | None:
        """A card that may be left out, and so cannot be `?`."""
        return None if self.next == UNREAD else self.maybe(self.card)

    def several(self, read: Callable[[], T], until: Collection[str]) -> tuple[T, ...]:
        """The values up to one of those keywords, or to the end of the line."""
        values = []
        while self._tokens and self.next not in until:
            values.append(read())
        return tuple(values)

    def cards(self, until: Collection[str]) -> Cards:
        return _at_most_a_deck(self.several(self.card, until))

    def run(self, until: Collection[str]) -> Cards:
        """One card or more, leaving the place that follows them: the last word before one of `until`."""
        cards = [self.card()]
        while len(self._tokens) > 1 and not self._is_place():
            if self.next in until or self._tokens[1].keyword in until:
                break
            cards.append(self.card())
        return _at_most_a_deck(cards)

    def column(self) -> Cards | None:
        """A column's cards as one word, such as 9C/8D."""
        word = self.text("a column's cards")
        if word in (SLOT, UNSEEN):
            return () if word == SLOT else None
        return _at_most_a_deck([_card(card) for card in word.split("/")])

    def place(self) -> Pile | Column | Lake | None:
        if self.skip(UNREAD):
            return None
        if self.next in _PILES:
            return self._take(_PILES[self.next])
        if not (match := _PLACE.fullmatch(self._typed)):
            self.refuse("a place", "write nertz, waste, a column such as R2, a lake pile such as L1, or ?.")
        if match["pile"]:
            return self._take(Lake(None if match["pile"] == UNREAD else int(match["pile"])))
        if (seat := self._seat_called(match["seat"] or "")) is None and match["seat"]:
            self.refuse("a column", "start another seat's column with a seat named above, as in 1:R2.")
        return self._take(Column(None if match["column"] == UNREAD else int(match["column"]) - 1, seat))

    @property
    def _typed(self) -> str:
        return self._tokens[0].text.lower() if self._tokens else ""

    def _is_place(self) -> bool:
        return self.next in _PILES or bool(_PLACE.fullmatch(self._typed))

    def _matching(self, pattern: str, wanted: str, remedy: str) -> re.Match[str]:
        return self._take(re.fullmatch(pattern, self._typed) or self.refuse(wanted, remedy))

    def _take(self, value: T) -> T:
        self._tokens.popleft()
        return value

    def _seat_called(self, word: str) -> int | None:
        if re.fullmatch(r"\d{1,2}", word):
            return int(word) if int(word) < len(self._seats) else None
        name = word.casefold()
        seats = [number for number, seat in enumerate(self._seats) if name in map(str.casefold, seat.players)]
        return seats[0] if name and len(seats) == 1 else None


def _card(word: str) -> Card | None:
    return None if word == UNREAD else Card.parse(word)


def _at_most_a_deck(cards: Sequence[Card | None]) -> Cards:
    if len(cards) > len(DECK):
        raise InputError(f"{len(cards)} cards are more than a deck: check the list.")
    return tuple(cards)


def _unescape(match: re.Match[str]) -> str:
    if match[2]:
        return match[2]
    code = int(match[1], 16)
    return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)  # Half a surrogate pair could not be printed.
