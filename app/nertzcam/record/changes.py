"""What people can change in a game, and the entries of the log that hold it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import Foul, Remedy, Rules
from nertzcam.record.fields import (
    MAX_TIME,
    CardCount,
    CardName,
    EntryNumber,
    HandMark,
    Origin,
    Players,
    Points,
    Reason,
    SeatId,
    SeatIds,
    Speaker,
    Strict,
    Time,
)
from nertzcam.record.rule_sets import Customs


class SeenPlay(Strict):
    """Identifies a play by how the camera gave it, which no correction alters. The camera may revise `t` a little."""

    t: float
    place: SeatId
    card: CardName | None


class AddedPlay(Strict):
    """Identifies a play that people added, by the number of its entry in the log."""

    entry: EntryNumber


PlayId = SeenPlay | AddedPlay


class Counted(Strict):
    """A seat's cards, before any ruling moves one. What is left out stays as it was."""

    kind: Literal["counted"] = "counted"
    seat: SeatId
    lake: CardCount | None = None
    nertz_left: CardCount | None = None
    kings: Annotated[int, Field(ge=0, le=4)] | None = None
    points: Points | None = None
    """What its cards score, given as one number in place of the counts."""

    def given(self) -> dict[str, int]:
        return self.model_dump(include={"lake", "nertz_left", "kings", "points"}, exclude_none=True)

    @property
    def is_whole(self) -> bool:
        return self.points is not None or None not in (self.lake, self.nertz_left)


class Called(Strict):
    """Who called Nertz: one seat, several in a dead heat, or none."""

    kind: Literal["called"] = "called"
    seats: SeatIds
    t: float | None = None
    """If it is left out, they called when the camera took the hand to end."""
    disputed: bool = False
    """Each of these seats claims the call, and the table has yet to say who was first."""


class LeftOut(Strict):
    """The seat did not play this hand. A later count of its cards puts it back."""

    kind: Literal["left_out"] = "left_out"
    seat: SeatId


class PlayedOn(Strict):
    """The hand was not over after all, so the counts and callers given until now no longer hold."""

    kind: Literal["played_on"] = "played_on"


class Marked(Strict):
    kind: Literal["marked"] = "marked"
    mark: HandMark


class Finished(Strict):
    """The table ended the game after this hand."""

    kind: Literal["finished"] = "finished"


class Typed(Strict):
    """The hand was typed in. Undoing this change removes the hand."""

    kind: Literal["typed"] = "typed"


class AtMoment(Strict):
    t: Time
    seat: SeatId


class TimedOut(AtMoment):
    kind: Literal["timed_out"] = "timed_out"
    reason: Reason = ""


class Accused(AtMoment):
    kind: Literal["accused"] = "accused"
    foul: Foul
    card: CardName | None = None
    by: SeatId | None = None


class NoShout(Strict):
    """No one called at this time, where the camera asked who had."""

    kind: Literal["no_shout"] = "no_shout"
    t: Time


class Ballot(Strict):
    ayes: SeatIds
    noes: SeatIds


class Ruled(AtMoment):
    """A ruling. With no `remedy`, the charge is dismissed.

    With a `play`, it holds only while that play is still this seat's `card`.
    """

    kind: Literal["ruled"] = "ruled"
    foul: Foul | None = None
    card: CardName | None = None
    play: PlayId | None = None
    remedy: Remedy | None
    points: Annotated[int, Field(ge=0, le=100)] | None = None
    vote: Ballot | None = None
    reason: Reason = ""


class Audited(AtMoment):
    kind: Literal["audited"] = "audited"
    nertz: CardCount | None = None
    extra: CardCount | None = None
    declined: bool = False


class ActualPlay(Strict):
    """What a corrected play really was."""

    seat: SeatId
    card: CardName
    origin: Origin | None = None


class Corrected(Strict):
    """The play was really another, or with no `truth` did not happen."""

    kind: Literal["corrected"] = "corrected"
    play: PlayId
    truth: ActualPlay | None


class Added(AtMoment):
    """A play that the camera missed. `pile` is the number of a lake pile or of a column, if it is known."""

    kind: Literal["added"] = "added"
    card: CardName
    origin: Origin | None = None
    to: Literal["lake", "river", "behind"]
    pile: Annotated[int, Field(ge=0, le=99)] | None = None


class Raced(AtMoment):
    """The frames in which two seats laid the same card, or with no `card` called. It changes no score."""

    kind: Literal["raced"] = "raced"
    rival: SeatId
    rival_t: Time
    card: CardName | None = None
    frame_seconds: Annotated[float, Field(ge=0.001, le=MAX_TIME)]


class Named(Strict):
    """These people play at this seat."""

    kind: Literal["named"] = "named"
    seat: SeatId
    players: Players


class Guessed(Strict):
    """The camera gave a row of cards to a seat that was waiting for one. It cannot tell whose row is whose."""

    kind: Literal["guessed"] = "guessed"
    seat: SeatId


class SeatsChecked(Strict):
    """People have said who sits where, which settles every earlier `Guessed`."""

    kind: Literal["seats_checked"] = "seats_checked"


class Sat(Strict):
    """From this hand on the seat plays, or sits out until the camera sees it deal again."""

    kind: Literal["sat"] = "sat"
    seat: SeatId
    playing: bool


class Swapped(Strict):
    """From this hand on, two seats have changed places. Their names and earlier scores stay with them."""

    kind: Literal["swapped"] = "swapped"
    seats: tuple[SeatId, SeatId]
    named: SeatIds = ()
    """Those of the two that had names. What was said of these stays with them, and does not follow the cards."""


class RulesChosen(Strict):
    """The game's rules have changed. `rescored` says that this changed the scores of hands already played."""

    kind: Literal["rules_chosen"] = "rules_chosen"
    rules: Rules
    rescored: bool
    customs: Customs = Customs()


class Undone(Strict):
    kind: Literal["undone"] = "undone"
    entry: EntryNumber


Decision = TimedOut | Accused | NoShout | Ruled | Audited | Corrected | Added | Raced
HandChange = Counted | Called | LeftOut | PlayedOn | Marked | Finished | Typed | Decision
Change = HandChange | Named | Guessed | SeatsChecked | Sat | Swapped | RulesChosen | Undone


class Entry(Strict):
    """All that one command changed. Entries are numbered from 1, and each is undone whole."""

    command: str
    at: datetime
    by: Speaker
    changes: tuple[Annotated[Change, Field(discriminator="kind")], ...]
    hand: int | None = None
    """In a game played live, the hand that it is about."""
    about: float | None = None
    """In a recording, the time that says which hand is meant, since that hand may not have been found yet."""

    @property
    def can_be_undone(self) -> bool:
        """Only entries that bear on a score can be undone. One that sets up the table is simply made again."""
        first = self.changes[0]
        if isinstance(first, RulesChosen):
            return first.rescored
        return isinstance(first, HandChange | Swapped) and not isinstance(first, PlayedOn)
