"""Match the rows that the referee finds to the places that the game already has."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from nertz_vision.assignment import assign
from nertz_vision.sightings import Pixel
from nertzcam.record import JudgedGame
from nertzcam.session import Session
from nertzcam.session.draft import Draft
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
        unmatched = {row: at for row, at in found.items() if row not in matched}
        return matched | places_near(game, unmatched, self._card_pixels, set(matched.values()))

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


def places_near(
    game: JudgedGame, points: Mapping[int, Pixel], card_pixels: float, taken: Collection[int] = ()
) -> dict[int, int]:
    """The place at each of the points that has one."""
    free = [(place, at) for place, at in enumerate(game.record.places) if at and place not in taken]
    distances = [[math.dist(point, at) for _, at in free] for point in points.values()]
    pairs = assign(distances, _SAME_PLACE * card_pixels)
    return {list(points)[row]: free[column][0] for row, column in pairs.items()}


def place_ribbons(draft: Draft, points: Sequence[Pixel], card_pixels: float, laid_before: int) -> None:
    """Give each ribbon of the check a place, which the row that is dealt there will then have."""
    if (game := draft.current).is_won:
        return
    places = places_near(game, dict(enumerate(points)), card_pixels)
    if len(places) < laid_before <= len(points):  # They all still lie there, so the camera or a player has moved.
        forget_places(draft)
        places = {}
    for ribbon, at in enumerate(points):
        if ribbon in places:
            move_place(draft, game.id, places[ribbon], at)
        else:
            places[ribbon] = find_spare_place(draft, game.id, at, set(places.values()))


def _arrangement(game: JudgedGame) -> object:
    """A key that changes when people say who has moved where, which overrules what the decks suggest."""
    return game.id, game.seat_at
