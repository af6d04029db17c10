"""Make a gallery from a backup."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from irisdesk.domain.errors import DamagedError, GalleryError, SignInError, StorageError
from irisdesk.domain.job import Job
from irisdesk.domain.people import now
from irisdesk.gallery import backup, check, erasure, settings
from irisdesk.gallery.files import FULL, KEY_FILE, claim_folder, disk_errors, taking_turns, workspace
from irisdesk.gallery.keys import KeyFile
from irisdesk.gallery.store import Store

REPLACED = f"replaced-*{backup.SUFFIX}"
"""What a restore replaced is kept under such a name, to be imported, until the next erasure."""


def restore(
    path: Path, folder: Path, secret: str, overwrite: bool, job: Job, finish: Callable[[Store], None]
) -> None:
    """The folder changes at one stroke, when the key file is replaced. `finish` works on the copy first."""
    _require_room(folder, secret, overwrite)
    claim_folder(folder)
    with workspace(folder, "restore") as place:
        with backup.unpacked(path, place, secret, job) as store:
            if check.find_broken_pages(store):
                raise DamagedError("The backup is damaged. Use another.")
            finish(store)
            erased = _keep_erased(store, folder)
        if Path(f"{store.path}-wal").exists():  # closing folds the journal in, unless there is no room
            raise StorageError(FULL)
        with disk_errors(folder), taking_turns(folder, "keys"):
            if not overwrite:
                _require_room(folder, secret, overwrite)
            erasure.add_to_ledger(folder, erased)
            _switch(folder, store.path, KeyFile.read(place))


def _require_room(folder: Path, secret: str, overwrite: bool) -> None:
    if not (folder / KEY_FILE).exists():
        return
    if not overwrite:
        raise GalleryError(
            f"There is already a gallery in {folder}. Restore into an empty folder, "
            "import the backup into that gallery, or ask to replace it."
        )
    with suppress(DamagedError):  # damage is the usual reason to be here
        keys = KeyFile.read(folder)
        identities = backup.unlock(keys, secret)
        if not identities:
            raise SignInError(
                "To replace a gallery, the password or recovery key must open that gallery too."
            )
        with closing(Store(folder, keys, identities)) as store:
            store.migrate()
            backup.require_supervisor(store)
            erasure.scrub(store)  # which brings its ledger up to date


def _keep_erased(store: Store, folder: Path) -> list[str]:
    with store.write() as db:
        for uuid in erasure.read_ledger(folder):
            erasure.erase_person(db, uuid)
        # Left standing, this would have every other backup deleted, the newer ones too.
        settings.put(db, erased_since_backups=0)
        erased = erasure.tombstones(db, of_people=True)
    erasure.scrub(store)
    return erased


def _switch(folder: Path, database: Path, keys: KeyFile) -> None:
    old = list(folder.glob("gallery*.db*"))
    moment = f"{now():%Y%m%d%H%M%S%f}"
    try:
        old_keys = KeyFile.read(folder)
    except GalleryError:
        old_keys = keys  # where the key file is lost, the backup's may well fit
    if (folder / old_keys.database).is_file():
        backup.pack(old_keys, folder / old_keys.database, folder / REPLACED.replace("*", moment), Job())
    # A new name tells a process which still has the old database open that it was replaced.
    name = f"gallery-{moment}.db" if old or (folder / KEY_FILE).exists() else "gallery.db"
    database.rename(folder / name)
    replace(keys, database=name).write(folder)
    for file in old:
        with suppress(PermissionError):  # open elsewhere on Windows; the next erasure removes it
            file.unlink(missing_ok=True)
