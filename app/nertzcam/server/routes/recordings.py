"""Opening recordings, and telling the referee how to watch them."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request
from pydantic import NonNegativeInt

from nertz_engine import InputError
from nertz_vision.media.chapters import check_count, filming_order
from nertz_vision.media.files import replacing
from nertzcam.record.fields import Strict, Time
from nertzcam.record.game import RecordingPart
from nertzcam.review import library
from nertzcam.server.context import HOST_ONLY, ContextDep, GameDep
from nertzcam.server.review_view import RecordingView, view_recording
from nertzcam.server.uploads import ConcatenatedFiles, FileName

router = APIRouter()


class Playhead(Strict):
    t: Time


def _recording_id(game: GameDep) -> str:
    if not game.record.is_recording:
        raise InputError("This game was played live; change it in Set-up.")
    return game.id


RecordingId = Annotated[str, Depends(_recording_id)]


@router.get("/recordings")
def list_recordings(context: ContextDep) -> list[RecordingView]:
    return [view_recording(context.reviews, listing) for listing in context.session.snapshot.recordings()]


@router.post("/recordings", dependencies=HOST_ONLY)
def receive_recording(
    context: ContextDep,
    request: Request,
    name: Annotated[list[FileName], Query(description="One for each file.")],
    content_length: Annotated[int, Header(ge=0)],
    size: Annotated[list[NonNegativeInt] | None, Query(description="Each file's bytes, if there are several.")] = None,
    game: Annotated[str | None, Query(max_length=40, description="The game that the files continue.")] = None,
) -> RecordingView:
    """The body is the video files themselves, end to end. Their names say in which order they were filmed."""
    sizes = size or [content_length]
    check_count(len(name))
    if len(sizes) != len(name) or sum(sizes) != content_length:
        raise InputError("The files' sizes do not add up to what was sent; give one size for each name.")
    if game:
        _recording_id(context.session.game(game))
    body = ConcatenatedFiles(request)
    parts = list[RecordingPart]()
    with ExitStack() as arrivals:
        for index, title in enumerate(name):
            path = arrivals.enter_context(library.upload_path(context.session, title, sum(sizes[index:])))
            with replacing(path) as draft, draft.open("wb") as file:
                body.copy(sizes[index], file, title)
            parts.append(library.describe(path, title))
        parts.sort(key=lambda part: filming_order(part.title))
        # An analysis that is under way would end the last hand where the old files end.
        if known := game or library.game_of(context.session, parts):
            context.reviews.stop(known)
        opened = library.open_parts(context.session, parts, game)
    context.reviews.start(opened.id)
    return view_recording(context.reviews, context.session.snapshot.listings[opened.id])


@router.put("/games/{game_id}/review/analysis", status_code=204, dependencies=HOST_ONLY)
def start_analysis(context: ContextDep, recording: RecordingId, playhead: Playhead) -> None:
    context.reviews.start(recording, playhead.t)


@router.delete("/games/{game_id}/review/analysis", status_code=204, dependencies=HOST_ONLY)
def stop_analysis(context: ContextDep, recording: RecordingId) -> None:
    context.reviews.stop(recording)


@router.put("/games/{game_id}/review/playhead", status_code=204, dependencies=HOST_ONLY)
def move_playhead(context: ContextDep, recording: RecordingId, playhead: Playhead) -> None:
    context.reviews.steer(recording, playhead.t)
