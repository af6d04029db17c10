"""The tables, as one list of statements for each version of the format.

SQLite may leave stale copies of a row behind when it moves it. So images and templates are only ever
appended, or overwritten in place with zeros; and the tables that hold text about people are rebuilt after an
erasure. Templates have a table for each model: see `templates`.
"""

from sqlite_utils import Database

from irisdesk.domain.errors import GalleryError
from irisdesk.gallery.keys import NEWER

_FIRST = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE accounts (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, public TEXT NOT NULL, uuid TEXT NOT NULL);
CREATE TABLE model_files (
    model TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (model, name));

CREATE TABLE consents (row INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE people (
    row INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE,
    id TEXT NOT NULL, id_at TEXT NOT NULL, name TEXT NOT NULL, name_at TEXT NOT NULL,
    id_key TEXT NOT NULL, search TEXT NOT NULL, held INTEGER NOT NULL, enrolled_at TEXT NOT NULL,
    consent INTEGER NOT NULL REFERENCES consents, consent_at TEXT NOT NULL);
CREATE INDEX people_by_id ON people (id_key);
CREATE INDEX people_by_search ON people (held, search);

CREATE TABLE captures (
    row INTEGER PRIMARY KEY AUTOINCREMENT, uuid TEXT NOT NULL UNIQUE,
    person TEXT NOT NULL REFERENCES people (uuid), eye TEXT NOT NULL, light TEXT NOT NULL,
    quality REAL NOT NULL, taken_at TEXT NOT NULL, station TEXT NOT NULL, camera TEXT NOT NULL,
    flagged INTEGER NOT NULL);
CREATE INDEX captures_by_person ON captures (person);
CREATE TABLE images (
    capture INTEGER PRIMARY KEY, geometry BLOB NOT NULL, masks BLOB NOT NULL, png BLOB NOT NULL);
CREATE TABLE removed_captures (row INTEGER PRIMARY KEY, capture INTEGER NOT NULL);
CREATE TABLE tombstones (uuid TEXT PRIMARY KEY, is_person INTEGER NOT NULL);
CREATE TABLE capture_notes (
    capture TEXT PRIMARY KEY REFERENCES captures (uuid) ON DELETE CASCADE, data BLOB);
CREATE TABLE twins (capture TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (capture, other));

CREATE TABLE reviews (
    uuid TEXT PRIMARY KEY, kind TEXT NOT NULL, person TEXT NOT NULL REFERENCES people (uuid), eye TEXT,
    other TEXT, other_eye TEXT, note TEXT NOT NULL, raised_at TEXT NOT NULL, raised_by TEXT NOT NULL,
    decided_at TEXT, decided_by TEXT NOT NULL);
CREATE INDEX reviews_by_person ON reviews (person);
CREATE INDEX reviews_by_other ON reviews (other);
CREATE INDEX reviews_open ON reviews (raised_at) WHERE decided_at IS NULL;

CREATE TABLE audit (
    row INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, at TEXT NOT NULL, user TEXT NOT NULL,
    station TEXT NOT NULL, action TEXT NOT NULL, person TEXT, detail TEXT NOT NULL);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_by_user ON audit (user, at, action);
CREATE INDEX audit_by_person ON audit (person) WHERE person IS NOT NULL
"""

MIGRATIONS = [_FIRST.split(";")]
"""Append to this; never edit a step that a release has shipped."""


def is_current(db: Database) -> bool:
    if _version(db) > len(MIGRATIONS):
        raise GalleryError(NEWER)
    return _version(db) == len(MIGRATIONS)


def migrate(db: Database) -> None:
    """Inside the caller's transaction, so that a kill leaves the old format whole."""
    for statements in MIGRATIONS[_version(db) :]:
        for statement in statements:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(db: Database) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]
