"""A person as the pages show them: in a list to pick from, and on a page of their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from statistics import fmean

from pydantic import BaseModel

from nertz_engine import Seat
from nertzcam.record.people import Person, Roster
from nertzcam.record.wording import Wording
from nertzcam.session import Snapshot
from nertzcam.store.statistics.listing import MISSES_KEPT, Miss
from nertzcam.store.statistics.player_records import Appearance, PlayerRecord, appearances, record_of

_TREND_GAMES = 12

_Margins = dict[str, list[int]]
"""By the other person's identity, a number for each game: above 0 if it ended well, and below if badly."""


class PersonView(Person):
    label: str
    """The name, which tells apart those who share one."""


class StatsView(BaseModel):
    """A person's figures over the hands that the camera saw.

    `plays_a_minute`, `longest_stuck` and `missed` are means for a hand.
    """

    hands: int
    plays_a_minute: float
    longest_stuck: float
    missed: float
    races_won: int
    races_lost: int


class MissView(Miss):
    game: str
    started: datetime
    seat: int


class TrendPoint(BaseModel):
    game: str
    started: datetime
    points_a_hand: float


class Pairing(BaseModel):
    """A person's finished games with one partner or against one rival.

    Against a rival, `won` and `lost` count the games that ended ahead and behind.
    """

    id: str
    label: str
    games: int
    won: int
    lost: int


class ProfileView(BaseModel):
    person: PersonView
    merged: list[Person]
    record: PlayerRecord | None
    stats: StatsView | None
    misses: list[MissView]
    trend: list[TrendPoint]
    partners: list[Pairing]
    rivals: list[Pairing]


def view_person(roster: Roster, person: Person) -> PersonView:
    return PersonView(**dict(person), label=roster.label(person.id))


def view_profile(snapshot: Snapshot, person: Person) -> ProfileView:
    roster = snapshot.roster
    played = appearances(snapshot.on_record(), roster).get(person.id, [])
    finished = [one for one in played if one.is_finished]
    partners, rivals = _margins(finished, person, roster)
    misses = [(one, miss) for one in played for miss in reversed(one.detail.misses)]
    return ProfileView(
        person=view_person(roster, person),
        merged=[other for other in roster.by_id.values() if other.merged_into == person.id],
        record=record_of(person.name, played).model_copy(update={"games": len(finished)}) if played else None,
        stats=_stats(played),
        misses=[_miss(snapshot, one, miss) for one, miss in misses[:MISSES_KEPT]],
        trend=[
            TrendPoint(
                game=one.game.id,
                started=one.game.summary.started,
                points_a_hand=round(one.detail.points / one.seat.hands, 1),
            )
            for one in reversed(played[:_TREND_GAMES])
        ],
        # One lucky game does not make a best partner, so each starts as if with a win and a loss.
        partners=sorted(_pairings(partners, roster), key=lambda one: (one.won + 1) / (one.games + 2), reverse=True),
        rivals=sorted(_pairings(rivals, roster), key=lambda one: one.games, reverse=True),
    )


def _stats(played: Sequence[Appearance]) -> StatsView | None:
    if not (hands := [stats for one in played for stats in one.detail.forms]):
        return None
    return StatsView(
        hands=len(hands),
        plays_a_minute=round(fmean(stats.plays_a_minute for stats in hands), 1),
        longest_stuck=round(fmean(stats.longest_stuck for stats in hands)),
        missed=round(fmean(stats.missed for stats in hands), 1),
        races_won=sum(stats.races_won for stats in hands),
        races_lost=sum(stats.races_lost for stats in hands),
    )


def _miss(snapshot: Snapshot, one: Appearance, miss: Miss) -> MissView:
    game = one.game.summary
    seats = [Seat(tuple(map(snapshot.roster.label, team))) for team in one.game.lineup]
    text = Wording(snapshot.current.rules, seats).say(miss.text)
    return MissView(game=game.id, started=game.started, hand=miss.hand, seat=one.seat.seat, t=miss.t, text=text)


def _margins(finished: Sequence[Appearance], person: Person, roster: Roster) -> tuple[_Margins, _Margins]:
    """The person's results with each partner, and against each rival."""
    partners: _Margins = defaultdict(list)
    rivals: _Margins = defaultdict(list)
    for one in finished:
        for seat in one.game.summary.seats:
            for other in {roster.person(player).id for player in seat.players} - {person.id}:
                if seat.seat == one.seat.seat:
                    partners[other].append(1 if one.is_won else -1)
                else:
                    rivals[other].append(one.seat.total - seat.total)
    return partners, rivals


def _pairings(margins: _Margins, roster: Roster) -> Iterator[Pairing]:
    for other, games in margins.items():
        won, lost = sum(margin > 0 for margin in games), sum(margin < 0 for margin in games)
        yield Pairing(id=other, label=roster.label(other), games=len(games), won=won, lost=lost)
