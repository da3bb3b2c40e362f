"""Cards that go to the lake, singly or in a stack."""

from collections.abc import Collection

from nertz_engine.cards import ACE, Card, named
from nertz_engine.events import Play, Stack
from nertz_engine.piles import ACES, LakePile, Layout
from nertz_engine.places import Column
from nertz_engine.rules import Rules
from nertz_engine.taking import unless_missed
from nertz_engine.verdicts import FairPlay, Foul, Judgement, Verdict, illegal, legal, most_serious, unknown, unproven

DEAD_HEAT_S = 0.2
"""Two copies of a card that land within this time are a dead heat. Any later, the loser must take it back."""

_FITS = legal("The card is the next for that lake pile.")


def is_dead_heat(pile: LakePile, play: Play | Stack) -> bool:
    return (
        pile.last_seat not in (None, play.seat)
        and round(play.t - pile.last_t, 3) <= DEAD_HEAT_S
        and play.cards[0] is not None
        and play.cards[0] == pile.cards[-1]
    )


def judge_landing(
    pile: LakePile | None, play: Play | Stack, rules: Rules, strays: Collection[Card | None], complete: bool
) -> Judgement:
    """Judge each card in turn as it lands on `pile`, which is None for a new one."""
    # A camera may miss a finished pile being taken away, and then see a new one start in its place.
    if pile is None or (not complete and pile.is_finished and play.cards[0] in ACES):
        first = _judge_new_pile(play.cards[0], complete)
    elif is_dead_heat(pile, play):
        first = _judge_dead_heat(pile, play, rules)
    else:
        first = _judge_card(pile, play.cards[0], strays)
    judgements = [first]
    trial = LakePile(tops=pile.tops if pile else ())
    for under, card in zip(play.cards, play.cards[1:], strict=False):
        trial = LakePile([under], trial.tops_after(under))
        judgements.append(_judge_card(trial, card, ()))
    return most_serious(*judgements)


def judge_stack(layout: Layout, play: Play | Stack, rules: Rules, landing: Judgement, taking: Judgement) -> Judgement:
    """Judge cards that went to the lake together, given the verdicts on their landing and on their being taken."""
    if not rules.stacking:
        reason = f"{len(play.cards)} cards went to the lake at once, which this table does not allow."
        return most_serious(landing, unless_missed(illegal(reason, Foul.ILLEGAL_STACK, play.cards[0]), layout))
    for index, (card, source) in enumerate(zip(play.cards, play.sources, strict=True)):
        if source not in (None, Column(None)) and source in play.sources[:index]:
            reason = f"{named(card)} was still covered when the stack began."
            return most_serious(landing, unless_missed(illegal(reason, Foul.ILLEGAL_STACK, card), layout))
    if taking.verdict is Verdict.ILLEGAL:
        taking = illegal(taking.reason, Foul.ILLEGAL_STACK, taking.card)
    return most_serious(legal("Available cards may go to one lake pile together.", FairPlay.STACK), landing, taking)


def _judge_new_pile(card: Card | None, complete: bool) -> Judgement:
    if card is None:
        return unknown("The card that started the lake pile was not read.")
    if card.rank == ACE:
        return _FITS
    foul = illegal(f"The {card} started a lake pile, which only an ace may do.", Foul.ILLEGAL_LAKE, card)
    return foul if complete else unproven(foul, "The cards under it may have gone unseen.")


def _judge_dead_heat(pile: LakePile, play: Play | Stack, rules: Rules) -> Judgement:
    tie = f"Seats {pile.last_seat} and {play.seat} laid the {play.cards[0]} on one pile together"
    if rules.lake_dead_heat == "both":
        return legal(f"{tie}, and both count.", FairPlay.DEAD_HEAT)
    return unknown(f"{tie}, and it was not seen which was first.", FairPlay.DEAD_HEAT, play.cards[0])


def _judge_card(pile: LakePile, card: Card | None, strays: Collection[Card | None]) -> Judgement:
    if card is None or not pile.tops:
        return unknown(f"{'The card played on' if card is None else 'The top of'} the lake pile was not read.")
    if pile.takes(card):
        return _FITS
    foul = illegal(f"The {card} was put on the {pile.tops[0]} in the lake.", Foul.ILLEGAL_LAKE, card)
    if any(_strays_could_bridge(top, card, strays) for top in pile.tops):
        return unproven(foul, "The cards between them may have landed unseen.")
    return foul


def _strays_could_bridge(top: Card, card: Card, strays: Collection[Card | None]) -> bool:
    """Whether cards that left for an unseen place could fill the gap between `top` and `card`."""
    if card.suit is not top.suit or card.rank <= top.rank:
        return False
    missing = sum(Card(rank, card.suit) not in strays for rank in range(top.rank + 1, card.rank))
    return missing <= sum(stray is None for stray in strays)
