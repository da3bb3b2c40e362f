"""A column of dates, as any spreadsheet writes one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil import parser

from nertz_engine import InputError
from nertz_engine.errors import quoted
from nertzcam.store.files.sheet.cells import plain, refusal

_IN_FIGURES = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([-/. ]) ?(\d\d?)[-/. ] ?(\d{4}|\d\d?)(?![\d:])")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_IN_WORDS = re.compile(rf"\d(st|nd|rd|th)?\W*(of )?{_MONTH}\b|\b{_MONTH}\W*\d", re.IGNORECASE)
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")  # A cell that has lost its format shows its days since the end of 1899.
_SERIAL_ZERO = datetime(1899, 12, 30)
_ORDERS = {"/": ("dmy", "mdy"), ".": ("dmy",), "-": ("dmy", "mdy", "ymd"), " ": ("dmy", "mdy", "ymd")}
_NO_TIME_GIVEN = timedelta(hours=19)
_YEARS = range(1980, 2200)


def looks_like_a_date(cell: str) -> bool:
    return bool(_IN_FIGURES.search(plain(cell)) or _IN_WORDS.search(cell))


def read_dates(cells: Mapping[str, int]) -> dict[str, datetime]:
    """Parse a column of dates. `cells` maps each to its line, for refusals.

    The order of the day, the month and the year is decided for the whole column.
    """
    readings = {cell: _readings(found) for cell in cells if (found := _IN_FIGURES.search(cell))}
    orders = {"dmy", "mdy", "ymd"}.intersection(*filter(None, readings.values()))
    dates = {}
    for cell, line in cells.items():
        text = cell
        if by_order := readings.get(cell):
            days = {day for order, day in by_order.items() if order in orders} or set(by_order.values())
            if len(days) > 1:
                first = "the year" if len({day.year for day in days}) > 1 else "the month"
                raise _refusal(cell, line, f"could have the day or {first} first")
            text = _IN_FIGURES.sub(str(days.pop()), cell, count=1)
        elif not (_IN_WORDS.search(cell) or _SERIAL.fullmatch(cell) or re.fullmatch(r"(19|20)\d{6}", cell)):
            raise _refusal(cell, line, "is not a day with its month and year")
        dates[cell] = _date(text, cell, line)
    # A program that keeps no times writes each day as its midnight, which would be the evening before.
    has_times = any(each.time() != time() for each in dates.values())
    return dates if has_times else {cell: day + _NO_TIME_GIVEN for cell, day in dates.items()}


def _readings(figures: re.Match[str]) -> dict[str, date]:
    """The day that the figures mean, in each order that makes a day of them."""
    is_year_first, readings = len(figures[1]) == 4, {}
    for order in ("ymd",) if is_year_first else _ORDERS[figures[2]]:
        parts = dict(zip(order, map(int, figures.group(1, 3, 4)), strict=True))
        with suppress(ValueError):
            readings[order] = date(parser.parserinfo().convertyear(parts["y"]), parts["m"], parts["d"])
    # Such a date is plain by itself, and says nothing of the others.
    return dict.fromkeys(_ORDERS["-"], readings["ymd"]) if is_year_first and readings else readings


def _date(text: str, cell: str, line: int) -> datetime:
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        found = _SERIAL_ZERO + (timedelta(days) + _NO_TIME_GIVEN if days.is_integer() else timedelta(days))
    else:
        # Whatever the cell leaves out is taken from the default, so two defaults show whether it is a whole date.
        defaults = (datetime(year, year, year) + _NO_TIME_GIVEN for year in (1, 2))
        try:
            found, again = (parser.parse(text, default=one, ignoretz=True) for one in defaults)
        except (ValueError, OverflowError):
            raise _refusal(cell, line, "is not a date") from None
        if found != again:
            raise _refusal(cell, line, "lacks the day, the month or the year")
    if found.year not in _YEARS:
        raise _refusal(cell, line, f"is not between {_YEARS[0]} and {_YEARS[-1]}")
    return found


def _refusal(cell: str, line: int, fault: str) -> InputError:
    return refusal(line, f"the date {quoted(cell)} {fault}; write it as in 2025-03-31.")
