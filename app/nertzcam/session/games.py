"""Which game is on the table."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from nertz_engine import CASUAL, InputError
from nertz_engine.rules import SCORE_SHEET
from nertz_engine.settings import MAX_SEATS
from nertz_vision.sightings import Pixel
from nertzcam.record import JudgedGame
from nertzcam.record.changes import Finished, Marked, RulesChosen
from nertzcam.record.fields import MAX_HANDS, Players
from nertzcam.record.game import Lineup
from nertzcam.record.rule_sets import Customs, RuleSet
from nertzcam.session.command import Command, HostCommand, Rank
from nertzcam.session.draft import Draft, new_record
from nertzcam.session.handicaps import with_handicaps
from nertzcam.session.people import check_lineup
from nertzcam.session.snapshot import RuleSetName

_SAME_EVENING_SECONDS = 12 * 3600

_Teams = Annotated[tuple[Annotated[Players, Field(min_length=1)], ...], Field(min_length=1, max_length=MAX_SEATS)]


class NextHand(NamedTuple):
    """The game in which the next hand will be played. `seats` has its number for each seat of the game before."""

    game: JudgedGame
    seats: dict[int, int]


class NextGame(Command):
    """Start a new game, with the same teams and rules unless others are given.

    If the game on the table has no hands, the new one takes its place.
    """

    kind: Literal["next_game"] = "next_game"
    teams: _Teams | None = None
    rules: RuleSetName | None = None

    def needs(self) -> Rank:
        return "guest" if self.rules is None else "host"

    def carry_out(self, draft: Draft) -> None:
        last = self.at_the_table(draft)
        check_lineup(last.roster, [player for team in self.teams or () for player in team])
        rule_set = None if self.rules is None else draft.snapshot.rule_set(self.rules)
        _confirm_leaving(self, last, "Start a new game")
        lineup, places = _carried_over(last, last.playing)
        if self.teams:
            place_of = dict(zip(map(frozenset, lineup), places, strict=True))
            lineup, places = self.teams, [place_of.get(frozenset(team)) for team in self.teams]
        _begin(draft, last, lineup, places, rule_set)
        if not last.record.hands:
            draft.delete(last.id)


class FinishGame(Command):
    """End the game after its last hand, short of the target. The leader wins."""

    kind: Literal["finish_game"] = "finish_game"

    def carry_out(self, draft: Draft) -> None:
        game = self.at_the_table(draft)
        if game.is_won:
            return
        if game.is_in_play:
            raise InputError(f"Hand {len(game.hands)} is still being played; end it first.")
        if not any(hand.counted for hand in game.result.hands):
            raise InputError("No hand counts yet, so no one leads; play one first.")
        game = draft.log(game, [Finished()], game.hands[-1].id)
        outcome = game.words.say(game.result.outcome)
        if not game.is_won:
            raise InputError(outcome)
        self.confirm(f"The game ends here. {outcome}", "Finish now")


class ContinueGame(HostCommand):
    kind: Literal["continue_game"] = "continue_game"

    def carry_out(self, draft: Draft) -> None:
        record = draft.game(self.game).record
        if record.is_recording:
            raise InputError("A recording cannot go on live; add the next file to it in Review.")
        if record.rules.name == SCORE_SHEET:
            raise InputError("A score sheet gives no rules, so its game cannot go on; start a new game.")
        if record.demo or draft.current.record.demo:
            raise InputError("The demo keeps apart from real games; choose a camera, or turn it off, first.")
        if record.id != draft.current.id:
            _confirm_leaving(self, draft.current, "Change games")
            draft.turn_to(record)


class DeleteGame(HostCommand):
    kind: Literal["delete_game"] = "delete_game"

    def carry_out(self, draft: Draft) -> None:
        if self.game == draft.current.id:
            _play_again(draft)
        draft.delete(self.game)


def take_up_tonights_game(draft: Draft) -> None:
    """Put a game on the table at start-up.

    The last game goes on if it was played this evening. Otherwise its players and rules start another.
    """
    if (last := draft.snapshot.preferences.game) is None or last not in draft.snapshot.listings:
        draft.turn_to(new_record())
        return
    game = draft.game(last)
    if game.hands and time.time() > game.record.touched + _SAME_EVENING_SECONDS:
        # By another evening the camera and the chairs have moved.
        lineup, _ = _carried_over(game, (seat for seat in game.playing if game.lineup[seat]))
        _begin(draft, game, lineup, places=())
    else:
        draft.turn_to(game.record, played=False)


def set_demo(draft: Draft, wanted: bool) -> None:
    """Switch to a new game for the demo, or back to tonight's."""
    if wanted:
        draft.turn_to(new_record(demo=True))
    elif draft.current.record.demo:
        take_up_tonights_game(draft)


def for_next_hand(draft: Draft, with_seats: Collection[int] = ()) -> NextHand:
    """The game in which the next hand will be played. If the one on the table has ended, another is started."""
    game = draft.current
    if game.is_won or game.record.next_hand > MAX_HANDS:
        return _play_again(draft, with_seats)
    return NextHand(game, {seat: seat for seat in range(len(game.seats))})


def _play_again(draft: Draft, with_seats: Collection[int] = ()) -> NextHand:
    """Start another game with the same seats. Those that sit out are left behind, unless they are in `with_seats`."""
    last = draft.current
    kept = sorted(last.playing.union(with_seats))
    return NextHand(_begin(draft, last, *_carried_over(last, kept)), {seat: number for number, seat in enumerate(kept)})


def _carried_over(game: JudgedGame, seats: Iterable[int]) -> tuple[Lineup, list[Pixel | None]]:
    """The people and the places of these seats, for a new game. A place that is only a guess is not passed on."""
    kept = sorted(seats)
    return tuple(map(game.people_at, kept)), [None if seat in game.guessed else game.seats[seat].at for seat in kept]


def _begin(
    draft: Draft, last: JudgedGame, lineup: Lineup, places: Sequence[Pixel | None], chosen: RuleSet | None = None
) -> JudgedGame:
    own = CASUAL if last.rules.name == SCORE_SHEET else replace(last.rules, handicaps=())
    chosen = chosen or RuleSet(rules=own, customs=last.customs)
    rules = with_handicaps(chosen.rules, lineup, last.roster)
    game = draft.turn_to(new_record(rules, lineup, places, last.record.demo))
    if chosen.customs != Customs():
        game = draft.log(game, [RulesChosen(rules=rules, rescored=False, customs=chosen.customs)])
    if last.next_mark != "counts":
        game = draft.log(game, [Marked(mark=last.next_mark)], game.record.next_hand)
    return game


def _confirm_leaving(command: Command, game: JudgedGame, action: str) -> None:
    if game.is_in_play:
        command.confirm(f"Hand {len(game.hands)} is being played. It would be cut short, and not count.", action)
    elif game.hands and not game.is_won:
        consequence = (
            "No one has won the game on the table yet, so it would stay unfinished. Finish now gives it a winner."
        )
        command.confirm(consequence, action)
