"""A time that is known only within limits."""

from typing import NamedTuple


class Span(NamedTuple):
    """Something happened between these two times."""

    earliest: float
    latest: float
