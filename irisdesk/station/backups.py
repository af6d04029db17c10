"""Backups by hand, the station's own rotating ones, and the check for damage."""

from collections.abc import Iterable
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
    try:
        if last is None or abs(now() - last) > INTERVAL:  # a clock that was set back must not stop them
            _rotate(desk, job)
        _delete_stale(desk)
    except StorageError as error:
        with desk.write() as db:
            settings.put(db, backup_failure=str(error))


def finish_erasures(desk: Desk, job: Job) -> str | None:
    """Scrub the files, and replace the station's backups. A warning says what is left for a later try."""
    if obstacle := erasure.scrub_if_possible(desk.store):
        return f"The erasure is recorded, but traces remain in the gallery's files for now. {obstacle}"
    with desk.read() as db:
        erased, has_any = (
            settings.get(db, "erased_since_backups"),
            settings.get(db, "backup_folders") is not None,
        )
    try:
        if erased and has_any:
            _rotate(desk, job)
        elif erased:
            with workspace(desk.store.folder, "backup"):  # in case the first is being made just now
                _forget_erased(desk, erased, _own_backups(desk))
    except (StorageError, CancelledError) as error:
        return f"{_STILL_HELD} {error}"
    return None


def _rotate(desk: Desk, job: Job) -> Path:
    """The new backup comes first, so that there is never none. After an erasure, all older ones then go."""
    with workspace(desk.store.folder, "backup") as place:
        with desk.write() as db:
            folder, kept = _claim_folder(desk, db), SiteSettings.load(db).backups_kept
            path = folder / _pattern(db).replace("*", f"{now():%Y%m%d-%H%M%S-%f}")
            erased = settings.get(db, "erased_since_backups")
        older = _own_backups(desk)
        _write(desk, place, path, job, "rotating")
        if erased:
            _forget_erased(desk, erased, older, fresh=path)
        _delete(file for file in older if file.suffix == PARTIAL)
        _delete([file for file in older if file.parent == folder and file.suffix == SUFFIX][kept - 1 :])
        with desk.write() as db:
            settings.put(db, last_rotation=stamp(now()), backup_failure=None)
    return path


def _claim_folder(desk: Desk, db: Database) -> Path:
    """Note a chosen folder, so that an erasure reaches it even after another was chosen."""
    chosen, used = SiteSettings.load(db).backup_folder, settings.get(db, "backup_folders", [])
    if chosen in used and not Path(chosen).is_dir():
        raise StorageError(f"The backup folder {chosen} is not there. Plug its disk in, or choose another.")
    make_private_folder(_folder(desk, db))
    settings.put(db, backup_folders=sorted({*used, chosen} - {""}))
    return _folder(desk, db)


def _own_backups(desk: Desk) -> list[Path]:
    """Newest first, with any that a kill left unfinished."""
    with desk.read() as db:
        folders, pattern = {_inside(desk), *map(Path, settings.get(db, "backup_folders", []))}, _pattern(db)
    files = (file for folder in folders for end in ("", PARTIAL) for file in folder.glob(pattern + end))
    return sorted(files, key=lambda file: file.name, reverse=True)


def _forget_erased(desk: Desk, erased: int, older: list[Path], fresh: Path | None = None) -> None:
    _delete([*older, *desk.store.folder.glob(REPLACED)])
    with desk.write() as db:
        settings.add(db, "erased_since_backups", -erased)
        if fresh:
            settings.put(db, first_clean_backup=fresh.name)


def _delete_stale(desk: Desk) -> None:
    """Backups from before the last erasure, on a disk that was not plugged in then. The last one stays."""
    with desk.read() as db:
        first_clean = settings.get(db, "first_clean_backup", "")
    _delete(file for file in _own_backups(desk)[1:] if file.name < first_clean)


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        with disk_errors(file.parent):
            file.unlink(missing_ok=True)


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
