"""Match the rows that the referee finds to the places that the game already has."""

import math
from collections.abc import Iterable, Mapping

from nertz_vision.assignment import assign
from nertz_vision.sightings import Pixel
from nertzcam.record import JudgedGame
from nertzcam.session import Session
from nertzcam.session.places import forget_places
from nertzcam.session.reports import find_spare_place, move_place

_SAME_PLACE = 3.0  # In card widths.


class Seating:
    """The referee's numbers shift while people deal, so rows go by where they lie until they have played a hand.

    From then on the referee follows each by its deck.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._rows: dict[int, Pixel] = {}
        self._card_pixels = 0.0
        self._settled: dict[int, int] = {}
        self._settled_for: object = None

    def see(self, first_dealt: Mapping[int, Pixel], now: Mapping[int, Pixel], card_pixels: float) -> None:
        self._rows, self._card_pixels = {**first_dealt, **self._rows, **now}, card_pixels

    def known_places(self, game: JudgedGame, rows: Iterable[int]) -> dict[int, int]:
        """Each row's place, by the referee's number for the row. A row that lies at no place is left out."""
        found = {row: self._rows[row] for row in rows}
        settled = self._settled if self._settled_for == _arrangement(game) else {}
        matched = {row: place for row, place in settled.items() if row in found}
        places = game.record.places
        free = [(place, at) for place, at in enumerate(places) if at and place not in matched.values()]
        unmatched = [row for row in found if row not in matched]
        distances = [[math.dist(found[row], at) for _, at in free] for row in unmatched]
        pairs = assign(distances, _SAME_PLACE * self._card_pixels)
        return matched | {unmatched[row]: free[column][0] for row, column in pairs.items()}

    def places(self, game: JudgedGame, rows: Iterable[int]) -> dict[int, int]:
        """The same, but the game gets a place for any row that has none."""
        rows = list(rows)
        matched = self.known_places(game, rows)
        for row in rows:
            if row not in matched:
                matched[row] = self._session.write(find_spare_place, game.id, self._rows[row], set(matched.values()))
        return matched

    def forget(self) -> None:
        """The camera has moved, so people must say again who sits where."""
        self._settled = {}
        self._session.write(forget_places)

    def settle(self, game: JudgedGame, place_of: Mapping[int, int]) -> None:
        """A hand is over, with these rows in these places."""
        self._settled, self._settled_for = dict(place_of), _arrangement(game)
        for row, place in place_of.items():
            self._session.write(move_place, game.id, place, self._rows[row])


def _arrangement(game: JudgedGame) -> object:
    """A key that changes when people say who has moved where, which overrules what the decks suggest."""
    return game.id, game.seat_at
