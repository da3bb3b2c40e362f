"""Commands about who sits where."""

from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import InputError
from nertz_engine.settings import MAX_SEATS
from nertzcam.record import JudgedGame
from nertzcam.record.changes import Change, Named, Sat, SeatsChecked, Swapped
from nertzcam.record.fields import HandId, Players, SeatId
from nertzcam.session.command import Command, Rank, hand_named
from nertzcam.session.draft import Draft, check_seats, next_seat
from nertzcam.session.games import for_next_hand
from nertzcam.session.handicaps import follow_handicaps
from nertzcam.session.people import check_lineup

_Pixels = Annotated[float, Field(ge=0, le=20_000)]


class AddSeat(Command):
    """Add a seat to the game. In a recording, `at` is its place in the picture."""

    kind: Literal["add_seat"] = "add_seat"
    players: Players
    at: tuple[_Pixels, _Pixels] | None = None

    def needs(self) -> Rank:
        return "host" if self.at else "guest"

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        if not (game.record.is_recording and self.at):
            self.at_the_table(draft)
            game = for_next_hand(draft).game
        check_seating(game, seat := next_seat(game), self.players)
        game = draft.put(game.record.with_place(seat, self.at))
        follow_handicaps(draft, draft.log(game, [Named(seat=seat, players=self.players)]))


class SetSeat(Command):
    """Say who plays at a seat of the game on the table. After a win, the change is for the next game."""

    kind: Literal["set_seat"] = "set_seat"
    seat: SeatId
    players: Players

    def carry_out(self, draft: Draft) -> None:
        game, seat = self.at_the_table(draft), self.seat
        check_seats(game, {seat})
        if self.players == game.people_at(seat):
            return
        if game.lineup[seat]:  # A seat with no names is named in this game, even after a win.
            game, numbers = for_next_hand(draft, {seat})
            seat = numbers[seat]
        follow_handicaps(draft, _reseated(self, draft, game, seat, self.players))


class CorrectPlayers(Command):
    """Correct who played at a seat, in any game."""

    kind: Literal["correct_players"] = "correct_players"
    seat: SeatId
    players: Players

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        check_seats(game, {self.seat})
        if self.players != game.people_at(self.seat):
            _reseated(self, draft, game, self.seat, self.players)


class CheckSeats(Command):
    """Confirm or correct the camera's guesses at who sits where.

    `owners` has, for each seat whose place was a guess, the seat whose cards those really are.
    """

    kind: Literal["check_seats"] = "check_seats"
    owners: Annotated[dict[SeatId, SeatId], Field(max_length=MAX_SEATS)]

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        check_seats(game, {*self.owners, *self.owners.values()})
        if self.owners.keys() != game.guessed.keys() or not self.owners:
            raise InputError("The seats have changed meanwhile; look again.")
        if len(set(self.owners.values())) < len(self.owners):
            raise InputError("Someone has two rows of cards; give each row to a different player.")
        changes: list[Change] = []
        holder = {seat: seat for seat in self.owners}
        # Rows with no name go first, since what was said of them follows only the first swap to a name.
        for guess, owner in sorted(self.owners.items(), key=lambda row: bool(game.lineup[row[0]])):
            if (now := holder[guess]) != owner:
                changes.append(_swap(game, now, owner))
                holder = {row: {now: owner, owner: now}.get(seat, seat) for row, seat in holder.items()}
        draft.log(game, [*changes, SeatsChecked()], min(game.guessed.values()))


class Sit(Command):
    """From the next hand on, a seat plays or sits out."""

    kind: Literal["sit"] = "sit"
    seat: SeatId
    playing: bool

    def carry_out(self, draft: Draft) -> None:
        game = self.at_the_table(draft)
        check_seats(game, {self.seat})
        if self.playing != (self.seat in game.playing):
            draft.log(game, [Sat(seat=self.seat, playing=self.playing)], game.record.next_hand)


class SwapSeats(Command):
    """Two seats changed places before `hand`, or with None will for the next."""

    kind: Literal["swap_seats"] = "swap_seats"
    hand: HandId | None
    seats: tuple[SeatId, SeatId]

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        (one, other) = self.seats
        check_seats(game, {one, other})
        if one == other:
            raise InputError("It takes two seats to change places; choose another.")
        if game.guessed.keys() & {one, other}:
            raise InputError("The camera has only guessed at that seat; say whose cards are whose first.")
        if self.hand is not None:
            draft.log_in(game, hand_named(game, self.hand), [_swap(game, one, other)])
        elif parts := game.record.parts:
            draft.log(game, [_swap(game, one, other)], about=parts[-1].start + parts[-1].seconds)
        else:
            self.at_the_table(draft)
            game, numbers = for_next_hand(draft, self.seats)
            draft.log(game, [_swap(game, numbers[one], numbers[other])], game.record.next_hand)


def check_seating(game: JudgedGame, seat: int, players: Players) -> None:
    others = [player for other, team in enumerate(game.lineup) if other != seat for player in team]
    check_lineup(game.roster, players, others)


def _swap(game: JudgedGame, one: int, other: int) -> Swapped:
    return Swapped(seats=(one, other), named=tuple(seat for seat in (one, other) if game.lineup[seat]))


def _reseated(command: Command, draft: Draft, game: JudgedGame, seat: int, players: Players) -> JudgedGame:
    check_seating(game, seat, players)
    has_played = any(score.seat == seat for hand in game.result.hands for score in hand.scores)
    if has_played and game.lineup[seat] and set(players) != set(game.people_at(seat)):
        consequence = (
            f"Every hand that {game.words.name(seat)} played in this game would go to the new players. "
            "For someone who joins now, add a player instead."
        )
        command.confirm(consequence, "Change players")
    return draft.log(game, [Named(seat=seat, players=players)])
