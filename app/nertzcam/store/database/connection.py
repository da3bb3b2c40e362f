"""Open the SQLite file, which one process holds at a time, and bring it up to date."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from nertz_engine import InputError
from nertzcam.store.database.schema import FORMAT, columns, create_tables, has_the_tables

Migrations = Mapping[int, Callable[[sqlite3.Connection], None]]
"""For each older format, what brings it to the current one. It runs inside a transaction."""


class DamagedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, and was left as it is; put back a copy of it, or rename it to start afresh."
        )


def open_database(path: Path, migrations: Migrations) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            connection = on_failure.enter_context(closing(sqlite3.connect(path, timeout=0, check_same_thread=False)))
            _prepare(connection, path, migrations)
        except (OSError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise _open_error(path, error) from None
        on_failure.pop_all()
    return connection


def _open_error(path: Path, error: Exception) -> InputError:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_BUSY:
        return InputError(
            f"Another nertzcam is already using {path.parent}; go to its page, or stop it with Ctrl-C first."
        )
    if code == sqlite3.SQLITE_ERROR or not isinstance(error, OSError | sqlite3.OperationalError):
        return DamagedError(path)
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
