"""Which game here is the same as one that comes in. A score sheet's games have no identity but their scores."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from nertz_engine.rules import SCORE_SHEET
from nertzcam.record import JudgedGame
from nertzcam.record.people import Roster
from nertzcam.session.sheet_games import is_from_a_sheet, is_undated
from nertzcam.session.snapshot import Snapshot
from nertzcam.store.statistics.listing import Listing
from nertzcam.store.statistics.player_records import evening_of
from nertzcam.store.statistics.summary import GameSummary, summarise

_PAST_CHANCE = 4  # Fewer equal scores than this may be chance, among all the games of other evenings.


@dataclass(frozen=True, eq=False)
class Scores:
    """What a score sheet would say of a game."""

    game: JudgedGame

    @cached_property
    def evening(self) -> date:
        return evening_of(self.game.record)

    @cached_property
    def teams(self) -> list[Hashable]:
        """Each seat's people, or its number if it has none."""
        return [frozenset(self.game.people_at(seat)) or seat for seat in range(len(self.game.seats))]

    @cached_property
    def hands(self) -> list[dict[Hashable, tuple[int, bool, bool]]]:
        """In each hand, each team's score, whether it called, and whether the hand counts."""
        return [
            {self.teams[each.seat]: (each.score, each.seat in hand.callers, hand.counted) for each in hand.scores}
            for hand in self.game.result.hands
        ]

    @cached_property
    def points(self) -> list[dict[Hashable, int]]:
        """The scores that count. A sheet that was kept beside the camera need not have the callers or a warm-up."""
        hands = ({team: score for team, (score, _, counted) in hand.items() if counted} for hand in self.hands)
        return list(filter(None, hands))

    @cached_property
    def numbered(self) -> list[frozenset[Hashable]]:
        """Each score with its team and its hand, counted from the start and from the end, since a hand may be added."""
        orders = self.points, self.points[::-1]
        return [frozenset((n, *score) for n, hand in enumerate(hands) for score in hand.items()) for hands in orders]

    @cached_property
    def unnamed(self) -> list[list[int]]:
        """Each hand's scores, whoever has them, since the names may be corrected."""
        return [sorted(hand.values()) for hand in self.points]


def find_twins(snapshot: Snapshot, incoming: Sequence[Scores]) -> dict[str, Scores]:
    """The game here for each of those that has one, by the identity of the one that comes in."""
    twins = {new.game.id: Scores(snapshot.game(new.game.id)) for new in incoming if new.game.id in snapshot.listings}
    unknown = [new for new in incoming if new.game.id not in twins]
    olds = [Scores(snapshot.game(one.id)) for one in _candidates(snapshot, unknown) if one.id not in twins]
    pairs = [(likeness, new, old) for new, old in _pairs(unknown, olds) if (likeness := _likeness(new, old))]
    taken = set()
    for _, new, old in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if new.game.id not in twins and old not in taken:
            twins[new.game.id] = old
            taken.add(old)
    return twins


def _candidates(snapshot: Snapshot, unknown: Sequence[Scores]) -> Iterator[Listing]:
    """The games that are worth loading to compare."""
    evenings = {new.evening for new in unknown}
    outcomes = {_outcome(summarise(new.game), new.game.roster) for new in unknown}
    has_sheets = any(is_from_a_sheet(new.game.record) for new in unknown)
    has_undated = any(is_undated(new.game.record) for new in unknown)
    for listing in reversed(snapshot.played()):
        is_sheets = listing.summary.rules == SCORE_SHEET
        is_near = evening_of(listing) in evenings or _outcome(listing.summary, snapshot.roster) in outcomes
        if not listing.summary.demo and ((is_near and (is_sheets or has_sheets)) or (is_sheets and has_undated)):
            yield listing


def _pairs(incoming: Sequence[Scores], olds: Sequence[Scores]) -> Iterator[tuple[Scores, Scores]]:
    """A game with a date need be compared only with those that have its evening, or all its scores."""
    index: defaultdict[Hashable, list[Scores]] = defaultdict(list)
    for old in olds:
        index[old.evening].append(old)
        index[old.numbered[0]].append(old)
    for new in incoming:
        alike = olds if is_undated(new.game.record) else index[new.evening] + index[new.numbered[0]]
        yield from ((new, old) for old in alike)


def _likeness(new: Scores, old: Scores) -> tuple[bool, float] | None:
    """Whether the two have one evening, and the share of their scores that agree. None if they are two games."""
    equal = max(len(ours & theirs) for ours, theirs in zip(old.numbered, new.numbered, strict=True))
    old_size, new_size = len(old.numbered[0]), len(new.numbered[0])
    share = 1 if equal == old_size == new_size else equal / max(old_size, new_size)
    if is_that_evening := new.evening == old.evening:
        is_same = share == 1 or (equal > 0 and (2 * equal >= old_size or equal == new_size))
        has_every_hand = len(old.unnamed) > 1 and old.unnamed == new.unnamed[: len(old.unnamed)]
        if has_every_hand and not set(new.teams).isdisjoint(old.teams):
            is_same, share = True, max(share, 0.5)
    elif is_undated(new.game.record):
        is_same = (share == 1 and equal > 0) or (equal >= _PAST_CHANCE - 1 and 4 * equal >= 3 * old_size)
    else:
        is_same = share == 1 and equal >= _PAST_CHANCE
    may_be_one = is_same and (is_from_a_sheet(new.game.record) or is_from_a_sheet(old.game.record))
    return (is_that_evening, share) if may_be_one else None


def _outcome(game: GameSummary, roster: Roster) -> Hashable:
    return frozenset(
        (frozenset(roster.person(player).id for player in seat.players), seat.total, seat.hands) for seat in game.seats
    )
