"""The session's state at one moment. A snapshot never changes, so readers need no lock."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from nertz_engine import InputError
from nertzcam.record import JudgedGame
from nertzcam.record.people import Roster
from nertzcam.record.rule_sets import BUILT_IN_SETS, RuleSet
from nertzcam.session.errors import NotFoundError
from nertzcam.store.preferences import Preferences
from nertzcam.store.statistics.listing import Listing
from nertzcam.store.statistics.summary import GameSummary

RuleSetName = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Snapshot:
    current_id: str
    """The game that is on the table."""
    preferences: Preferences
    roster: Roster
    listings: Mapping[str, Listing]
    changed: Mapping[str, JudgedGame]
    """The games that have changed since nertzcam started, of which the disk may not have the latest yet."""
    load: Callable[[str, Roster], JudgedGame]
    """Reads any other game from the disk."""

    @property
    def current(self) -> JudgedGame:
        return self.changed[self.current_id]

    def game(self, game_id: str) -> JudgedGame:
        if game_id not in self.listings:
            raise NotFoundError("There is no such game; it may have been deleted.")
        return self.changed.get(game_id) or self.load(game_id, self.roster)

    def rule_sets(self) -> list[RuleSet]:
        return [*BUILT_IN_SETS, *self.preferences.house_rules]

    def rule_set(self, name: str) -> RuleSet:
        if not (found := next((each for each in self.rule_sets() if each.rules.name == name), None)):
            raise InputError("Those rules have been deleted; choose others.")
        return found

    def summaries(self) -> list[GameSummary]:
        return [listing.named(self.roster) for listing in self.played()]

    def played(self) -> list[Listing]:
        """The games that have a hand, newest first."""
        return [listing for listing in self._newest_first if listing.has_hands]

    def on_record(self) -> list[Listing]:
        """The games that count in people's records: those played, less the one on the table until it is won."""
        return [listing for listing in self.played() if listing.id != self.current_id or self.current.is_won]

    def recordings(self) -> list[Listing]:
        """The games that were opened from recordings, newest first."""
        return [listing for listing in self._newest_first if listing.parts]

    @cached_property
    def _newest_first(self) -> list[Listing]:
        return sorted(self.listings.values(), key=lambda listing: listing.started)[::-1]
