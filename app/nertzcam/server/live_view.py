"""The camera and the table as the pages show them."""

from typing import Literal

from pydantic import BaseModel

from nertz_vision.inference.view import VisibleSpread
from nertz_vision.media import Frame
from nertz_vision.sightings import Pixel
from nertzcam.live.advice.picture import NO_PICTURE, Advice
from nertzcam.live.advice.seats import LaidSeat, find_ribbons, find_rows, on_missing, on_table, verdicts
from nertzcam.live.capture.capture import State
from nertzcam.live.countdown import Burn, Countdown
from nertzcam.live.night import GameNight
from nertzcam.live.pipeline import Pipeline
from nertzcam.live.seating.seating import places_near
from nertzcam.record import JudgedGame
from nertzcam.review.card_text import CardText
from nertzcam.server.access import Role
from nertzcam.server.game_view import GameView, view_game


class CameraView(BaseModel):
    state: State | Literal["off"] = "off"
    name: str = ""
    message: str | None = None
    size: tuple[int, int] | None = None
    recording: bool = False


class PilesView(BaseModel):
    """One seat's face-up cards. It holds no card that is hidden from the players."""

    seat: int
    at: Pixel
    nertz: CardText | None
    waste: CardText | None
    columns: list[list[CardText]]


class TableView(BaseModel):
    seats: list[PilesView] = []
    lake: list[CardText] = []


class LiveView(BaseModel):
    version: str = ""
    role: Role
    camera: CameraView
    table: TableView
    spreads: list[VisibleSpread]
    paused: bool
    behind: bool
    may_be_called: bool
    """The table may have had a call that `game` does not show yet."""
    missed_play: bool
    """The hand on the table was under way when the camera started."""
    referee: bool
    checking: bool
    countdown: Countdown
    burn: Burn | None
    """What is to be burned, while every seat is stuck."""
    speak: bool
    troubles: list[str]
    game: GameView


class DetectionView(BaseModel):
    corners: list[Pixel]
    face_up: bool
    card: CardText | None


class VerdictView(BaseModel):
    """One seat's ribbon or deal. `back` has the corners of its face-down pile."""

    seat: int | None
    at: Pixel
    back: list[Pixel] | None
    read: list[CardText]
    cards: int
    remedies: list[str]


class SightView(BaseModel):
    """The cards that are detected in the picture, and advice on what to change."""

    detections: list[DetectionView] = []
    seats: list[VerdictView] = []
    advice: list[Advice] = []
    frame_rate: float | None = None


def view_live(night: GameNight, role: Role) -> LiveView:
    pipeline, options = night.pipeline, night.session.snapshot.preferences.options
    game = view_game(night.session.current, options.hold_flags)
    troubles = (pipeline.video_trouble, pipeline.delay) if pipeline else ()
    return LiveView(
        role=role,
        camera=_camera(pipeline) if pipeline else CameraView(),
        table=_table(pipeline) if pipeline else TableView(),
        spreads=pipeline.analysis.scorer.spreads if pipeline else [],
        paused=bool(pipeline and pipeline.analysis.is_paused),
        behind=bool(pipeline and pipeline.delay),
        may_be_called=bool(pipeline and pipeline.may_be_called),
        missed_play=bool(pipeline and pipeline.analysis.scorer.has_missed_play),
        referee=options.referee or game.demo,
        checking=bool(pipeline and pipeline.analysis.is_checking),
        countdown=night.countdowns.latest,
        burn=night.countdowns.burn_due(night.session.current),
        speak=options.speak,
        troubles=list(filter(None, (night.session.trouble, *troubles))),
        game=game,
    )


def view_sight(night: GameNight) -> SightView:
    if not (pipeline := night.pipeline):
        return SightView(advice=[NO_PICTURE])
    advice, seats, judged = list(pipeline.advice()), [], night.session.current
    if frame := pipeline.capture.latest:
        laid = _laid_seats(pipeline, judged)
        seats = _verdicts(frame, laid, judged)
        advice += on_table(frame, laid, len(judged.playing))
    if seen := [seat.seat for seat in seats] or [row.seat for row in pipeline.analysis.scorer.table.seats]:
        advice += on_missing(judged, seen)
    return SightView(
        detections=[
            DetectionView(corners=seen.pose.corners.round().tolist(), face_up=seen.face_up, card=seen.card)
            for seen in pipeline.analysis.visible_cards
        ],
        seats=seats,
        advice=advice,
        frame_rate=pipeline.capture.frame_rate,
    )


def _laid_seats(pipeline: Pipeline, game: JudgedGame) -> list[LaidSeat]:
    """The ribbons of the check, or else the rows of a deal, until play begins."""
    analysis = pipeline.analysis
    if analysis.is_checking:
        return find_ribbons(analysis.visible_cards)
    return [] if game.open_hand else find_rows(analysis.visible_cards, game.rules.columns)


def _verdicts(frame: Frame, laid: list[LaidSeat], game: JudgedGame) -> list[VerdictView]:
    points = {number: (round(seat.at[0]), round(seat.at[1])) for number, seat in enumerate(laid)}
    places = places_near(game, points, laid[0].width) if laid else {}
    return [
        VerdictView(
            seat=game.seat_at.get(places[number], places[number]) if number in places else None,
            at=points[number],
            back=seat.back.corners.round().tolist() if seat.back else None,
            read=verdict.read,
            cards=verdict.cards,
            remedies=verdict.remedies,
        )
        for number, (seat, verdict) in enumerate(zip(laid, verdicts(frame, laid), strict=True))
    ]


def _camera(pipeline: Pipeline) -> CameraView:
    capture = pipeline.capture
    waiting = capture.source.status if capture.state == "connecting" else None
    finishing = capture.state == "ended" and not pipeline.finished.is_set()
    return CameraView(
        state="failed" if pipeline.fault else "live" if finishing else capture.state,
        name=capture.source.name,
        message=pipeline.fault or capture.trouble or waiting,
        size=capture.latest.size if capture.latest else None,
        recording=pipeline.recorder.recording,
    )


def _table(pipeline: Pipeline) -> TableView:
    table = pipeline.analysis.scorer.table
    seats = [PilesView.model_validate(seat, from_attributes=True) for seat in table.seats]
    return TableView(seats=seats, lake=[pile.top for pile in table.lake])
