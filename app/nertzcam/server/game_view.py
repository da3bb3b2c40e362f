"""A game as the pages show it: with names in place of seat numbers, and in the table's own words."""

from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from nertz_engine import Feat, HandResult, Highlight, Rules, SeatScore, Standing
from nertzcam.record import JudgedGame, JudgedHand, Stage
from nertzcam.record.fields import HandMark
from nertzcam.record.game import Span
from nertzcam.record.question_view import QuestionView
from nertzcam.record.rule_sets import Customs
from nertzcam.review.flag_view import FlagView, view_flags

_ROUTINE = (Feat.MISSED_PLAY, Feat.BURNED, Feat.SET_BACK)


@dataclass(frozen=True, kw_only=True)
class SeatView(Standing):
    name: str
    players: tuple[str, ...]
    people: tuple[str, ...]
    """The identities of its players."""
    runner: str | None
    playing: bool
    guessed: bool
    nertz_pile: int
    stream_turn: int
    head_start: int


@dataclass(frozen=True, kw_only=True)
class ScoreView(SeatScore):
    nertz_pile: int
    blank: bool
    """The camera saw nothing of this seat, and no one has counted it yet."""
    took_part: bool
    """It has plays or rulings in the hand, so it cannot be taken out."""


class HandView(BaseModel):
    id: int
    number: int
    stage: Stage
    mark: HandMark
    counted: bool
    watched: bool
    """The camera followed it."""
    span: Span
    callers: tuple[int, ...]
    may_have_called: list[int]
    scores: list[ScoreView]
    flags: list[FlagView]
    notes: list[str]
    questions: list[QuestionView]
    highlights: list[Highlight]


class NextHandView(BaseModel):
    id: int
    number: int
    mark: HandMark


class GameView(BaseModel):
    id: str
    started: datetime
    demo: bool
    recorded: bool
    rules: Rules
    customs: Customs
    plain_words: bool
    seats: list[SeatView]
    hands: list[HandView]
    next_hand: NextHandView
    winner: int | None
    outcome: str


@lru_cache(maxsize=8)  # Every page asks several times a second, and a judged game never changes.
def view_game(game: JudgedGame, hold_flags: bool) -> GameView:
    record = game.record
    words = game.words
    ended = iter(game.result.hands)
    return GameView(
        id=game.id,
        started=datetime.fromtimestamp(round(record.started), UTC),
        demo=record.demo,
        recorded=record.is_recording,
        rules=game.rules,
        customs=game.customs,
        plain_words=words.plain,
        seats=[_seat(game, standing) for standing in game.result.standings],
        hands=[
            _hand(game, number, hand, hand.result if hand.stage is Stage.PLAYING else next(ended), hold_flags)
            for number, hand in enumerate(game.hands, 1)
        ],
        next_hand=NextHandView(
            id=record.next_hand, number=1 if game.is_won else len(game.hands) + 1, mark=game.next_mark
        ),
        winner=game.result.winner,
        outcome=words.say(game.result.outcome),
    )


def _seat(game: JudgedGame, standing: Standing) -> SeatView:
    seat = standing.seat
    deal = game.hands[-1].rules if game.is_in_play else game.next_deal
    return SeatView(
        **_fields(standing),
        name=game.words.name(seat),
        players=game.seats[seat].players,
        people=game.people_at(seat),
        runner=game.runner_at(seat),
        playing=seat in game.playing,
        guessed=seat in game.guessed,
        nertz_pile=deal.nertz_pile_for(seat),
        stream_turn=deal.stream_turn_for(seat),
        head_start=game.rules.head_start_for(seat),
    )


def _hand(game: JudgedGame, number: int, hand: JudgedHand, result: HandResult, hold_flags: bool) -> HandView:
    words = game.words
    playing = hand.stage is Stage.PLAYING
    feats = [feat for feat in result.highlights if feat.kind not in _ROUTINE]
    return HandView(
        id=hand.id,
        number=number,
        stage=hand.stage,
        mark=hand.mark,
        counted=result.counted and not playing,
        watched=bool(hand.record.account.deals or hand.record.account.events),
        span=hand.record.span,
        callers=result.callers,
        may_have_called=[seat for seat in hand.seats if not hand.answers.has_cards_left(seat)],
        scores=[_score(hand, score) for score in result.scores],
        flags=[] if playing and hold_flags else view_flags(game, hand),
        notes=[] if playing else [words.say(note.text) for note in result.notes],
        questions=[QuestionView.of(question, words) for question in hand.questions],
        highlights=[] if playing else [replace(feat, text=words.say(feat.text)) for feat in feats],
    )


def _score(hand: JudgedHand, score: SeatScore) -> ScoreView:
    return ScoreView(
        **_fields(score),
        nertz_pile=hand.rules.nertz_pile_for(score.seat),
        blank=hand.is_blank(score.seat),
        took_part=score.seat in hand.took_part,
    )


def _fields(value: SeatScore | Standing) -> dict[str, Any]:
    """As `asdict`, whose deep copies would be much of the work in a long game."""
    return {field.name: getattr(value, field.name) for field in fields(value)}
