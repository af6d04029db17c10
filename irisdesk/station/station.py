"""A signed-in station: the one door to the rules, for the window, the commands and scripts."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Decision
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Account, Action, Role
from irisdesk.domain.people import Capture
from irisdesk.gallery import captures, people, reviews
from irisdesk.gallery.accounts import Holder
from irisdesk.gallery.keys import KeyFile, new_recovery_key
from irisdesk.gallery.store import Store
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import deciding, opening
from irisdesk.station.accounts import Accounts, authenticate
from irisdesk.station.audit import Audit
from irisdesk.station.backups import Backups, backup_warning
from irisdesk.station.desk import Desk
from irisdesk.station.engine import Engine
from irisdesk.station.enrolling import Enrolling
from irisdesk.station.exchange import Exchange
from irisdesk.station.files import Files
from irisdesk.station.housekeeping import Housekeeping
from irisdesk.station.journal import Journal
from irisdesk.station.models import Models
from irisdesk.station.people import People
from irisdesk.station.reencoding import analyze_stored
from irisdesk.station.reviews import Reviews
from irisdesk.station.settings import SiteSettings

Folder = Path | str


@dataclass(frozen=True)
class Status:
    station_name: str
    people: int
    open_reviews: int
    ready: bool
    """Whether housekeeping has loaded the templates. A search before that works, and waits for them."""
    reencoding: tuple[int, int] | None
    """Captures done and in all, while a new model keeps the station from searching."""
    backup_warning: str | None


class Station:
    """Any thread may call it, and every call may block on the disk. Roles are checked at each call."""

    def __init__(self, desk: Desk, housekeeping: Housekeeping, closing: ExitStack) -> None:
        self._desk, self._housekeeping = desk, housekeeping
        self.closing = closing
        """What `close` does, last in and first out."""
        self.folder = desk.store.folder
        self.accounts = Accounts(desk)
        self.audit = Audit(desk)
        self.backups = Backups(desk)
        self.enrollment = Enrolling(desk)
        self.exchange = Exchange(desk)
        self.files = Files(desk)
        self.models = Models(desk)
        self.people = People(desk)
        self.reviews = Reviews(desk)

    @classmethod
    def create(
        cls,
        folder: Folder,
        user: str,
        password: str,
        station_name: str = "",
        recognizer: Recognizer | None = None,
        recovery_key: str | None = None,
    ) -> tuple[Self, str]:
        """A new gallery with its first supervisor, and the recovery key, which cannot be shown again."""
        key = recovery_key or new_recovery_key()
        return cls._start(
            *opening.create(Path(folder).absolute(), user, password, station_name, key), recognizer
        ), key

    @classmethod
    def open(cls, folder: Folder, user: str, password: str, recognizer: Recognizer | None = None) -> Self:
        """Models and templates load on first use. `recognizer` stands in for the bundled one."""
        return cls._start(*opening.sign_in(Path(folder).absolute(), user, password), recognizer)

    @classmethod
    def recover(
        cls,
        folder: Folder,
        recovery_key: str,
        user: str,
        new_password: str,
        recognizer: Recognizer | None = None,
    ) -> Self:
        """Make `user` a supervisor with this password, whether or not the account exists."""
        return cls._start(
            *opening.recover(Path(folder).absolute(), recovery_key, user, new_password), recognizer
        )

    @staticmethod
    def restore(
        file: Folder, folder: Folder, secret: str, replace: bool = False, job: Job = UNWATCHED
    ) -> None:
        """`secret` is a supervisor's password as it was at the backup, or the recovery key."""
        opening.restore_backup(Path(file), Path(folder).absolute(), secret, replace, job)

    @classmethod
    def _start(cls, store: Store, holder: Holder, recognizer: Recognizer | None) -> Self:
        desk = Desk(store, Engine(store, recognizer), Journal(store), holder)
        housekeeping, closing = Housekeeping(), ExitStack()
        for step in (store.close, desk.journal.flush, housekeeping.stop):
            closing.callback(step)
        return cls(desk, housekeeping, closing)._signed_in()

    def as_user(self, name: str, password: str) -> Self:
        """The same open gallery under another account, as to overrule a hit. Closing one closes both."""
        identities = KeyFile.read(self.folder).unlock(password)
        holder = authenticate(self._desk.store, name, identities)
        self._desk.store.identities += identities
        return type(self)(replace(self._desk, holder=holder), self._housekeeping, self.closing)._signed_in()

    def _signed_in(self) -> Self:
        with self._desk.read() as db:
            self._desk.log_soon(db, Action.SIGNED_IN)
        return self

    def start_housekeeping(self) -> None:
        """In the background: load the templates, encode them again if need be, and keep rotating backups."""
        self._housekeeping.start(self._desk)

    def close(self) -> None:
        self.closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def account(self) -> Account:
        return self._desk.holder.account

    @property
    def recognizer(self) -> Recognizer:
        """It follows the site's choice of model and segmenter, so ask for it again for each job."""
        return self._desk.engine.recognizer

    def status(self) -> Status:
        with self._desk.read() as db:
            counts = people.count(db), reviews.count_open(db)
            keeping = self._housekeeping.ready, self._housekeeping.reencoding
            return Status(SiteSettings.load(db).station_name, *counts, *keeping, backup_warning(db))

    def settings(self) -> SiteSettings:
        with self._desk.read() as db:
            return SiteSettings.load(db)

    def change_settings(self, **changes: Any) -> SiteSettings:
        with self._desk.write(Role.SUPERVISOR) as db:
            before = SiteSettings.load(db)
            after = replace(before, **changes).checked()
            if changed := [key for key, value in asdict(after).items() if value != getattr(before, key)]:
                after.save(db)
                self._desk.log(db, Action.SETTINGS_CHANGED, detail=", ".join(changed))
        return after

    def identify(self, eyes: Analysis | Sequence[Analysis], frames: int = 1) -> Decision:
        """One eye or two. `frames` is the most calls that will be made for this person, hands-free."""
        return deciding.identify(self._desk, eyes, frames)

    def verify(self, id: str, eyes: Analysis | Sequence[Analysis]) -> Decision:
        return deciding.verify(self._desk, id, eyes)

    def analysis_of(self, capture: Capture) -> Analysis:
        """A stored capture with its confirmed circles, strip and template."""
        with self._desk.read() as db:
            picture = captures.picture(db, capture)
        return analyze_stored(self.recognizer, capture, picture)
