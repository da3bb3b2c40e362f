"""Where each pile of a hand lay in the picture, for zooming in on a play."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nertz_vision.inference.findings import Findings
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.sightings import Framing, Pixel
from nertz_vision.tracking.places import Place


@dataclass(frozen=True)
class SeatLocations:
    """The pixels of one seat's piles. `up` is the unit vector from its player towards the lake."""

    up: tuple[float, float]
    columns: tuple[Pixel, ...]
    nertz: Pixel | None
    waste: Pixel | None


@dataclass(frozen=True)
class PileLocations:
    """The pixels of a hand's piles, as the camera stood at the deal.

    Seats and lake piles go by their numbers in the hand's plays. The fields are stored with each hand, by name.
    """

    card_width: float
    seats: dict[int, SeatLocations]
    lake: dict[int, Pixel]


def pile_locations(found: Findings, numbers: Sequence[int]) -> PileLocations:
    framing, piles = found.evidence.framing, {card.pile: card.at for card in found.lake}
    places = {number: _seat_locations(seat.area, framing) for number, seat in zip(numbers, found.table, strict=True)}
    return PileLocations(framing.card_pixels, places, {pile: framing.whole_pixel(at) for pile, at in piles.items()})


def _seat_locations(seat: SeatArea, framing: Framing) -> SeatLocations:
    def middle(place: Place) -> Pixel:
        return framing.whole_pixel(place.home.pose.centre)

    waste = max(seat.waste, key=lambda place: len(place.tracklets), default=None)
    up = framing.pixel(seat.at - seat.outward) - framing.pixel(seat.at)
    x, y = (up / np.linalg.norm(up)).round(3).tolist()
    nertz = middle(seat.nertz) if seat.nertz else None
    return SeatLocations((x, y), tuple(map(middle, seat.columns)), nertz, middle(waste) if waste else None)
