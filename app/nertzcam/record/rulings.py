"""People's rulings as the engine takes them. A vote counts as it was cast, whatever comes to light afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from nertz_engine import Event, Ruling, Vote
from nertz_engine.rulings import involved
from nertzcam.record.changes import Ruled
from nertzcam.record.logged import LoggedChange
from nertzcam.record.plays import KnownPlay, find_play, parse_card


def ruling_of(ruled: Ruled) -> Ruling:
    vote = Vote(ruled.vote.ayes, ruled.vote.noes) if ruled.vote else None
    return Ruling(ruled.t, ruled.seat, ruled.foul, parse_card(ruled.card), ruled.remedy, ruled.points, vote)


def carries(ruled: Ruled) -> bool:
    return ruled.vote is None or len(ruled.vote.ayes) > len(ruled.vote.noes)


def is_about(ruled: Ruled, known: KnownPlay | None) -> bool:
    play = known.now if known else None
    return play is not None and play.seat == ruled.seat and (not ruled.card or parse_card(ruled.card) in play.cards)


def rulings_in(
    logged: Sequence[LoggedChange], plays: Sequence[KnownPlay], events: Sequence[Event]
) -> dict[tuple[int, int], Ruling]:
    """The rulings whose plays are still as they were, by `LoggedChange.key`."""
    return {
        each.key: _as_cast(ruled, events)
        for each in logged
        if isinstance(ruled := each.change, Ruled) and (not ruled.play or is_about(ruled, find_play(plays, ruled.play)))
    }


def _as_cast(ruled: Ruled, events: Sequence[Event]) -> Ruling:
    """The engine would leave out a voter who has since become involved, so it is then given the result alone."""
    ruling = ruling_of(ruled)
    if ruled.vote and {*ruled.vote.ayes, *ruled.vote.noes}.intersection(involved(ruling, events)):
        return replace(ruling, vote=None if carries(ruled) else Vote(noes=ruled.vote.noes))
    return ruling
