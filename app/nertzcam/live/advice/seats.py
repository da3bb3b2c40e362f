"""Find each seat's ribbon or row among the cards in the picture, and say whether that seat can be refereed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from nertz_engine import Card
from nertz_models.pose import Image, Part, Pose, Vector, straighten
from nertz_vision.media import Frame
from nertz_vision.reading.rows import rows
from nertz_vision.watcher.appearance import describe_back
from nertzcam.live.advice.picture import GOOD_CARD_PIXELS, Advice, is_dark
from nertzcam.live.visible_cards import VisibleCard
from nertzcam.record import JudgedGame

RIBBON_CARDS = 13
MOST_SEATS = 6

# In card widths.
_HALF_A_RIBBON = 3.0
_FACE_REACH = 4.5
_BACK_REACH = 6.0
_LEAST_MARGIN = 0.1

_LAKE_AHEAD = 2.5  # In card lengths.
_LEAST_RIBBON = 3
_MOST_UNREAD = 1 / 3  # In real photos of ribbons of a good deck, about one card in seven is unsure.
# On rendered tables, these two find 79% of pairs of one design, and 0.1% of other pairs.
_ALIKE_COLOURS = 0.1
_ALIKE_PATTERNS = 0.5


@dataclass(frozen=True, eq=False)
class LaidSeat:
    """What lies at one seat. `at` and `width`, which is a card's, are in pixels. It should show `expected` faces."""

    at: Vector
    width: float
    faces: Sequence[VisibleCard]
    back: Pose | None
    expected: int


class Verdict(NamedTuple):
    """The cards that were read, out of how many. A seat with no `remedies` has passed."""

    read: list[Card]
    cards: int
    remedies: list[str]


def find_ribbons(cards: Sequence[VisibleCard]) -> list[LaidSeat]:
    """A back on its own is a seat too, since that may be all that is found of an odd deck."""
    faces = [card for card in cards if card.face_up]
    around = ([other for other in faces if _apart(face.pose.centre, other.pose) < _HALF_A_RIBBON] for face in faces)
    ribbons = sorted((group for group in around if len(group) >= _LEAST_RIBBON), key=len, reverse=True)
    return _seats([*ribbons, *([card] for card in cards if not card.face_up)], cards, RIBBON_CARDS)


def find_rows(cards: Sequence[VisibleCard], columns: int) -> list[LaidSeat]:
    faces = [card for card in cards if card.face_up]
    found = rows([face.pose for face in faces], columns)
    return _seats(([faces[number] for number in row] for row in found), cards, columns)


def verdicts(frame: Frame, seats: Sequence[LaidSeat]) -> Iterator[Verdict]:
    backs = {seat: _crop(frame, seat.back) for seat in seats if seat.back}
    for seat in seats:
        # A deck has one of each card, so a name that is read twice counts once.
        read = list(dict.fromkeys(face.card for face in seat.faces if face.card))
        cards = RIBBON_CARDS if seat.expected == RIBBON_CARDS else len(seat.faces)
        remedies = []
        if any(not _is_within(face.pose.corners, frame, _LEAST_MARGIN * seat.width) for face in seat.faces):
            remedies.append("These cards run off the picture. Move them in, or raise the camera.")
        elif cards - len(read) > _MOST_UNREAD * cards:
            remedies.append(_on_unread(frame, seat))
        if seat in backs and any(_are_alike(backs[seat], backs[other]) for other in backs if other is not seat):
            remedies.append("Another deck's back is much like this. Swap one if you could not sort them.")
        yield Verdict(read, max(cards, len(read)), remedies)


def on_table(frame: Frame, seats: Sequence[LaidSeat], playing: int) -> Iterator[Advice]:
    """`playing` is how many seats the game expects."""
    laid = [seat for seat in seats if seat.faces]
    if max(len(laid), playing) > MOST_SEATS:
        yield Advice("crowded", f"The camera can referee {MOST_SEATS} seats. Play in teams, or count for yourselves.")
    if len(laid) > 1 and not _is_within(_lake(frame, laid), frame, laid[0].width):
        yield Advice("lake_cut_off", "The middle of the table is out of view. Turn the camera towards it, or raise it.")


