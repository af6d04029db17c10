"""What awaits a supervisor."""

from dataclasses import replace

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Action, Review, ReviewKind, Role
from irisdesk.gallery import erasure, people, reviews
from irisdesk.station.backups import finish_erasures
from irisdesk.station.desk import Desk


class Reviews:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def open(self, offset: int = 0, limit: int = 100) -> list[Review]:
        """Oldest first."""
        with self._desk.read(Role.SUPERVISOR) as db:
            return reviews.page_open(db, offset, limit)

    def accept(self, review: Review) -> None:
        """Keep things as they are. A held enrollment is enrolled, which overrules its hit."""
        with self._desk.write(Role.SUPERVISOR) as db:
            item = reviews.get_open(db, review.uuid)
            if item.kind == ReviewKind.ID_CLASH:
                raise BadInputError("Two people cannot keep one ID. Give one of them another, or erase one.")
            reviews.merge(db, [item.decided(self._desk.user)])
            self._desk.log(db, Action.REVIEWED, item.person, f"{item.kind} accepted")
            if item.kind == ReviewKind.HELD:
                details = people.get(db, item.person)
                people.save(db, [replace(details, person=replace(details.person, held=False))])
                self._desk.log(db, Action.OVERRULED, item.person)
                self._desk.log(db, Action.ENROLLED, item.person)

    def discard(self, review: Review, job: Job = UNWATCHED) -> str | None:
        """A held enrollment is the same person after all: erase it. A warning is as for any erasure."""
        with self._desk.write(Role.SUPERVISOR) as db:
            item = reviews.get_open(db, review.uuid)
            if item.kind != ReviewKind.HELD:
                raise BadInputError("Only an enrollment that is held for review can be discarded.")
            erasure.erase_person(db, item.person)
            self._desk.log(db, Action.REVIEWED, item.other, "held enrollment discarded")
            self._desk.log(db, Action.ERASED, item.person)
        return finish_erasures(self._desk, job)
