"""The SQLite file. One process holds it at a time, and uses it from one thread."""

import random
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from nertz_engine import InputError
from nertzcam.store.database.rows import DAMAGE, Writes, execute
from nertzcam.store.database.schema import FORMAT, columns, create_tables, has_the_tables

RESERVE_BYTES = 10_000_000
"""Held on the disk until the games need it. An evening takes a few megabytes."""

Migrations = Mapping[int, Callable[[sqlite3.Connection], None]]
"""For each older format, what brings it to the current one. It runs inside a transaction."""


class _DamagedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, and was left as it is; put back a copy of it, or rename it to start afresh."
        )


class Database:
    """Runs every query on one thread."""

    def __init__(self, folder: Path, migrations: Migrations) -> None:
        self.trouble: str | None = None
        """Why the latest writes are not on the disk yet."""
        self._pending: Writes = {}
        self._path = folder / "games.sqlite"
        with ExitStack() as resources:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
                _prepare(resources.enter_context(closing(self._connection)), self._path, migrations)
            except (OSError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
                raise _open_error(self._path, error) from None
            resources.pop_all()
        self._reserve = ExitStack()
        with suppress(OSError):  # It has no name, so a crash leaves nothing behind. Zeros might be compressed.
            reserve = self._reserve.enter_context(TemporaryFile(dir=folder, buffering=0))  # noqa: SIM115
            reserve.write(random.randbytes(RESERVE_BYTES))
        self._thread = ThreadPoolExecutor(1, "disk")

    def read(self, query: str, *values: object) -> list[Any]:
        with self.decoding():
            return self._thread.submit(lambda: self._connection.execute(query, values).fetchall()).result()

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Report a row that cannot be decoded as damage to the file. SQLite checks only its own structure."""
        try:
            yield
        except (sqlite3.DatabaseError, *DAMAGE) as error:
            raise _DamagedError(self._path) from error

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

    def _write_behind(self, writes: Writes) -> None:
        self._pending |= writes
        if error := self._flush({}):
            self.trouble = f"Scores cannot be saved ({error}). They are kept while nertzcam runs: free some space."

    def _flush(self, writes: Writes) -> sqlite3.DatabaseError | None:
        """Run what is pending and then `writes`, giving up the reserve if need be. Return any refusal."""
        if self._run(writes):
            self._reserve.close()
            if error := self._run(writes):
                return error
        self._pending.clear()
        self.trouble = None
        return None

    def _run(self, writes: Writes) -> sqlite3.DatabaseError | None:
        try:
            with self._connection:
                execute(self._connection, self._pending)
                execute(self._connection, writes)
        except sqlite3.DatabaseError as error:
            return error
        return None


def _open_error(path: Path, error: Exception) -> InputError:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_BUSY:
        return InputError(
            f"Another nertzcam is already using {path.parent}; go to its page, or stop it with Ctrl-C first."
        )
    if code == sqlite3.SQLITE_ERROR or not isinstance(error, OSError | sqlite3.OperationalError):
        return _DamagedError(path)
    cause = getattr(error, "strerror", None) or error
    return InputError(
        f"{path.parent} cannot be written ({cause}); set NERTZCAM_HOME to a writable folder with free space."
    )


def _prepare(connection: sqlite3.Connection, path: Path, migrations: Migrations) -> None:
    # The lock lasts until the process ends, however it ends. It also lets WAL work on a network drive.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise InputError(f"{path} was written by a newer nertzcam, and was left as it is; upgrade to open it.")
    if connection.execute("PRAGMA quick_check").fetchone() != ("ok",) or bool(columns(connection)) != bool(version):
        raise sqlite3.DatabaseError
    # On macOS, only fullfsync makes a commit outlast a flat battery.
    for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}")
    with connection:
        connection.execute("BEGIN IMMEDIATE")  # This finds a read-only store now, and still opens one on a full disk.
        if version == 0:
            create_tables(connection)
        elif version in migrations:
            migrations[version](connection)
        if not has_the_tables(connection):
            raise sqlite3.DatabaseError
        if version < FORMAT:
            connection.execute(f"PRAGMA user_version = {FORMAT}")
