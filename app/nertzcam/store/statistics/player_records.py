"""Each person's record over many games, and the champion of each evening."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import BaseModel

from nertzcam.record import GameRecord
from nertzcam.record.people import Roster
from nertzcam.store.statistics.listing import Listing, SeatDetail
from nertzcam.store.statistics.summary import SeatSummary

_EVENING_ENDS = timedelta(hours=5)  # A game that starts before five in the morning is the evening before's.


class PlayerRecord(BaseModel):
    name: str
    games: int
    games_won: int
    hands: int
    hands_won: int
    calls: int
    points: int
    best_hand: int
    sure: bool


@dataclass(frozen=True)
class Appearance:
    """A seat in one game. Both partners share a team's results."""

    game: Listing
    seat: SeatSummary

    @property
    def detail(self) -> SeatDetail:
        return self.game.details.get(self.seat.seat) or SeatDetail(points=self.seat.total)

    @property
    def is_finished(self) -> bool:
        return self.game.summary.winner is not None

    @property
    def is_won(self) -> bool:
        return self.game.summary.winner == self.seat.seat


def appearances(games: Iterable[Listing], roster: Roster) -> dict[str, list[Appearance]]:
    """Each person's seats, in the order of `games`. The demo is left out."""
    played = defaultdict(list)
    for game in games:
        for seat in () if game.summary.demo else game.summary.seats:
            for person in dict.fromkeys(roster.person(player).id for player in seat.players):
                played[person].append(Appearance(game, seat))
    return dict(played)


def record_of(name: str, played: Sequence[Appearance]) -> PlayerRecord:
    seats = [one.seat for one in played]
    return PlayerRecord(
        name=name,
        games=len(played),
        games_won=sum(one.is_won for one in played),
        hands=sum(seat.hands for seat in seats),
        hands_won=sum(seat.hands_won for seat in seats),
        calls=sum(seat.calls for seat in seats),
        points=sum(one.detail.points for one in played),
        best_hand=max(seat.best_hand for seat in seats),
        sure=all(seat.sure for seat in seats),
    )


def standings(games: Iterable[Listing], roster: Roster) -> dict[str, PlayerRecord]:
    """Each person's record, by identity, best first."""
    records = {person: record_of(roster.label(person), played) for person, played in appearances(games, roster).items()}
    return dict(sorted(records.items(), key=lambda item: _merit(item[1]), reverse=True))


def champions(games: Iterable[Listing], roster: Roster) -> list[str]:
    """The names of those who stand best, if anyone has won a game."""
    records = list(standings(games, roster).values())
    return [record.name for record in records if record.games_won and _merit(record) == _merit(records[0])]


def evening_of(game: Listing | GameRecord) -> date:
    """The date of the evening on which a game started, in this computer's time zone."""
    return evening_at(datetime.fromtimestamp(game.started))


def evening_at(moment: datetime) -> date:
    return (moment - _EVENING_ENDS).date()


def _merit(record: PlayerRecord) -> tuple[int, int, int]:
    return record.games_won, record.hands_won, record.points
