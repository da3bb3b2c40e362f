"""A person as the pages show them: in a list to pick from, and on a page of their own."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from statistics import fmean

from pydantic import BaseModel

from nertz_engine import Seat
from nertzcam.record.people import Person, PersonalHandicap, Roster
from nertzcam.record.wording import Wording
from nertzcam.session import Snapshot
from nertzcam.store.statistics.listing import MISSES_KEPT
from nertzcam.store.statistics.player_records import Appearance, PlayerRecord, appearances, record_of

_TREND_GAMES = 12


class PersonView(BaseModel):
    """A person in a list. `label` tells apart those who share a name."""

    id: str
    name: str
    label: str
    handicap: PersonalHandicap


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


class MissView(BaseModel):
    game: str
    started: datetime
    hand: int
    seat: int
    t: float
    text: str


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
    return PersonView(id=person.id, name=person.name, label=roster.label(person.id), handicap=person.handicap)


def view_profile(snapshot: Snapshot, person: Person) -> ProfileView:
    roster = snapshot.roster
    played = appearances(snapshot.on_record(), roster).get(person.id, [])
    finished = [one for one in played if one.is_finished]
    partners, rivals = _pairings(finished, person, roster)
    return ProfileView(
        person=view_person(roster, person),
        merged=[other for other in roster.by_id.values() if other.merged_into == person.id],
        record=record_of(person.name, played).model_copy(update={"games": len(finished)}) if played else None,
        stats=_stats(played),
        misses=_misses(played, snapshot),
        trend=[
            TrendPoint(
                game=one.game.id,
                started=one.game.summary.started,
                points_a_hand=round(one.detail.points / one.seat.hands, 1),
            )
            for one in reversed(played[:_TREND_GAMES])
        ],
        # One lucky game does not make a best partner, so each starts as if with a win and a loss.
        partners=sorted(partners, key=lambda one: (one.won + 1) / (one.games + 2), reverse=True),
        rivals=sorted(rivals, key=lambda one: one.games, reverse=True),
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


def _misses(played: Sequence[Appearance], snapshot: Snapshot) -> list[MissView]:
    latest = [(one, miss) for one in played for miss in reversed(one.detail.misses)][:MISSES_KEPT]
    return [
        MissView(
            game=one.game.id,
            started=one.game.summary.started,
            hand=miss.hand,
            seat=one.seat.seat,
            t=miss.t,
            text=Wording(
                snapshot.current.rules, [Seat(tuple(map(snapshot.roster.label, team))) for team in one.game.lineup]
            ).say(miss.text),
        )
        for one, miss in latest
    ]


def _pairings(finished: Sequence[Appearance], person: Person, roster: Roster) -> tuple[list[Pairing], list[Pairing]]:
    """The person's results with each partner, and against each rival."""
    partners: dict[str, list[int]] = defaultdict(list)
    rivals: dict[str, list[int]] = defaultdict(list)
    for one in finished:
        for seat in one.game.summary.seats:
            for other in {roster.person(player).id for player in seat.players} - {person.id}:
                if seat.seat == one.seat.seat:
                    partners[other].append(1 if one.is_won else -1)
                else:
                    rivals[other].append(one.seat.total - seat.total)

    def tallied(margins: dict[str, list[int]]) -> list[Pairing]:
        return [
            Pairing(
                id=other,
                label=roster.label(other),
                games=len(each),
                won=sum(margin > 0 for margin in each),
                lost=sum(margin < 0 for margin in each),
            )
            for other, each in margins.items()
        ]

    return tallied(partners), tallied(rivals)
