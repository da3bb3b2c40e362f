"""Work out from the cards in one frame where the table lies in it."""

from dataclasses import dataclass
from statistics import median

from nertz_models.pose import Part, Pose, flipping
from nertz_vision.media import Frame
from nertz_vision.reading.cards import read_cards
from nertz_vision.reading.mirror import is_mirrored
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.reading.scale import card_widths
from nertz_vision.reading.slant import Plan, find_from_above, fit_slant


@dataclass(frozen=True)
class Calibration:
    """`cards` are the faces that it was measured from, in the frame's pixels."""

    plan: Plan
    cards: list[Pose]


def calibrate(recognizer: CardRecognizer, frame: Frame) -> Calibration | None:
    """One face that can be read gives the scale. It takes a few to give the slant."""
    picture = frame.bgr()
    # Lettering on a cloth passes for the indices of cards of any size.
    if not (widths := card_widths(recognizer.detector, picture, [Part.FACE])):
        return None
    finds = recognizer.detector.detect(picture, median(widths)).finds
    finds = find_from_above(recognizer.detector, picture, finds) or finds
    mirrored = is_mirrored(recognizer.reader, picture, finds)
    faces = [card for card in read_cards(recognizer.reader, picture, finds) if card.face_up and card.whole]
    if not any(card.is_legible for card in faces):
        return None
    cards = [card.pose for card in faces]
    plan = Plan.of(frame.size, fit_slant(frame.size, cards), cards)
    return Calibration(Plan(plan.to_picture @ flipping(plan.extent[0]), plan.extent) if mirrored else plan, cards)
