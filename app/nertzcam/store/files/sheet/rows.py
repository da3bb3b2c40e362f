"""A sheet's rows of scores, each with its game and date, apart from its totals and remarks."""

import re
from collections.abc import Iterable, Iterator, Sequence

from nertzcam.store.files.sheet.cells import Row, number_in, plain, words_in
from nertzcam.store.files.sheet.columns import Table, is_total
from nertzcam.store.files.sheet.dates import looks_like_a_date

_OF_A_SCORE = {"players", "score", "lake", "nertz_left", "card_points"}
_A_GAME = re.compile(r"game\W*\d+", re.IGNORECASE)
_LATE = re.compile(r"2[1-3]:\d\d|(9|1[01]):\d\d.*pm", re.IGNORECASE)
_SMALL_HOURS = re.compile(r"0[0-4]?:\d\d|(12|[1-4]):\d\d.*am", re.IGNORECASE)


def rows_of_totals(table: Table) -> dict[int, str]:
    """The label of each row that is headed as a total, by its line."""
    names = {row.cells["players"] for row in table.rows if "players" in row.cells}
    totalling = {name for name in names if is_total(name, names)}
    if _sums_add_up(table.rows):
        totalling |= {name for name in names if words_in(name) == ["sum"]}
    everyone, totals = {*names, *table.players.values()}, {}
    for row in table.rows:
        # A label comes first in its row. Further on, "average" is only a note.
        columns = {"game", "date", "hand", *list(row.cells)[:1]} - {"players"}
        labels = [row.cells[column] for column in columns if column in row.cells]
        found = [label for label in labels if is_total(label, everyone) or words_in(label) == ["sum"]]
        if found := found or list(totalling.intersection([row.cells.get("players")])):
            totals[row.line] = found[0]
    return totals


def filled_down(table: Table, rows: Iterable[Row]) -> Iterator[tuple[Row, Row]]:
    """Each row of scores as it was written, and with the game, date and hand that stand above it.

    People write those once, on a row of their own or not, and merged cells are saved so.
    """
    columns = ("game", "date") if table.players else ("game", "date", "hand")
    above: dict[str, str] = {}
    is_late = False
    for row in rows:
        given = {column: plain(row.cells[column]) for column in columns if column in row.cells}
        if label := next(filter(_A_GAME.fullmatch, row.cells.values()), None):
            given.setdefault("game", label)
        if not (table.scores_in(row) if table.players else row.cells.keys() & _OF_A_SCORE):
            above |= {column: cell for column, cell in given.items() if _is_no_remark(column, cell)}
            continue
        if is_late and _SMALL_HOURS.match(row.cells.get("time", "")):
            given.pop("date", None)
        elif "time" in row.cells:
            is_late = bool(_LATE.match(row.cells["time"]))
        above |= given
        yield row, Row(row.line, row.cells | above)


def _is_no_remark(column: str, cell: str) -> bool:
    return looks_like_a_date(cell) if column == "date" else bool(re.fullmatch(r"(?i)(game|hand|round)?\W*\d+", cell))


def _sums_add_up(rows: Sequence[Row]) -> bool:
    """Whether each row called Sum has the sum of the scores since the last, as no player of that name would."""
    since = 0
    for row in rows:
        score = number_in(row.cells.get("score", "")) or 0
        if row.cells.get("players", "").casefold().rstrip(":") != "sum":
            since += score
        elif score != since or "score" not in row.cells:
            return False
        else:
            since = 0
    return True
