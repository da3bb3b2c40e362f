"""What only the host may change: the preferences, sharing and the saved video."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from nertzcam.record.fields import Strict
from nertzcam.server.context import HOST_ONLY, ContextDep
from nertzcam.server.sharing import Invitation
from nertzcam.session import UnconfirmedError
from nertzcam.store.preferences import CameraChoice, Options

router = APIRouter(prefix="/settings", dependencies=HOST_ONLY)


class SettingsView(BaseModel):
    options: Options
    camera: CameraChoice | None
    stream: str
    video_bytes: int
    free_bytes: int
    addresses: list[str]
    guests: Invitation | None
    phone: Invitation | None
    referee: Invitation | None
    has_referee: bool


class SharingChoice(Strict):
    role: Literal["guest", "referee"] = "guest"
    on: bool | None = None
    address: Annotated[str, Field(max_length=15)] | None = None


@router.get("")
def show_settings(context: ContextDep) -> SettingsView:
    snapshot, videos = context.session.snapshot, context.session.videos
    return SettingsView(
        options=snapshot.preferences.options,
        camera=context.night.choice,
        stream=snapshot.preferences.stream,
        video_bytes=videos.bytes_used(),
        free_bytes=videos.bytes_free(),
        addresses=context.sharing.addresses(),
        guests=context.sharing.invitation("guest"),
        phone=context.sharing.invitation("camera"),
        referee=context.sharing.invitation("referee"),
        has_referee=context.sharing.is_taken("referee"),
    )


@router.patch("/options", status_code=204)
def set_options(context: ContextDep, options: Options, confirmed: bool = False) -> None:
    """Change the options that are given. The rest stay as they are, so that two changes made at once both hold."""
    session, changes = context.session, options.model_dump(exclude_unset=True)
    budget = options.video_gigabytes * 1e9
    is_lowered = "video_gigabytes" in changes and budget < session.snapshot.preferences.options.video_gigabytes * 1e9
    excess = session.videos.bytes_used() - budget if is_lowered else 0
    if not (options.referee or confirmed):
        context.night.check_turning_referee_off()
    if excess > 0 and not confirmed:
        consequence = f"About {excess / 1e6:,.0f} MB of the oldest video would go. Hands with a flag open keep theirs."
        raise UnconfirmedError(consequence, "Delete old video")
    session.commit(lambda draft: draft.prefer(options=draft.snapshot.preferences.options.model_copy(update=changes)))
    if excess > 0:
        session.trim_videos(budget)


@router.put("/sharing", status_code=204)
def set_sharing(context: ContextDep, choice: SharingChoice) -> None:
    if choice.address:
        context.sharing.move_to(choice.address)
    if choice.on is not None:
        (context.sharing.open if choice.on else context.sharing.revoke)(choice.role)


@router.delete("/video", status_code=204)
def delete_all_video(context: ContextDep) -> None:
    context.session.videos.trim(0)
