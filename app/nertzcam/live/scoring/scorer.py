"""Report the referee's account to the session, and tell the referee what people have pressed and said."""

import math
from dataclasses import replace

from nertz_engine import Call, Game, Hand, Lake, Play, Question, Rules, Seat, Stall
from nertz_vision.inference import Answer, Referee
from nertz_vision.inference.call.progress import CALL_STANDS_SECONDS
from nertz_vision.inference.call.shouts import ShoutDetector
from nertz_vision.inference.doubts import after_buttons, unsure, without_early_question
from nertz_vision.inference.view import VisibleSpread, VisibleTable
from nertz_vision.media import Loudness
from nertz_vision.sightings import Framing, Sighting
from nertzcam.live.recording.recorder import Segment
from nertzcam.live.scoring.interrupted import Interrupted, is_new_deal, was_just_played
from nertzcam.live.scoring.laid_out import has_laid_out
from nertzcam.live.scoring.watched_hand import WatchedHand
from nertzcam.live.seating.seating import Seating
from nertzcam.live.visible_cards import visible_cards
from nertzcam.record import JudgedGame, Stage
from nertzcam.record.counts import unknown_count
from nertzcam.record.renumbering import relocated, renumbered
from nertzcam.session import Session
from nertzcam.session.buttons import ENDINGS, Button
from nertzcam.session.games import for_next_hand
from nertzcam.session.reports import reopen_hand

_RECORD_ON_SECONDS = 45  # After the call, which is long enough to show the counting.
_RECORD_IN_DOUBT_SECONDS = 180  # Sorting the lake and laying it out takes longer.
_FIRST_LOOK_SECONDS = 3
_NEARLY_OUT = 3  # Nertz cards, of which the camera may have missed some or not seen them land yet.
_TAKE_UP_SECONDS = 10  # Cards that come into view later than this were not on the table when the camera started.


