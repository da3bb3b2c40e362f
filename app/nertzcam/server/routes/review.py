"""Looking into a game: its hands, its video a frame at a time, and the files that can be made from it."""

import io
import wave
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import FileResponse

from nertz_vision.media.sound import SAMPLE_RATE
from nertzcam.bundle import write_bundle
from nertzcam.record.fields import MAX_HANDS, MAX_TIME
from nertzcam.review.clip import ClipSubject, write_clip
from nertzcam.review.focus import Focus, Ring, jpeg
from nertzcam.review.fonts import with_writable_names
from nertzcam.review.footage import Footage
from nertzcam.review.html_report import html_report
from nertzcam.review.timeline import Timeline
from nertzcam.review.truth import write_truth
from nertzcam.server.context import GUESTS_ONLY_IN_PLAY, HOST_ONLY, ContextDep, GameDep
from nertzcam.server.downloads import Jpeg, attachment, download, gives, slow_download
from nertzcam.server.review_view import HandDetail, ReviewView, hand_numbered, view_hand, view_review

router = APIRouter(prefix="/games/{game_id}/review")

_SOUND_SECONDS = 10

HandQuery = Annotated[int, Query(ge=0, le=MAX_HANDS, description="0 for a moment of a recording that is in no hand.")]
TimeQuery = Annotated[float, Query(ge=-60, le=MAX_TIME)]
PixelQuery = Annotated[float, Query(ge=-20_000, le=20_000)]


def _footage(context: ContextDep, game: GameDep, hand: HandQuery) -> Footage:
    return context.reviews.footage(game, hand)


def _focus(
    x: PixelQuery = 0, y: PixelQuery = 0, span: Annotated[float, Query(ge=0, le=20_000)] = 0, turn: PixelQuery = 0
) -> Focus | None:
    return Focus(x=x, y=y, span=span, turn=turn) if span >= 1 else None


def _ring(
    ring_x: PixelQuery = 0, ring_y: PixelQuery = 0, ring_radius: Annotated[float, Query(ge=0, le=2000)] = 0
) -> Ring | None:
    return Ring(x=ring_x, y=ring_y, radius=ring_radius) if ring_radius else None


FootageDep = Annotated[Footage, Depends(_footage)]


@router.get("")
def show_review(context: ContextDep, game: GameDep, hand: HandQuery = 0) -> ReviewView:
    return view_review(context.reviews, game, hand)


@router.get("/hands/{number}")
def show_hand(context: ContextDep, game: GameDep, number: Annotated[int, Path(ge=1, le=MAX_HANDS)]) -> HandDetail:
    return view_hand(context.reviews, game, number)


@router.get("/frame", response_class=Jpeg)
def show_frame(
    request: Request,
    footage: FootageDep,
    t: TimeQuery,
    step: Annotated[int, Query(ge=-1, le=1)] = 0,
    width: Annotated[int | None, Query(ge=16, le=8192, description="Left out, it is the original in full.")] = None,
) -> Jpeg:
    """The frame that shows at `t`, or the one before or after it. The header X-Time has that frame's own time."""
    viewer = request.client.host if request.client else ""
    frame = replace(footage, viewer=viewer).frame_at(t, step, quick=width is not None)
    whole = width is None or width > frame.size[0] / 2
    # Halving is several times quicker than any other ratio.
    picture = frame.bgr() if whole else frame.small(frame.size[0] // 2)
    return Jpeg(jpeg(picture, 80 if width else 92), headers={"X-Time": f"{frame.t:.6f}"})


@router.get("/still", response_class=Jpeg)
def show_still(
    context: ContextDep,
    game: GameDep,
    hand: HandQuery,
    t: TimeQuery,
    focus: Annotated[Focus | None, Depends(_focus)],
    ring: Annotated[Ring | None, Depends(_ring)],
) -> Jpeg:
    return Jpeg(context.reviews.still(game, hand, t, focus, ring))


@router.get("/sound", **gives("audio/wav"))
def play_sound(footage: FootageDep, t: TimeQuery) -> Response:
    """Ten seconds of sound, from `t`."""
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes((np.nan_to_num(footage.sound(t, _SOUND_SECONDS)).clip(-1, 1) * 32767).astype("i2").tobytes())
    return Response(file.getvalue(), media_type="audio/wav")


@router.get("/clip", dependencies=GUESTS_ONLY_IN_PLAY, **gives("video/mp4"))
def make_clip(
    game: GameDep, footage: FootageDep, hand: HandQuery, t: TimeQuery, moment: Annotated[str, Query(max_length=40)] = ""
) -> FileResponse:
    subject = ClipSubject("Nertz")
    if hand:
        timeline = Timeline(with_writable_names(game), hand_numbered(game, hand), footage.segment_at(t).size)
        for meant in (one for one in timeline.moments() if one.key == moment):
            subject = ClipSubject.of(meant, timeline.words)
    return download(f"nertz-{game.id}-{t:.0f}.mp4", lambda path: write_clip(footage, t, path, subject))


@router.get("/report", dependencies=GUESTS_ONLY_IN_PLAY, **gives("text/html"))
def make_report(context: ContextDep, game: GameDep, accusations: bool = False) -> Response:
    return attachment(f"nertz-{game.id}.html", html_report(context.session, game, accusations), "text/html")


@router.get("/truth", dependencies=HOST_ONLY, **gives("application/zip"))
def make_truth(game: GameDep, footage: FootageDep, hand: HandQuery) -> Response:
    """It takes about as long as the hand did. A 202 gives the share that is done; ask again."""
    name = f"nertz-{game.id}-hand-{hand}.zip"
    write = partial(write_truth, game, hand_numbered(game, hand), footage)
    return slow_download(f"{name} {len(game.record.log)}", name, write)


@router.get("/bundle", dependencies=HOST_ONLY, **gives("application/zip"))
def make_bundle(context: ContextDep, game: GameDep, hand: HandQuery, video: bool = False) -> FileResponse:
    judged = hand_numbered(game, hand)
    camera = choice.kind if (choice := context.night.choice) else None
    name = f"nertz-{game.id}-hand-{hand}-bundle.zip"
    return download(name, lambda path: write_bundle(path, game, judged, context.session.videos, camera, video))
