"""What a route can ask for in its parameters."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request

from nertzcam.live.night import GameNight
from nertzcam.record import JudgedGame
from nertzcam.review.service import ReviewService
from nertzcam.server.access import Role
from nertzcam.server.polling import LiveVersions
from nertzcam.server.sharing import Sharing
from nertzcam.session import Session


@dataclass(frozen=True)
class Context:
    """The parts of a running server. `url` is the host's address."""

    url: str
    session: Session
    night: GameNight
    sharing: Sharing
    reviews: ReviewService
    versions: LiveVersions = field(default_factory=LiveVersions)


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


async def _role(request: Request) -> Role:
    role: Role = request.scope["role"]
    return role


ContextDep = Annotated[Context, Depends(_context)]
RoleDep = Annotated[Role, Depends(_role)]


async def _require_host(role: RoleDep) -> None:
    if role != "host":
        raise HTTPException(403, "Only the host can do that, on the laptop.")


def _game(context: ContextDep, game_id: Annotated[str, Path(max_length=40)]) -> JudgedGame:
    return context.session.game(game_id)


def keep_guests_to_the_game_in_play(context: ContextDep, role: RoleDep, game_id: str) -> None:
    if role not in ("host", "referee") and game_id != context.session.current.id:
        raise HTTPException(403, "That game is not the one in play; ask the host to change or export it.")


GameDep = Annotated[JudgedGame, Depends(_game)]
HOST_ONLY = [Depends(_require_host)]
GUESTS_ONLY_IN_PLAY = [Depends(keep_guests_to_the_game_in_play)]
