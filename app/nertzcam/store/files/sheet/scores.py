"""One seat's score in one hand of a sheet, which must be one that cards could give."""

from typing import NamedTuple

from nertz_engine import CASUAL, DECK
from nertzcam.record.fields import MAX_POINTS
from nertzcam.store.files.sheet.cells import Row, refusal

_BY_HOUSE_RULES = ", or first save house rules that allow it"
_FOR_ONE_HAND = f" for this hand alone{_BY_HOUSE_RULES}"
_EXTRAS = range(-100, 101)


class Possible(NamedTuple):
    nertz_left: range
    score: range


def exported_score_in(row: Row) -> int:
    """In nertzcam's own CSV, the score is the whole of it, by rules that this laptop may not have."""
    if (score := row.number("score", range(-MAX_POINTS, MAX_POINTS + 1))) is None:
        raise refusal(row.line, "there is no score; give one.")
    return score


def score_in(row: Row, possible: Possible, column: str = "score") -> int:
    score, cards = row.number(column, possible.score, _FOR_ONE_HAND), _card_points(row, possible)
    extra = (row.number("bonus", _EXTRAS) or 0) - abs(row.number("penalty", _EXTRAS) or 0)
    if cards is not None and score in (None, cards, cards + extra):
        return cards + extra
    if score is None:
        raise refusal(row.line, "there is no score; give one, or both lake and nertz_left.")
    if extra:
        remedy = "head the score card_points to have it added, or else delete that column"
        raise refusal(row.line, f"the bonus or penalty may or may not be in the score already; {remedy}.")
    return score


def _card_points(row: Row, possible: Possible) -> int | None:
    left = row.number("nertz_left", possible.nertz_left, _BY_HOUSE_RULES)
    lake = row.number("lake", range(len(DECK) - (left or 0) + 1))
    if (points := row.number("card_points", possible.score, _FOR_ONE_HAND)) is not None:
        return points
    return None if lake is None or left is None else lake * CASUAL.lake_card + left * CASUAL.nertz_card
