"""The buttons that people press in mid-hand."""

from typing import Literal, Self

from nertz_engine import InputError
from nertzcam.record import Stage
from nertzcam.record.changes import TimedOut
from nertzcam.record.fields import HandId, Reason, SeatId, Strict, Time
from nertzcam.session.command import Command
from nertzcam.session.draft import Draft

Button = Literal["nertz", "end", "pause", "resume"]
ENDINGS: tuple[Button, ...] = "nertz", "end"


class TimeoutCall(Strict):
    seat: SeatId
    reason: Reason = ""


class Press(Command):
    """A press of a button.

    The session checks it and logs any timeout. The hand's stage then follows from the camera's next report.
    """

    kind: Literal["press"] = "press"
    hand: HandId
    button: Button
    timeout: TimeoutCall | None = None
    t: Time = 0

    def at(self, t: float) -> Self:
        """The command with its time set. Live play does that, since only it knows the hand's clock."""
        return self.model_copy(update={"t": t})

    def carry_out(self, draft: Draft) -> None:
        game = self.at_the_table(draft)
        hand = game.open_hand
        if not hand or hand.id != self.hand or (self.button == "pause" and hand.stage is not Stage.PLAYING):
            raise InputError("The camera sees no hand in play; type the hand in instead.")
        if self.button == "resume" and hand.stage is Stage.CALLED:
            consequence = (
                f"Hand {len(game.hands)} has ended. Its call, and any counts given since, would be taken back."
            )
            self.confirm(consequence, "Resume play")
        if timeout := self.timeout:
            draft.log(game, [TimedOut(t=self.t, seat=timeout.seat, reason=timeout.reason)], hand.id)
