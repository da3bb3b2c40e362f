"""Where to look for a play, and a picture of that place which reads upright."""

import math

import cv2
import numpy as np
from pydantic import BaseModel

from nertz_engine import Behind, Column, Lake, Play, Stack
from nertz_vision.media import Frame, Picture
from nertz_vision.sightings import Pixel
from nertzcam.record import JudgedGame, JudgedHand

ASPECT = 1.6

# These five are in card widths.
_LAKE_SPAN = 6.0
_LEAST_SEAT_SPAN = 8.0
_SEAT_MARGIN = 2.5
_COLUMN_DROP = 0.5  # Columns grow from their first cards towards the player.
_RING_RADIUS = 1.15
_UNMEASURED_SEAT = 1 / 2.5  # As a share of the picture's width.
_RING_COLOUR = 94, 210, 255  # Amber, in BGR, as on the page.


class Focus(BaseModel):
    """The middle of a view, its width in the picture's pixels, and how many degrees it is turned clockwise."""

    x: float
    y: float
    span: float
    turn: float = 0


class Ring(BaseModel):
    """A circle round the place where a card was put down, in the picture's pixels."""

    x: float
    y: float
    radius: float


class Locator:
    """Finds where a hand's seats, piles and plays lie in the picture. Each method gives None if that is unknown."""

    def __init__(self, game: JudgedGame, hand: JudgedHand, size: tuple[int, int] | None) -> None:
        self._where = hand.record.where
        self._size = size
        self._places = game.record.places
        self._hand = hand

    def seat(self, seat: int | None) -> Focus | None:
        """A view of all of a seat's columns, so that an open slot would show."""
        if seat is None:
            return None
        place = self._hand.place_of(seat)
        if self._where and (places := self._where.seats.get(place)):
            piles = np.array([*places.columns, *filter(None, [places.nertz])])
            card = self._where.card_width
            x, y = (piles.min(0) + piles.max(0)) / 2 - np.array(places.up) * _COLUMN_DROP * card
            span = max(math.hypot(*np.ptp(piles, axis=0)) + _SEAT_MARGIN * card, _LEAST_SEAT_SPAN * card)
            return Focus(x=x, y=y, span=span, turn=_turn(places.up))
        if self._size and (at := self._places[place]):
            inward = self._size[0] / 2 - at[0], self._size[1] / 2 - at[1]
            return Focus(x=at[0], y=at[1], span=max(self._size) * _UNMEASURED_SEAT, turn=90 * round(_turn(inward) / 90))
        return None

    def lake(self, pile: int | None, seat: int | None = None) -> Focus | None:
        """A view of a lake pile, turned as `seat` sees it, so that the card which it laid is upright."""
        if not self._where or pile is None or not (at := self._where.lake.get(pile)):
            return None
        turn = facing.turn if (facing := self.seat(seat)) else 0
        return Focus(x=at[0], y=at[1], span=_LAKE_SPAN * self._where.card_width, turn=turn)

    def play(self, play: Play | Stack) -> Focus | None:
        return self.lake(play.target.pile, play.seat) if isinstance(play.target, Lake) else self.seat(play.seat)

    def ring(self, play: Play | Stack) -> Ring | None:
        target, at = play.target, None
        if not self._where:
            return None
        if isinstance(target, Lake) and target.pile is not None:
            at = self._where.lake.get(target.pile)
        elif isinstance(target, Column | Behind) and target.index is not None:
            owner = target.seat if isinstance(target, Column) and target.seat is not None else play.seat
            places = self._where.seats.get(self._hand.place_of(owner))
            at = places.columns[target.index] if places and target.index < len(places.columns) else None
        return Ring(x=at[0], y=at[1], radius=_RING_RADIUS * self._where.card_width) if at else None


def view(frame: Frame, focus: Focus | None, size: tuple[int, int], ring: Ring | None = None) -> Picture:
    """Crop and turn a frame to `focus`, or with none fit all of it in, and draw any `ring`."""
    width, height = frame.size
    focus = focus or Focus(x=width / 2, y=height / 2, span=max(width, height * size[0] / size[1]))
    scale = size[0] / focus.span
    shrink = min(scale, 1)  # Warping samples and does not average, so shrinking is done first.
    picture = frame.small(max(round(width * shrink), 1)) if shrink < 1 else frame.bgr()
    middle = focus.x * shrink, focus.y * shrink
    warp = cv2.getRotationMatrix2D(middle, -focus.turn, scale / shrink)
    warp[:, 2] += np.array(size) / 2 - middle
    shown = np.asarray(cv2.warpAffine(picture, warp, size, flags=cv2.INTER_CUBIC), np.uint8)
    if ring:
        x, y = (warp @ (ring.x * shrink, ring.y * shrink, 1)).round().astype(int).tolist()
        width = max(size[0] // 250, 2)
        for colour, thickness in (((0, 0, 0), 2 * width), (_RING_COLOUR, width)):
            cv2.circle(shown, (x, y), round(ring.radius * scale), colour, thickness, cv2.LINE_AA)
    return shown


def jpeg(picture: Picture, quality: int = 82) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def _turn(up: Pixel) -> float:
    """The turn that brings this direction to the top."""
    return round(-math.degrees(math.atan2(up[0], -up[1])), 1)
