"""The networks, put to work on one picture."""

from pathlib import Path

import cv2

from nertz_models.detector import Detector, Find
from nertz_models.pose import Image, flipping
from nertz_models.reader import Reader
from nertz_models.runtime import WEIGHTS
from nertz_vision.reading.cards import FoundCard, read_cards, without_jokers
from nertz_vision.reading.closer import look_closer
from nertz_vision.reading.mirror import is_mirrored
from nertz_vision.reading.scale import find_at_any_scale
from nertz_vision.reading.slant import find_from_above


class CardRecognizer:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self.detector, self.reader = Detector(weights), Reader(weights)

    def find(self, picture: Image) -> list[Find]:
        """In a mirrored picture the poses are mirrored too, so that crops come out the right way round."""
        finds = self._find_as_it_is(picture)
        if not is_mirrored(self.reader, picture, finds):
            return finds
        return [find.projected(flipping(picture.shape[1])) for find in self._find_as_it_is(cv2.flip(picture, 1))]

    def _find_as_it_is(self, picture: Image) -> list[Find]:
        finds = find_at_any_scale(self.detector, picture)
        return find_from_above(self.detector, picture, finds) or finds

    def search(self, picture: Image) -> list[FoundCard]:
        """Every card in a picture of any scale and slant."""
        finds = self.find(picture)
        finds = look_closer(self.detector, picture, finds) or finds
        return without_jokers(read_cards(self.reader, picture, finds))
