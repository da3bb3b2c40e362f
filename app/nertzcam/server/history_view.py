"""History as the pages show it: evening by evening, with the standings over those evenings."""

from datetime import date
from itertools import groupby

from pydantic import BaseModel

from nertzcam.session import Snapshot
from nertzcam.store.statistics.player_records import PlayerRecord, appearances, champions, evening_of, standings
from nertzcam.store.statistics.summary import GameSummary


class Evening(BaseModel):
    date: date
    champions: list[str]
    games: list[GameSummary]


class StandingView(PlayerRecord):
    """A person's record. `games` counts only those that someone won. The hands of the rest still count."""

    id: str


class HistoryView(BaseModel):
    evenings: list[Evening]
    standings: list[StandingView]


def view_history(snapshot: Snapshot, since: date, until: date) -> HistoryView:
    roster, evenings = snapshot.roster, []
    on_record = {game.id: game for game in snapshot.on_record() if since <= evening_of(game) <= until}
    for day, group in groupby(snapshot.played(), evening_of):
        if since <= day <= until:
            games = list(group)
            best = champions((game for game in games if game.id in on_record), roster)
            evenings.append(Evening(date=day, champions=best, games=[game.named(roster) for game in games]))
    played = appearances(on_record.values(), roster)
    return HistoryView(
        evenings=evenings,
        standings=[
            StandingView(**{**dict(record), "id": person, "games": sum(one.is_finished for one in played[person])})
            for person, record in standings(on_record.values(), roster).items()
        ],
    )
