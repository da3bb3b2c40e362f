"""Checking the decks at the table, and teaching the readers an odd deck."""

from fastapi import APIRouter
from pydantic import BaseModel

from nertz_engine import InputError
from nertz_vision.media import load_photo
from nertzcam.live.table_check import start_check, stop_check
from nertzcam.server.context import HOST_ONLY, ContextDep
from nertzcam.server.routes.camera import latest_frame
from nertzcam.server.uploads import FileBody, FileName, on_disk

router = APIRouter(prefix="/decks", dependencies=HOST_ONLY)


class DecksView(BaseModel):
    cards: int = 0
    trouble: str | None = None


@router.get("")
def show_decks(context: ContextDep) -> DecksView:
    try:
        return DecksView(cards=context.night.decks.cards_learned())
    except InputError as error:
        return DecksView(trouble=str(error))


@router.put("/check", status_code=204)
def check_table(context: ContextDep) -> None:
    start_check(context.night)


@router.delete("/check", status_code=204)
def end_check(context: ContextDep) -> None:
    stop_check(context.night)


@router.post("/photos")
def learn_from_photo(context: ContextDep, name: FileName, photo: FileBody = b"") -> str:
    with on_disk(photo, name) as path:
        picture = load_photo(path)
    return context.night.decks.learn_deck([(name, picture)])


@router.post("/table")
def learn_from_table(context: ContextDep) -> str:
    """Learn the cards that lie under the camera now."""
    return context.night.decks.learn_deck([("The camera's picture", latest_frame(context).bgr())])


@router.delete("", status_code=204)
def forget_decks(context: ContextDep) -> None:
    context.night.decks.forget()
