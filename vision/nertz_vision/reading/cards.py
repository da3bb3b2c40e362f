"""Gather the faces and indices that were read into physical cards."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from nertz_engine import DECK, Card, Suit
from nertz_models.detector import Find
from nertz_models.pose import Image, Part, Pose, Vector
from nertz_models.reader import Read, Reader, normalised
from nertz_vision.reading.corners import are_one_card, pose_through
from nertz_vision.reading.fanned import are_neighbours, fanned_reads, is_seen_through

SURE = 0.9
"""A name with a lower chance than this is shown as unsure."""
UNSURE = "?"

_LEAST_BACK_SCORE = 0.35
_LEAST_PRESENCE = 0.5
_PLAIN_INDEX = 0.75
_MAY_AGREE = 0.08
_PLAIN_SUIT = 5.0  # In log odds over the next suit. An acorn or a cup is seldom taken for a French suit so firmly.
_IF_NOT_PLAIN = 0.85
# In card widths.
_SAME_PLACE = 0.6
_SAME_OUTLINE = 0.12
_BESIDE = 1.2
# A reader is at times very sure and wrong, so no one read may rule a card out.
_LEAST_LOG_CHANCE = -9.0
# The reads of one card share its light, blur and print, so together they are worth less than their sum.
_SHARED_ERROR = 0.3


@dataclass(frozen=True, eq=False)
class FoundCard:
    """One physical card. A back has no reads."""

    pose: Pose
    reads: tuple[Read, ...] = ()

    @property
    def face_up(self) -> bool:
        return bool(self.reads)

    @property
    def whole(self) -> bool:
        """Whether most of it shows, and not only an index."""
        return not self.reads or not self.reads[0].find.part.is_index

    @cached_property
    def log_chances(self) -> Vector:
        total = np.logaddexp([read.log_chances for read in self.reads], _LEAST_LOG_CHANCE).sum(0)
        return normalised(total / len(self.reads) ** _SHARED_ERROR)

    @property
    def card(self) -> Card:
        return DECK[int(self.log_chances.argmax())]

    @property
    def chance(self) -> float:
        """The chance that this card is here and is rightly named."""
        suits = np.sort([read.log_chances.reshape(len(Suit), -1).max(1) for read in self.reads])
        return min(self._chance_if_french, 1 if np.mean(suits[:, -1] - suits[:, -2]) > _PLAIN_SUIT else _IF_NOT_PLAIN)

    @property
    def _chance_if_french(self) -> float:
        return float(np.exp(self.log_chances.max())) * self.presence

    @property
    def is_legible(self) -> bool:
        """Whether it is plainly a playing card, though its suits may be foreign."""
        return self._chance_if_french >= SURE

    @property
    def sure(self) -> bool:
        return self.chance >= SURE

    @property
    def presence(self) -> float:
        """The chance that there is a playing card here at all."""
        return 1 - math.prod(1 - _presence(read) for read in self.reads) if self.reads else 1.0

    @property
    def indices(self) -> list[Vector]:
        """Where its indices show."""
        return [read.find.anchor for read in self.reads if read.find.part.is_index]

    def is_within(self, card_widths: float, point: Sequence[float]) -> bool:
        return math.dist(self.pose.centre.tolist(), point) <= card_widths * self.pose.width


def card_name(card: Card, chance: float) -> str:
    """As people are shown it."""
    return f"{card}{'' if chance >= SURE else UNSURE}"


def read_cards(reader: Reader, picture: Image, finds: Sequence[Find]) -> list[FoundCard]:
    reads = reader.read(picture, [find for find in finds if find.part is not Part.BACK])
    reads = sorted(filter(_may_be_a_card, reads), key=lambda read: (read.find.part.is_index, -_presence(read)))
    if fanned := fanned_reads(reads):
        repeats = set(chain(*fanned.values()))
        faces = [read for read in reads if not (read.find.part.is_index or is_seen_through(read.find.pose, fanned))]
        reads = [*faces, *fanned, *(read for read in reads if read.find.part.is_index and read not in repeats)]
    cards: list[FoundCard] = []
    for read in reads:
        at = read.find.pose.centre.tolist()
        misfits = {
            n: _misfit(card, read)
            for n, card in enumerate(cards)
            if card.is_within(1, at) and not are_neighbours((*card.reads, read), fanned)
        }
        if misfits and misfits[n := min(misfits, key=misfits.__getitem__)] < 1:
            if not any(_repeats(read.find, other.find) for other in cards[n].reads):
                cards[n] = FoundCard(cards[n].pose, (*cards[n].reads, read))
        else:
            cards.append(FoundCard(read.find.pose, (read,)))
    # An index in a row is a card, however hard it is to name.
    cards = [card for card in cards if card.presence > _LEAST_PRESENCE or not fanned.keys().isdisjoint(card.reads)]
    cards = _joined(cards, fanned)
    backs = sorted((find for find in finds if find.part is Part.BACK), key=lambda find: -find.score)
    for find in backs:
        # A faint back counts if it was found at more than one scale.
        score = sum(other.score for other in backs if _apart(find.pose, other.pose) < _SAME_OUTLINE)
        if score > _LEAST_BACK_SCORE and all(_apart(find.pose, card.pose) > 0.35 for card in cards if card.whole):
            cards.append(FoundCard(find.pose))
    return cards


def without_jokers(cards: list[FoundCard]) -> list[FoundCard]:
    """Where indices are plain to see, a face that has none and no sure name is a joker, or a part of another card."""
    named = [card for card in cards if card.face_up and card.is_legible]
    # An unsure index is lettering, unless it lies among cards.
    cards = [card for card in cards if card.whole or any(_is_beside(card, other) for other in named)]
    faces = [card for card in cards if card.face_up and card.whole]
    if sum(bool(card.indices) for card in faces) <= len(faces) / 2:
        return cards
    return [card for card in cards if not card.face_up or _is_a_card(card, faces)]


def _is_a_card(card: FoundCard, faces: Sequence[FoundCard]) -> bool:
    """A joker's lettering half passes for an index, and an index on a face of the same name is that face's."""
    if card.whole:
        return card.is_legible or any(read.find.part.is_index and read.is_card > _PLAIN_INDEX for read in card.reads)
    return not any(face.card == card.card and _lies_on(face.pose, card.indices[0]) for face in faces)


def _is_beside(card: FoundCard, other: FoundCard) -> bool:
    return any(
        math.dist(card.indices[0], at) < _BESIDE * other.pose.width for at in (other.pose.centre, *other.indices)
    )


def _lies_on(card: Pose, point: Vector) -> bool:
    return bool(abs(np.subtract(card.locate(point), 0.5)).max() <= 0.55)


def _joined(cards: list[FoundCard], fanned: Collection[Read]) -> list[FoundCard]:
    joined: list[FoundCard] = []
    while cards:
        card, *cards = cards
        at = card.pose.centre.tolist()
        for n, other in enumerate(joined):
            may_be_one = other.is_within(2, at) and not are_neighbours(other.reads + card.reads, fanned)
            if may_be_one and (both := _as_one(other, card)):
                del joined[n]
                cards.insert(0, both)  # With more corners known, it may fit another.
                break
        else:
            joined.append(card)
    return [_through_its_indices(card) for card in joined]


def _as_one(card: FoundCard, other: FoundCard) -> FoundCard | None:
    """Two that may have one name are one card if their faces lie in one place, or their corners fit together."""
    reads = card.reads + other.reads
    # Only the top card shows both ends, so these are the face's own indices, however they were read.
    if card.whole and len(other.indices) > 1 and _apart(card.pose, other.pose) < _SAME_OUTLINE:
        return FoundCard(card.pose, reads)
    if np.exp(card.log_chances + other.log_chances).sum() < _MAY_AGREE:
        return None
    if card.whole and (other.whole or len(other.indices) > 1) and _apart(card.pose, other.pose) < _SAME_PLACE:
        return FoundCard(card.pose, reads)
    finds = [read.find for read in reads]
    return FoundCard(pose_through(finds), reads) if card.indices and other.indices and are_one_card(finds) else None


def _through_its_indices(card: FoundCard) -> FoundCard:
    """A printed frame is at times taken for the card's edge, which leaves the indices outside it."""
    outside = [index for index in card.indices if not _lies_on(card.pose, index)]
    finds = [read.find for read in card.reads]
    return FoundCard(pose_through(finds), card.reads) if card.whole and outside and are_one_card(finds) else card


