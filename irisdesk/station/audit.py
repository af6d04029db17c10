"""Read the audit log."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.oversight import Action, AuditEntry, AuditFilter, DailyCount, Role
from irisdesk.domain.people import Person
from irisdesk.formats.tables import write_csv
from irisdesk.gallery import audit
from irisdesk.gallery.store import Database
from irisdesk.station.desk import Desk, audit_line

EVERYTHING = AuditFilter()
_COLUMNS = ("time", "user", "station", "action", "person", "uuid", "detail")


class Audit:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def page(self, filter: AuditFilter = EVERYTHING, offset: int = 0, limit: int = 200) -> list[AuditEntry]:
        """Newest first."""
        with self._read() as db:
            return list(audit.entries(db, filter, offset, limit))

    def daily_counts(self, filter: AuditFilter = EVERYTHING) -> list[DailyCount]:
        with self._read() as db:
            return audit.daily_counts(db, filter)

    def users(self) -> list[str]:
        with self._read() as db:
            return audit.users(db)

    def export(self, path: Path, filter: AuditFilter = EVERYTHING) -> int:
        """Write a CSV file, and say how many entries it holds. It replaces only an earlier one."""
        path, count = Path(path), 0

        def rows(db: Database) -> Iterator[tuple]:
            nonlocal count
            for e in audit.entries(db, filter):
                count += 1
                at = e.at.astimezone().isoformat(timespec="seconds")
                yield at, e.user, e.station, e.action.value, e.person_id, e.person, e.detail

        with self._read() as db:
            if not _may_replace(path):
                raise BadInputError(f"{path} exists and is not an audit log. Choose another name.")
            write_csv(path, _COLUMNS, rows(db))
            self._desk.log_soon(db, Action.EXPORTED, detail="audit log")
        return count

    def log_export(self, people: Sequence[Person], what: str) -> None:
        """Call this before anything of these people is written outside the gallery."""
        with self._desk.write(Role.SUPERVISOR) as db:
            line = audit_line(self._desk.store, db, self._desk.user, Action.EXPORTED, detail=what)
            audit.add(
                db, (line._replace(uuid=self._desk.store.new_uuid(), person=each.uuid) for each in people)
            )

    def _read(self) -> AbstractContextManager[Database]:
        self._desk.journal.flush()
        return self._desk.read(Role.SUPERVISOR)


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        start = file.read(100)
    return not start or ",".join(_COLUMNS).encode() in start
