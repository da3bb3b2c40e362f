"""Games as files to take away."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from nertz_engine import GameResult, write_game
from nertzcam.output.game_json import report
from nertzcam.record import JudgedGame

_COLUMNS = "hand,seat,players,lake,nertz_left,kings,bonus,penalty,score,sure,called,counted,total"
FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")

_Row = tuple[int | str, ...]


class Export(NamedTuple):
    suffix: str
    media_type: str
    write: Callable[[GameResult], str]


def all_hands_csv(games: Iterable[JudgedGame]) -> str:
    """Every hand of these games as CSV, in the form that `sheet` reads."""

    def rows(game: JudgedGame) -> Iterator[_Row]:
        date = f"{datetime.fromtimestamp(game.record.started):%Y-%m-%d %H:%M}"
        for *row, partner in _rows(game.result):
            yield game.id, date, *row, game.rules.head_start_for(int(row[1])), _yes(game.is_won), partner

    return _written(f"game,date,{_COLUMNS},head_start,finished,partner", (row for game in games for row in rows(game)))


def _written(columns: str, rows: Iterable[_Row]) -> str:
    text = io.StringIO()
    # Quoting keeps a name in one cell where spreadsheets split lines at semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([columns.split(","), *rows])
    return "\ufeff" + text.getvalue()  # Without this mark, Excel reads UTF-8 as the system's old code page.


def _rows(result: GameResult) -> Iterator[_Row]:
    totals = [result.game.rules.head_start_for(seat) for seat in range(len(result.game.seats))]
    for number, hand in enumerate(result.hands, 1):
        for score in hand.scores:
            totals[score.seat] += score.score * hand.counted
            names = result.game.seats[score.seat].players
            players, partner = _as_text(" & ".join(names)), _as_text("".join(names[1:]))
            cards: _Row = (score.lake, score.nertz_left, score.kings) if score.points is None else ("", "", "")
            points = score.bonus, score.penalty, score.score
            marks = map(_yes, (score.sure, score.seat in hand.callers, hand.counted))
            yield number, score.seat, players, *cards, *points, *marks, totals[score.seat], partner


def _yes(mark: bool) -> str:
    return "yes" if mark else "no"


def _as_text(cell: str) -> str:
    """Put an apostrophe before a cell that starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell


EXPORTS = {
    "csv": Export("csv", "text/csv", lambda result: _written(f"{_COLUMNS},partner", _rows(result))),
    "json": Export("json", "application/json", lambda result: json.dumps(report(result))),
    "notation": Export("nertz", "text/plain", lambda result: write_game(result.game)),
}
