"""The referee numbers the rows and places at the table, and people number the seats."""

from dataclasses import replace

from nertz_engine import Rules
from nertz_vision.inference.view import VisibleTable
from nertzcam.live.seating.seating import Seating
from nertzcam.record import JudgedGame


def table_by_seat(table: VisibleTable, game: JudgedGame, seating: Seating) -> VisibleTable:
    """A game that has been won gets no new seats. Whoever deals then is seated in the next game."""
    places = (seating.known_places if game.is_won else seating.places)(game, [row.seat for row in table.seats])
    seats = {row: game.seat_at.get(place, place) for row, place in places.items()}
    return replace(table, seats=tuple(replace(row, seat=seats[row.seat]) for row in table.seats if row.seat in seats))


def rules_by_place(game: JudgedGame) -> Rules:
    """A handicap follows its player from place to place. The referee has no use for a head start."""
    dealt = (given for given in game.next_deal.handicaps if given.nertz_pile or given.stream_turn)
    handicaps = (replace(given, seat=game.place_of(given.seat), head_start=None) for given in dealt)
    return replace(game.rules, handicaps=tuple(handicaps))
