"""Open the encrypted database, and say in plain words what went wrong with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlcipher3
from sqlite_utils import Database

from irisdesk.domain.errors import DamagedError, StorageError
from irisdesk.gallery.files import BUSY, FULL, LOCK_WAIT_SECONDS, READ_ONLY

PAGE_SIZE = 16_384
DAMAGED = "The gallery's database is damaged. Keep a copy of its folder, and restore the latest backup."
_PRAGMAS = """
PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864;
"""


@contextmanager
def database_errors(folder: Path) -> Iterator[None]:
    """The driver gives no error codes, so the environment's faults are told from bugs by SQLite's wording."""
    try:
        yield
    except sqlcipher3.DatabaseError as error:
        said = str(error)
        if "is full" in said:
            raise StorageError(FULL) from error
        if "disk I/O" in said:
            raise StorageError("The disk failed to read or write. It may be full or unplugged.") from error
        if "readonly" in said or "unable to open" in said:
            raise StorageError(READ_ONLY.format(folder)) from error
        if "is locked" in said:
            raise StorageError(BUSY) from error
        if "malformed" in said or "not a database" in said or said == "SQL logic error":
            raise DamagedError(DAMAGED) from error
        raise


def connect(path: Path, key: bytes) -> Database:
    """The file must exist. A wrong key looks like damage."""
    with database_errors(path.parent):
        if not path.is_file():
            raise DamagedError(f"The gallery's database ({path.name}) is missing. Restore a backup.")
        connection = sqlcipher3.connect(
            str(path), timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA cipher_log_level = NONE")
            connection.execute(f"PRAGMA key = {key_literal(key)}")
            connection.execute(f"PRAGMA cipher_page_size = {PAGE_SIZE}")
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            connection.executescript(_PRAGMAS)
        except BaseException:
            connection.close()
            raise
        return Database(connection, recursive_triggers=False, execute_plugins=False)


def key_literal(key: bytes) -> str:
    """In this form SQLCipher takes the bytes as they are, and skips its own slow derivation."""
    return f"\"x'{key.hex()}'\""
