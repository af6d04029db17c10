"""An open gallery: transactions for any number of threads and processes."""

import itertools
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from nacl.public import PrivateKey
from sqlite_utils import Database

from irisdesk.domain.errors import DamagedError, GalleryError, SignInError
from irisdesk.gallery import schema
from irisdesk.gallery.connection import connect, database_errors
from irisdesk.gallery.files import KEY_FILE
from irisdesk.gallery.keys import KeyFile

__all__ = ["Database", "Store", "stamp"]

_MOST_IDLE = 3


def stamp(time: datetime) -> str:
    """A time as it is stored, in which form it sorts as text."""
    return time.astimezone(UTC).isoformat(timespec="microseconds")


class Store:
    def __init__(self, folder: Path, keys: KeyFile, identities: Sequence[PrivateKey]) -> None:
        self.folder = folder
        self.path = folder / keys.database
        self.identities = list(identities)
        self._idle: list[Database] = []
        self._lock = threading.Lock()
        self._closed = False
        # Counting up from a random UUID keeps the indexes compact, where random ones touch every page.
        self._uuids = itertools.count(uuid.uuid4().int)
        self.key = self._find_key(keys)

    def new_uuid(self) -> str:
        return uuid.UUID(int=next(self._uuids)).hex

    def migrate(self) -> None:
        with self.read() as db:
            current = schema.is_current(db)
        if not current:
            with self.connection() as db:
                db.enable_wal()
            with self.write() as db:
                schema.migrate(db)

    def read(self) -> AbstractContextManager[Database]:
        """A consistent view, which no writer holds up."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Database]:
        """All of it is on disk when the block ends, or none of it if the block raises."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def connection(self) -> Iterator[Database]:
        """Outside any transaction."""
        db = self._take()
        try:
            with database_errors(self.folder):
                yield db
        except BaseException:
            db.close()  # which also rolls back
            raise
        with self._lock:
            if self._closed or len(self._idle) >= _MOST_IDLE:
                db.close()
            else:
                self._idle.append(db)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        with self.connection() as db:
            db.execute(begin)
            if self._replaced():
                raise SignInError("The gallery was replaced by a backup. Sign in again.")
            yield db
            db.execute("COMMIT")

    def _replaced(self) -> bool:
        """Whether a restore has put another database here. A gallery being created has no key file yet."""
        return (self.folder / KEY_FILE).exists() and KeyFile.read(self.folder).database != self.path.name

    def _take(self) -> Database:
        with self._lock:
            if self._closed:
                raise GalleryError("The gallery is closed.")
            db = self._idle.pop() if self._idle else None
        try:
            if db is None:
                return connect(self.path, self.key)
            with database_errors(self.folder):
                db.execute("SELECT count(*) FROM sqlite_master").fetchall()
            return db
        except DamagedError:
            # Removing an account changes the key, perhaps from another process.
            if db is not None:
                db.close()
            self.key = self._find_key(KeyFile.read(self.folder))
            return connect(self.path, self.key)

    def _find_key(self, keys: KeyFile) -> bytes:
        candidates = keys.database_keys(self.identities)
        if not candidates:
            raise SignInError("This account was removed, or its password was changed. Sign in again.")
        for key in candidates[:-1]:
            with suppress(DamagedError):
                connect(self.path, key).close()
                return key
        self._idle.append(connect(self.path, candidates[-1]))
        return candidates[-1]
