"""Templates, in one compact table for each model.

A table is filled in the order of the captures' rows. So its last row says how far it is complete: a search
loads only what came after its last look, and re-encoding resumes from there.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from irisdesk.domain.template import CODE_BYTES, TEMPLATE_BYTES
from irisdesk.gallery.store import Database

BLANK = bytes(TEMPLATE_BYTES)
"""The template of a capture that is removed or cannot be encoded."""
JUST_CHANGED = "The recognition model changed a moment ago. Try again."


def last_row(db: Database, model: str) -> int:
    if _table(model) not in _tables(db):
        return 0
    return db.execute(f"SELECT coalesce(max(capture), 0) FROM {_table(model)}").fetchone()[0]


def missing(db: Database, model: str, limit: int) -> list[int]:
    """The rows of the first captures that have no template of this model."""
    sql = "SELECT row FROM captures WHERE row > ? ORDER BY row LIMIT ?"
    return [row for (row,) in db.execute(sql, [last_row(db, model), limit])]


def count_missing(db: Database, model: str) -> int:
    return db.execute("SELECT count(*) FROM captures WHERE row > ?", [last_row(db, model)]).fetchone()[0]


def append(db: Database, model: str, rows: Iterable[tuple[int, bytes]]) -> None:
    db.execute(
        f"CREATE TABLE IF NOT EXISTS {_table(model)} (capture INTEGER PRIMARY KEY, data BLOB NOT NULL)"
    )
    db.conn.executemany(f"INSERT INTO {_table(model)} VALUES (?, ?)", rows)


def get(db: Database, model: str, row: int) -> bytes | None:
    if row > last_row(db, model):
        return None
    found = db.execute(f"SELECT data FROM {_table(model)} WHERE capture = ?", [row]).fetchone()
    return found[0] if found else None


def load_after(db: Database, model: str, row: int, limit: int = -1) -> tuple[np.ndarray, np.ndarray, int]:
    """The capture rows and stored templates that follow `row`, blanks left out; and the last row read."""
    sql = f"SELECT capture, data FROM {_table(model)} WHERE capture > ? ORDER BY capture LIMIT ?"
    found = db.execute(sql, [row, limit]).fetchall() if last_row(db, model) > row else []
    rows = np.array([row for row, _ in found], np.int64)
    stored = np.frombuffer(b"".join([data for _, data in found]), np.uint8).reshape(-1, TEMPLATE_BYTES)
    live = stored[:, CODE_BYTES:].any(axis=1)
    last = found[-1][0] if found else row
    return (rows, stored, last) if live.all() else (rows[live], stored[live], last)


def blank(db: Database, row: int) -> None:
    for table in _tables(db):
        db.execute(f"UPDATE {table} SET data = ? WHERE capture = ?", [BLANK, row])


def count_lost(db: Database, model: str) -> int:
    """How many captures lack a template although later ones have theirs."""
    if not last_row(db, model):
        return 0
    return db.execute(
        f"""SELECT count(*) FROM captures LEFT JOIN {_table(model)} ON capture = row
        WHERE row <= ? AND length(data) IS NOT ?""",
        [last_row(db, model), TEMPLATE_BYTES],
    ).fetchone()[0]


def drop_others(db: Database, model: str) -> None:
    for table in set(_tables(db)) - {_table(model)}:
        db.execute(f"DROP TABLE {table}")


def _table(model: str) -> str:
    return f"templates_{hashlib.sha256(model.encode()).hexdigest()[:16]}"


def _tables(db: Database) -> list[str]:
    return [name for name in db.table_names() if name.startswith("templates_")]
