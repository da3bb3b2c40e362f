"""How much time a player has around each action."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from nertz_datasets.bots import Act, Action, BotHand
from nertz_engine import Pile


class ActionTiming(NamedTuple):
    """When cards are picked up and put down, and when the player picks up those before and after them."""

    lifted: float
    t: float
    previous: float
    following: float
    nertz_needed: float
    """When the player next takes a Nertz card."""


def timings(hand: BotHand) -> Iterator[tuple[Action, ActionTiming]]:
    """Each action that moves cards, with its timing."""
    actions = [action for action in hand.actions if action.act is not Act.CALL]
    called_at = hand.call.t if hand.call else math.inf
    found = {}
    for player in {(action.seat, action.role) for action in actions}:
        own = [action for action in actions if (action.seat, action.role) == player]
        following = nertz_needed = math.inf
        for action, before in zip(own[::-1], [*own[-2::-1], None], strict=True):
            previous = before.lifted if before else action.lifted
            # A card that the record has lifted after the call must not be seen on its way before it.
            previous = max(previous, called_at) if action.lifted > called_at else previous
            found[action] = ActionTiming(action.lifted, action.t, previous, following, nertz_needed)
            following = action.lifted
            nertz_needed = action.lifted if Pile.NERTZ in action.sources else nertz_needed
    return ((action, found[action]) for action in actions)
