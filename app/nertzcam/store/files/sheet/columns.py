"""What each column of a score sheet holds. Each player has a column, or else a row in each hand."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from nertz_engine import InputError
from nertz_engine.errors import quoted
from nertzcam.store.files.sheet.cells import Line, Row, number_in, plain, refusal, words_in
from nertzcam.store.files.sheet.dates import looks_like_a_date

_AWAY = frozenset({"-", "--", "x", "n/a", "na", "away", "absent", "dnp"})
"""What people write for a player who was not in a hand."""

_TOTALS = frozenset({"total", "totals", "subtotal", "subtotals", "average", "winner", "avg", "running", "cumulative"})
_WITH_TOTALS = frozenset({"sub", "grand", "final", "game", "hand", "round", "score", "points", "for", "s", "so", "far"})

_OF_A_HAND = "game date time hand called counted finished"
_OF_A_SEAT = "seat players partner lake nertz_left card_points bonus penalty score head_start sure"
_HEADINGS = {column: column for column in f"{_OF_A_HAND} {_OF_A_SEAT}".split()} | {
    **dict.fromkeys(("player", "name", "team", "player_name"), "players"),
    **dict.fromkeys(("caller", "called_by", "who_called", "went_out"), "called"),
    "round": "hand",
    "middle": "lake",
    "points": "score",
    **dict.fromkeys(("left", "cards_left"), "nertz_left"),
}
_EXTRAS = {"bonus": "bonus", "bonuses": "bonus", "penalty": "penalty", "penalties": "penalty"}
_NO_PLAYER = re.compile(
    "notes?|comments?|remarks?|year|season|month|week|day|minutes|mins|duration|length|diff|difference|lead|margin|"
    "target|table|id|row|index|(number of )?(players|hands|rounds)"
)
_PART_OF_A_SCORE = re.compile(
    r"\b(lake|middle|left|cards|bonus|bonuses|penalty|penalties)\b|\w nertz$|^(score|points)\b"
)
_A_HAND = re.compile(r"(hand|round|game|week|rd|[hrg])?[ \d]+")
_MOST_TITLE_ROWS = 20
_ROWS_FOR_A_PATTERN = 3
_NO_HEADINGS = "no row has the headings; put the players' names above their scores, or use hand, players and score."


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """A column that is not understood is there too, under its index."""
    columns: Collection[str]
    players: dict[str, str]
    """The name at the head of each column that holds one player's scores."""
    left_out: list[str]

    def scores_in(self, row: Row) -> list[str]:
        """The columns of the players who were in the hand."""
        return [column for column in self.players if plain(row.cells.get(column, "-")).casefold() not in _AWAY]


def read_table(lines: Sequence[Line]) -> Table:
    top = _headings_in(lines[:_MOST_TITLE_ROWS])
    body = [line for line in lines if line.number > top.number and line.cells != top.cells]
    if wider := next((line for line in body if any(line.cells[len(top.cells) :])), None):
        raise refusal(wider.number, "it has more cells than there are headings; put any text with a comma in quotes.")
    cells = [[cell for line in body for cell in line.cells[n : n + 1] if cell] for n in range(len(top.cells))]
    columns = {n: column for n, heading in enumerate(top.cells) if (column := _column(heading))}
    if "date" not in columns.values():
        columns |= dict.fromkeys(_date_columns(top, cells, columns), "date")
    if "date" not in columns.values() and {"year", "month"}.intersection(map(str.casefold, top.cells)):
        raise refusal(top.number, "no column has the whole date; add one headed date, as in 2025-03-31.")
    players: dict[int, str] = {}
    if not _has_a_row_for_each_player(top):
        columns = _without_seats(top, cells, columns)
        players = _players(top, body, {n: each for n, each in enumerate(cells) if n not in columns})
    elif "hand" not in columns.values():
        raise refusal(top.number, "no column is headed hand; add one, to say which scores belong together.")
    if twice := _repeated(columns.values()) or _repeated(name.casefold() for name in players.values()):
        raise refusal(top.number, f"two columns give {quoted(twice)}; keep one.")
    columns |= {n: f"the score of {name}" for n, name in players.items()}
    return Table(
        [Row(number, {columns.get(n, str(n)): cell for n, cell in enumerate(row) if cell}) for number, row in body],
        set(columns.values()),
        {columns[n]: name for n, name in players.items()},
        [heading or f"column {n + 1}" for n, heading in enumerate(top.cells) if n not in columns and cells[n]],
    )


def is_total(label: str, names: Collection[str] = ()) -> bool:
    """Whether a label is such as `Subtotal` or `Ann's total`, and not a name such as `Total Chaos`."""
    if not _TOTALS.intersection(words := words_in(label)):
        return False
    named = {word for name in names if not _TOTALS.intersection(words_in(name)) for word in words_in(name)}
    return words[-1] == "total" or all(word in _TOTALS | _WITH_TOTALS | named or word.isdigit() for word in words)


