"""The game of Nertz: cards, events, legality, scores and a notation.

The names exported here are the whole public interface. The modules are private to nertzcam, and may change.
"""

from nertz_engine.cards import DECK, Card, Suit
from nertz_engine.errors import InputError
from nertz_engine.events import (
    Accusation,
    Audit,
    Burn,
    Call,
    ColumnSeen,
    DeadPile,
    Event,
    FalseNertz,
    LakeSeen,
    LostRace,
    Note,
    Play,
    Question,
    Stack,
    Stall,
    TakeBack,
    Timeout,
    Turn,
    TurnOver,
)
from nertz_engine.house import load_rules, write_rules
from nertz_engine.notation.reader import NotationError, parse_game, read_game
from nertz_engine.notation.writer import write_game
from nertz_engine.places import Behind, Column, Lake, Pile, Source, Target
from nertz_engine.record import Basis, Count, Deal, Game, Hand, Remedy, Ruling, Seat, Undo, Vote
from nertz_engine.referee import judge_hand
from nertz_engine.results import Feat, Flag, GameResult, HandResult, Highlight, Judged, SeatScore, Standing, Status
from nertz_engine.rules import CASUAL, NNA, Handicap, Rules
from nertz_engine.standings import judge_game
from nertz_engine.topics import Doubt, Topic
from nertz_engine.verdicts import FairPlay, Foul, Judgement, Verdict

__all__ = [
    "CASUAL",
    "DECK",
    "NNA",
    "Accusation",
    "Audit",
    "Basis",
    "Behind",
    "Burn",
    "Call",
    "Card",
    "Column",
    "ColumnSeen",
    "Count",
    "DeadPile",
    "Deal",
    "Doubt",
    "Event",
    "FairPlay",
    "FalseNertz",
    "Feat",
    "Flag",
    "Foul",
    "Game",
    "GameResult",
    "Hand",
    "HandResult",
    "Handicap",
    "Highlight",
    "InputError",
    "Judged",
    "Judgement",
    "Lake",
    "LakeSeen",
    "LostRace",
    "NotationError",
    "Note",
    "Pile",
    "Play",
    "Question",
    "Remedy",
    "Rules",
    "Ruling",
    "Seat",
    "SeatScore",
    "Source",
    "Stack",
    "Stall",
    "Standing",
    "Status",
    "Suit",
    "TakeBack",
    "Target",
    "Timeout",
    "Topic",
    "Turn",
    "TurnOver",
    "Undo",
    "Verdict",
    "Vote",
    "judge_game",
    "judge_hand",
    "load_rules",
    "parse_game",
    "read_game",
    "write_game",
    "write_rules",
]
