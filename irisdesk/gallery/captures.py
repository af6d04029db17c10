"""Captures with their pictures. A capture's row is its key in the search index, and is never used again."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from irisdesk.domain.errors import NotFoundError, NotReadyError
from irisdesk.domain.eye import Light
from irisdesk.domain.people import Capture, Eye
from irisdesk.gallery import settings, templates
from irisdesk.gallery.pictures import Picture
from irisdesk.gallery.store import Database, stamp

_GONE = "This capture is no longer in the gallery."


@dataclass(frozen=True)
class NewCapture:
    capture: Capture
    picture: Picture
    template: bytes


def add(db: Database, model: str, new: Sequence[NewCapture]) -> None:
    if not new:
        return
    if templates.missing(db, model, 1):
        raise NotReadyError(templates.JUST_CHANGED)
    last = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'captures'").fetchone()[
        0
    ]
    rows = list(enumerate(new, last + 1))
    db.conn.executemany(
        "INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ((row, *_values(each.capture)) for row, each in rows),
    )
    db.conn.executemany(
        "INSERT INTO images VALUES (?, ?, ?, ?)",
        ((row, each.picture.geometry, each.picture.masks, each.picture.png) for row, each in rows),
    )
    templates.append(db, model, ((row, each.template) for row, each in rows))
    settings.put(db, lights=sorted(lights(db) | {each.capture.light for each in new}))


def lights(db: Database) -> set[Light]:
    """Each kind of light that a capture was ever stored with."""
    return set(map(Light, settings.get(db, "lights", [])))


def remove(db: Database, uuid: str) -> None:
    """Overwrite the picture and the templates where they lie, so that no copy of them is left."""
    for (row,) in db.execute("DELETE FROM captures WHERE uuid = ? RETURNING row", [uuid]).fetchall():
        db.execute(
            """UPDATE images SET geometry = zeroblob(length(geometry)), masks = zeroblob(length(masks)),
            png = zeroblob(length(png)) WHERE capture = ?""",
            [row],
        )
        templates.blank(db, row)
        db.execute("INSERT INTO removed_captures (capture) VALUES (?)", [row])
        db.execute("DELETE FROM twins WHERE ? IN (capture, other)", [uuid])


def removed_after(db: Database, mark: int) -> tuple[list[int], int]:
    """The rows removed since an earlier call gave this mark, and the next mark."""
    found = db.execute(
        "SELECT row, capture FROM removed_captures WHERE row > ? ORDER BY row", [mark]
    ).fetchall()
    return [capture for _, capture in found], found[-1][0] if found else mark


def marks(db: Database) -> tuple[int, int]:
    """The last capture's row, and the mark that `removed_after` would give."""
    return db.execute(
        """SELECT (SELECT coalesce(max(row), 0) FROM captures),
        (SELECT coalesce(max(row), 0) FROM removed_captures)"""
    ).fetchone()


def of_person(db: Database, person: str) -> dict[int, Capture]:
    return _select(db, "person = ? ORDER BY eye, quality DESC, uuid", person)


def at_rows(db: Database, rows: Iterable[int]) -> dict[int, Capture]:
    return _select(db, "row IN (SELECT value FROM json_each(?)) ORDER BY row", json.dumps(list(rows)))


def exists(db: Database, uuid: str) -> bool:
    return bool(_select(db, "uuid = ?", uuid))


def count(db: Database) -> int:
    return db.execute("SELECT count(*) FROM captures").fetchone()[0]


def picture(db: Database, capture: Capture) -> Picture:
    sql = "SELECT geometry, masks, png FROM captures JOIN images ON capture = row WHERE uuid = ?"
    row = db.execute(sql, [capture.uuid]).fetchone()
    if row is None:
        raise NotFoundError(_GONE)
    return Picture(*row)


def note(db: Database, uuid: str) -> bytes | None:
    row = db.execute("SELECT data FROM capture_notes WHERE capture = ?", [uuid]).fetchone()
    return row[0] if row else None


def set_note(db: Database, uuid: str, data: bytes | None) -> None:
    sql = "INSERT OR REPLACE INTO capture_notes SELECT uuid, ? FROM captures WHERE uuid = ?"
    if not db.execute(sql, [data, uuid]).rowcount:
        raise NotFoundError(_GONE)


def add_twins(db: Database, pairs: Iterable[tuple[str, str]]) -> None:
    """Note that two captures, of different people, matched each other."""
    both_ways = (way for first, second in pairs for way in ((first, second), (second, first)))
    db.conn.executemany("INSERT OR IGNORE INTO twins VALUES (?, ?)", both_ways)


def twins_of_person(db: Database, person: str) -> list[tuple[str, str]]:
    sql = "SELECT capture, other FROM twins JOIN captures ON uuid = capture WHERE person = ?"
    return db.execute(sql, [person]).fetchall()


def others_with_eye(db: Database, capture: Capture) -> list[str]:
    """The UUIDs of the other people who are known to have this capture's eye on record."""
    rows = db.execute(
        """SELECT DISTINCT theirs.person FROM captures AS ours JOIN twins ON capture = ours.uuid
        JOIN captures AS theirs ON theirs.uuid = other WHERE ours.person = ? AND ours.eye = ?""",
        [capture.person, capture.eye.value],
    )
    return [person for (person,) in rows]


def _values(c: Capture) -> tuple:
    return (
        c.uuid,
        c.person,
        c.eye.value,
        c.light.value,
        c.quality,
        stamp(c.taken_at),
        c.station,
        c.camera,
        c.flagged,
    )


def _select(db: Database, where: str, value: str) -> dict[int, Capture]:
    rows = db.execute(f"SELECT * FROM captures WHERE {where}", [value])
    return {
        row: Capture(
            uuid,
            person,
            Eye(eye),
            Light(light),
            quality,
            datetime.fromisoformat(at),
            station,
            camera,
            bool(flagged),
        )
        for row, uuid, person, eye, light, quality, at, station, camera, flagged in rows
    }
