"""Named rules, with the customs that span several hands and that the engine therefore does not know."""

from collections import Counter
from collections.abc import Iterable

from nertz_engine import CASUAL, NNA, HandResult, Rules
from nertz_engine.settings import with_handicap
from nertzcam.record.fields import Strict
from nertzcam.record.people import MAX_NERTZ_PILE


class Customs(Strict):
    winners_pile_grows: bool = False
    """Each hand that a seat wins adds a card to its Nertz pile, for the rest of the game."""
    partners_swap: bool = False
    """Partners change jobs after every hand."""


class RuleSet(Strict):
    rules: Rules
    customs: Customs = Customs()


BUILT_IN_SETS = RuleSet(rules=CASUAL), RuleSet(rules=NNA, customs=Customs(partners_swap=True))
# The pages call `nna` "Tournament (NNA)", and an imported sheet's game is known by the name of its rules.
_BUILT_IN_NAMES = {"casual", "nna", "tournament", "tournamentnna", "scoresheet"}


def is_built_in_name(name: str) -> bool:
    return "".join(filter(str.isalnum, name.casefold())) in _BUILT_IN_NAMES


def with_winners_piles_grown(rules: Rules, hands: Iterable[HandResult]) -> Rules:
    decided = (hand for hand in hands if hand.counted and len(hand.winners) < len(hand.scores))
    for seat, wins in Counter(seat for hand in decided for seat in hand.winners).items():
        rules = with_handicap(rules, seat, "nertz_pile", min(rules.nertz_pile_for(seat) + wins, MAX_NERTZ_PILE))
    return rules
