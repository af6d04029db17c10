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
from irisdesk.gallery.files import KEY_FILE, disk_errors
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
        self._key_file_seen: tuple[int, int] | None = None
        # Counting up from a random UUID keeps the indexes compact, where random ones touch every page.
        self._uuids = itertools.count(uuid.uuid4().int)
        self._key = self.find_key(keys)

    def new_uuid(self) -> str:
        return uuid.UUID(int=next(self._uuids)).hex

    def find_key(self, keys: KeyFile) -> bytes:
        """The key that opens the database at this moment."""
        candidates = keys.database_keys(self.identities)
        if not candidates:
            raise SignInError("This account was removed, or its password was changed. Sign in again.")
        for key in candidates[:-1]:
            with suppress(DamagedError):
                connect(self.path, key).close()
                return key
        connect(self.path, candidates[-1]).close()
        return candidates[-1]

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
        return self.connection("BEGIN")

    def write(self) -> AbstractContextManager[Database]:
        """All of it is on disk when the block ends, or none of it if the block raises."""
        return self.connection("BEGIN IMMEDIATE")

    @contextmanager
    def connection(self, begin: str = "") -> Iterator[Database]:
        db = self._take(begin)
        try:
            self._require_in_place()
            with database_errors(self.folder):
                yield db
                db.conn.commit()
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

    def _take(self, begin: str) -> Database:
        with self._lock:
            if self._closed:
                raise GalleryError("The gallery is closed.")
            idle = self._idle.pop() if self._idle else None
        with suppress(DamagedError):
            return self._begin(idle or connect(self.path, self._key), begin)
        # Removing an account changes the key, in any process and even while this one waits for the lock.
        with suppress(DamagedError):
            return self._reconnect(begin)
        return self._reconnect(begin)

    def _reconnect(self, begin: str) -> Database:
        self._require_in_place()
        key = self._key = self.find_key(KeyFile.read(self.folder))
        return self._begin(connect(self.path, key), begin)

    def _begin(self, db: Database, begin: str) -> Database:
        try:
            with database_errors(self.folder):
                db.conn.execute(begin)
                db.conn.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except BaseException:
            db.close()
            raise
        return db

    def _require_in_place(self) -> None:
        """A restore may have put another database here. A gallery being created has no key file yet."""
        with disk_errors(self.folder), suppress(FileNotFoundError):
            status = (self.folder / KEY_FILE).stat()
            if self._key_file_seen != (seen := (status.st_ino, status.st_mtime_ns)):
                if KeyFile.read(self.folder).database != self.path.name:
                    raise SignInError("The gallery was replaced by a backup. Sign in again.")
                self._key_file_seen = seen
