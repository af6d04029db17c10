"""Small values that are kept with the gallery."""

import json
from typing import Any

from irisdesk.gallery.store import Database


def get(db: Database, key: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM settings WHERE key = ?", [key]).fetchone()
    return json.loads(row[0]) if row else default


def add(db: Database, key: str, amount: int) -> None:
    put(db, **{key: get(db, key, 0) + amount})


def put(db: Database, **values: Any) -> None:
    for key, value in values.items():
        db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])
