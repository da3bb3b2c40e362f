"""All the games in one folder. Only the session writes to it."""

from pathlib import Path

from nertzcam.record import JudgedGame, judge
from nertzcam.record.people import Person, Roster
from nertzcam.store.database.connection import Database
from nertzcam.store.database.rows import read_record
from nertzcam.store.migration import format_1, format_2
from nertzcam.store.preferences import Preferences
from nertzcam.store.statistics.listing import Listing


class Store(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, {1: format_1.migrate, 2: format_2.migrate})

    def preferences(self) -> Preferences:
        with self.decoding():
            saved = self.read("SELECT json FROM preferences")
            return Preferences.model_validate_json(saved[0][0]) if saved else Preferences()

    def roster(self) -> Roster:
        with self.decoding():
            rows = self.read("SELECT id, json FROM people ORDER BY rowid")
            return Roster({person_id: Person.model_validate_json(person) for person_id, person in rows})

    def listings(self) -> dict[str, Listing]:
        with self.decoding():
            rows = self.read("SELECT id, listing FROM games ORDER BY rowid")
            return {game_id: Listing.model_validate_json(listing) for game_id, listing in rows}

    def left_open(self) -> list[str]:
        """The games that had a hand on the table when nertzcam was killed."""
        rows = self.read("SELECT DISTINCT game FROM hands WHERE stage IN ('playing', 'called')")
        return [game_id for (game_id,) in rows]

    def game(self, game_id: str, roster: Roster) -> JudgedGame:
        with self.decoding():  # Rows that each read well may still not make a game.
            return judge(read_record(self.read, game_id), roster=roster)

    def games_by_video(self) -> dict[str, str]:
        return dict(self.read("SELECT name, game FROM videos"))
