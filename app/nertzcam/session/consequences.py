"""What people are told before a command goes ahead. Each is a sentence, or empty if there is nothing to tell."""

from nertz_engine import DECK, Basis
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.session.contradictions import lake_cards


def upset(before: JudgedGame, after: JudgedGame) -> str:
    """The command takes a win away, gives one by changing the terms, or ends the game before hands that counted."""
    was, now = before.result.winner, after.result.winner
    counted = {hand.id for hand, result in zip(before.hands, before.result.hands, strict=False) if result.counted}
    dropped = [
        number
        for number, (hand, result) in enumerate(zip(after.hands, after.result.hands, strict=False), 1)
        if hand.id in counted and hand.result.counted and not result.counted
    ]
    name, sentences = after.words.name, []
    if was is not None and was != now:
        sentences.append(f"{name(was)} would no longer have won.")
    if now is not None and (dropped or (was != now and (before.is_won or before.rules != after.rules))):
        sentences.append(f"{name(now)} would win, with {after.result.standings[now].total}.")
    if dropped:
        sentences.append(f"The game would end before hand {dropped[0]}, and no hand from then on would count.")
    return " ".join(sentences)


def lake_mismatch(before: JudgedHand, after: JudgedHand) -> str:
    """A count that the camera did not foresee takes the seats' lake cards further from the number in the lake."""
    foreseen = {score.seat: score.lake_range for score in before.result.scores}
    bounds = ((score.lake, *foreseen.get(score.seat, (0, 0))) for score in after.result.scores)
    is_a_surprise = any(not least <= lake <= most for lake, least, most in bounds)
    was_laid_out = all(score.rests_on is Basis.LAID_OUT for score in before.result.scores)
    size = sum(score.lake for score in before.result.scores) if was_laid_out else lake_cards(after).total()
    saw_it_all = size and all(count.sure for count in before.result.hand.counts)
    if not (saw_it_all and is_a_surprise and _distance(after, size) > _distance(before, size)):
        return ""
    total = sum(score.lake for score in after.result.scores)
    return (
        f"The counts do not add up: they put {total} cards in the lake, where the camera saw {size}. "
        "Please count again, everyone."
    )


def _distance(hand: JudgedHand, size: int) -> int:
    """By how many cards the seats' counts miss `size`, at the best. One score says nothing of a seat's counts."""
    ranges = [score.lake_range if score.points is None else (0, len(DECK)) for score in hand.result.scores]
    return max(sum(least for least, _ in ranges) - size, size - sum(most for _, most in ranges), 0)
