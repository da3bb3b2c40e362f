"""Refuse a command that makes a hand impossible. A contradiction that was there already may stay."""

from collections import Counter

from nertz_engine import Card, InputError, Lake, Play, Stack
from nertz_engine.possible import impossible_counts
from nertzcam.record import JudgedGame, JudgedHand


def refuse_contradictions(before: JudgedGame, after: JudgedGame) -> None:
    words = after.words
    earlier = {hand.id: hand for hand in before.hands}
    for hand in after.hands:
        if (was := earlier.get(hand.id)) is hand:
            continue
        for seat, why in sorted(_impossible(hand) - (_impossible(was) if was else set())):
            raise InputError(words.say(f"The count of seat {seat} cannot be right, since {why}; count again."))
        for seat, card in lake_cards(hand) - (lake_cards(was) if was else Counter()):
            if card and lake_cards(hand)[seat, card] > 1:
                text = f"Seat {seat} has played the {card} to the lake already; change or remove that play first."
                raise InputError(words.say(text))


def lake_cards(hand: JudgedHand) -> Counter[tuple[int, Card | None]]:
    """How many of each card each seat has in the lake. A deck has one. None stands for any that was not read."""
    plays = (entry.event for entry in hand.result.judged if entry.counted)
    to_lake = (play for play in plays if isinstance(play, Play | Stack) and isinstance(play.target, Lake))
    played = Counter((play.seat, card) for play in to_lake for card in play.cards)
    return played - Counter((m.play.seat, m.card) for m in hand.moved.values() if m.from_lake)


def _impossible(hand: JudgedHand) -> set[tuple[int, str]]:
    return set(impossible_counts(hand.result.hand, hand.rules).items())
