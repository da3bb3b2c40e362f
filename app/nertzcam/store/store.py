"""All the games in one folder. Only the session writes to it."""

from concurrent.futures import Future
from pathlib import Path

from nertzcam.record import JudgedGame, judge
from nertzcam.record.people import Person, Roster
from nertzcam.store.database import Database
from nertzcam.store.listing import Listing
from nertzcam.store.preferences import Preferences
from nertzcam.store.rows import Writes, read_record


class Store:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder)

    @property
    def trouble(self) -> str | None:
        """Why the latest changes are not on the disk."""
        return self._database.trouble

    def preferences(self) -> Preferences:
        with self._database.decoding():
            saved = self._database.read("SELECT json FROM preferences")
            return Preferences.model_validate_json(saved[0][0]) if saved else Preferences()

    def roster(self) -> Roster:
        with self._database.decoding():
            rows = self._database.read("SELECT id, json FROM people ORDER BY rowid")
            return Roster({person_id: Person.model_validate_json(person) for person_id, person in rows})

    def listings(self) -> dict[str, Listing]:
        with self._database.decoding():
            rows = self._database.read("SELECT id, listing FROM games ORDER BY rowid")
            return {game_id: Listing.model_validate_json(listing) for game_id, listing in rows}

    def left_open(self) -> list[str]:
        """The games that had a hand on the table when nertzcam was killed."""
        rows = self._database.read("SELECT DISTINCT game FROM hands WHERE stage IN ('playing', 'called')")
        return [game_id for (game_id,) in rows]

    def game(self, game_id: str, roster: Roster) -> JudgedGame:
        with self._database.decoding():  # Rows that each read well may still not make a game.
            return judge(read_record(self._database.read, game_id), roster=roster)

    def games_by_video(self) -> dict[str, str]:
        return dict(self._database.read("SELECT name, game FROM videos"))

    def commit(self, writes: Writes) -> None:
        self._database.commit(writes)

    def write(self, writes: Writes) -> Future[None]:
        return self._database.write(writes)

    def close(self) -> None:
        self._database.close()
