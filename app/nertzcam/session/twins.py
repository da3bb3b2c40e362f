"""Which game here is the same as one that comes in. A score sheet's games have no identity but their scores."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from nertz_engine.rules import SCORE_SHEET
from nertzcam.record import JudgedGame
from nertzcam.record.people import Roster
from nertzcam.session.draft import Draft
from nertzcam.session.sheet_games import is_from_a_sheet, is_undated
from nertzcam.store.statistics.listing import Listing, listing_of
from nertzcam.store.statistics.player_records import evening_of

_PAST_CHANCE = 4  # Fewer equal scores than this may be chance, among all the games of other evenings.


@dataclass(frozen=True, eq=False)
class Scores:
    """What a score sheet would say of a game. `roster` knows the people of both laptops, and who is who."""

    game: JudgedGame
    roster: Roster

    @cached_property
    def listing(self) -> Listing:
        return listing_of(self.game)

    @cached_property
    def teams(self) -> list[frozenset[str]]:
        """Each seat's people, or its number if it has none."""
        people = ([self.roster.person(player).id for player in players] for players in self.game.lineup)
        return [frozenset(team or [f"seat {seat}"]) for seat, team in enumerate(people)]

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
    def size(self) -> int:
        return sum(map(len, self.points))

    def marks(self) -> Iterator[tuple[str, Hashable]]:
        """A mark for each score, in each way of lining two games up: a hand may be added, or the names changed."""
        for number, hand in enumerate(self.points):
            for team, score in hand.items():
                yield "from the start", (number, team, score)
                yield "from the end", (number - len(self.points), team, score)
            yield "unnamed", (number, *sorted(hand.values()))


def find_twins(draft: Draft, incoming: Sequence[Scores], roster: Roster) -> dict[str, Scores]:
    """The game here for each of those that has one, by the identity of the one that comes in."""
    here = draft.snapshot.listings
    twins = {new.game.id: Scores(draft.game(new.game.id), roster) for new in incoming if new.game.id in here}
    unknown = [new for new in incoming if new.game.id not in twins]
    olds = [Scores(draft.game(one.id), roster) for one in _candidates(draft, unknown, roster) if one.id not in twins]
    twins |= _unchanged(unknown, olds)
    taken = set(twins.values())
    index: defaultdict[Hashable, list[Scores]] = defaultdict(list)
    for old in (old for old in olds if old not in taken):
        for mark in old.marks():
            index[mark].append(old)
    pairs = []
    for new in (new for new in unknown if new.game.id not in twins):
        for (old, way), equal in Counter((old, mark[0]) for mark in new.marks() for old in index[mark]).items():
            if likeness := _likeness(new, old, way, equal):
                pairs.append((likeness, new.game.id, old))
    for _, game_id, old in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if game_id not in twins and old not in taken:
            twins[game_id] = old
            taken.add(old)
    return twins


def _unchanged(incoming: Sequence[Scores], olds: Sequence[Scores]) -> Iterator[tuple[str, Scores]]:
    """The twins with equal scores on one evening. That is most of a sheet that comes again, so it is quick."""

    def key(game: Scores) -> Hashable:
        return evening_of(game.listing), frozenset(game.marks())

    waiting = defaultdict(list)
    for old in olds:
        waiting[key(old)].append(old)
    for new in incoming:
        if (same := waiting[key(new)]) and _may_be_one(new, same[0]):
            yield new.game.id, same.pop(0)


def _may_be_one(new: Scores, old: Scores) -> bool:
    return is_from_a_sheet(new.game.record) or is_from_a_sheet(old.game.record)


def _candidates(draft: Draft, unknown: Sequence[Scores], roster: Roster) -> Iterator[Listing]:
    """The games that are worth loading to compare."""
    evenings = {evening_of(new.listing) for new in unknown}
    outcomes = {_outcome(new.listing, roster) for new in unknown}
    has_sheets = any(is_from_a_sheet(new.game.record) for new in unknown)
    has_undated = any(is_undated(new.game.record) for new in unknown)
    for listing in reversed(draft.snapshot.played()):
        is_sheets = listing.summary.rules == SCORE_SHEET
        is_near = evening_of(listing) in evenings or _outcome(listing, roster) in outcomes
        if not listing.summary.demo and ((is_near and (is_sheets or has_sheets)) or (is_sheets and has_undated)):
            yield listing


def _likeness(new: Scores, old: Scores, way: str, equal: int) -> tuple[bool, float] | None:
    """How well two games match, given how many of their marks of one `way` are equal. None if they are two games."""
    if (way != "unnamed" and 2 * equal < min(new.size, old.size)) or not _may_be_one(new, old):
        return None
    is_that_evening = evening_of(new.listing) == evening_of(old.listing)
    if way == "unnamed":
        has_a_team = not set(new.teams).isdisjoint(old.teams)
        return (True, 0.5) if is_that_evening and has_a_team and equal == len(old.points) > 1 else None
    if is_that_evening:
        is_same = 2 * equal >= old.size or equal == new.size
    elif is_undated(new.game.record):
        is_same = equal == old.size == new.size or (equal >= _PAST_CHANCE - 1 and 4 * equal >= 3 * old.size)
    else:
        is_same = equal == old.size == new.size >= _PAST_CHANCE
    return (is_that_evening, equal / max(old.size, new.size)) if is_same else None


def _outcome(game: Listing, roster: Roster) -> Hashable:
    return frozenset(
        (frozenset(roster.person(player).id for player in seat.players), seat.total, seat.hands)
        for seat in game.summary.seats
    )
