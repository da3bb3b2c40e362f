"""The phone that stands as the camera."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Query

from nertzcam.live.advice.picture import Advice
from nertzcam.live.capture.sources.phone import BusyError, DisplacedError, Phone
from nertzcam.server.context import ContextDep, RoleDep
from nertzcam.server.live_view import view_sight
from nertzcam.server.uploads import FileBody


async def _require_camera(role: RoleDep) -> None:
    if role != "camera":
        raise HTTPException(403, "Scan the camera's code on the host's screen first.")


router = APIRouter(prefix="/phone", dependencies=[Depends(_require_camera)])


@router.get("/advice")
def show_advice(context: ContextDep) -> list[Advice]:
    """Advice on the picture, for whoever is aiming the phone and cannot see the laptop."""
    return view_sight(context.night).advice


@router.post("/senders")
def enrol_phone(context: ContextDep) -> str:
    """Make this phone the camera, in place of any other, and give the `sender` for its video."""
    return _phone(context).enrol()


@router.post("/{take}/{number}", status_code=204)
def receive_video(
    context: ContextDep,
    sender: Annotated[str, Query(max_length=40)],
    take: Annotated[str, Path(max_length=40)],
    number: Annotated[int, Path(ge=0)],
    piece: FileBody,
) -> None:
    """Take one piece of the phone's video.

    After a 429 the piece is to be sent again, after a 400 the take is lost, and after a 409 the phone must stop.
    """
    try:
        _phone(context).receive(sender, take, number, piece)
    except DisplacedError as error:
        raise HTTPException(409, str(error)) from None
    except BusyError as error:
        raise HTTPException(429, str(error)) from None


def _phone(context: ContextDep) -> Phone:
    if not (pipeline := context.night.pipeline) or not isinstance(phone := pipeline.capture.source, Phone):
        raise HTTPException(409, "The host has chosen another camera.")
    return phone
