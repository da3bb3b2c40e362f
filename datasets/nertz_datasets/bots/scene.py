"""The table that the bots share, its clock, and the log of what they do."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from random import Random

from nertz_datasets.bots.actions import Action, BotStall, Planted
from nertz_datasets.bots.manner import Role
from nertz_datasets.bots.strategy import BotMove
from nertz_engine import Card, Column, Event, Foul, Pile
from nertz_engine.events import Move
from nertz_engine.table import Table

Script = Generator[float, None, None]
"""A bot's behaviour. It yields how many seconds pass before it goes on, and the other bots act meanwhile."""

_NO_DISPUTE = BotStall(float("-inf"), float("-inf"))


@dataclass
class Scene:
    table: Table
    rng: Random
    now: float
    wanted: list[tuple[float, Foul]]
    """Fouls still to plant, each with the time from which a bot may take its chance."""
    events: list[Event] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    planted: list[Planted] = field(default_factory=list)
    stalls: list[BotStall] = field(default_factory=list)
    called_at: float | None = None
    dispute: BotStall = _NO_DISPUTE
    """The latest stop for a call that proved not to end the hand."""
    piles_started: int = 0
    reaching: dict[tuple[int, Role], BotMove] = field(default_factory=dict)
    """The play that each seat's player has in the air."""
    held_until: dict[int, float] = field(default_factory=dict)
    """Seats that wait for a neighbour's hand to leave their river, or for the table to agree on a burn."""
    idle_passes: dict[int, int] = field(default_factory=dict)
    """How many times each seat has been through its stream since anyone played or it burned."""
    burns_due: dict[int, Pile] = field(default_factory=dict)
    burns_in_a_row: int = 0
    last_burn: float = float("-inf")
    last_play: float = float("inf")
    """Infinite until the first play, since a table that has not begun is not stuck."""

    def make(self, move: Move, action: Action, card: Card | None = None) -> None:
        self.table.push(move)
        self.log(move, action, card)

    def log(self, event: Event, action: Action, card: Card | None = None) -> None:
        self.events.append(event)
        self.actions.append(action)
        if action.foul:
            self.planted.append(Planted(event.t, action.seat, action.foul, card))

    def is_after_call(self, t: float) -> bool:
        return self.called_at is not None and t > self.called_at

    def hold(self, seat: int, until: float) -> None:
        self.held_until[seat] = max(until, self.held_until.get(seat, until))

    def is_in_the_way(self, seat: int, choice: BotMove) -> bool:
        """Whether a play in the air touches the same river, so that a card that fits now might not when it lands."""
        host = choice.target.seat if isinstance(choice.target, Column) else None
        return any(
            other == host or (other == seat and choice.uses_river and play.uses_river)
            for (other, _), play in self.reaching.items()
        )

    def fouls_due(self, among: Iterable[Foul]) -> list[Foul]:
        """The fouls among these that are due to be planted."""
        return [foul for since, foul in self.wanted if since <= self.now and foul in among]

    def claim(self, foul: Foul) -> bool:
        """Take a wanted foul off the list, so that no other bot plants it too."""
        for entry in self.wanted:
            if entry[1] is foul and entry[0] <= self.now:
                self.wanted.remove(entry)
                return True
        return False
