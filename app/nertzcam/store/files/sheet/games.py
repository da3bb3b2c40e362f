"""The games in a score sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from nertz_engine import InputError
from nertz_engine.errors import quoted
from nertz_engine.settings import MAX_SEATS
from nertzcam.record.fields import MAX_HANDS
from nertzcam.store.files.archive import MAX_GAMES
from nertzcam.store.files.exports import FORMULA_STARTS
from nertzcam.store.files.sheet.cells import Row, number_in, read_lines, refusal, words_in
from nertzcam.store.files.sheet.columns import Table, read_table
from nertzcam.store.files.sheet.dates import read_dates
from nertzcam.store.files.sheet.rows import filled_down, rows_of_totals
from nertzcam.store.files.sheet.scores import Possible, exported_score_in, score_in
from nertzcam.store.statistics.player_records import evening_at

MAX_BYTES = 25_000_000
MAX_LINES = 250_000
CODE_PAGES = "cp1252", "cp1250", "mac-roman"
"""What Excel's plain CSV is in: on Windows in the west and in central Europe, and on a Mac."""

_TELL_APART = "add a column headed game, to tell the games apart"


@dataclass
class SheetSeat:
    players: str
    line: int
    head_start: int = 0
    names: tuple[str, ...] = ()
    """Its players one by one, if the sheet sets them apart."""
    scores: dict[int, int] = field(default_factory=dict)
    """Its score in each hand."""
    called: set[int] = field(default_factory=set)


@dataclass
class SheetGame:
    label: str
    date: datetime | None
    is_finished: bool
    seats: dict[int | str, SheetSeat] = field(default_factory=dict)
    hands: dict[int, bool] = field(default_factory=dict)
    """Whether each hand counts, by its number."""


@dataclass(frozen=True)
class Sheet:
    games: list[SheetGame]
    notes: list[str]
    """What was left out or taken for granted, for people to check."""


def read_score_sheet(text: str, possible: Possible) -> Sheet:
    """A refusal names the line, and the caller adds the file's name."""
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise InputError(f"it has over {MAX_LINES:,} lines; split it in two.")
    return _Reader(read_table(read_lines(text)), possible).read()


