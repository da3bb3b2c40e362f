"""The next snapshot, while one command works on it. If the command is refused, the draft is thrown away."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from nertz_engine import CASUAL, Hand, InputError, Rules
from nertz_engine.settings import MAX_SEATS
from nertz_vision.inference.pile_locations import PileLocations
from nertz_vision.sightings import Pixel
from nertzcam.record import GameRecord, HandRecord, JudgedGame, JudgedHand, Stage, judge
from nertzcam.record.changes import Change, Entry
from nertzcam.record.fields import MAX_ENTRIES, Speaker
from nertzcam.record.game import Lineup
from nertzcam.record.people import MAX_PEOPLE, Person, Roster
from nertzcam.record.renumbering import seats_in
from nertzcam.session.snapshot import Snapshot
from nertzcam.store.database import rows
from nertzcam.store.statistics.listing import listing_of


def new_record(
    rules: Rules = CASUAL, lineup: Lineup = (), places: Sequence[Pixel | None] = (), demo: bool = False
) -> GameRecord:
    now = time.time()
    return GameRecord(secrets.token_hex(6), now, now, demo, rules, lineup, tuple(places) or (None,) * len(lineup))


def check_seats(game: JudgedGame, seats: set[int]) -> None:
    if any(seat >= len(game.seats) for seat in seats):
        raise InputError("This game has no such seat; reload the page.")


def next_seat(game: JudgedGame) -> int:
    if len(game.seats) == MAX_SEATS:
        raise InputError(f"A game may have {MAX_SEATS} seats; give one of them to the new player instead.")
    return len(game.seats)


class Draft:
    """A snapshot that is being changed, with the rows that are to be written for it."""

    def __init__(self, snapshot: Snapshot, by: Speaker = "camera", command: str = "") -> None:
        self.snapshot = self.before = snapshot
        self._by, self._command = by, command
        self.writes: rows.Writes = {}

    @property
    def current(self) -> JudgedGame:
        return self.snapshot.current

    def game(self, game_id: str) -> JudgedGame:
        return self.snapshot.game(game_id)

    def put(self, record: GameRecord, judged: JudgedGame | None = None) -> JudgedGame:
        """Judge a record and store it. A new game may come `judged` already, which spares judging its hands again."""
        snapshot = self.snapshot
        before = self.game(record.id) if record.id in snapshot.listings else None
        game = judge(record, snapshot.roster, before or judged)
        listing = listing_of(game)
        self.writes |= rows.game_writes(before.record if before else None, record, listing)
        self.snapshot = replace(
            snapshot, listings={**snapshot.listings, game.id: listing}, changed={**snapshot.changed, game.id: game}
        )
        return game

    def log(
        self, game: JudgedGame, changes: Sequence[Change], hand: int | None = None, about: float | None = None
    ) -> JudgedGame:
        """Add an entry, unless there is nothing in it."""
        if not changes:
            return game
        if len(game.record.log) >= MAX_ENTRIES:
            raise InputError(f"A game may have {MAX_ENTRIES:,} changes; start the next game.")
        check_seats(game, {seat for change in changes for seat in seats_in(change)})
        at = datetime.now(UTC)
        entry = Entry(command=self._command, at=at, by=self._by, changes=tuple(changes), hand=hand, about=about)
        return self.put(replace(game.record, log=(*game.record.log, entry)))

    def log_in(self, game: JudgedGame, hand: JudgedHand, changes: Sequence[Change]) -> JudgedGame:
        """Add an entry about a hand. In a recording it names the hand by its time, which outlasts watching it again."""
        if game.record.is_recording:
            return self.log(game, changes, about=hand.record.account.start)
        return self.log(game, changes, hand.id)

    def add_hand(self, game: JudgedGame, account: Hand, stage: Stage, where: PileLocations | None = None) -> JudgedGame:
        """Add the next hand. A game starts with its first."""
        record, now = game.record.with_hands_closed(), time.time()
        record = replace(record, touched=now, started=record.started if record.hands else now)
        return self.put(record.with_hand(HandRecord(record.next_hand, account, stage, game.next_deal, where)))

    def close_hands(self, game: JudgedGame) -> JudgedGame:
        return self.put(game.record.with_hands_closed()) if game.open_hand else game

    def turn_to(self, record: GameRecord, played: bool = True) -> JudgedGame:
        """Put a game on the table. The demo is not remembered, so it leaves tonight's game as it was."""
        if left := self.snapshot.changed.get(self.snapshot.current_id):
            self.close_hands(left)
        game = self.put(replace(record, touched=time.time()) if played else record)
        self.snapshot = replace(self.snapshot, current_id=game.id)
        if not record.demo:
            self.prefer(game=game.id)
        return game

    def prefer(self, /, **preferences: object) -> None:
        self.snapshot = replace(self.snapshot, preferences=self.snapshot.preferences.model_copy(update=preferences))
        self.writes |= rows.preference_writes(self.snapshot.preferences)

    def save_people(self, *people: Person) -> None:
        if not people:
            return
        if len((roster := self.snapshot.roster.with_people(*people)).by_id) > MAX_PEOPLE:
            raise InputError(f"nertzcam keeps up to {MAX_PEOPLE:,} players; remove some who have not played.")
        self._use(roster)
        self.writes |= rows.people_writes(people)

    def remove_person(self, person_id: str) -> None:
        self._use(Roster({key: person for key, person in self.snapshot.roster.by_id.items() if key != person_id}))
        self.writes |= rows.person_deletion(person_id)

    def delete(self, game_id: str) -> None:
        self.snapshot = replace(
            self.snapshot,
            listings={key: listing for key, listing in self.snapshot.listings.items() if key != game_id},
            changed={key: game for key, game in self.snapshot.changed.items() if key != game_id},
        )
        self.writes |= rows.deletion(game_id)

    def _use(self, roster: Roster) -> None:
        renamed = {key: judge(game.record, roster, game) for key, game in self.snapshot.changed.items()}
        self.snapshot = replace(self.snapshot, roster=roster, changed=renamed)
