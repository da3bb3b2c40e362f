"""What a long command says while it works. All of it goes to standard error, which leaves the output to the answer."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


def progress_bar() -> Progress:
    """A progress bar that shows only in a terminal, and leaves nothing behind."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


@contextmanager
def progress(doing: str, total: float | None = 1) -> Iterator[Callable[[float], None]]:
    """Show a bar for one task, and yield the function that tells it how much is done."""
    with progress_bar() as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)


def warn(*messages: str) -> None:
    for message in messages:
        print("nertzcam: warning:", message, file=sys.stderr)
