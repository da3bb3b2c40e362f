"""Cards that go to the river: on a column, into a slot, or behind a column."""

from collections.abc import Collection

from nertz_engine.cards import Card, named
from nertz_engine.events import Play
from nertz_engine.piles import Layout, RiverColumn
from nertz_engine.places import Column, Source
from nertz_engine.rules import Rules
from nertz_engine.verdicts import FairPlay, Foul, Judgement, illegal, legal, unknown, unproven

_FITS = legal("The card fits the column.")
_FILLS = legal("A slot takes any card.")
_COLUMN_MOVE = legal("A run may move onto a card that fits, or into a slot.", FairPlay.COLUMN_MOVE)


def judge_on_column(layout: Layout, play: Play, index: int | None) -> Judgement:
    card = play.cards[0]
    if index is None:
        return unknown(f"It was not seen which column {named(card)} went to.")
    column = layout.column(index)
    is_move = isinstance(play.source, Column)
    if column.is_slot:
        return _COLUMN_MOVE if is_move else _FILLS
    if play.source == Column(index):
        return legal("The card went back where it was.")
    top = column.cards[-1] if column.cards else None
    if card is None or top is None:
        return unknown(f"{'The card played on' if card is None else 'The top of'} column {index + 1} was not read.")
    if card.fits_river(top):
        return _COLUMN_MOVE if is_move else _FITS
    reason = f"The {card} was put on the {top} in column {index + 1}, where it does not fit."
    if _strays_could_bridge(top, card, layout.strays):
        return unknown(f"{reason} A card that left unseen may lie between them.", Foul.ILLEGAL_RIVER, card)
    if not layout.complete and _fits_but_for_a_wrong_top(column, top, card):
        return unknown(f"{reason} The {top} may have been misread, or taken back.", Foul.ILLEGAL_RIVER, card)
    return illegal(reason, Foul.ILLEGAL_RIVER, card)


def _fits_but_for_a_wrong_top(column: RiverColumn, top: Card, card: Card) -> bool:
    under = column.cards[-2] if len(column.cards) > 1 else None
    if under is None or top.fits_river(under):
        return False
    return card.fits_river(under) or _strays_could_bridge(under, card, [None])


def _strays_could_bridge(high: Card, low: Card, strays: Collection[Card | None]) -> bool:
    """Whether cards that left for an unseen place could make a legal run from one card down to the other."""
    if any(stray is not None and low.fits_river(stray) for stray in strays):
        return True
    missing = high.rank - low.rank - 1
    return 0 < missing <= len(strays) and (high.is_red == low.is_red) == (missing % 2 == 1)


def judge_behind(layout: Layout, play: Play, source: Source, index: int, rules: Rules) -> Judgement:
    """Tell a method transfer from a slide-under: the movement is the same, and only an open slot makes it legal."""
    column = layout.column(index)
    card = play.cards[-1]
    if column.is_slot:
        return _FILLS
    slid = f"{named(card)} was slid behind column {index + 1}"
    if rules.slide_behind == "never":
        return illegal(f"{slid}, which this table never allows.", Foul.SLIDE_UNDER, card)

    slots, unseen = _empty_columns(layout, play, source, index)
    if rules.slide_behind == "with_slot" and not slots:
        if unseen:
            reason = f"{slid}, and it was not seen whether column {unseen[0] + 1} was an open slot."
            return unknown(reason, Foul.SLIDE_UNDER, card)
        tops = ", ".join(str(other.cards[-1] or "?") for other in layout.river if other.cards)
        return illegal(f"{slid} with no slot open: the columns showed {tops}.", Foul.SLIDE_UNDER, card)

    first = column.cards[0] if column.whole else None
    if card is None or first is None:
        return unknown(f"{slid}, and {'it' if card is None else 'the first card there'} was not read.")
    if not first.fits_river(card):
        foul = illegal(f"{slid}, whose {first} does not fit on it.", Foul.ILLEGAL_RIVER, card)
        bridged = _strays_could_bridge(card, first, layout.strays)
        return unproven(foul, "A card that left unseen may lie between them.") if bridged else foul
    why = f"while column {slots[0] + 1} was an open slot" if slots else "as this table allows"
    return legal(f"{slid} {why}.", FairPlay.METHOD_TRANSFER)


def _empty_columns(layout: Layout, play: Play, source: Source, target: int) -> tuple[list[int], list[int]]:
    """The columns that are slots once the cards are lifted, and those that may be."""
    slots: list[int] = []
    unseen: list[int] = []
    for index, column in enumerate(layout.river):
        if index == target and column.cards:
            continue
        left, certain = len(column.cards), column.whole
        if source == Column(index):
            agrees = column.ends_with(play.cards)
            left, certain = (left - len(play.cards), certain) if agrees else (0, False)
        elif left and source in (None, Column(None)) and column.ends_with(play.cards):
            left, certain = left - len(play.cards), False
        if left <= 0:
            (slots if certain else unseen).append(index)
    return slots, unseen
