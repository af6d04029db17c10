"""Backups by hand, the station's own rotating ones, and the check for damage."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from irisdesk.domain.errors import BadInputError, CancelledError, StorageError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Action, Role
from irisdesk.domain.people import now
from irisdesk.gallery import backup, check, erasure, settings
from irisdesk.gallery.backup import SUFFIX
from irisdesk.gallery.check import Finding
from irisdesk.gallery.files import PARTIAL, disk_errors, make_private_folder, workspace
from irisdesk.gallery.restore import REPLACED
from irisdesk.gallery.store import Database, stamp
from irisdesk.station.desk import Desk
from irisdesk.station.settings import SiteSettings

INTERVAL = timedelta(hours=12)
OVERDUE = timedelta(days=1)
_STILL_HELD = "Erased people are still in the station's older backups, until a new backup can be made."


@dataclass(frozen=True)
class BackupStatus:
    folder: Path
    last: datetime | None
    """The time of the last backup, by hand or not."""
    files: tuple[Path, ...]
    """The station's own backups, newest first."""
    warning: str | None


class Backups:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def status(self) -> BackupStatus:
        with self._desk.read() as db:
            folder, pattern = _folder(self._desk, db), _pattern(db)
            last, warning = _time(db, "last_backup"), backup_warning(db)
        return BackupStatus(folder, last, tuple(sorted(folder.glob(pattern), reverse=True)), warning)

    def make(self, path: Path, job: Job = UNWATCHED) -> None:
        """One encrypted file, while others go on working. It replaces an older backup, and no other file."""
        self._desk.require(Role.SUPERVISOR)
        path = Path(path)
        if path.is_dir() or (path.exists() and path.stat().st_size and not backup.is_backup(path)):
            raise BadInputError(f"{path} exists and is not a backup. Choose another name.")
        make_private_folder(path.parent)
        with workspace(self._desk.store.folder, "backup") as place:
            _write(self._desk, place, path, job, "by hand")

    def rotate(self, job: Job = UNWATCHED) -> Path:
        """Make the next of the station's own backups now."""
        self._desk.require(Role.SUPERVISOR)
        return _rotate(self._desk, job)

    def check(self, job: Job = UNWATCHED) -> list[Finding]:
        """Read every page and picture. No findings means that the gallery is sound."""
        self._desk.require(Role.SUPERVISOR)
        return check.check(self._desk.store, self._desk.engine.recognizer.model_id, job)


def backup_warning(db: Database) -> str | None:
    last = _time(db, "last_backup")
    if failure := settings.get(db, "backup_failure"):
        return f"The last automatic backup failed. {failure}"
    if settings.get(db, "erased_since_backups"):
        return _STILL_HELD
    if now() - (last or _time(db, "created") or now()) > OVERDUE:
        return "The last backup is over a day old." if last else "This gallery has never been backed up."
    return None


def back_up_if_due(desk: Desk, job: Job) -> None:
    """Whoever is signed in."""
    finish_erasures(desk, job)
    with desk.read() as db:
        last = _time(db, "last_rotation")
    if last is None or abs(now() - last) > INTERVAL:  # a clock that was set back must not stop the backups
        try:
            _rotate(desk, job)
        except StorageError as error:
            with desk.write() as db:
                settings.put(db, backup_failure=str(error))


def finish_erasures(desk: Desk, job: Job) -> str | None:
    """Scrub the files, and replace the station's backups. A warning says what is left for a later try."""
    if obstacle := erasure.scrub_if_possible(desk.store):
        return f"The erasure is recorded, but traces remain in the gallery's files for now. {obstacle}"
    with desk.read() as db:
        if not settings.get(db, "erased_since_backups"):
            return None
    try:
        with workspace(desk.store.folder, "backup") as place:
            _renew(desk, place, job, even_if_none=False)
    except (StorageError, CancelledError) as error:
        return f"{_STILL_HELD} {error}"
    return None


def _rotate(desk: Desk, job: Job) -> Path:
    with workspace(desk.store.folder, "backup") as place:
        return _renew(desk, place, job, even_if_none=True)


def _renew(desk: Desk, place: Path, job: Job, even_if_none: bool) -> Path:
    """A new backup comes first, so that there is never none. After an erasure, all older ones then go."""
    with desk.read() as db:
        folder, pattern, kept = _folder(desk, db), _pattern(db), SiteSettings.load(db).backups_kept
        erased, used = settings.get(db, "erased_since_backups", 0), settings.get(db, "backup_folders", [])
    folders = {folder, _inside(desk), *map(Path, used)}
    older = sorted((path for each in folders for path in each.glob(pattern)), key=lambda path: path.name)
    path = folder / pattern.replace("*", f"{now():%Y%m%d-%H%M%S-%f}")
    if older or even_if_none:
        make_private_folder(folder)
        with desk.write() as db:
            # Not the default one: a copy of the gallery elsewhere must leave this one's backups alone.
            settings.put(db, backup_folders=sorted(map(str, folders - {_inside(desk)})))
        _write(desk, place, path, job, "rotating")
    going = [each for each in older if each.parent == folder][::-1][kept - 1 :]
    if erased:
        going = [*older, *desk.store.folder.glob(REPLACED)]
    with disk_errors(folder):
        for file in (*going, *(partial for each in folders for partial in each.glob(pattern + PARTIAL))):
            file.unlink(missing_ok=True)
    if erased and str(folder) in used and not folder.is_dir():
        raise StorageError(f"The backup folder {folder} is not there. Plug its disk in.")
    with desk.write() as db:
        settings.add(db, "erased_since_backups", -erased)
        if path.exists():
            settings.put(db, last_rotation=stamp(now()), backup_failure=None)
    return path


def _write(desk: Desk, place: Path, path: Path, job: Job, kind: str) -> None:
    job.step(0, 1)
    desk.journal.flush()
    started = now()
    backup.pack(*backup.snapshot(desk.store, place), path, job)
    with desk.write() as db:
        settings.put(db, last_backup=stamp(started))
        desk.log(db, Action.BACKED_UP, detail=kind)


def _folder(desk: Desk, db: Database) -> Path:
    return Path(SiteSettings.load(db).backup_folder or _inside(desk))


def _inside(desk: Desk) -> Path:
    return desk.store.folder / "backups"


def _pattern(db: Database) -> str:
    """Several stations may share a folder, and each touches only its own files."""
    return f"irisdesk-{settings.get(db, 'uuid')[:8]}-*{SUFFIX}"


def _time(db: Database, key: str) -> datetime | None:
    text = settings.get(db, key)
    return datetime.fromisoformat(text) if text else None
