"""Which counts and scores a deal can give."""

from nertz_engine.cards import DECK, Suit
from nertz_engine.piles import nertz_dealt
from nertz_engine.record import Count, Deal, Hand
from nertz_engine.rules import SCORE_SHEET, Rules


def _why_impossible(count: Count, rules: Rules, deal: Deal | None) -> str | None:
    """Why no deal could give these counts, or this one score, as the end of a sentence. None if one could."""
    dealt = nertz_dealt(deal or Deal(count.seat), rules)
    lake, left, kings = count.lake or 0, count.nertz_left or 0, count.kings or 0
    least = dealt * rules.nertz_card
    most = len(DECK) * rules.lake_card + len(Suit) * rules.king_bonus
    if count.points is not None and rules.name != SCORE_SHEET and not least <= count.points <= most:
        return f"a deck's cards score from {least} to {most} in a hand"
    if left > dealt:
        return f"a Nertz pile of {dealt} cannot have {left} cards left"
    if lake + left > len(DECK):
        return f"a deck has {len(DECK)} cards, and that makes {lake + left}"
    if kings > len(Suit):
        return f"a deck has {len(Suit)} kings"
    if count.lake is not None and kings > lake:
        return "that is more kings than cards"
    return None


def impossible_counts(hand: Hand, rules: Rules) -> dict[int, str]:
    """The seats whose stated counts no deal could give, each with the reason."""
    deals = {deal.seat: deal for deal in hand.deals}
    return {count.seat: why for count in hand.counts if (why := _why_impossible(count, rules, deals.get(count.seat)))}
