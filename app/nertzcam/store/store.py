"""All the games in one folder. Only the session writes to it."""

import random
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from nertz_engine import InputError
from nertzcam.record import JudgedGame, judge
from nertzcam.record.people import Person, Roster
from nertzcam.store.database.connection import DamagedError, open_database
from nertzcam.store.database.rows import DAMAGE, Writes, execute, read_record
from nertzcam.store.migration import format_1, format_2
from nertzcam.store.preferences import Preferences
from nertzcam.store.statistics.listing import Listing

_RESERVE_MEGABYTES = 10  # Held on the disk until the games need it. An evening takes a few megabytes.


class Store:
    """Runs every query on one thread."""

    def __init__(self, folder: Path) -> None:
        self.trouble: str | None = None
        """Why the latest writes are not on the disk yet."""
        self._pending: Writes = {}
        self._path = folder / "games.sqlite"
        self._connection = open_database(self._path, {1: format_1.migrate, 2: format_2.migrate})
        self._reserve = ExitStack()
        with suppress(OSError):  # It has no name, so a crash leaves nothing behind. Zeros might be compressed.
            reserve = self._reserve.enter_context(TemporaryFile(dir=folder, buffering=0))  # noqa: SIM115
            reserve.write(random.randbytes(1_000_000) * _RESERVE_MEGABYTES)
        self._thread = ThreadPoolExecutor(1, "disk")

    def contents(self) -> tuple[Preferences, Roster, dict[str, Listing]]:
        with self._decoding():
            saved = self._read("SELECT json FROM preferences")
            people = self._read("SELECT id, json FROM people ORDER BY rowid")
            games = self._read("SELECT id, listing FROM games ORDER BY rowid")
            return (
                Preferences.model_validate_json(saved[0][0]) if saved else Preferences(),
                Roster({person_id: Person.model_validate_json(person) for person_id, person in people}),
                {game_id: Listing.model_validate_json(listing) for game_id, listing in games},
            )

    def left_open(self) -> list[str]:
        """The games that had a hand on the table when nertzcam was killed."""
        with self._decoding():
            rows = self._read("SELECT DISTINCT game FROM hands WHERE stage IN ('playing', 'called')")
        return [game_id for (game_id,) in rows]

    def game(self, game_id: str, roster: Roster) -> JudgedGame:
        with self._decoding():  # Rows that each read well may still not make a game.
            return judge(read_record(self._read, game_id), roster)

    def write(self, writes: Writes) -> Future[None]:
        """Queue the writes as one transaction. If the disk refuses them, they are retried with the next."""
        return self._thread.submit(self._write_behind, writes)

    def commit(self, writes: Writes) -> None:
        """Write now, after all that was queued. If the disk refuses, raise, and never write them."""
        if error := self._thread.submit(self._flush, writes).result():
            raise InputError(f"That could not be saved ({error}), so nothing has changed; free some space, and retry.")

    def close(self) -> None:
        self.write({})
        self._thread.shutdown()
        self._reserve.close()
        self._connection.close()

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._thread.submit(lambda: self._connection.execute(query, values).fetchall()).result()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """Report a row that cannot be decoded as damage to the file. SQLite checks only its own structure."""
        try:
            yield
        except (sqlite3.DatabaseError, *DAMAGE) as error:
            raise DamagedError(self._path) from error

    def _write_behind(self, writes: Writes) -> None:
        self._pending |= writes
        if error := self._flush({}):
            self.trouble = f"Scores cannot be saved ({error}). They are kept while nertzcam runs: free some space."

    def _flush(self, writes: Writes, may_retry: bool = True) -> sqlite3.DatabaseError | None:
        """Run what is pending and then `writes`, giving up the reserve if need be. Return any refusal."""
        try:
            with self._connection:
                execute(self._connection, self._pending)
                execute(self._connection, writes)
        except sqlite3.DatabaseError as error:
            self._reserve.close()
            return self._flush(writes, may_retry=False) if may_retry else error
        self._pending, self.trouble = {}, None
        return None
