"""Choosing the camera, and seeing through it."""

from typing import Annotated

from fastapi import APIRouter, Query

from nertz_engine import InputError
from nertz_vision.media import Frame
from nertzcam.live.capture.sources.network_camera import NetworkCamera
from nertzcam.live.capture.sources.source import CameraError
from nertzcam.review.focus import jpeg
from nertzcam.server.context import HOST_ONLY, ContextDep
from nertzcam.server.downloads import Jpeg
from nertzcam.server.live_view import SightView, view_sight
from nertzcam.session import NotFoundError, UnconfirmedError
from nertzcam.store.preferences import CameraChoice

router = APIRouter(prefix="/camera", dependencies=HOST_ONLY)

_PREVIEW_WIDTH = 1280
_THUMBNAIL_WIDTH = 320


@router.put("", status_code=204)
def choose_camera(context: ContextDep, choice: CameraChoice, confirmed: bool = False) -> None:
    if not confirmed:
        context.night.check_change(choice)
    if choice.kind == "phone":
        context.sharing.open("camera")
    context.night.choose(choice)
    if choice.kind != "phone":
        context.sharing.revoke("camera")


@router.put("/certificate", status_code=204)
def trust_camera(context: ContextDep, choice: CameraChoice, confirmed: bool = False) -> None:
    """Ask the host to trust a network camera's certificate, if it has one that is new."""
    camera = NetworkCamera(choice.address, context.session.folder)
    if camera.trust and (certificate := camera.trust.unknown_certificate()):
        if not confirmed:
            consequence = (
                f"{camera.name} shows a certificate that nertzcam does not know. Trust it only if that is your camera, "
                "and it is new here or has been reset. No other will be accepted at this address."
            )
            raise UnconfirmedError(consequence, "Trust this camera")
        camera.trust.trust(certificate)


@router.delete("", status_code=204)
def turn_camera_off(context: ContextDep, confirmed: bool = False) -> None:
    if not confirmed:
        context.night.check_change(None)
    context.night.choose(None)
    context.sharing.revoke("camera")


@router.get("/sight")
def show_sight(context: ContextDep) -> SightView:
    return view_sight(context.night)


@router.get("/picture", response_class=Jpeg)
def show_picture(context: ContextDep) -> Jpeg:
    return _jpeg(latest_frame(context), _PREVIEW_WIDTH)


@router.get("/webcams")
def list_webcams(context: ContextDep) -> list[str]:
    return list(context.night.webcams.indices())


@router.get("/webcams/picture", response_class=Jpeg)
def show_webcam(context: ContextDep, name: Annotated[str, Query(max_length=1000)]) -> Jpeg:
    if context.night.choice == CameraChoice(kind="webcam", address=name):
        return _jpeg(latest_frame(context), _THUMBNAIL_WIDTH)
    try:
        return _jpeg(context.night.webcams.snapshot(name), _THUMBNAIL_WIDTH)
    except CameraError as error:
        raise InputError(str(error)) from None


def latest_frame(context: ContextDep) -> Frame:
    if not ((pipeline := context.night.pipeline) and (frame := pipeline.capture.latest)):
        raise NotFoundError((pipeline and pipeline.capture.trouble) or "There is no picture yet.")
    return frame


def _jpeg(frame: Frame, width: int) -> Jpeg:
    # Halving is several times quicker than any other ratio.
    shown = frame.size[0] // 2 if width < frame.size[0] <= 2 * width else min(width, frame.size[0])
    return Jpeg(jpeg(frame.small(shown)))
