"""The base class of the commands with which people change a game."""

import secrets
from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import InputError
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.fields import Strict
from nertzcam.session.consequences import upset
from nertzcam.session.draft import Draft
from nertzcam.session.errors import UnconfirmedError

Rank = Literal["guest", "referee", "host"]


class Command(Strict):
    """A person's request to change something.

    It names its game, so that one sent from a stale page is refused. Sent again with the same `id`, it does nothing.
    """

    id: Annotated[str, Field(min_length=1, max_length=40, default_factory=lambda: secrets.token_hex(8))]
    game: Annotated[str, Field(max_length=40)]
    confirmed: bool = False

    def needs(self) -> Rank:
        """The lowest rank that may send this command."""
        return "guest"

    def run(self, draft: Draft) -> None:
        """Carry out the command. Whatever its kind, it must be confirmed if it upsets a game's result."""
        watched = [draft.game(self.game), draft.current]
        self.carry_out(draft)
        for before in watched:
            if (after := draft.snapshot.changed.get(before.id)) and (consequence := upset(before, after)):
                self.confirm(consequence, "Change the result")

    @abstractmethod
    def carry_out(self, draft: Draft) -> None: ...

    def confirm(self, consequence: str, action: str) -> None:
        """Refuse the command, naming its consequence, unless it was sent as confirmed."""
        if not self.confirmed:
            raise UnconfirmedError(consequence, action)

    def at_the_table(self, draft: Draft) -> JudgedGame:
        """The game that the command names, which must still be the one that is being played."""
        if self.game != draft.current.id:
            raise InputError("Another game has begun meanwhile; close this, and try again there.")
        return draft.current


class HostCommand(Command):
    def needs(self) -> Rank:
        return "host"


class RefereeCommand(Command):
    def needs(self) -> Rank:
        return "referee"


def hand_named(game: JudgedGame, hand_id: int | None) -> JudgedHand:
    if not (hand := game.hand(hand_id)):
        raise InputError("This game has no such hand; reload the page.")
    return hand