def on_missing(game: JudgedGame, seen: Sequence[int | None]) -> Iterator[Advice]:
    """`seen` has the seat of each ribbon or row. While any of those is not known, no one is named."""
    if game.guessed or None in seen:
        who = f"{count} of the players" if (count := len(game.playing) - len(seen)) > 0 else ""
    else:
        who = ", ".join(map(game.words.name, sorted(game.playing.difference(seen))))
    if who:
        text = f"No cards were found for {who}. If they are down, move them into the picture, or try another deck."
        yield Advice("seat_missing", text)


def _seats(groups: Iterable[Sequence[VisibleCard]], cards: Sequence[VisibleCard], expected: int) -> list[LaidSeat]:
    """Each group marks a seat unless it is near an earlier one, and each card goes to the nearest seat."""
    marks: list[Pose] = []
    for group in groups:
        middle = np.mean([card.pose.centre for card in group], axis=0)
        if _nearest(marks, middle, group[0].face_up) is None:
            marks.append(replace(group[0].pose, centre=middle))
    seats = []
    for mark in sorted(marks, key=lambda mark: mark.centre[0]):
        own = [card for card in cards if _nearest(marks, card.pose.centre, card.face_up) is mark]
        own.sort(key=lambda card: card.pose.centre @ abs(mark.across))
        back = next((card.pose for card in own if not card.face_up), None)
        seats.append(LaidSeat(mark.centre, mark.width, [card for card in own if card.face_up], back, expected))
    return seats


def _nearest(marks: Sequence[Pose], point: Vector, face_up: bool) -> Pose | None:
    within = (mark for mark in marks if _apart(point, mark) < (_FACE_REACH if face_up else _BACK_REACH))
    return min(within, key=lambda mark: _apart(point, mark), default=None)


def _on_unread(frame: Frame, seat: LaidSeat) -> str:
    if not seat.faces:
        return "No faces were found here. If some lie face up, use another deck."
    if seat.width < GOOD_CARD_PIXELS:
        return "These cards are too small to read. Move them nearer the camera, or lower it."
    if is_dark(np.concatenate([_crop(frame, face.pose) for face in seat.faces])):
        return "It is too dark at this seat. Add more light."
    return "If no corner is hidden, teach this deck in Set-up, or use another."


def _are_alike(back: Image, other: Image) -> bool:
    """Many backs are blue or red, so their patterns must match too, either way up and give or take a few pixels."""
    grey, other_grey = (cv2.GaussianBlur(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), (0, 0), 1) for crop in (back, other))
    ways_up = (other_grey, cv2.flip(other_grey, -1))
    match = max(cv2.matchTemplate(grey[5:-5, 5:-5], way[8:-8, 8:-8], cv2.TM_CCOEFF_NORMED).max() for way in ways_up)
    return math.dist(describe_back(back), describe_back(other)) < _ALIKE_COLOURS and bool(match > _ALIKE_PATTERNS)


def _lake(frame: Frame, seats: Sequence[LaidSeat]) -> Vector:
    """Players face the other seats. Side by side, they face away from their stocks, or else into the picture."""
    middle, ahead = np.mean([seat.at for seat in seats], axis=0), []
    for seat in seats:
        down, stock = seat.faces[0].pose.down, seat.back.centre if seat.back else seat.at
        towards = middle - seat.at + (seat.at - stock) / 2 + (np.divide(frame.size, 2) - seat.at) / 20
        ahead.append(seat.at + down * math.copysign(_LAKE_AHEAD, down @ towards))
    lake: Vector = np.mean(ahead, axis=0)
    return lake


def _apart(point: Vector, card: Pose) -> float:
    """In widths of that card."""
    return math.dist(point, card.centre) / card.width


def _is_within(points: Vector, frame: Frame, margin: float) -> bool:
    return bool(np.minimum(points, frame.size - points).min() > margin)


def _crop(frame: Frame, card: Pose) -> Image:
    (left, top), side = (card.centre - 1.5 * card.width).astype(int).tolist(), round(3 * card.width)
    return straighten(frame.crop(left, top, left + side, top + side), card.moved(1, (-left, -top)), Part.BACK)
