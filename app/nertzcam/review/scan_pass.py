"""One pass of the referee through a span of a recording that has not been watched."""

import math
from collections.abc import Callable

from nertz_engine import Game, InputError, Seat
from nertz_vision.inference import Referee
from nertz_vision.media import Chapter, Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertzcam.live.seating.seating import Seating
from nertzcam.record.renumbering import relocated, renumbered, shifted
from nertzcam.recordings.watching import watch
from nertzcam.review.coverage import on_own_clock, part_at, unwatched
from nertzcam.session import Session
from nertzcam.session.recordings import mark_watched
from nertzcam.session.reports import add_recorded_hand


class _PassEndedError(Exception):
    """Raised between frames, to end a pass before the end of the recording."""


class ScanPass:
    """Watches a recording from `start`, across its files, and stores each hand once it has been swept.

    Times are on the game's clock. `reached` is how far it has watched, and `saved` how far that is on record.
    """

    def __init__(self, session: Session, game_id: str, start: float) -> None:
        self.saved = self.reached = start
        game = session.game(game_id)
        self._session = session
        self._game_id = game_id
        self._parts = game.record.parts
        self._start = start
        self._last_frame = self._parts[-1].start + self._parts[-1].seconds
        self._end = next((end for _, end in unwatched(self._parts) if end >= start), self._last_frame)
        self._referee = Referee(game.rules, Game(tuple(Seat(at=at) for at in game.record.places)))
        self._seating = Seating(session)
        self._hands_stored = 0
        self._checked = -math.inf

    def run(self, recognizer: CardRecognizer, goes_on: Callable[[], bool]) -> None:
        def after_frame(t: float) -> None:
            self.reached = self._start + t
            if self._referee.hands_swept > self._hands_stored:
                self._store_hands(self._referee.hands_swept)
                self._save(self.reached)
            if self._has_caught_up() or not goes_on():
                raise _PassEndedError

        try:
            with Recording([Chapter(part.path, part.start) for part in self._parts], self._start) as recording:
                self._store_hands(len(watch(recording, self._referee, recognizer, after_frame).hands))
            self._save(self._end, warning=" ".join(recording.warnings))
        except _PassEndedError:
            pass
        except InputError as error:
            if not all(part.path.exists() for part in self._parts if part.start + part.seconds >= self.reached):
                raise
            # The next file gets a pass of its own, since it may be better filmed.
            part = part_at(self._parts, self.reached)
            self._save(min(part.start + part.seconds, self._end), trouble=str(error))

    def _has_caught_up(self) -> bool:
        """Whether this pass has reached what an earlier one watched, with no hand left unfinished."""
        if self._end < self._last_frame and self.reached > max(self._end, self._checked + 1):
            self._checked = self.reached
            if len(self._referee.game().hands) == self._hands_stored:
                self._save(self.reached)
                return True
        return False

    def _store_hands(self, hands: int) -> None:
        game = self._referee.game()
        for number, hand in enumerate(game.hands[self._hands_stored : hands], self._hands_stored):
            where = self._referee.pile_locations(number)
            assert where
            self._seating.see({seat: game.seats[seat].at or (0, 0) for seat in hand.seats}, {}, where.card_width)
            place_of = self._seating.places(self._session.game(self._game_id), hand.seats)
            placed = shifted(renumbered(hand, place_of), self._start)
            self._session.write(add_recorded_hand, self._game_id, placed, relocated(where, place_of))
        self._hands_stored = hands

    def _save(self, until: float, **remarks: str) -> None:
        """Mark the span up to `until` as watched. The `remarks` go with the last file that it lies in."""
        spans = {n: span for n, part in enumerate(self._parts) if (span := on_own_clock(part, (self.saved, until)))}
        for index, span in spans.items():
            self._session.write(mark_watched, self._game_id, index, span, **(remarks if index == max(spans) else {}))
        self.saved = until