def _may_be_a_card(read: Read) -> bool:
    """A face that is doubtful both as a card and by name is made of several cards, and has a false outline."""
    is_doubtful = read.is_card < 0.8 and math.exp(read.log_chances.max()) < 0.5
    return read.is_card > 0.2 and (read.find.part.is_index or not is_doubtful)


def _presence(read: Read) -> float:
    return min(max((read.find.score - 0.25) / 0.35, 0.01), 1) * read.is_card * math.exp(read.log_chances.max() / 2)


def _misfit(card: FoundCard, read: Read) -> float:
    """Below 1 if the read is of this card. The more the two agree on the name, the further apart they may lie."""
    find, apart = read.find, _apart(card.pose, read.find.pose)
    agree = float(np.exp(card.log_chances + read.log_chances).sum())
    if not find.part.is_index:
        return apart / (0.7 if agree > 0.2 else 0.3)
    ends = (card.pose, card.pose.turned())
    end = max(ends, key=lambda pose: float(pose.down @ find.pose.down))
    off = math.dist(end.point(*find.part.anchor), find.anchor) / card.pose.width
    if any(_repeats(find, other.find) for other in card.reads):
        return 0
    if agree > 0.2:
        return min(off / 0.5, apart / 0.6)
    return off / (0.2 if agree > 0.01 else 0.1) if card.whole else off / 0.2 if agree > 0.01 else np.inf


def _repeats(find: Find, other: Find) -> bool:
    """Whether two finds are of the same spot on a card."""
    if find.part.is_index != other.part.is_index:
        return False
    return not find.part.is_index or math.dist(find.anchor, other.anchor) < 0.11 * find.pose.width


def _apart(one: Pose, other: Pose) -> float:
    """In card widths."""
    return math.dist(one.centre.tolist(), other.centre.tolist()) / one.width
