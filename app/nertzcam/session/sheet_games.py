"""Make games of a score sheet's rows, and people of its names."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile

from pydantic import TypeAdapter, ValidationError

from nertz_engine import CASUAL, DECK, Hand, Handicap, InputError, Suit
from nertz_engine.errors import quoted
from nertz_engine.rules import SCORE_SHEET
from nertzcam.record import GameRecord, HandRecord, Stage, judge
from nertzcam.record.changes import Called, Change, Counted, Entry, Marked, Typed
from nertzcam.record.fields import MAX_NAME, Name
from nertzcam.record.game import Lineup
from nertzcam.record.people import Person, Roster
from nertzcam.session.draft import new_record
from nertzcam.session.snapshot import Snapshot
from nertzcam.store.files.archive import History
from nertzcam.store.files.sheet.games import SheetGame, SheetSeat
from nertzcam.store.files.sheet.scores import Possible

_NAME: TypeAdapter[str] = TypeAdapter(Name)
_GAME_ID = re.compile("[0-9a-f]{12}")


def possible_here(snapshot: Snapshot) -> Possible:
    """What one seat could have in one hand, by any rules and handicap on this laptop. A sheet gives no rules."""
    every = [each.rules for each in snapshot.rule_sets()]
    handicaps = (person.handicap.nertz_pile or 0 for person in snapshot.roster.people)
    pile = max(*handicaps, *(rules.nertz_pile for rules in every))
    least = min(pile * each.nertz_card + min(each.premature_nertz, each.false_timeout, each.cheating) for each in every)
    most = max(len(DECK) * each.lake_card + len(Suit) * each.king_bonus + each.call_bonus for each in every)
    return Possible(range(pile + 1), range(least, most + 1))


def history_in(sheet: Sequence[SheetGame], roster: Roster) -> History:
    people = _People(roster)
    records = {}
    for game in sheet:
        record = _record(game, people.lineup(game))
        is_exported = _GAME_ID.fullmatch(game.label) and game.label not in records
        game_id = game.label if is_exported else record.id
        records[game_id] = replace(record, id=game_id)
    return History(people.roster, (), [judge(record, roster=people.roster) for record in records.values()])


def is_from_a_sheet(record: GameRecord) -> bool:
    return record.rules.name == SCORE_SHEET and any(not one.command and one.by == "host" for one in record.log[:1])


def is_undated(record: GameRecord) -> bool:
    """Whether it is from a sheet with no dates, and so has the time of its import."""
    return is_from_a_sheet(record) and 0 <= record.log[0].at.timestamp() - record.started < 1


def as_imported(record: GameRecord) -> GameRecord:
    """A sheet's game without the changes that people have made to it since."""
    return replace(record, log=tuple(takewhile(lambda entry: not entry.command, record.log)))


class _People:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._by_label = {roster.label(person.id).casefold(): person.id for person in roster.people}

    def lineup(self, game: SheetGame) -> Lineup:
        lineup, seated = [], set[str]()
        for seat in game.seats.values():
            lineup.append(team := tuple(self._team(seat)))
            if len(team) > 2 or len(set(team) - seated) < len(team):
                fault = f"{quoted(seat.players)} has more than two players, or one who has another seat"
                raise InputError(f"line {seat.line}: {fault}; write a team as Ann & Bo each time.")
            seated.update(team)
        return tuple(lineup)

    def _team(self, seat: SheetSeat) -> Iterator[str]:
        names = seat.names or ([seat.players] if seat.players.casefold() in self._by_label else seat.players.split("&"))
        for typed in filter(None, map(str.strip, names)):
            yield self._by_label.get(typed.casefold()) or self._added(typed, seat.line)

    def _added(self, typed: str, line: int) -> str:
        try:
            name = _NAME.validate_python(typed)
        except ValidationError:
            raise InputError(f"line {line}: {quoted(typed)} is no name; give one of 1 to {MAX_NAME} letters.") from None
        if name.casefold() not in self._by_label:
            # Made from the name, so that the sheet still finds them after a new name, and on another laptop.
            person_id = hashlib.sha256(name.casefold().encode()).hexdigest()[:12]
            if person_id not in self.roster.by_id:
                self.roster = self.roster.with_people(Person(id=person_id, name=name))
            self._by_label[name.casefold()] = self.roster.person(person_id).id
        return self._by_label[name.casefold()]


def _record(game: SheetGame, lineup: Lineup) -> GameRecord:
    """A sheet's game as a record. A sheet gives no rules, so the game is set to end after the hands that it has."""
    seats = list(game.seats.values())
    hands = sorted({hand for seat in seats for hand in seat.scores})
    counted = sum(game.hands[hand] for hand in hands)
    head_starts = tuple(Handicap(n, head_start=seat.head_start) for n, seat in enumerate(seats) if seat.head_start)
    rules = replace(CASUAL, name=SCORE_SHEET, hands=counted + (not game.is_finished), handicaps=head_starts)
    record, log = new_record(rules, lineup), []
    for hand_id, hand in enumerate(hands, 1):
        changes: list[Change] = [Typed()]
        changes += (Counted(seat=n, points=seat.scores[hand]) for n, seat in enumerate(seats) if hand in seat.scores)
        changes.append(Called(seats=tuple(n for n, seat in enumerate(seats) if hand in seat.called)))
        changes += [] if game.hands[hand] else [Marked(mark="void")]
        log.append(Entry(command="", at=datetime.now(UTC), by="host", changes=tuple(changes), hand=hand_id))
    started = game.date.timestamp() if game.date else record.started
    blanks = tuple(HandRecord(hand_id, Hand(), Stage.OVER, rules) for hand_id in range(1, len(log) + 1))
    return replace(record, started=started, touched=started, hands=blanks, log=tuple(log))
