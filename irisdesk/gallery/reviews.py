"""The review queue."""

import uuid
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from itertools import combinations

from irisdesk.domain.errors import NotFoundError
from irisdesk.domain.oversight import Review, ReviewKind
from irisdesk.domain.people import Eye, now
from irisdesk.gallery import people
from irisdesk.gallery.store import Database, stamp


@dataclass(frozen=True)
class Item:
    """A review as it is stored."""

    uuid: str
    kind: str
    person: str
    eye: str | None
    other: str | None
    other_eye: str | None
    note: str
    raised_at: str
    raised_by: str
    decided_at: str | None = None
    decided_by: str = ""

    def decided(self, by: str) -> "Item":
        return replace(self, decided_at=stamp(now()), decided_by=by)

    def merged(self, theirs: "Item") -> "Item":
        """The first raising and the last decision, so that the order of imports does not matter."""
        first = min(self, theirs, key=lambda item: (item.raised_at, item.raised_by))
        last = max(self, theirs, key=lambda item: (item.decided_at or "", item.decided_by))
        return replace(first, decided_at=last.decided_at, decided_by=last.decided_by)


def item(
    kind: ReviewKind,
    by: str,
    person: str,
    eye: Eye | None = None,
    other: str | None = None,
    other_eye: Eye | None = None,
    note: str = "",
    about: str = "",
) -> Item:
    """Its UUID follows from the people and from what it is `about`, so two stations raise the same item."""
    name = " ".join([kind.value, *sorted([person, other or ""]), about])
    eyes = [each.value if each else None for each in (eye, other_eye)]
    key = uuid.uuid5(uuid.NAMESPACE_OID, name).hex
    return Item(key, kind.value, person, eyes[0], other, eyes[1], note, stamp(now()), by)


def merge(db: Database, items: Iterable[Item]) -> int:
    """Add or update items, and say how many changed."""
    changed = 0
    for theirs in items:
        ours = next(iter(_select(db, "uuid = ?", theirs.uuid)), None)
        merged = ours.merged(theirs) if ours else theirs
        if merged != ours:
            db.execute(
                "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(merged)
            )
            changed += 1
    return changed


def get_open(db: Database, key: str) -> Item:
    for found in _select(db, "uuid = ? AND decided_at IS NULL", key):
        return found
    raise NotFoundError("This item has already been dealt with.")


def of_person(db: Database, person: str) -> list[Item]:
    return _select(db, "person = ? ORDER BY raised_at", person)


def count_open(db: Database) -> int:
    return db.execute("SELECT count(*) FROM reviews WHERE decided_at IS NULL").fetchone()[0]


def page_open(db: Database, offset: int, limit: int) -> list[Review]:
    items = _select(db, "decided_at IS NULL ORDER BY raised_at LIMIT ? OFFSET ?", limit, offset)
    named = people.by_uuid(db, (key for each in items for key in (each.person, each.other) if key))
    return [
        Review(
            uuid=each.uuid,
            kind=ReviewKind(each.kind),
            person=named[each.person],
            eye=Eye(each.eye) if each.eye else None,
            other=named.get(each.other or ""),
            other_eye=Eye(each.other_eye) if each.other_eye else None,
            note=each.note,
            raised_at=datetime.fromisoformat(each.raised_at),
            raised_by=each.raised_by,
        )
        for each in items
    ]


def forget(db: Database, person: str) -> None:
    """A held enrollment keeps its item when the person whom it hit goes: someone must still decide on it."""
    db.execute(
        "UPDATE reviews SET other = NULL, other_eye = NULL WHERE other = ? AND kind = 'held'", [person]
    )
    db.execute("DELETE FROM reviews WHERE person = ?1 OR other = ?1", [person])


def update_clashes(db: Database, by: str, person: str) -> None:
    """Keep one item for each other person who has this person's ID."""
    sharing = people.with_id(db, people.get(db, person).person.id)
    pairs = [pair for pair in combinations([each.uuid for each in sharing], 2) if person in pair]
    for old in _select(db, "kind = 'id_clash' AND (person = ?1 OR other = ?1)", person):
        if (old.person, old.other) not in pairs:
            db.execute("DELETE FROM reviews WHERE uuid = ?", [old.uuid])
    merge(db, (item(ReviewKind.ID_CLASH, by, first, other=second) for first, second in pairs))


def _select(db: Database, where: str, *values: object) -> list[Item]:
    return [Item(*row) for row in db.execute(f"SELECT * FROM reviews WHERE {where}", values)]
