"""What people are told before a command goes ahead. Each is a sentence, or empty if there is nothing to tell."""

from nertz_engine import DECK, Basis, Lake, Play, Stack
from nertzcam.record import JudgedGame, JudgedHand


def upset(before: JudgedGame, after: JudgedGame) -> str:
    """The command takes a win away, gives one by changing the terms, or ends the game before hands that counted."""
    was, now = before.result.winner, after.result.winner
    counted = {hand.id for hand, result in zip(before.hands, before.result.hands, strict=False) if result.counted}
    dropped = [
        number
        for number, (hand, result) in enumerate(zip(after.hands, after.result.hands, strict=False), 1)
        if hand.id in counted and hand.result.counted and not result.counted
    ]
    sentences = []
    if was is not None and was != now:
        sentences.append(f"Seat {was} would no longer have won.")
    if now is not None and (dropped or (was != now and (before.is_won or before.rules != after.rules))):
        sentences.append(f"Seat {now} would win, with {after.result.standings[now].total}.")
    if dropped:
        sentences.append(f"The game would end before hand {dropped[0]}, and no hand from then on would count.")
    return after.words.say(" ".join(sentences))


def lake_mismatch(before: JudgedHand, after: JudgedHand) -> str:
    """A count that the camera did not foresee takes the seats' lake cards further from the number in the lake."""
    foreseen = {score.seat: score.lake_range for score in before.result.scores}
    is_a_surprise = any(
        not least <= score.lake <= most
        for score in after.result.scores
        for least, most in [foreseen.get(score.seat, (0, 0))]
    )
    was_laid_out = all(score.rests_on is Basis.LAID_OUT for score in before.result.scores)
    size = sum(score.lake for score in before.result.scores) if was_laid_out else _lake_size(after)
    saw_it_all = size and all(count.sure for count in before.result.hand.counts)
    if not (saw_it_all and is_a_surprise and _distance(after, size) > _distance(before, size)):
        return ""
    total = sum(score.lake for score in after.result.scores)
    return (
        f"The counts do not add up: they put {total} cards in the lake, where the camera saw {size}. "
        "Please count again, everyone."
    )


def _lake_size(hand: JudgedHand) -> int:
    plays = (entry.event for entry in hand.result.judged if entry.counted)
    played = sum(len(play.cards) for play in plays if isinstance(play, Play | Stack) and isinstance(play.target, Lake))
    return played - sum(card.from_lake for card in hand.moved.values())


def _distance(hand: JudgedHand, size: int) -> int:
    """By how many cards the seats' counts miss `size`, at the best. One score says nothing of a seat's counts."""
    ranges = [score.lake_range if score.points is None else (0, len(DECK)) for score in hand.result.scores]
    return max(sum(least for least, _ in ranges) - size, size - sum(most for _, most in ranges), 0)