def _headings_in(top: Sequence[Line]) -> Line:
    """The line that names our columns, or else the fullest above the first scores."""
    if found := next(filter(_has_a_row_for_each_player, top), None):
        return found
    above = list(takewhile(lambda line: sum(number_in(cell) is not None for cell in line.cells) < 2, top))
    if not 0 < len(above) < len(top):
        raise InputError(_NO_HEADINGS)
    return max(above, key=lambda line: sum(map(bool, line.cells)))


def _has_a_row_for_each_player(line: Line) -> bool:
    columns = set(map(_column, line.cells))
    return "players" in columns and not columns.isdisjoint({"score", "lake", "card_points"})


def _column(heading: str) -> str | None:
    words = words_in(heading)
    extra = next((_EXTRAS[word] for word in words if word in _EXTRAS), None)
    return extra or _HEADINGS.get(re.sub("_(id|no|num|number)$", "", "_".join(words)))


def _date_columns(top: Line, cells: Sequence[Sequence[str]], known: Collection[int]) -> list[int]:
    """The columns with a heading such as `Date played`, or else those that hold dates."""
    others = [n for n, each in enumerate(cells) if each and (n not in known or _column(top.cells[n]) == "time")]
    headed = [n for n in others if "date" in words_in(top.cells[n])]
    unheaded = (n for n in others if not {"notes", "note", "comments"}.intersection(words_in(top.cells[n])))
    return headed or [n for n in unheaded if 2 * sum(map(looks_like_a_date, cells[n])) >= len(cells[n])]


def _without_seats(top: Line, cells: Sequence[Sequence[str]], columns: dict[int, str]) -> dict[int, str]:
    """The columns that are about a whole hand, in a sheet that has a column for each player."""
    kept = {n: column for n, column in columns.items() if column in _OF_A_HAND.split()}
    for n, column in columns.items():
        if column == "players" and any(number_in(cell) is None for cell in cells[n]):
            raise refusal(top.number, "no column is headed score; add it, or give each player a column.")
    if "called" not in kept.values():
        kept |= {n: "called" for n, heading in enumerate(top.cells) if words_in(heading) == ["nertz"]}
    if top.cells[0].casefold() in ("", "#", "no", "no.") and 0 not in kept and "hand" not in kept.values():
        kept[0] = "hand"
    return kept


def _players(top: Line, body: Sequence[Line], unknown: dict[int, list[str]]) -> dict[int, str]:
    """The columns of scores, each with its player. One slip in a column must not pass it off as notes."""
    players: dict[int, str] = {}
    for n, cells in unknown.items():
        heading, words = top.cells[n], " ".join(words_in(top.cells[n]))
        numbers = [number_in(cell) for cell in cells if re.match(r"[-+(']* ?\d", plain(cell))]
        is_ticks = len(numbers) >= _ROWS_FOR_A_PATTERN and set(numbers) <= {0, 1}
        has_scores = set(numbers) - {None} or 2 * len(numbers) > len(cells)
        if not (has_scores and heading.strip("#")) or is_ticks or _NO_PLAYER.fullmatch(words):
            continue
        if _A_HAND.fullmatch(words) or (n == 0 and _counts_up(numbers)):
            fault = "looks like hands, not a player; give each hand a row, and head any column of their numbers hand"
            raise refusal(top.number, f"the column {quoted(heading)} {fault}.")
        if is_total(heading, top.cells) or (words == "sum" and _adds_up(n, players, body)):
            continue
        if _PART_OF_A_SCORE.search(words):
            fault = "is no player; give each player one column of scores, or use hand, players and score"
            raise refusal(top.number, f"the column {quoted(heading)} {fault}.")
        players[n] = re.sub(r"(?i)(['\u2019]s)? \(?(scores?|points|pts)\)?$", "", heading)
    if len(players) < 2:
        raise InputError(_NO_HEADINGS)
    return players


def _counts_up(numbers: Sequence[int | None]) -> bool:
    steps = all(after in (1, before, (before or 0) + 1) for before, after in pairwise(numbers))
    return len(numbers) >= _ROWS_FOR_A_PATTERN and numbers[0] == 1 and steps


def _adds_up(column: int, others: Collection[int], body: Iterable[Line]) -> bool:
    rows = ({n: number_in(cell) or 0 for n, cell in enumerate(line.cells)} for line in body)
    return all(row.get(column, 0) == sum(row.get(n, 0) for n in others) for row in rows)


def _repeated(values: Iterable[str]) -> str | None:
    return next((value for value, times in Counter(values).items() if times > 1), None)
