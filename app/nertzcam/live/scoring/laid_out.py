"""Cards that are laid out after the call give their seat's counts, whatever was missed of the play."""

from dataclasses import replace

from nertz_engine import Basis, Hand, Question, Rules, judge_hand


def has_laid_out(hand: Hand) -> bool:
    return any(count.rests_on is Basis.LAID_OUT for count in hand.counts)


def with_laid_out(hand: Hand, later: Hand, rules: Rules) -> Hand:
    """The hand, with the counts and questions of each seat that a `later` account of it saw lay its cards out."""
    if not has_laid_out(later):
        return hand
    scores = {score.seat: score for score in judge_hand(later, rules).scores}
    laid = {
        count.seat: replace(count, lake=scores[count.seat].lake, nertz_left=scores[count.seat].nertz_left)
        for count in later.counts
        if count.rests_on is Basis.LAID_OUT and count.seat in hand.seats
    }
    kept = (event for event in hand.events if not (isinstance(event, Question) and event.seat in laid))
    asked = (event for event in later.events if isinstance(event, Question) and event.seat in laid)
    counts = {count.seat: count for count in hand.counts} | laid
    return replace(hand, events=(*kept, *asked), counts=tuple(counts.values()))
