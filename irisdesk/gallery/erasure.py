"""Erase people so that no byte of them stays in the gallery's files."""

from contextlib import suppress
from pathlib import Path

from irisdesk.domain.errors import StorageError
from irisdesk.gallery import captures, reviews, settings
from irisdesk.gallery.files import disk_errors, taking_turns, workspace, write_private
from irisdesk.gallery.store import Database, Store

LEDGER = "erased.txt"
"""The erased people's UUIDs, outside the database, so that a restore honours them even where that is lost."""
_TABLES_WITH_TEXT = ("people", "reviews", "capture_notes")


def erase_person(db: Database, uuid: str) -> bool:
    """Whether the person was here; the tombstone is left in any case. `scrub` must follow the commit."""
    for capture in captures.of_person(db, uuid).values():
        captures.remove(db, capture.uuid)
    reviews.forget(db, uuid)
    db.execute("INSERT OR IGNORE INTO tombstones VALUES (?, 1)", [uuid])
    settings.add(db, "unscrubbed", 1)
    was_here = bool(db.execute("DELETE FROM people WHERE uuid = ?", [uuid]).rowcount)
    settings.add(db, "erased_since_backups", was_here)
    return was_here


def erase_capture(db: Database, uuid: str) -> None:
    captures.remove(db, uuid)
    db.execute("INSERT OR IGNORE INTO tombstones VALUES (?, 0)", [uuid])
    settings.add(db, "unscrubbed", 1)


def is_erased(db: Database, uuid: str | None) -> bool:
    return db.execute("SELECT 1 FROM tombstones WHERE uuid = ?", [uuid]).fetchone() is not None


def tombstones(db: Database, of_people: bool) -> list[str]:
    return [uuid for (uuid,) in db.execute("SELECT uuid FROM tombstones WHERE is_person = ?", [of_people])]


def read_ledger(folder: Path) -> list[str]:
    try:
        return (folder / LEDGER).read_text("ascii", "ignore").split()
    except FileNotFoundError:
        return []


def add_to_ledger(folder: Path, uuids: list[str]) -> None:
    erased = sorted({*read_ledger(folder), *uuids})
    write_private(folder / LEDGER, "".join(f"{uuid}\n" for uuid in erased).encode())


def needs_scrub(db: Database) -> bool:
    return bool(settings.get(db, "unscrubbed"))


def scrub(store: Store) -> None:
    """Clear the stale copies that erasures left in pages, in the journal and in a killed job's files."""
    with store.read() as db:
        if not needs_scrub(db):
            return
    with taking_turns(store.folder, "scrub"):
        with store.read() as db:
            scrubbing = settings.get(db, "unscrubbed")
            erased = tombstones(db, of_people=True)
        add_to_ledger(store.folder, erased)
        _rebuild_tables(store)
        _remove_leftovers(store)
        with store.write() as db:
            settings.add(db, "unscrubbed", -scrubbing)


def scrub_if_possible(store: Store) -> str | None:
    """What is in the way, if anything. The scrub stays due, and is tried again at each opening."""
    try:
        scrub(store)
    except StorageError as error:
        return str(error)
    return None


def _rebuild_tables(store: Store) -> None:
    with store.connection() as db:
        # Without foreign keys, emptying a table frees, and so zeroes, every page of it and of its indexes.
        db.executescript("PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE")
        for table in _TABLES_WITH_TEXT:
            db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            db.execute(f"DELETE FROM {table}")
            db.execute(f"INSERT INTO {table} SELECT * FROM kept")
            db.execute("DROP TABLE kept")
        db.execute("COMMIT")
        db.execute("PRAGMA foreign_keys = ON")
        busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise StorageError("A long job is reading the gallery, so its journal could not be emptied yet.")


def _remove_leftovers(store: Store) -> None:
    for place in store.folder.glob("*.work"):
        # A job that is still running clears its own workspace.
        with suppress(StorageError), workspace(store.folder, place.stem, wait=0):
            pass
    with disk_errors(store.folder), taking_turns(store.folder, "keys"), store.write():
        for path in store.folder.glob("gallery*.db*"):
            if not path.name.startswith(store.path.name):
                path.unlink()
