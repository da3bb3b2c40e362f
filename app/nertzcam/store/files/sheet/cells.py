"""The cells of a CSV file, and the numbers in them."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from nertz_engine import InputError
from nertz_engine.errors import quoted
from nertz_engine.text import LOOK_ALIKES

_NUMBER = re.compile(r"'?(?P<before>[-+(]?) ?(?P<digits>\d{1,9})(?:[.,]0{1,2})?(?P<after>[-)]?)")
_BOOLEANS = dict.fromkeys(("yes", "y", "true", "1", "x", "\N{CHECK MARK}"), True)
_BOOLEANS |= dict.fromkeys(("no", "n", "false", "0", "-"), False)
_STRAY_QUOTE = "a quotation mark is not closed where its cell ends; close it, or remove it."


class Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """The cells that are not empty, by column."""

    def number(self, column: str, bounds: range, remedy: str = "") -> int | None:
        if not (cell := self.cells.get(column)):
            return None
        if (number := number_in(cell)) is None or number not in bounds:
            wanted = f"give a whole number from {bounds[0]} to {bounds[-1]}{remedy}"
            raise refusal(self.line, f"{column} is {quoted(cell)}; {wanted}.")
        return number

    def boolean(self, column: str, if_empty: bool) -> bool:
        if not (cell := self.cells.get(column)):
            return if_empty
        if (boolean := _BOOLEANS.get(cell.casefold())) is None:
            raise refusal(self.line, f"{column} is {quoted(cell)}; write yes or no.")
        return boolean


def read_lines(text: str) -> list[Line]:
    """The lines that have something in them."""
    delimiter = max(",;\t|", key=text.count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, number = [], 1
    try:
        for cells in reader:
            # Between two stray quotation marks, whole rows read as one cell.
            if reader.line_num > number and any(_holds_a_row(cell, delimiter, len(cells)) for cell in cells):
                raise refusal(number, _STRAY_QUOTE)
            if any(tidied := [" ".join(cell.split()) for cell in cells]):
                lines.append(Line(number, tidied))
            number = reader.line_num + 1
    except csv.Error:
        raise refusal(number, _STRAY_QUOTE) from None
    return lines


def number_in(cell: str) -> int | None:
    if not (found := _NUMBER.fullmatch(plain(cell))):
        return None
    is_negative = found["before"] in ("-", "(") or found["after"] == "-"
    return -int(found["digits"]) if is_negative else int(found["digits"])


def plain(cell: str) -> str:
    """The cell with ordinary digits and signs in place of wide or typeset ones."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(LOOK_ALIKES)


def words_in(cell: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", plain(cell).casefold())


def refusal(line: int, fault: str) -> InputError:
    return InputError(f"line {line}: {fault}")


def _holds_a_row(cell: str, delimiter: str, width: int) -> bool:
    pieces = cell.split(delimiter)
    return len(pieces) >= width and any(re.match(r"\s*-?\d", piece) for piece in pieces[1:])
