"""What people say about the end of a hand."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """One seat's own counts, and whether it was the first to call. None is "don't know"."""

    lake: int | None = None
    nertz_left: int | None = None
    called: bool = False
