"""People's details."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from irisdesk.domain.errors import NotFoundError
from irisdesk.domain.people import Consent, Person, name_key, now
from irisdesk.gallery.store import Database, stamp

_COLUMNS = "uuid, id, name, enrolled_at, held"


@dataclass(frozen=True)
class Details:
    """With the time at which each was set, so that the later edit wins when galleries merge."""

    person: Person
    consent: Consent
    id_at: datetime
    name_at: datetime

    @classmethod
    def new(cls, person: Person, consent: Consent) -> "Details":
        return cls(person, consent, person.enrolled_at, person.enrolled_at)

    def edited(self, id: str, name: str) -> "Details":
        # Later than what it replaces, even where that came from a station whose clock runs ahead.
        at = max(now(), max(self.id_at, self.name_at) + timedelta(microseconds=1))
        return Details(
            replace(self.person, id=id, name=name),
            self.consent,
            self.id_at if id == self.person.id else at,
            self.name_at if name == self.person.name else at,
        )

    def merged(self, other: "Details") -> "Details":
        id_at, id = max((each.id_at, each.person.id) for each in (self, other))
        name_at, name = max((each.name_at, each.person.name) for each in (self, other))
        person = replace(self.person, id=id, name=name, held=self.person.held and other.person.held)
        return Details(person, self.consent, id_at, name_at)


def save(db: Database, everyone: Sequence[Details]) -> None:
    consents = {text: _consent_row(db, text) for text in {details.consent.text for details in everyone}}
    db.conn.executemany(
        """INSERT INTO people VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uuid) DO UPDATE SET
        (id, id_at, name, name_at, id_key, search, held) = (excluded.id, excluded.id_at, excluded.name,
        excluded.name_at, excluded.id_key, excluded.search, excluded.held)""",
        (_values(details, consents[details.consent.text]) for details in everyone),
    )


def find(db: Database, uuid: str) -> Details | None:
    row = db.execute(
        f"""SELECT {_COLUMNS}, text, consent_at, id_at, name_at
        FROM people JOIN consents ON consents.row = consent WHERE uuid = ?""",
        [uuid],
    ).fetchone()
    if row is None:
        return None
    consent_at, id_at, name_at = map(datetime.fromisoformat, row[6:])
    return Details(_person(row), Consent(row[5], consent_at), id_at, name_at)


def get(db: Database, uuid: str) -> Details:
    details = find(db, uuid)
    if details is None:
        raise NotFoundError("This person is no longer in the gallery.")
    return details


def by_uuid(db: Database, uuids: Iterable[str]) -> dict[str, Person]:
    sql = f"SELECT {_COLUMNS} FROM people WHERE uuid IN (SELECT value FROM json_each(?))"
    return {row[0]: _person(row) for row in db.execute(sql, [json.dumps(list(uuids))])}


def with_id(db: Database, id: str) -> list[Person]:
    """Held people too. There is more than one only while a clash from an import awaits review."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM people WHERE id_key = ? ORDER BY uuid", [name_key(id)])
    return [_person(row) for row in rows]


def count(db: Database) -> int:
    sql = "SELECT (SELECT count(*) FROM people) - (SELECT count(*) FROM people WHERE held = 1)"
    return db.execute(sql).fetchone()[0]


def page(db: Database, text: str, offset: int, limit: int) -> list[Person]:
    """In order of ID, those whose ID or name holds every word. It reads a small index, not the table."""
    words = name_key(text).split()[:16]
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM people WHERE row IN (
            SELECT row FROM people WHERE held = 0 {"AND instr(search, ?) " * len(words)}
            ORDER BY search, row LIMIT ? OFFSET ?) ORDER BY search, row""",
        [*words, limit, offset],
    )
    return [_person(row) for row in rows]


def page_after(db: Database, last: Person | None, limit: int) -> list[Person]:
    """For going through everyone in order of ID, while others write."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM people WHERE held = 0 AND (search, uuid) > (?, ?)
        ORDER BY search, uuid LIMIT ?""",
        [_search_text(last), last.uuid, limit] if last else ["", "", limit],
    )
    return [_person(row) for row in rows]


def all_uuids(db: Database) -> list[str]:
    return [uuid for (uuid,) in db.execute("SELECT uuid FROM people ORDER BY row")]


def _consent_row(db: Database, text: str) -> int:
    db.execute("INSERT OR IGNORE INTO consents (text) VALUES (?)", [text])
    return db.execute("SELECT row FROM consents WHERE text = ?", [text]).fetchone()[0]


def _search_text(person: Person) -> str:
    return f"{name_key(person.id)}\n{name_key(person.name)}"


def _values(details: Details, consent: int) -> tuple:
    person = details.person
    return (
        person.uuid,
        person.id,
        stamp(details.id_at),
        person.name,
        stamp(details.name_at),
        name_key(person.id),
        _search_text(person),
        person.held,
        stamp(person.enrolled_at),
        consent,
        stamp(details.consent.at),
    )


def _person(row: Sequence) -> Person:
    return Person(row[0], row[1], row[2], datetime.fromisoformat(row[3]), bool(row[4]))
