"""Cut examples from pictures in which people have said what the cards are."""

from collections.abc import Sequence

import numpy as np

from nertz_engine import DECK, Card, InputError, Suit
from nertz_engine.cards import KING
from nertz_models.detector import Find
from nertz_models.memory import Example
from nertz_models.pose import Image, Part, Pose, Vector
from nertz_models.reader import Read
from nertz_vision.assignment import assign
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.reading.rows import rows

_CLEAR_SCORE = 0.4
_SURE = 0.98
_LEAST_VOTES = 3  # The summed chance, over a row, of its cards being read as that suit in that order.
_HOW = "lay each suit out in one row from ace to king, with no card touching another"


def examples_in_rows(recognizer: CardRecognizer, picture: Image) -> tuple[list[Example], int]:
    """Examples of up to four suits, each in a row from ace to king, and how many of the cards are read well as it is.

    The readers' votes say which suit each row is and at which end its ace lies.
    """
    finds = recognizer.find(picture)
    faces = _faces(finds)
    found = list(rows([face.pose for face in faces], KING))
    if not found or len(found) > len(Suit) or len({n for row in found for n in row}) != len(found) * KING:
        raise InputError(f"{len(faces)} cards were found, but not in rows of {KING}; {_HOW}.")
    reads = recognizer.reader.read(picture, faces)
    named = _name_rows([[reads[n] for n in row] for row in found])
    _refuse_swaps(named)
    examples = [example for read, card in named for example in _examples(recognizer, picture, read.find, finds, card)]
    return examples, sum(np.exp(read.log_chances[card]) * read.is_card > 0.9 for read, card in named)


def examples_at(recognizer: CardRecognizer, picture: Image, pixel: Vector, card: Card) -> list[Example]:
    """Examples of the top card that lies under a pixel, if one does, for when a person has corrected its name."""
    finds = recognizer.find(picture)
    under = [face for face in _faces(finds) if all(0 < share < 1 for share in face.pose.locate(pixel))]
    return _examples(recognizer, picture, under[0], finds, DECK.index(card)) if under else []


def _faces(finds: Sequence[Find]) -> list[Find]:
    """The whole faces that the detector is sure of. The readers are not asked, as they may reject an odd deck."""
    faces: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.score):
        new = all(np.linalg.norm(find.pose.centre - face.pose.centre) > face.pose.width / 2 for face in faces)
        if find.part is Part.FACE and find.score > _CLEAR_SCORE and new:
            faces.append(find)
    return faces


def _examples(
    recognizer: CardRecognizer, picture: Image, face: Find, finds: Sequence[Find], card: int
) -> list[Example]:
    corners = [(part, end) for part in (Part.INDEX, Part.RIGHT_INDEX) for end in (face.pose, face.pose.turned())]
    indices = [max(there, key=lambda find: find.score) for corner in corners if (there := _at(finds, *corner))]
    reads = recognizer.reader.read(picture, [face, *indices])
    return [Example(card, read.crop, read.find.part.is_index) for read in reads]


def _at(finds: Sequence[Find], part: Part, end: Pose) -> list[Find]:
    corner = end.point(*part.anchor)
    return [
        find
        for find in finds
        if find.part is part and np.linalg.norm(find.pose.point(*part.anchor) - corner) < 0.15 * end.width
    ]


def _name_rows(found: list[list[Read]]) -> list[tuple[Read, int]]:
    """Give each row a different suit, and each read its card."""

    def votes(row: list[Read], suit: int) -> float:
        return sum(float(np.exp(read.log_chances[suit * KING + rank])) for rank, read in enumerate(row))

    def best_way(row: list[Read], suit: int) -> list[Read]:
        return max(row, row[::-1], key=lambda way: votes(way, suit))

    suits = assign([[-votes(best_way(row, suit), suit) for suit in range(len(Suit))] for row in found], limit=0)
    best = [(best_way(found[number], suit), suit) for number, suit in suits.items()]
    if len(best) < len(found) or any(votes(*row) < _LEAST_VOTES for row in best):
        raise InputError(f"A row does not look like one suit in order; {_HOW}.")
    return [(read, suit * KING + rank) for row, suit in best for rank, read in enumerate(row)]


def _refuse_swaps(named: list[tuple[Read, int]]) -> None:
    """Refuse cards that are surely read as each other. An odd print is misread at random, so these were misplaced."""
    sure = {card: int(read.log_chances.argmax()) for read, card in named if np.exp(read.log_chances.max()) > _SURE}
    for card, name in sure.items():
        cycle = [name]
        while cycle[-1] in sure and len(cycle) < len(sure) and cycle[-1] != card:
            cycle.append(sure[cycle[-1]])
        # The same mistake in another suit is the print's doing.
        usual = sum(other % KING == card % KING and read.log_chances.argmax() != other for read, other in named) > 1
        if name != card and cycle[-1] == card and not usual:
            raise InputError(f"The {DECK[name]} seems to lie where the {DECK[card]} should; {_HOW}.")