class _Reader:
    def __init__(self, table: Table, possible: Possible) -> None:
        self._table, self._possible = table, possible
        self._is_exported = "sure" in table.columns
        self._totals = {} if self._is_exported else rows_of_totals(table)
        self._games: list[SheetGame] = []
        self._by_key: dict[tuple[str, date | None], SheetGame] = {}
        self._last: tuple[SheetGame, int] | None = None
        """The game of the row before, and that row's line."""
        self._sums = Counter[str]()

    def read(self) -> Sheet:
        rows = list(filled_down(self._table, (row for row in self._table.rows if row.line not in self._totals)))
        first_lines = {row.cells["date"]: row.line for _, row in reversed(rows) if "date" in row.cells}
        dates = read_dates(dict(reversed(first_lines.items())))
        for written, row in rows:
            if self._is_unlabelled_total(written):
                self._totals[row.line] = ""
                continue
            hand = _hand_in(row)
            game = self._game_of(row, dates.get(row.cells.get("date", "")), hand)
            if hand is None and not self._table.players:
                raise refusal(row.line, "the hand is missing; give its number.")
            hand = max(game.hands, default=0) + 1 if hand is None else hand
            (self._add_hand if self._table.players else self._add_seat)(game, hand, row)
            game.hands[hand] = game.hands.get(hand, True) and row.boolean("counted", if_empty=True)
            if len(game.seats) > MAX_SEATS or len(game.hands) > MAX_HANDS:
                raise refusal(row.line, f"a game may have {MAX_SEATS} seats and {MAX_HANDS} hands; {_TELL_APART}.")
            self._last = game, row.line
        return Sheet(self._checked_games(), self._notes())

    def _game_of(self, row: Row, day: datetime | None, hand: int | None) -> SheetGame:
        label = row.cells.get("game", "")
        key = label, day and evening_at(day)
        game = self._by_key.get(key) or self._going_on(row, label, key[1], hand)
        starts_again = game and self._table.players and len(game.hands) > 1 and hand == min(game.hands)
        if not game or starts_again:
            self._games.append(game := SheetGame(label, day, row.boolean("finished", if_empty=True)))
            if len(self._games) > MAX_GAMES:
                raise InputError(f"it has over {MAX_GAMES:,} games; split it in two.")
        elif hand is None and not label and self._follows_a_total(row, game):
            raise refusal(row.line, f"the evening goes on below a total; number its hands, or {_TELL_APART}.")
        self._by_key[key] = game
        return game

    def _going_on(self, row: Row, label: str, evening: date | None, hand: int | None) -> SheetGame | None:
        """The game of the row before, if this row carries it on past midnight, or by its numbers on a later day."""
        if not (self._last and evening and (game := self._last[0]).date and game.label == label):
            return None
        is_next_day = evening - evening_at(game.date) == timedelta(days=1)
        if hand is not None:
            follows = hand > min(game.hands) and hand - max(game.hands) in (0, 1)
            return game if follows and (label or (is_next_day and min(game.hands) == 1)) else None
        if label and is_next_day and (number_in(label) or 1) == 1:
            remedy = "give it one date if it passed midnight, or else number its hands"
            raise refusal(row.line, f"the game above may go on into this day; {remedy}.")
        return game if label and is_next_day else None

    def _follows_a_total(self, row: Row, game: SheetGame) -> bool:
        if not self._last or self._last[0] is not game:
            return False
        labels = (words_in(self._totals.get(line, "")) for line in range(self._last[1], row.line))
        return any(words and {"sub", "subtotal", "running", "far"}.isdisjoint(words) for words in labels)

    def _is_unlabelled_total(self, written: Row) -> bool:
        """Whether a row that gives nothing of its own has every player's sum, for the game or for the whole sheet."""
        if not (self._table.players and self._last and written.cells.keys().isdisjoint(("game", "date", "hand"))):
            return False
        game, players = self._last[0], self._table.players
        cells = {name: number_in(written.cells.get(column, "")) or 0 for column, name in players.items()}
        sums = Counter({seat.players: sum(seat.scores.values()) for seat in game.seats.values()})
        is_games = len(game.hands) > 1 and Counter(cells) == sums
        return is_games or (len(self._games) > 1 and Counter(cells) == self._sums)

    def _add_hand(self, game: SheetGame, hand: int, row: Row) -> None:
        callers = row.cells.get("called", "").casefold()
        for column in self._table.scores_in(row):
            name = self._table.players[column]
            if number_in(cell := row.cells[column]) is None:
                remedy = "give a whole number, or head the column Notes if it is no player's"
                raise refusal(row.line, f"{column} is {quoted(cell)}; {remedy}.")
            seat = game.seats.setdefault(name, SheetSeat(name, row.line))
            _score(seat, hand, score_in(row, self._possible, column), row)
            self._sums[name] += seat.scores[hand]
            if name.casefold() in (callers, *re.split(r" ?[&,/+] ?| and ", callers)):
                seat.called.add(hand)

    def _add_seat(self, game: SheetGame, hand: int, row: Row) -> None:
        players, number = _as_typed(row.cells, "players"), row.number("seat", range(100))
        if not players and number is None:
            raise refusal(row.line, "the player is missing; give a name.")
        partner = _as_typed(row.cells, "partner")
        names = players.removesuffix(f" & {partner}"), partner
        is_apart = partner or (self._is_exported and "partner" in self._table.columns)
        seat = SheetSeat(players, row.line, row.number("head_start", range(1001)) or 0, names if is_apart else ())
        seat = game.seats.setdefault(players.casefold() or number or 0, seat)
        _score(seat, hand, exported_score_in(row) if self._is_exported else score_in(row, self._possible), row)
        if row.boolean("called", if_empty=False):
            seat.called.add(hand)

    def _checked_games(self) -> list[SheetGame]:
        if not (games := self._games):
            raise InputError("it has no scores; give them below the headings.")
        for first, *others in (game.seats.values() for game in games):
            if not (others or self._is_exported):
                raise refusal(first.line, "no one else is in this game; check its game and its date.")
        return games

    def _notes(self) -> list[str]:
        notes = []
        if self._table.left_out and not self._is_exported:
            notes.append(f"Columns left out: {_some(self._table.left_out)}.")
        if self._totals:
            notes.append(f"Lines left out as totals: {_some(sorted(self._totals))}.")
        if not all(game.date for game in self._games):
            notes.append("A new game that has no date gets today's.")
        return notes


def _hand_in(row: Row) -> int | None:
    cell = re.sub(r"(?i)^(hand|round|#) ?(?=\d)|\.$", "", row.cells.get("hand", ""))
    return Row(row.line, {"hand": cell}).number("hand", range(100_000))


def _score(seat: SheetSeat, hand: int, score: int, row: Row) -> None:
    if hand in seat.scores:
        who = seat.players or "this seat"
        raise refusal(row.line, f"{who} has a second score in hand {hand}; remove one, or {_TELL_APART}.")
    seat.scores[hand] = score


def _as_typed(cells: Mapping[str, str], column: str) -> str:
    """A name without the apostrophe that kept it from being a formula."""
    name = cells.get(column, "")
    return name[1:] if name.startswith("'") and name[1:].startswith(FORMULA_STARTS) else name


def _some(items: Iterable[object], most: int = 12) -> str:
    shown = [str(item)[:40] for item in items]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
