"""Accounts, and the key slots that go with them.

The database says which slots count. So every change adds its slot, commits, and only then drops the old
one: whenever the process is killed, exactly one of the two passwords works.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nacl.public import PrivateKey

from irisdesk.domain.errors import DamagedError, GalleryError, StorageError
from irisdesk.domain.oversight import Account, Role
from irisdesk.domain.people import name_key
from irisdesk.gallery import settings
from irisdesk.gallery.connection import connect, database_errors, key_literal
from irisdesk.gallery.files import KEY_FILE, claim_folder, disk_errors, taking_turns
from irisdesk.gallery.keys import KeyFile, new_database_key, public_half
from irisdesk.gallery.store import Database, Store


@dataclass(frozen=True)
class Holder:
    """An account with its slot. The UUID tells it from a later account of the same name."""

    account: Account
    public: str
    uuid: str


def holders(db: Database) -> list[Holder]:
    rows = db.execute("SELECT name, role, public, uuid FROM accounts ORDER BY key")
    return [Holder(Account(name, Role(role)), public, uuid) for name, role, public, uuid in rows]


def find(db: Database, name: str) -> Holder | None:
    return next((holder for holder in holders(db) if name_key(holder.account.name) == name_key(name)), None)


def save(db: Database, holder: Holder) -> None:
    name, role = holder.account.name, holder.account.role.value
    values = [name_key(name), name, role, holder.public, holder.uuid]
    db.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?)", values)


def remove(db: Database, name: str) -> None:
    db.execute("DELETE FROM accounts WHERE key = ?", [name_key(name)])
    retire_key(db)


def retire_key(db: Database) -> None:
    """Have the database key changed when this change of keys ends, or after a kill at the next opening."""
    settings.put(db, key_retired=True)


def key_is_retired(db: Database) -> bool:
    return bool(settings.get(db, "key_retired"))


def holds_recovery_key(db: Database, identities: Sequence[PrivateKey]) -> bool:
    return settings.get(db, "recovery_slot") in map(public_half, identities)


@contextmanager
def creating(folder: Path, recovery_key: str) -> Iterator["NewGallery"]:
    """The folder becomes a gallery only as the block ends, when the key file is written."""
    claim_folder(folder)
    with taking_turns(folder, "keys"):
        if (folder / KEY_FILE).exists():
            raise GalleryError(f"There is already a gallery in {folder}. Open it, or choose another folder.")
        if any(folder.glob("gallery*.db")):
            raise GalleryError(f"{folder} holds a database without its key file. Choose another folder.")
        try:
            new = NewGallery(folder, recovery_key)
            try:
                yield new
                new.keys.write(folder)
            finally:
                new.store.close()
        except BaseException:
            for path in folder.glob("gallery.db*"):
                path.unlink()
            raise


class NewGallery:
    def __init__(self, folder: Path, recovery_key: str) -> None:
        identity, self._key = PrivateKey.generate(), new_database_key()
        self.keys = KeyFile.new("gallery.db").with_slot(identity, recovery_key, self._key)
        with disk_errors(folder):
            (folder / self.keys.database).touch(0o600)
        self.store = Store(folder, self.keys, [identity])
        self.store.migrate()
        with self.store.write() as db:
            settings.put(db, uuid=self.store.new_uuid(), recovery_slot=public_half(identity))

    def add_slot(self, secret: str) -> PrivateKey:
        identity = PrivateKey.generate()
        self.keys = self.keys.with_slot(identity, secret, self._key)
        return identity


@contextmanager
def changing_keys(store: Store) -> Iterator[None]:
    """Around any change of accounts. Afterwards the slots and the database key agree with them."""
    with taking_turns(store.folder, "keys"):
        try:
            yield
        finally:
            with suppress(StorageError):  # the change itself stands, and each opening tries this again
                _settle(store)


def add_slot(store: Store, secret: str) -> PrivateKey:
    """Within `changing_keys`. The slot opens nothing until a transaction names it."""
    identity, keys = PrivateKey.generate(), KeyFile.read(store.folder)
    keys.with_slot(identity, secret, store.find_key(keys)).write(store.folder)
    return identity


def finish_key_change(store: Store) -> None:
    """Complete what a killed process began."""
    with store.read() as db:
        settled = not key_is_retired(db) and _agree(KeyFile.read(store.folder), _slots_in_use(db))
    if not settled:
        with changing_keys(store):
            pass


def _slots_in_use(db: Database) -> set[str]:
    return {settings.get(db, "recovery_slot"), *(holder.public for holder in holders(db))}


def _agree(keys: KeyFile, in_use: set[str]) -> bool:
    return all(slot.public in in_use and len(slot.sealed) == 1 for slot in keys.slots)


def _settle(store: Store) -> None:
    with store.read() as db:
        in_use, retired = _slots_in_use(db), key_is_retired(db)
    keys = KeyFile.read(store.folder)
    if _agree(keys, in_use) and not retired:
        return
    key = store.find_key(keys)
    if retired:
        old, key = key, new_database_key()
        keys.only(in_use, [old, key]).write(store.folder)
        _rekey(store, old, key)
    keys.only(in_use, [key]).write(store.folder)


def _rekey(store: Store, old: bytes, new: bytes) -> None:
    with closing(connect(store.path, old)) as db, database_errors(store.folder):
        db.execute(f"PRAGMA rekey = {key_literal(new)}").fetchall()
    try:
        connect(store.path, new).close()  # SQLCipher reports success even where it rolled back
    except DamagedError:
        raise StorageError("The gallery's key could not be changed.") from None
    with store.write() as db:
        settings.put(db, key_retired=False)
    with store.connection() as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
