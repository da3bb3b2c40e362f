"""What the bots did, in enough detail to animate it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from nertz_datasets.bots.manner import Role
from nertz_engine import Card, Column, Event, Foul, Hand, HandResult, Pile, Play, Rules, Seat, Stack, Target, judge_hand


class Act(StrEnum):
    PLAY = "play"
    """`cards` go from `sources` to `target`: a card, a run (most covered first) or a stack (lowest first)."""
    RETURN = "return"
    """`cards` set out as for a play, are beaten, mistaken or stopped by the call, and are home again at `end`."""
    TURN = "turn"
    """`cards` go from the stream to the waste, where the last of them is on top."""
    TURN_OVER = "turn_over"
    """The waste is turned face down and becomes the stream."""
    TAKE_BACK = "take_back"
    """`cards` go from the waste back onto the stream."""
    BURN = "burn"
    """The top card of `sources[0]` goes to its bottom. For the stream, the waste is gathered into it first."""
    DEAD_PILE = "dead_pile"
    """The finished lake pile `target` is turned face down or taken away."""
    CALL = "call"
    """The seat shouts Nertz. Unless `foul` is set, that ends the hand."""


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that a player does. One player's actions never overlap, apart from a shout; two partners' do."""

    act: Act
    seat: int
    lifted: float
    """When the cards are picked up, in seconds."""
    t: float
    """When they are put down, or reach the pile from which they return."""
    end: float
    """When the action is over: the same as `t`, except for a return."""
    cards: tuple[Card, ...] = ()
    sources: tuple[Pile | Column, ...] = ()
    """One for each card of a play or a return."""
    target: Target = None
    """Lake piles are numbered from 0 in the order in which their aces are picked up."""
    foul: Foul | None = None
    role: Role = Role.ALONE


@dataclass(frozen=True, slots=True)
class Planted:
    """A foul that a bot really committed."""

    t: float
    seat: int
    kind: Foul
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class BotStall:
    """A time in which every seat waits: while the table agrees to burn, or finds that a call was wrong."""

    start: float
    end: float


@dataclass(frozen=True, slots=True)
class BotHand:
    record: Hand
    """The hand for the engine. Its `deals` list all 52 cards of every seat, and `judge` gives its scores."""
    actions: tuple[Action, ...]
    """Sorted by `t`."""
    planted: tuple[Planted, ...]
    stalls: tuple[BotStall, ...] = ()

    @property
    def end(self) -> float:
        return max((action.end for action in self.actions), default=self.record.start)

    @property
    def calls(self) -> list[Action]:
        """Every shout of "Nertz", fair or not."""
        return [action for action in self.actions if action.act is Act.CALL]

    @property
    def call(self) -> Action | None:
        """The call that ended the hand."""
        return next((action for action in self.calls if not action.foul), None)

    def judge(self, rules: Rules) -> HandResult:
        """The engine's result. It is told which seats have partners, as the Last Card Rule covers a card each."""
        teams = {action.seat for action in self.actions if action.role is not Role.ALONE}
        partners = Seat(players=(Role.EXTERMINATOR.value, Role.RUNNER.value))
        seats = [partners if deal.seat in teams else Seat() for deal in self.record.deals]
        return judge_hand(self.record, rules, seats)

    def uncounted(self, rules: Rules) -> list[Action]:
        """The plays that came down after the call, and by those rules do not count."""
        events = (entry.event for entry in self.judge(rules).judged if not entry.counted)
        late = {(play.t, play.seat, play.cards) for play in events if isinstance(play, Play | Stack)}
        return [act for act in self.actions if act.act is Act.PLAY and (act.t, act.seat, act.cards) in late]

    def retimed(self, dealt: float, go: float) -> Self:
        """The hand on another clock, by which its deal is complete at `dealt`, and play begins at `go`."""
        delay = go - self.record.start

        def later(t: float) -> float:
            return round(t + delay, 3)

        def delayed(event: Event) -> Event:
            if isinstance(event, Play | Stack) and event.lifted is not None:
                event = replace(event, lifted=later(event.lifted))
            return replace(event, t=later(event.t))

        return type(self)(
            replace(self.record, start=dealt, events=tuple(map(delayed, self.record.events))),
            tuple(replace(act, lifted=later(act.lifted), t=later(act.t), end=later(act.end)) for act in self.actions),
            tuple(replace(foul, t=later(foul.t) if foul.t > self.record.start else dealt) for foul in self.planted),
            tuple(BotStall(later(stall.start), later(stall.end)) for stall in self.stalls),
        )
