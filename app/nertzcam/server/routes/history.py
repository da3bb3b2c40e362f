"""The people who play, their history, and moving it from one laptop to another."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from nertz_engine import InputError
from nertzcam.record.fields import MAX_NAME
from nertzcam.record.tally import Outcome, tally
from nertzcam.server.context import HOST_ONLY, ContextDep, GameDep
from nertzcam.server.downloads import attachment, gives
from nertzcam.server.history_view import HistoryView, view_history
from nertzcam.server.person_view import PersonView, ProfileView, view_person, view_profile
from nertzcam.server.uploads import FileBody, FileName, on_disk
from nertzcam.session.history import all_history, import_file
from nertzcam.session.people import person_named
from nertzcam.store.files.archive import archive_of
from nertzcam.store.files.exports import all_hands_csv
from nertzcam.store.statistics.player_records import evening_of

router = APIRouter()


class ImportView(BaseModel):
    outcome: str
    lines: list[str]


@router.get("/people")
def list_people(context: ContextDep) -> list[PersonView]:
    roster = context.session.snapshot.roster
    return [view_person(roster, person) for person in sorted(roster.people, key=lambda one: one.name.casefold())]


@router.get("/profile")
def show_profile(context: ContextDep, person: Annotated[str, Query(max_length=MAX_NAME)]) -> ProfileView:
    snapshot = context.session.snapshot
    return view_profile(snapshot, person_named(snapshot.roster, person))


@router.get("/history")
def show_history(context: ContextDep, since: date | None = None, until: date | None = None) -> HistoryView:
    return view_history(context.session.snapshot, since or date.min, until or date.max)


@router.get("/games/{game_id}/tally", dependencies=HOST_ONLY)
def show_tally(context: ContextDep, game: GameDep) -> dict[Outcome, int]:
    """For the whole evening on which that game was played."""
    played = context.session.snapshot.played()
    evenings = {evening_of(one) for one in played if one.id == game.id}
    return tally(context.session.game(one.id) for one in played if evening_of(one) in evenings)


@router.get("/history/zip", dependencies=HOST_ONLY, **gives("application/zip"))
def export_history(context: ContextDep) -> Response:
    return attachment(f"nertzcam-{date.today()}.zip", archive_of(all_history(context.session)), "application/zip")


@router.get("/history/csv", dependencies=HOST_ONLY, **gives("text/csv"))
def export_hands(context: ContextDep) -> Response:
    return attachment(f"nertzcam-{date.today()}.csv", all_hands_csv(all_history(context.session).games), "text/csv")


@router.post("/history/imports", dependencies=HOST_ONLY)
def import_history(context: ContextDep, name: FileName, file: FileBody = b"", dry_run: bool = False) -> ImportView:
    if context.night.is_in_play():  # A large import would hold up the referee's reports.
        raise InputError(f"A hand is being played; import {name} once it has ended.")
    with on_disk(file, name) as path:
        imported = import_file(context.session, path, name, dry_run)
    return ImportView(outcome=imported.summary(dry_run), lines=imported.lines())
