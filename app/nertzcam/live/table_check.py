"""The check in Set-up: read the ribbons that people lay out at their seats, while the referee rests."""

import math
import threading

from nertz_engine import InputError
from nertz_vision.reading.cards import FoundCard
from nertzcam.live.advice.seats import find_ribbons, find_rows
from nertzcam.live.night import GameNight
from nertzcam.live.pipeline import Pipeline
from nertzcam.live.seating.seating import place_ribbons
from nertzcam.live.visible_cards import VisibleCard

_PAUSE_SECONDS = 1.0
_PICKED_UP_SECONDS = 10.0  # Long enough to swap a deck, and less than it takes to shuffle and deal.


def start_check(night: GameNight) -> None:
    if not (pipeline := night.pipeline) or pipeline.capture.state != "live" or pipeline.finished.is_set():
        raise InputError("There is no picture to check; choose a camera first.")
    if night.is_in_play() or (pipeline.delay and pipeline.analysis.scorer.table.seats):
        raise InputError("The referee is still watching the table; check it between hands.")
    if not pipeline.analysis.is_checking:
        pipeline.analysis.is_checking = True
        threading.Thread(target=_check, args=(night, pipeline), name="check").start()


def stop_check(night: GameNight) -> None:
    if pipeline := night.pipeline:
        pipeline.analysis.is_checking = False


def _check(night: GameNight, pipeline: Pipeline) -> None:
    """It ends once the ribbons are picked up or anyone deals, so that a host who forgets it loses no hand.

    Each picture is read as a photo is, since the watcher finds the table only from whole faces that it can name.
    """
    analysis, laid, laid_at = pipeline.analysis, 0, math.inf
    try:
        while not pipeline.finished.wait(_PAUSE_SECONDS) and (frame := pipeline.capture.latest):
            found = night.decks.recognizer.search(frame.bgr())
            is_dealt = find_rows([_visible(card) for card in found if card.whole], night.session.current.rules.columns)
            if is_dealt or not analysis.is_checking or pipeline.finished.is_set():
                return
            analysis.visible_cards = list(map(_visible, found))
            if ribbons := [seat for seat in find_ribbons(analysis.visible_cards) if seat.faces]:
                points = [(round(seat.at[0]), round(seat.at[1])) for seat in ribbons]
                night.session.write(place_ribbons, points, ribbons[0].width, laid)
                laid, laid_at = len(ribbons), frame.t
            elif frame.t > laid_at + _PICKED_UP_SECONDS:
                return
    finally:
        analysis.is_checking = False


def _visible(card: FoundCard) -> VisibleCard:
    return VisibleCard(card.pose, card.face_up, card.card if card.face_up and card.is_legible else None)
