"""Taking cards from a seat's piles: whether they were available, and what is left."""

from collections.abc import Iterable

from nertz_engine.cards import Card, named
from nertz_engine.events import Cards
from nertz_engine.piles import Layout, RiverColumn, could_be
from nertz_engine.places import Column, Pile, Source
from nertz_engine.verdicts import Foul, Judgement, illegal, legal, unknown, unproven

_AVAILABLE = legal("The card was available.")


def locate(layout: Layout, cards: Cards, source: Source) -> Source:
    """Fill in a source that was not seen, if the card is known to be in the river: a deck has only one of each."""
    if cards[0] is not None and (source is None or source == Column(None)):
        for index, column in enumerate(layout.river):
            if cards[0] in column.cards:
                return Column(index)
    return source


def judge_taking(layout: Layout, cards: Cards, source: Source) -> Judgement:
    if isinstance(source, Column) and source.index is not None:
        judgement = _from_column(layout.column(source.index), cards, source.index)
    elif not isinstance(source, Pile):
        return unknown(f"It was not seen where {named(cards[0])} came from.")
    elif source is Pile.STREAM:
        reason = f"{named(cards[0])} was taken from the stream without being turned."
        judgement = illegal(reason, Foul.BLOCKED_CARD, cards[0])
    elif len(cards) > 1:
        reason = f"{len(cards)} cards were taken from the {_NAMES[source]} together."
        judgement = illegal(reason, Foul.BLOCKED_CARD, cards[0])
    elif source is Pile.NERTZ:
        judgement = _from_pile(layout.nertz, cards[0], source)
    elif layout.last_turn is None:
        return _AVAILABLE  # With no turns on record, any card could be on top of the waste.
    else:
        judgement = _from_pile(layout.waste[::-1], cards[0], source)
    if judgement is _AVAILABLE or layout.complete:
        return judgement
    # A record with gaps is expected to lose track of cards; that alone casts no suspicion.
    return unknown(f"{judgement.reason} A move may have gone unseen.")


def unless_missed(judgement: Judgement, layout: Layout) -> Judgement:
    """Let a foul stand only if the record could not be lacking the move that would explain it."""
    return judgement if layout.complete else unproven(judgement, "A move may have gone unseen.")


_NAMES = {Pile.NERTZ: "Nertz pile", Pile.WASTE: "waste"}


def _from_pile(top_first: list[Card | None], card: Card | None, pile: Pile) -> Judgement:
    if card is not None and card in top_first[1:]:
        reason = f"The {card} was taken from the {_NAMES[pile]} while {named(top_first[0])} was on top."
        return illegal(reason, Foul.BLOCKED_CARD, card)
    if top_first and could_be(top_first[0], card):
        return _AVAILABLE
    return unknown(f"The record does not have {named(card)} on the {_NAMES[pile]}.", Foul.BLOCKED_CARD, card)


def _from_column(column: RiverColumn, run: Cards, index: int) -> Judgement:
    if column.ends_with(run):
        return _AVAILABLE
    card = run[0]
    if card is not None and card in column.cards[: -len(run)]:
        reason = f"The {card} was taken from column {index + 1} while {named(column.cards[-1])} was on top."
        return illegal(reason, Foul.BLOCKED_CARD, card)
    return unknown(f"The record does not have {named(card)} on column {index + 1}.", Foul.BLOCKED_CARD, card)


def take(layout: Layout, cards: Cards, source: Source) -> list[int]:
    """Remove cards from where they were, rightly or not, and return the seat whose deck each is from."""
    owners: list[int] = []
    match source:
        case Column(index=None):
            _forget(_could_have_held(layout, cards) or layout.river)
        case Column(index=int(index)):
            owners = _take_run(layout, layout.column(index), cards)
        case None:
            layout.maybe_from_nertz += len(cards)
            _forget(_could_have_held(layout, cards))
        case Pile():
            for card in cards:
                _take_from_pile(layout, card, source)
    for card in filter(None, cards):
        if card in layout.strays:
            layout.strays.remove(card)
        if not layout.complete:
            # A deck has one of each card, so a column that still has this one was seen wrongly.
            _forget(column for column in layout.river if card in column.cards)
    return [layout.seat] * (len(cards) - len(owners)) + owners


def _take_from_pile(layout: Layout, card: Card | None, pile: Pile) -> None:
    if pile is Pile.NERTZ:
        if layout.nertz:
            del layout.nertz[layout.nertz.index(card) if card is not None and card in layout.nertz else 0]
    elif card is not None and card in layout.stream:
        layout.stream.remove(card)
    elif card is not None and card in layout.waste:
        layout.waste.remove(card)
    elif pile is Pile.WASTE and layout.waste:
        layout.waste.pop()
    elif None in layout.stream:
        layout.stream.remove(None)
    if pile is Pile.WASTE and layout.last_turn:
        layout.last_turn -= 1


def _take_run(layout: Layout, column: RiverColumn, run: Cards) -> list[int]:
    if column.ends_with(run):
        owners = column.cut(-len(run))
        if layout.strays and None in run:
            column.forget()  # The unread card may have been a stray, lying on the one that the record has there.
        return owners
    if run[0] is None or run[0] not in column.cards:
        column.forget()
        return []
    start = column.cards.index(run[0])
    if not layout.complete:
        # Likelier than a card pulled from under others is that they had left unseen.
        layout.strays += (card for card in column.cards[start:] if card not in run)
        return column.cut(start)[: len(run)]
    return column.cut(start, start + len(run))


def _could_have_held(layout: Layout, run: Cards) -> list[RiverColumn]:
    """The columns that a run could have left. With strays in it, it need not match the record."""
    if layout.strays and len(run) > 1:
        return [column for column in layout.river if column.cards]
    return [column for column in layout.river if column.ends_with(run)]


def _forget(columns: Iterable[RiverColumn]) -> None:
    """Give up what is known of columns that may have lost a card: one of them could now be a slot."""
    for column in columns:
        column.forget()
