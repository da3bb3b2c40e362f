"""The one route by which people change a game."""

from typing import Annotated, get_args

from fastapi import APIRouter, BackgroundTasks, Body, HTTPException

from nertzcam.record import JudgedGame
from nertzcam.record.changes import Corrected, RulesChosen, Undone
from nertzcam.review.teaching import follow_correction
from nertzcam.server.context import Context, ContextDep, RoleDep, keep_guests_to_the_game_in_play
from nertzcam.session.buttons import Press
from nertzcam.session.command import Command, Rank
from nertzcam.session.decisions import AwardRace, Decide, RuleTogether, UndoEntry
from nertzcam.session.games import ContinueGame, DeleteGame, FinishGame, NextGame
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import AddPerson, EditPerson, MergePeople, RemovePerson, SeparatePerson
from nertzcam.session.players import AddSeat, CheckSeats, CorrectPlayers, SetSeat, Sit, SwapSeats
from nertzcam.session.rules import ChooseRecordingRules, ChooseRules, DeleteRules

router = APIRouter()

AnyCommand = (
    (Press | CorrectHand | Decide | RuleTogether | AwardRace | UndoEntry)
    | (AddSeat | SetSeat | CorrectPlayers | CheckSeats | Sit | SwapSeats)
    | (AddPerson | EditPerson | MergePeople | SeparatePerson | RemovePerson)
    | (ChooseRules | ChooseRecordingRules | DeleteRules | NextGame | FinishGame | ContinueGame | DeleteGame)
)

_RANKS = get_args(Rank)
_REFUSALS = {
    "referee": "Only the host, or the referee's phone, can rule.",
    "host": "Only the host can do that, on the laptop.",
}


@router.post("/commands", status_code=204)
def carry_out(
    context: ContextDep,
    role: RoleDep,
    command: Annotated[AnyCommand, Body(discriminator="kind")],
    afterwards: BackgroundTasks,
) -> None:
    """A 409 names what the command would drop or rewrite. Send it again as `confirmed` to go ahead."""
    by = "guest" if role == "camera" else role
    if _RANKS.index(by) < _RANKS.index(command.needs()):
        raise HTTPException(403, _REFUSALS[command.needs()])
    keep_guests_to_the_game_in_play(context, role, command.game)
    if isinstance(command, DeleteGame):
        game = context.session.game(command.game)
        context.reviews.stop(game.id)
        context.night.do(command, by)
        context.reviews.delete_files(game)
    elif _changes_a_recordings_rules(command, context.session.game(command.game)):
        context.reviews.stop(command.game)
        try:
            context.night.do(command, by)
        finally:
            context.reviews.start(command.game)
    elif context.night.do(command, by) and isinstance(command, Decide | UndoEntry):
        afterwards.add_task(_teach, context, context.session.game(command.game), command.id)


def _changes_a_recordings_rules(command: Command, game: JudgedGame) -> bool:
    undone = game.record.log[command.entry - 1 : command.entry] if isinstance(command, UndoEntry) else ()
    undoes_rules = any(isinstance(entry.changes[0], RulesChosen) for entry in undone)
    return game.record.is_recording and (undoes_rules or isinstance(command, ChooseRecordingRules))


def _teach(context: Context, game: JudgedGame, command_id: str) -> None:
    """If the command renamed a card, or undid that, have the readers learn or unlearn its look."""
    log = game.record.log
    for entry in (entry for entry in log if entry.command == command_id):
        meant = log[first.entry - 1] if isinstance(first := entry.changes[0], Undone) else entry
        if isinstance(corrected := meant.changes[0], Corrected) and (hand := game.hand_of(meant)):
            footage = context.reviews.footage(game, game.number_of(hand))
            follow_correction(game, hand, corrected, meant is not entry, footage, context.night.decks)