class Scorer:
    """Keeps the session's record of the hand in step with one referee. Not thread-safe."""

    def __init__(self, session: Session, began: float) -> None:
        self._session, self._began, self.now = session, began, began
        self._rules = _by_place(session.current)
        self.referee = Referee(self._rules, Game(tuple(Seat(at=at) for at in session.current.record.places)))
        self._shouts, self._seating = ShoutDetector(), Seating(session)
        self.table = VisibleTable()
        """What lies on the table now, numbered by the game's seats."""
        self.spreads: list[VisibleSpread] = []
        self.segment: Segment | None = None
        self._open: WatchedHand | None = None
        self._swept: WatchedHand | None = None
        self._awaited: WatchedHand | None = None
        self._first_seen, self._next_index = math.inf, 0
        self._has_seen_a_deal = False

    @property
    def is_outdated(self) -> bool:
        """Whether the rules have changed, and there is no hand in play that a new referee would lose."""
        return not self._open and self._rules != _by_place(self._session.current)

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
        return bool(watched.interrupted) or self._was_under_way(watched.account or Hand())

    @property
    def clock_shift(self) -> float:
        """What to add to the camera's clock, to get that of the hand in play."""
        return self._open.clock_shift if self._open else 0

    def feed(self, sighting: Sighting) -> None:
        """Every live sighting reaches the referee through here."""
        if isinstance(sighting, Loudness):
            self._shouts.hear(sighting)
        self.referee.feed(sighting)
        if isinstance(sighting, Framing) and sighting.fresh:
            self.update(moved=True)
            if self._first_seen < math.inf:
                self._seating.forget()
                self._swept = None
            self._first_seen = sighting.t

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
            self._play_on(self._open, self.now)
        self._pass_on_answers()
        game = self.referee.game()
        first_dealt = {row: seat.at or (0, 0) for row, seat in enumerate(game.seats)}
        self._seating.see(first_dealt, {row.seat: row.at for row in table.seats}, framing.card_pixels)
        if (swept := self._swept) and swept.index < len(game.hands) and game.hands[swept.index] != swept.account:
            self._report(swept, game.hands[swept.index], Stage.OVER)
        if self._open:
            self._follow(self._open, game.hands, table, last, moved)
        else:
            self._open_next(game.hands, table, last, moved)
        self.table = self._by_seat(table)
        self.spreads = latest.by_seat(self.referee.spreads()) if (latest := self._open or self._swept) else []
        self._choose_segment()

    def press(self, button: Button, t: float) -> None:
        """`t` is later than `now` if the pictures up to the press have not come."""
        if button in ENDINGS:
            self._await(None)
        if not (watched := self._open):
            return
        if button in ENDINGS and not watched.progress.is_over:
            watched.progress.played_until = t
        if button == "pause":
            watched.progress.pause(t)
        elif button == "resume":
            self._play_on(watched, t)
        elif button == "end":
            self.update()
            watched.progress.end(t)
        elif not watched.progress.is_stopped:  # Half the table may press it at once.
            self.referee.call(watched.progress.call_t if watched.progress.is_over else t)
            watched.progress.stop(t)
        self.update()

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
        if self._pass_on_answers():
            self.update()

    def _pass_on_answers(self) -> bool:
        watched = self._open
        is_running = watched and not (watched.progress.is_stopped or watched.is_catching_up)
        if watched and is_running and (hand := watched.judged) and hand.answers:
            self.referee.call(watched.progress.call_t)  # People who count their cards agree that the hand is over.
            watched.progress.stop(self.now)
        stale = [watched for watched in (self._open, self._swept) if watched and watched.answers() != watched.told]
        for watched in stale:
            watched.told = watched.answers()
            for row in watched.place_of:
                self.referee.tell(watched.index, row, watched.told.get(row, Answer()))
        return bool(stale)

    def _play_on(self, watched: WatchedHand, t: float) -> None:
        self.referee.call(None)
        watched.progress.resume(t)
        watched.report_stage(watched.stage)

    def _open_next(self, hands: tuple[Hand, ...], table: VisibleTable, last: bool, moved: bool) -> None:
        self._open, answers = self._taken_up(table), []
        if not self._open and len(hands) > self._next_index and self._is_new(hands[-1]):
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
        self._has_seen_a_deal |= is_new_deal(table)
        is_just_started = self._first_seen + _FIRST_LOOK_SECONDS < self.now < _TAKE_UP_SECONDS and not self._next_index
        if is_just_started and not self._has_seen_a_deal:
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
            was_played = bool(account and (self._was_played(account) or has_laid_out(account))) and not (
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
            hand = _uncounted(hand, self.now) if watched.is_catching_up else without_early_question(hand, self.now)
        hand = replace(hand, start=max(hand.start, self._began))
        watched.report(hand, closed_as or watched.stage, where and relocated(where, watched.place_of))

    def _is_new(self, hand: Hand) -> bool:
        """Cards that were left lying from an earlier hand, as after a restart, must not be scored again."""
        may_be_the_last = self._was_under_way(hand) and was_just_played(self._session.current)
        return self._was_played(hand) or (has_laid_out(hand) and not may_be_the_last)

    def _was_under_way(self, hand: Hand) -> bool:
        return any(t < self._first_seen + 1 for t in _lake_times(hand))

    def _was_played(self, hand: Hand) -> bool:
        return any(t > self._first_seen + _FIRST_LOOK_SECONDS for t in _lake_times(hand))

    def _faces_up(self) -> int:
        return sum(card.face_up for card in visible_cards(self.referee))

    def _by_seat(self, table: VisibleTable) -> VisibleTable:
        """A game that has been won gets no new seats. Whoever deals then is seated in the next game."""
        game = self._session.current
        find = self._seating.known_places if game.is_won else self._seating.places
        places = find(game, [row.seat for row in table.seats])
        seats = {row: game.seat_at.get(place, place) for row, place in places.items()}
        return replace(
            table, seats=tuple(replace(row, seat=seats[row.seat]) for row in table.seats if row.seat in seats)
        )

    def _choose_segment(self) -> None:
        if not (watched := self._open):
            self.segment = (self.segment or Segment()) if self.table.seats else None
        elif (hand := watched.judged) and self.now < watched.progress.quiet_since + (
            _RECORD_IN_DOUBT_SECONDS if hand.questions else _RECORD_ON_SECONDS
        ):
            self.segment = self.segment or Segment()
            self.segment.clock_shift = watched.clock_shift
            self.segment.hand = watched.game_id, hand.id
        else:
            self.segment = None


def _lake_times(hand: Hand) -> list[float]:
    return [event.t for event in hand.events if isinstance(event, Play) and isinstance(event.target, Lake)]


def _uncounted(hand: Hand, now: float) -> Hand:
    """The plays so far. Their counts are left blank, since those at the end will be others."""
    events = tuple(event for event in hand.events if not isinstance(event, Call | Question | Stall))
    blank = replace(hand, events=events, counts=tuple(map(unknown_count, hand.seats)))
    return unsure(blank, now, "The referee has not watched this hand to its end.")


def _by_place(game: JudgedGame) -> Rules:
    """A handicap follows its player from place to place. The referee has no use for a head start."""
    dealt = (given for given in game.next_deal.handicaps if given.nertz_pile or given.stream_turn)
    handicaps = (replace(given, seat=game.place_of(given.seat), head_start=None) for given in dealt)
    return replace(game.rules, handicaps=tuple(handicaps))
