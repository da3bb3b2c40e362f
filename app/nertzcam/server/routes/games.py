"""The game on the table, and any game past or present with its video."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from nertz_engine.settings import SETTINGS
from nertzcam.record.fields import Strict
from nertzcam.record.game import Video
from nertzcam.record.rule_sets import RuleSet
from nertzcam.server.context import HOST_ONLY, ContextDep, GameDep, RoleDep
from nertzcam.server.downloads import gives
from nertzcam.server.game_view import GameView, view_game
from nertzcam.server.live_view import LiveView, view_live
from nertzcam.session import NotFoundError

router = APIRouter()


class CountdownChoice(Strict):
    to: Literal["go", "burn"]
    after: int


class RuleSetsView(BaseModel):
    """Every set of rules. `bounds` has the least and the most for each setting that is a number."""

    sets: list[RuleSet]
    bounds: dict[str, tuple[int, int]]


@router.get("/live", response_model=LiveView, responses={204: {"description": "Nothing has changed."}})
async def show_live(
    context: ContextDep, role: RoleDep, since: Annotated[str, Query(max_length=40)] = ""
) -> LiveView | Response:
    """The table as it is now.

    `since` is the version that the page has. Any hand that is as it was then comes as null.
    """
    # Nothing here waits, and a trip to the thread pool and back would cost more than the answer.
    context.session.try_saving_again()
    view = view_live(context.night, role)
    return context.versions.changes(view, since) or Response(status_code=204)


@router.post("/live/countdown", status_code=204)
def count_down(context: ContextDep, wanted: CountdownChoice) -> None:
    context.night.count_down(wanted.to, wanted.after)


@router.get("/rules")
def list_rule_sets(context: ContextDep) -> RuleSetsView:
    ranges = {key: setting.values for key, setting in SETTINGS.items() if isinstance(setting.values, range)}
    bounds = {key: (values[0], values[-1]) for key, values in ranges.items()}
    return RuleSetsView(sets=context.session.snapshot.rule_sets(), bounds=bounds)


@router.get("/games/{game_id}")
def show_game(context: ContextDep, game: GameDep) -> GameView:
    return view_game(game, context.session.snapshot.preferences.options.hold_flags)


@router.get("/games/{game_id}/videos")
def list_videos(context: ContextDep, game: GameDep) -> list[Video]:
    return context.session.videos.kept(game.record.videos)


@router.get("/games/{game_id}/videos/{name}", **gives("video/mp4"))
def play_video(context: ContextDep, game: GameDep, name: str) -> FileResponse:
    for video in context.session.videos.kept(game.record.videos):
        if video.name == name:
            return FileResponse(context.session.videos.path(video), media_type="video/mp4")
    raise NotFoundError("There is no such video; it may have been deleted to keep within the budget.")


@router.delete("/games/{game_id}/videos", status_code=204, dependencies=HOST_ONLY)
def delete_videos(context: ContextDep, game: GameDep) -> None:
    context.session.videos.delete(game.record.videos)
