"""Follow the referee from hand to hand, and report its account of each to the session."""

import math
from dataclasses import replace

from nertz_engine import Game, Hand, Seat
from nertz_vision.inference import Referee
from nertz_vision.inference.call.progress import CALL_STANDS_SECONDS
from nertz_vision.inference.call.shouts import ShoutDetector
from nertz_vision.inference.doubts import after_buttons, without_early_question
from nertz_vision.inference.view import VisibleSpread, VisibleTable
from nertz_vision.media import Loudness
from nertz_vision.sightings import Framing, Sighting, Word
from nertzcam.live.recording.recorder import Segment
from nertzcam.live.scoring import buttons
from nertzcam.live.scoring.first_sight import FirstSight
from nertzcam.live.scoring.interrupted import Interrupted
from nertzcam.live.scoring.laid_out import has_laid_out
from nertzcam.live.scoring.watched_hand import WatchedHand, uncounted
from nertzcam.live.seating.numbering import rules_by_place, table_by_seat
from nertzcam.live.seating.seating import Seating
from nertzcam.live.visible_cards import visible_cards
from nertzcam.record import Stage
from nertzcam.record.renumbering import relocated, renumbered
from nertzcam.session import Session
from nertzcam.session.buttons import ENDINGS, Button
from nertzcam.session.games import for_next_hand
from nertzcam.session.reports import reopen_hand

_NEARLY_OUT = 3  # Nertz cards, of which the camera may have missed some or not seen them land yet.


