"""What the referee can say of a move: the fouls, the legal moves that resemble them, and the three verdicts."""

from dataclasses import dataclass
from enum import StrEnum

from nertz_engine.cards import Card


class Verdict(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNKNOWN = "unknown"


class Foul(StrEnum):
    SLIDE_UNDER = "slide_under"
    ILLEGAL_LAKE = "illegal_lake"
    ILLEGAL_RIVER = "illegal_river"
    BLOCKED_CARD = "blocked_card"
    ILLEGAL_STACK = "illegal_stack"
    HOLDING_NERTZ_CARD = "holding_nertz_card"
    STREAM_ORDER = "stream_order"
    TURN_TAKEN_BACK = "turn_taken_back"
    BURNING_ALONE = "burning_alone"
    OTHER_RIVER = "other_river"
    SHORT_NERTZ_PILE = "short_nertz_pile"
    MYSTERIOUS_PILES = "mysterious_piles"
    PLAY_AFTER_CALL = "play_after_call"
    PREMATURE_NERTZ = "premature_nertz"
    FALSE_NERTZ = "false_nertz"
    FALSE_TIMEOUT = "false_timeout"
    OTHER = "other"

    @property
    def label(self) -> str:
        """Its name in a sentence."""
        return _LABELS.get(self) or self.value.replace("_", " ").replace("nertz", "Nertz")

    @property
    def rule(self) -> str:
        """The rule that this foul breaks, in one sentence."""
        return _RULES[self]


_LABELS = {
    Foul.SLIDE_UNDER: "slide-under",
    Foul.ILLEGAL_LAKE: "wrong lake card",
    Foul.ILLEGAL_RIVER: "wrong river card",
    Foul.HOLDING_NERTZ_CARD: "holding a Nertz card",
    Foul.STREAM_ORDER: "stream out of order",
    Foul.OTHER_RIVER: "play on another seat's river",
    Foul.PLAY_AFTER_CALL: "play after the call",
    Foul.OTHER: "another foul",
}
_RULES = {
    Foul.SLIDE_UNDER: "A card may go behind a column only in place of going to an open slot.",
    Foul.ILLEGAL_LAKE: "A lake pile starts with an ace and rises by one in the same suit.",
    Foul.ILLEGAL_RIVER: "A river card goes on one of the other colour and one rank higher, down to a 2.",
    Foul.BLOCKED_CARD: "Only the top card of the Nertz pile, of the waste or of a column may be taken.",
    Foul.ILLEGAL_STACK: "Where stacking is allowed, a stack holds only cards that were available when it began.",
    Foul.HOLDING_NERTZ_CARD: "A Nertz card that fits the lake must go there, unless it can go to the river at once.",
    Foul.STREAM_ORDER: "The stream is turned a set number of cards at a time, always in the same order.",
    Foul.TURN_TAKEN_BACK: "A turn of the stream may not be taken back.",
    Foul.BURNING_ALONE: "A card is burned only when every seat is stuck, and then by all of them.",
    Foul.OTHER_RIVER: "A seat plays on its own river only.",
    Foul.SHORT_NERTZ_PILE: "The Nertz pile is dealt with its full number of cards.",
    Foul.MYSTERIOUS_PILES: "A seat has no piles but its river, its Nertz pile, its stream and its waste.",
    Foul.PLAY_AFTER_CALL: "Play stops at the call.",
    Foul.PREMATURE_NERTZ: "A seat may call only once its last Nertz card is down.",
    Foul.FALSE_NERTZ: "The word Nertz is called only to end the hand.",
    Foul.FALSE_TIMEOUT: "A timeout needs a reason, and not a strategic one.",
    Foul.OTHER: "Where the rules are silent, the referee or the table decides.",
}


class FairPlay(StrEnum):
    """Legal moves that have a name, most of them because they look like a foul."""

    METHOD_TRANSFER = "method_transfer"
    STACK = "stack"
    COLUMN_MOVE = "column_move"
    HOARDING = "hoarding"
    LAST_CARD = "last_card"
    GOES_BACK = "goes_back"
    END_SLOT = "end_slot"
    OPEN_SLOT = "open_slot"
    DEAD_HEAT = "dead_heat"
    DEAD_PILE = "dead_pile"
    STREAM_BURN = "stream_burn"
    NERTZ_BURN = "nertz_burn"


@dataclass(frozen=True, slots=True)
class Judgement:
    """A verdict with its evidence in plain words, and the card that it turns on.

    When the verdict is UNKNOWN, `reason` says what was not seen and `kind` is what is suspected, if anything is.
    """

    verdict: Verdict
    reason: str
    kind: Foul | FairPlay | None = None
    card: Card | None = None


def legal(reason: str, kind: FairPlay | None = None) -> Judgement:
    return Judgement(Verdict.LEGAL, sentence(reason), kind)


def illegal(reason: str, foul: Foul, card: Card | None = None) -> Judgement:
    return Judgement(Verdict.ILLEGAL, sentence(reason), foul, card)


def unknown(reason: str, suspected: Foul | FairPlay | None = None, card: Card | None = None) -> Judgement:
    return Judgement(Verdict.UNKNOWN, sentence(reason), suspected, card)


def unproven(judgement: Judgement, why: str) -> Judgement:
    """Reduce a foul to a suspicion. Any other judgement is left as it is."""
    if judgement.verdict is not Verdict.ILLEGAL:
        return judgement
    return unknown(f"{judgement.reason} {why}", judgement.kind, judgement.card)


def most_serious(*judgements: Judgement) -> Judgement:
    """The first foul, or else the first suspicion, or else the first doubt, or else the first of all."""
    return max(judgements, key=_seriousness)


def _seriousness(judgement: Judgement) -> int:
    if judgement.verdict is Verdict.UNKNOWN:
        return 2 if judgement.kind else 1
    return 3 if judgement.verdict is Verdict.ILLEGAL else 0


def sentence(text: str) -> str:
    """Start with a capital, leaving the names of cards as they are."""
    return text[:1].upper() + text[1:]
