"""Commands about the saved people. Each names a game, as all commands do, but applies to every game."""

from collections.abc import Sequence
from typing import Literal

from nertz_engine import InputError
from nertzcam.record import JudgedGame
from nertzcam.record.changes import LeftOut, Named, Sat, Swapped
from nertzcam.record.fields import Name, PersonId
from nertzcam.record.people import Person, PersonalHandicap, Roster
from nertzcam.session.command import Command, HostCommand
from nertzcam.session.draft import Draft
from nertzcam.session.errors import NotFoundError
from nertzcam.session.handicaps import follow_handicaps


class AddPerson(Command):
    """Save a new person. The page chooses the identity, so that it can seat the person in its next command."""

    kind: Literal["add_person"] = "add_person"
    person: PersonId
    name: Name

    def carry_out(self, draft: Draft) -> None:
        roster = draft.snapshot.roster
        if self.person not in roster.by_id:
            _confirm_namesake(self, roster, self.name, "Add another")
            draft.save_people(Person(id=self.person, name=self.name))


class EditPerson(HostCommand):
    kind: Literal["edit_person"] = "edit_person"
    person: PersonId
    name: Name | None = None
    handicap: PersonalHandicap | None = None

    def carry_out(self, draft: Draft) -> None:
        person = person_named(roster := draft.snapshot.roster, self.person)
        if self.name and self.name.casefold() != person.name.casefold():
            _confirm_namesake(self, roster, self.name, "Share the name")
        changes = {"name": self.name or person.name, "handicap": self.handicap or person.handicap}
        draft.save_people(person.model_copy(update=changes))
        follow_handicaps(draft, draft.current)


class MergePeople(HostCommand):
    """Record that `person` is the same as `into`, whose name and handicap stay."""

    kind: Literal["merge_people"] = "merge_people"
    person: PersonId
    into: PersonId

    def carry_out(self, draft: Draft) -> None:
        roster = draft.snapshot.roster
        one, other = (person_named(roster, person).id for person in (self.person, self.into))
        if one == other:
            raise InputError("It takes two players to merge; choose another.")
        for game in _games_with(draft, {one, other}):
            self._leave_one_seat(draft, game, one, other)
        merged = (person for person in roster.by_id.values() if one in (person.id, person.merged_into))
        draft.save_people(*(person.model_copy(update={"merged_into": other}) for person in merged))
        follow_handicaps(draft, draft.current)

    def _leave_one_seat(self, draft: Draft, game: JudgedGame, one: str, other: str) -> None:
        """In a game that has both, one of them gives up a seat, and its hands if it has any."""
        seat, others = _seat_of(game, one), _seat_of(game, other)
        hands, others_hands = (_hands_of(game, each) for each in (seat, others))
        if seat != others and hands and not others_hands:
            _unseat(draft, game, other)
            return
        if seat != others and hands:
            both = f"{game.roster.label(one)} and {game.roster.label(other)}"
            if hands & others_hands or len(game.lineup[seat] + game.lineup[others]) > 2:
                raise InputError(f"{both} are in one game together, so are two people; edit that game's players first.")
            self.confirm(f"{both} each have hands in one game. Those would become one score, for good.", "Merge")
            game = _hand_over(draft, game, seat, others)
        _unseat(draft, game, one)


class SeparatePerson(HostCommand):
    """Undo a merge."""

    kind: Literal["separate_person"] = "separate_person"
    person: PersonId

    def carry_out(self, draft: Draft) -> None:
        person_named(roster := draft.snapshot.roster, self.person)
        draft.save_people(roster.by_id[self.person].model_copy(update={"merged_into": None}))
        follow_handicaps(draft, draft.current)


class RemovePerson(HostCommand):
    """Remove a person who has played no hand, such as one added by mistake, and empty any seat of theirs."""

    kind: Literal["remove_person"] = "remove_person"
    person: PersonId

    def carry_out(self, draft: Draft) -> None:
        person = person_named(roster := draft.snapshot.roster, self.person)
        for game in _games_with(draft, {person.id}):
            if _hands_of(game, _seat_of(game, person.id)):
                remedy = "take them out of its hands first, or merge them with another player"
                raise InputError(f"{roster.label(person.id)} is in a game; {remedy}.")
            _unseat(draft, game, person.id)
        follow_handicaps(draft, draft.current)
        for entry in roster.by_id.values():
            if person.id in (entry.id, entry.merged_into):
                draft.remove_person(entry.id)


def person_named(roster: Roster, person_id: str) -> Person:
    if person_id not in roster.by_id:
        raise NotFoundError("There is no such player; they may have been removed.")
    return roster.person(person_id)


def check_lineup(roster: Roster, players: Sequence[str], seated: Sequence[str] = ()) -> None:
    """Each of `players` must be a saved person, who is neither among the `seated` nor given twice."""
    taken = {roster.person(player).id for player in seated}
    for player in players:
        if (person := person_named(roster, player).id) in taken:
            raise InputError(f"{roster.label(person)} has a seat in this game already; choose someone else.")
        taken.add(person)


def _confirm_namesake(command: Command, roster: Roster, name: str, action: str) -> None:
    if roster.named(name):
        command.confirm(f"There is a player called {name} already. Go on only if this is someone else.", action)


def _games_with(draft: Draft, people: set[str]) -> list[JudgedGame]:
    """The games in which all of these people have a seat."""
    roster = draft.snapshot.roster
    return [
        draft.game(listing.id)
        for listing in draft.snapshot.listings.values()
        if people <= {roster.person(player).id for players in listing.lineup for player in players}
    ]


def _seat_of(game: JudgedGame, person: str) -> int:
    return next(seat for seat in range(len(game.seats)) if person in game.people_at(seat))


def _hands_of(game: JudgedGame, seat: int) -> set[int]:
    """The hands that a seat played, and not those in which it is only waiting to be counted."""
    dealt_in = (hand for hand in game.hands if seat in hand.seats)
    return {hand.id for hand in dealt_in if seat in hand.took_part or not hand.is_blank(seat)}


def _unseat(draft: Draft, game: JudgedGame, person: str) -> None:
    seat = _seat_of(game, person)
    partners = tuple(other for other in game.people_at(seat) if other != person)
    for hand in (hand for hand in game.hands if seat in hand.seats and not partners):
        game = draft.log_in(game, hand, [LeftOut(seat=seat)])
    leaves = [] if partners else [Sat(seat=seat, playing=False)]
    draft.log(game, [Named(seat=seat, players=partners), *leaves], game.record.next_hand)


def _hand_over(draft: Draft, game: JudgedGame, seat: int, heir: int) -> JudgedGame:
    """Give a seat's hands to another that played none of them, by changing their places wherever they took turns."""
    own, heirs = _hands_of(game, seat), _hands_of(game, heir)
    is_swapped = False
    for hand in game.hands:
        if hand.id in (heirs if is_swapped else own):
            game = draft.log_in(game, hand, [Swapped(seats=(seat, heir))])
            is_swapped = not is_swapped
    return game