class Scorer:
    """Keeps the session's record of the hand in step with one referee. Not thread-safe."""

    def __init__(self, session: Session, began: float) -> None:
        self._session, self._began, self.now = session, began, began
        self._rules = rules_by_place(session.current)
        self.referee = Referee(self._rules, Game(tuple(Seat(at=at) for at in session.current.record.places)))
        self._shouts, self._seating = ShoutDetector(), Seating(session)
        self.table = VisibleTable()
        """What lies on the table now, numbered by the game's seats."""
        self.spreads: list[VisibleSpread] = []
        self.segment: Segment | None = None
        self._open: WatchedHand | None = None
        self._swept: WatchedHand | None = None
        self._awaited: WatchedHand | None = None
        self._first_sight, self._next_index = FirstSight(), 0

    @property
    def is_outdated(self) -> bool:
        """Whether the rules have changed, and there is no hand in play that a new referee would lose."""
        return not self._open and self._rules != rules_by_place(self._session.current)

    @property
    def is_paused(self) -> bool:
        return bool((watched := self._open) and watched.progress.is_paused and watched.is_at_the_table)

    @property
    def awaits_end(self) -> bool:
        return self._awaited is not None

    @property
    def may_be_called(self) -> bool:
        """Whether there has just been what may prove to be the call. Tables are loud, so not every shout is."""
        if not ((watched := self._open) and (hand := watched.judged)) or watched.progress.is_over or self.is_paused:
            return False
        is_nearly_out = any(score.nertz_left <= _NEARLY_OUT for score in hand.result.scores)
        return watched.progress.call_t is not None or (
            is_nearly_out and self._shouts.verdict_due(self.now - 1, math.inf)
        )

    @property
    def has_missed_play(self) -> bool:
        """Whether the hand on the table was under way when this referee first saw it."""
        if not (watched := self._open):
            return False
        return bool(watched.interrupted) or self._first_sight.was_under_way(watched.account or Hand())

    @property
    def clock_shift(self) -> float:
        """What to add to the camera's clock, to get that of the hand in play."""
        return self._open.clock_shift if self._open else 0

    def feed(self, sighting: Sighting) -> None:
        """Every live sighting reaches the referee through here."""
        if isinstance(sighting, Loudness):
            self._shouts.hear(sighting)
        elif isinstance(sighting, Word):
            self._shouts.hear_word(sighting, self.now)
        self.referee.feed(sighting)
        if isinstance(sighting, Framing) and sighting.fresh:
            self.update(moved=True)
            if self._first_sight.t < math.inf:
                self._seating.forget()
                self._swept = None
            self._first_sight.t = sighting.t

    def awaits_verdict(self, t: float) -> bool:
        """Whether a call may have come due between the last frame and `t`."""
        call_t = self._open.progress.call_t if self._open else None
        has_stood = call_t is not None and self.now < call_t + CALL_STANDS_SECONDS <= t
        return has_stood or self._shouts.verdict_due(self.now, t)

    def update(self, last: bool = False, moved: bool = False) -> None:
        """If this is the `last` of the pictures, the hand in play is over.

        If the camera has `moved` it is cut short, or its two halves would each be scored.
        """
        if not (framing := self.referee.framing):
            return
        table = self.referee.table()
        if self._open and self._open.progress.plays_on(self.now, table.risen_since(self.table, framing.card_pixels)):
            buttons.play_on(self.referee, self._open, self.now)
        buttons.pass_on_answers(self.referee, self._open, self._swept, self.now)
        game = self.referee.game()
        first_dealt = {row: seat.at or (0, 0) for row, seat in enumerate(game.seats)}
        self._seating.see(first_dealt, {row.seat: row.at for row in table.seats}, framing.card_pixels)
        if (swept := self._swept) and swept.index < len(game.hands) and game.hands[swept.index] != swept.account:
            self._report(swept, game.hands[swept.index], Stage.OVER)
        if self._open:
            self._follow(self._open, game.hands, table, last, moved)
        else:
            self._open_next(game.hands, table, last, moved)
        self.table = table_by_seat(table, self._session.current, self._seating)
        self.spreads = latest.by_seat(self.referee.spreads()) if (latest := self._open or self._swept) else []
        if self._open:
            self.segment = self._open.filmed_in(self.segment or Segment(), self.now)
        else:
            self.segment = (self.segment or Segment()) if self.table.seats else None

    def press(self, button: Button, t: float) -> None:
        """`t` is later than `now` if the pictures up to the press have not come."""
        if button in ENDINGS:
            self._await(None)
        if self._open:
            buttons.press(self.referee, self._open, button, t, self.update)

    def await_end(self) -> None:
        """People have ended the hand, well ahead of the referee. They may count it while the referee catches up."""
        self._await(self._open)
        self.update()

    def stop_awaiting(self) -> None:
        if watched := self._awaited:
            self._await(None)
            watched.report_stage(watched.stage)
            self.update()

    def _await(self, watched: WatchedHand | None) -> None:
        if self._awaited:
            self._awaited.ends_later = False
        if watched:
            watched.ends_later = True
        self._awaited = watched

    def catch_up(self) -> None:
        """Take in what people have just said, since one seat's count often settles another's."""
        if buttons.pass_on_answers(self.referee, self._open, self._swept, self.now):
            self.update()

    def _open_next(self, hands: tuple[Hand, ...], table: VisibleTable, last: bool, moved: bool) -> None:
        self._open, answers = self._taken_up(table), []
        if (
            not self._open
            and len(hands) > self._next_index
            and self._first_sight.is_new(hands[-1], self._session.current)
        ):
            # A hand that begins before the awaited button is the one that people ended, and counted.
            answers = self._awaited.withdraw_answers() if self._awaited else []
            self._open = WatchedHand(self._session, len(hands) - 1, self._session.write(for_next_hand).game.id)
        if watched := self._open:
            is_same_game = self._awaited and self._awaited.game_id == watched.game_id
            self._await(watched if self._awaited else None)
            self._follow(watched, hands, table, last, moved)
            watched.log(answers if is_same_game else [])

    def _taken_up(self, table: VisibleTable) -> WatchedHand | None:
        game = self._session.current
        if self._first_sight.may_take_up(table, self.now) and not self._next_index:
            found = Interrupted.find(game, self._faces_up())
            if found and self._session.write(reopen_hand, game.id, found.id):
                return WatchedHand(self._session, self._next_index, game.id, found.id, found)
        return None

    def _follow(
        self, watched: WatchedHand, hands: tuple[Hand, ...], table: VisibleTable, last: bool, moved: bool
    ) -> None:
        account = hands[watched.index] if watched.index < len(hands) else None
        is_swept = account is not None and (last or watched.index < self.referee.hands_swept)
        if watched.interrupted:
            is_gone = is_swept or last or moved or watched.interrupted.is_cleared(self.now, table, self._faces_up())
            was_played = watched.progress.quiet_since < math.inf
        else:
            is_gone = is_swept or (not account and not table.seats)  # What the referee took for a hand may be none.
            was_played = bool(account and (self._first_sight.was_played(account) or has_laid_out(account))) and not (
                moved and watched.progress.quiet_since == math.inf
            )
        if not is_gone:
            self._report(watched, account, None)
            return
        self._report(watched, account, Stage.OVER if was_played else Stage.CUT)
        if was_played and watched.is_at_the_table:
            self._seating.settle(self._session.current, watched.place_of)
        self._swept = watched if was_played and account else self._swept
        self._next_index = watched.index + 1 if account else self._next_index
        self._open = self.segment = None

    def _report(self, watched: WatchedHand, account: Hand | None, closed_as: Stage | None) -> None:
        if not watched.is_at_the_table:
            return
        watched.account, progress = account, watched.progress
        if progress.is_ended or not (account or watched.interrupted):
            watched.report_stage(closed_as or watched.stage)
            return
        hand, where = account or Hand(), self.referee.pile_locations(watched.index) if account else None
        if watched is self._open:
            watched.place_of = self._seating.places(self._session.current, hand.seats)
        hand = after_buttons(renumbered(hand, watched.place_of), progress, self.now)
        if not closed_as:
            if has_laid_out(hand) and self.has_missed_play and not progress.is_over:
                progress.stop(self.now)  # The call was among what was missed.
            progress.follow(hand, self._rules, self.now, self._shouts)
            hand = uncounted(hand, self.now) if watched.is_catching_up else without_early_question(hand, self.now)
        hand = replace(hand, start=max(hand.start, self._began))
        watched.report(hand, closed_as or watched.stage, where and relocated(where, watched.place_of))

    def _faces_up(self) -> int:
        return sum(card.face_up for card in visible_cards(self.referee))
