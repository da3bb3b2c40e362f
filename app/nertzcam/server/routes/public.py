"""The routes that other programs may rely on."""

from typing import Literal

from fastapi import APIRouter, Response

from nertzcam.server.context import GUESTS_ONLY_IN_PLAY, ContextDep, GameDep
from nertzcam.server.downloads import attachment, gives
from nertzcam.store.files.exports import EXPORTS
from nertzcam.store.statistics.player_records import PlayerRecord, standings
from nertzcam.store.statistics.summary import GameSummary

router = APIRouter()

_MEDIA_TYPES = [export.media_type for export in EXPORTS.values()]


@router.get("/games")
def list_games(context: ContextDep) -> list[GameSummary]:
    """Every game that has a hand, newest first."""
    return context.session.snapshot.summaries()


@router.get("/players")
def list_players(context: ContextDep) -> list[PlayerRecord]:
    """Each named player's record over all games but the demo."""
    snapshot = context.session.snapshot
    return list(standings(snapshot.played(), snapshot.roster).values())


@router.get("/games/{game_id}/export", dependencies=GUESTS_ONLY_IN_PLAY, **gives(*_MEDIA_TYPES))
def export_game(game: GameDep, format: Literal["json", "csv", "notation"] = "json") -> Response:
    """A game with its corrections, less any hand still in play. The JSON is that of `nertzcam score --json`."""
    export = EXPORTS[format]
    return attachment(f"nertz-{game.id}.{export.suffix}", export.write(game.result), export.media_type)
