"""A game in brief."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from nertzcam.record import JudgedGame


class SeatSummary(BaseModel):
    seat: int
    players: tuple[str, ...] = Field(description="No name, one, or two for a team.")
    total: int
    sure: bool = Field(description="False if a count in some hand could be wrong.")
    hands: int
    hands_won: int
    calls: int
    best_hand: int


class GameSummary(BaseModel):
    """Only hands that count are included, and only seats that played in one."""

    id: str
    started: datetime
    demo: bool
    rules: str
    hands: int
    seats: list[SeatSummary]
    winner: int | None


def summarise(game: JudgedGame) -> GameSummary:
    """The game in brief, with identities in place of names, so that it outlasts a change of name."""
    record, result = game.record, game.result
    counted = [hand for hand in result.hands if hand.counted]
    seats = [
        SeatSummary(
            seat=standing.seat,
            players=game.lineup[standing.seat],
            total=standing.total,
            sure=standing.sure,
            hands=len(scores),
            hands_won=standing.hands_won,
            calls=sum(standing.seat in hand.callers for hand in counted),
            best_hand=max(scores),
        )
        for standing in result.standings
        if (scores := [score.score for hand in counted for score in hand.scores if score.seat == standing.seat])
    ]
    return GameSummary(
        id=record.id,
        started=datetime.fromtimestamp(round(record.started), UTC),
        demo=record.demo,
        rules=result.game.rules.name,
        hands=len(counted),
        seats=seats,
        winner=result.winner,
    )
