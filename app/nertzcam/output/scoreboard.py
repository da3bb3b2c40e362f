"""A judged game as people read it in a terminal: each hand's scores, flags, notes and questions, then the totals.

Everything is printed as `Text`, so that brackets in a name or a note are never taken for markup.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from nertz_engine import Basis, Feat, Flag, GameResult, HandResult, Seat, Stall, Status

_ROUTINE = {Feat.BURNED: "Burned", Feat.MISSED_PLAY: "Missed plays"}  # Too many to list, so they are counted.
_RESTS_ON = {Basis.LAID_OUT: "laid out", Basis.TYPED: "typed"}


def print_scoreboard(result: GameResult, console: Console | None = None) -> None:
    console = console or Console()
    for number, hand in enumerate(result.hands, 1):
        for part in _hand(number, hand, result.game.seats):
            console.print(part)
        console.print()
    if len(result.hands) > 1:
        console.print(Text("Totals", "bold"))
        console.print(_totals(result))
    console.print(plain(f"{result.outcome} Rules: {result.game.rules.name}."))


def plain(text: str) -> Text:
    """Someone's text, without the control characters with which it could drive the terminal."""
    return Text("".join(" " if ord(c) < 0x20 or 0x7F <= ord(c) < 0xA0 else c for c in text))


def _hand(number: int, hand: HandResult, seats: Sequence[Seat]) -> Iterator[RenderableType]:
    yield Text(_title(number, hand), "bold")
    yield _scores(hand, seats)
    if not all(score.sure for score in hand.scores):
        yield Text("? marks a score that could be wrong.", "dim")
    yield from _section("Flags", "red", ((flag.t, _flag(flag)) for flag in hand.flags))
    yield from _section("Questions", "yellow", ((question.t, question.text) for question in hand.questions))
    notes = [(note.t, _about(note.seat, note.text)) for note in hand.notes]
    notes += ((stall.t, _stall(stall)) for stall in hand.stalls)
    yield from _section("Notes", "", sorted(notes, key=lambda note: note[0]))
    feats = (feat for feat in hand.highlights if feat.kind not in (*_ROUTINE, Feat.SET_BACK))
    yield from _section("Highlights", "", ((feat.t, feat.text) for feat in feats))
    for kind, name in _ROUTINE.items():
        if times := Counter(feat.seat for feat in hand.highlights if feat.kind is kind):
            yield Text(f"{name}: " + ", ".join(f"{times[seat]} for seat {seat}" for seat in sorted(times)), "dim")


def _title(number: int, hand: HandResult) -> str:
    status = " (void)" if hand.void else " (warm-up)" if hand.hand.warm_up else "" if hand.counted else " (not counted)"
    if hand.call_t is None:
        return f"Hand {number}{status}: no call"
    callers = ("seats " if len(hand.callers) > 1 else "seat ") + " and ".join(map(str, hand.callers))
    return f"Hand {number}{status}: {callers} called Nertz at {_clock(hand.call_t)}"


def _scores(hand: HandResult, seats: Sequence[Seat]) -> Table:
    columns = {
        "Seat": [_name(score.seat, seats) for score in hand.scores],
        "Lake": [_ranged(score.lake, score.lake_range) * (score.points is None) for score in hand.scores],
        "Nertz left": [_ranged(score.nertz_left, score.nertz_range) * (score.points is None) for score in hand.scores],
        "Bonus": [f"{score.bonus:+}" if score.bonus else "" for score in hand.scores],
        "Penalty": [str(score.penalty or "") for score in hand.scores],
        "Score": [f"{score.score}{'' if score.sure else '?'}" for score in hand.scores],
        "Counts": [_RESTS_ON.get(score.rests_on, "") for score in hand.scores],
        "Plays a minute": [f"{score.plays_a_minute:.0f}" if score.plays_a_minute else "" for score in hand.scores],
    }
    return _table({heading: cells for heading, cells in columns.items() if any(cells)})


def _totals(result: GameResult) -> Table:
    ranked = sorted(result.standings, key=lambda standing: (-standing.total, -standing.hands_won))
    return _table(
        {
            "Seat": [_name(standing.seat, result.game.seats) for standing in ranked],
            "Hands won": [str(standing.hands_won) for standing in ranked],
            "Total": [f"{standing.total}{'' if standing.sure else '?'}" for standing in ranked],
        }
    )


def _table(columns: dict[str, list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in columns:
        style = "bold" if heading in ("Score", "Total") else ""
        table.add_column(heading, justify="left" if heading == "Seat" else "right", style=style, overflow="fold")
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(plain, row))
    return table


def _section(heading: str, colour: str, lines: Iterable[tuple[float, str]]) -> Iterator[RenderableType]:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(justify="right", min_width=8, no_wrap=True)
    grid.add_column(overflow="fold")
    for t, text in lines:
        grid.add_row(_clock(t), plain(text))
    if grid.row_count:
        yield Text(f"\n{heading}", f"bold {colour}")
        yield grid


def _flag(flag: Flag) -> str:
    if flag.status is not Status.OPEN:
        ruling = f" {flag.status.capitalize()}."
    else:
        ruling = f" Proposed: {flag.penalty} points." if flag.penalty else ""
    return f"Seat {flag.seat}, {flag.kind.label}: {flag.reason}{ruling}"


def _stall(stall: Stall) -> str:
    return "Every seat was stuck" + ("." if stall.until is None else f", until {_clock(stall.until)}.")


def _about(seat: int | None, text: str) -> str:
    return text if seat is None or f"seat {seat}" in text.lower() else f"Seat {seat}: {text}"


def _name(number: int, seats: Sequence[Seat]) -> str:
    return f"{number} {' & '.join(seats[number].players)}".rstrip()


def _ranged(count: int, bounds: tuple[int, int]) -> str:
    return str(count) if bounds[0] == bounds[1] else f"{count} ({bounds[0]}-{bounds[1]})"


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(abs(seconds) * 10), 600)
    return f"{'-' if seconds < 0 else ''}{minutes}:{tenths / 10:04.1f}"
