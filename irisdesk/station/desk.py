"""What every part of a station works with: the gallery, the search, and who is signed in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from irisdesk.domain.errors import ForbiddenError, SignInError
from irisdesk.domain.oversight import Action, Role
from irisdesk.domain.people import now
from irisdesk.gallery import accounts, audit
from irisdesk.gallery.store import Database, Store, stamp
from irisdesk.station.engine import Engine
from irisdesk.station.journal import Journal
from irisdesk.station.settings import SiteSettings


def audit_line(
    store: Store, db: Database, user: str, action: Action, person: str | None = None, detail: str = ""
) -> audit.Line:
    """`detail` must hold nothing about an enrolled person, because erasing them edits no entry."""
    station = SiteSettings.load(db).station_name
    return audit.Line(store.new_uuid(), stamp(now()), user, station, action.value, person, detail)


@dataclass
class Desk:
    store: Store
    engine: Engine
    journal: Journal
    holder: accounts.Holder

    @property
    def user(self) -> str:
        return self.holder.account.name

    @contextmanager
    def read(self, role: Role = Role.OPERATOR) -> Iterator[Database]:
        with self.store.read() as db:
            self._check(db, role)
            yield db

    @contextmanager
    def write(self, role: Role = Role.OPERATOR) -> Iterator[Database]:
        with self.store.write() as db:
            self._check(db, role)
            yield db

    def require(self, role: Role) -> None:
        with self.read(role):
            pass

    def log(self, db: Database, action: Action, person: str | None = None, detail: str = "") -> None:
        """In the transaction that makes the change."""
        audit.add(db, [audit_line(self.store, db, self.user, action, person, detail)])

    def log_soon(self, db: Database, action: Action, person: str | None = None, detail: str = "") -> None:
        self.journal.add(audit_line(self.store, db, self.user, action, person, detail))

    def _check(self, db: Database, role: Role) -> None:
        """Against the gallery as it is now: another process may have removed or demoted the account."""
        holder = accounts.find(db, self.user)
        if holder is None or holder.uuid != self.holder.uuid:
            raise SignInError("This account was removed. Sign in with another.")
        self.holder = holder
        if role is Role.SUPERVISOR and holder.account.role is not role:
            raise ForbiddenError("Only a supervisor can do this.")
