"""Learn the look of a card whose name people have corrected, and unlearn it if they undo that."""

from contextlib import suppress

import numpy as np

from nertz_engine import Card, Hand, InputError, Lake, Play
from nertz_vision.teaching import examples_at
from nertzcam.household.decks import Decks
from nertzcam.output.game_json import card_name
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import Corrected
from nertzcam.record.plays import KnownPlay, find_play
from nertzcam.review.focus import Locator
from nertzcam.review.footage import Footage

_SETTLE_SECONDS = 1.0  # For the hand to draw back. The camera's times may be out by as much again.


def follow_correction(
    game: JudgedGame, hand: JudgedHand, corrected: Corrected, undone: bool, footage: Footage, decks: Decks
) -> None:
    known = find_play(hand.plays, corrected.play)
    if game.record.demo or not known or not corrected.truth:
        return
    play = known.now
    card = Card.parse(corrected.truth.card)
    locator = Locator(game, hand, None)
    if not (play and isinstance(play.target, Lake) and (focus := locator.play(play))):
        return
    if undone:
        is_due = card not in play.cards
    else:
        is_due = _was_renamed(hand, known) and _is_safe_to_learn(card, play, hand.result.hand)
    if is_due:
        with suppress(InputError):  # The correction stands, even with no video or no room for the example.
            picture = footage.frame_at(play.t + _SETTLE_SECONDS).bgr()
            if examples := examples_at(decks.recognizer, picture, np.array([focus.x, focus.y]), card):
                (decks.unlearn if undone else decks.learn)(examples)


def _was_renamed(hand: JudgedHand, known: KnownPlay) -> bool:
    """Whether the play has had another card's name. A correction may change only its seat or its source."""
    corrections = (each.change for each in hand.changes if isinstance(each.change, Corrected))
    names = {one.truth.card for one in corrections if one.truth and find_play(hand.plays, one.play) is known}
    return len(names | {card_name(known.first.cards[0])}) > 1


def _is_safe_to_learn(card: Card, play: Play, hand: Hand) -> bool:
    """Whether the card fits its pile and lay on top for a while. A wrong example would be worse than none."""
    pile = {other.t: other for other in hand.events if isinstance(other, Play) and other.target == play.target}
    earlier = [pile[t].cards[-1] for t in sorted(pile) if t < play.t]
    fits = card.fits_lake(earlier[-1] if earlier else None)
    return fits and not any(0 < t - play.t < 2.5 * _SETTLE_SECONDS for t in pile)
