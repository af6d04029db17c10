"""List, edit and erase people."""

from collections.abc import Iterator

from irisdesk.domain.errors import BadInputError, NotFoundError
from irisdesk.domain.eye import Side
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Action, ReviewKind, Role
from irisdesk.domain.people import Capture, Eye, Person, PersonDetail, name_key
from irisdesk.gallery import captures, erasure, people, reviews
from irisdesk.gallery.store import Database
from irisdesk.station.backups import finish_erasures
from irisdesk.station.desk import Desk
from irisdesk.station.validation import clean_id, clean_name, printable


def enrolled_as(db: Database, id: str) -> list[Person]:
    id = " ".join(printable(id).split())
    found = [person for person in people.with_id(db, id) if not person.held]
    if not found:
        raise NotFoundError(f"Nobody is enrolled with the ID {id}.")
    return found


class People:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def count(self) -> int:
        with self._desk.read() as db:
            return people.count(db)

    def page(self, text: str = "", offset: int = 0, limit: int = 100) -> list[Person]:
        """In order of ID, those whose ID or name holds every word of `text`."""
        with self._desk.read() as db:
            return people.page(db, printable(text), offset, limit)

    def all(self) -> Iterator[Person]:
        page: list[Person] = []
        while True:
            with self._desk.read() as db:
                page = people.page_after(db, page[-1] if page else None, 1000)
            if not page:
                return
            yield from page

    def with_id(self, id: str) -> list[Person]:
        """One person, or more while an ID clash awaits review."""
        with self._desk.read() as db:
            return enrolled_as(db, id)

    def get(self, id: str) -> Person:
        person, *others = self.with_id(id)
        if others:
            raise BadInputError(
                f"Several people have the ID {person.id}. Resolve that in the review queue first."
            )
        return person

    def eyes(self, person: Person) -> frozenset[Eye]:
        """Which eyes are on record. An operator may ask, to know which to capture."""
        with self._desk.read() as db:
            return frozenset(capture.eye for capture in captures.of_person(db, person.uuid).values())

    def detail(self, person: Person) -> PersonDetail:
        with self._desk.read(Role.SUPERVISOR) as db:
            details = people.get(db, person.uuid)
            stored = tuple(captures.of_person(db, person.uuid).values())
            items = reviews.of_person(db, person.uuid)
        absent = {Side.LEFT, Side.RIGHT} - {capture.side for capture in stored}
        exceptions = {
            Side(i.eye): i.note for i in items if i.kind == ReviewKind.EXCEPTION and i.eye and i.eye in absent
        }
        return PersonDetail(details.person, details.consent, stored, exceptions)

    def captures(self) -> Iterator[tuple[Person, Capture]]:
        self._desk.require(Role.SUPERVISOR)
        for person in self.all():
            with self._desk.read(Role.SUPERVISOR) as db:
                stored = captures.of_person(db, person.uuid)
            yield from ((person, capture) for capture in stored.values())

    def note(self, capture: Capture) -> bytes | None:
        with self._desk.read(Role.SUPERVISOR) as db:
            return captures.note(db, capture.uuid)

    def set_note(self, capture: Capture, data: bytes | None) -> None:
        """Keep the inspector's marks on a capture. They are encrypted, and go when the capture goes."""
        with self._desk.write(Role.SUPERVISOR) as db:
            captures.set_note(db, capture.uuid, data)

    def edit(self, person: Person, id: str, name: str) -> Person:
        id, name = clean_id(id), clean_name(name)
        with self._desk.write(Role.SUPERVISOR) as db:
            before = people.get(db, person.uuid)
            if name_key(id) != name_key(before.person.id) and people.with_id(db, id):
                raise BadInputError(f"The ID {id} is in use.")
            after = before.edited(id, name)
            if after != before:
                people.save(db, [after])
                reviews.update_clashes(db, self._desk.user, person.uuid)
                changed = {"ID": id != before.person.id, "name": name != before.person.name}
                self._desk.log(db, Action.EDITED, person.uuid, ", ".join(filter(changed.get, changed)))
        return after.person

    def erase(self, person: Person, job: Job = UNWATCHED) -> str | None:
        """From the gallery and the station's own backups. A warning says where copies remain for now."""
        with self._desk.write(Role.SUPERVISOR) as db:
            people.get(db, person.uuid)
            erasure.erase_person(db, person.uuid)
            self._desk.log(db, Action.ERASED, person.uuid)
        return finish_erasures(self._desk, job)
