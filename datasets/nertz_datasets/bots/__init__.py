"""Bots that play Nertz at once and at human pace, honestly or with planted fouls.

>>> from nertz_engine import NNA, Foul, judge_hand
>>> played = play_hand(seed=1, seats=4, rules=NNA, cheats=[Foul.SLIDE_UNDER])
>>> [flag.kind.value for flag in judge_hand(played.record, NNA).flags]
['slide_under']
"""

from nertz_datasets.bots.actions import Act, Action, BotHand
from nertz_datasets.bots.cheats import PLANTABLE
from nertz_datasets.bots.manner import Manner, Patience, Role
from nertz_datasets.bots.simulation import play_game, play_hand

__all__ = ["PLANTABLE", "Act", "Action", "BotHand", "Manner", "Patience", "Role", "play_game", "play_hand"]
