"""A backup is one file: an uncompressed ZIP of the encrypted database and the key file."""

import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from nacl.public import PrivateKey

from irisdesk.domain.errors import BadInputError, DamagedError, ForbiddenError, IrisDeskError, SignInError
from irisdesk.domain.job import Job
from irisdesk.domain.oversight import Role
from irisdesk.gallery import accounts
from irisdesk.gallery.connection import connect
from irisdesk.gallery.files import KEY_FILE, disk_errors, replacing
from irisdesk.gallery.keys import KeyFile, public_half, tidy_recovery_key
from irisdesk.gallery.store import Store

SUFFIX = ".irisbackup"
_CHUNK = 4 << 20
_MOST_KEY_BYTES = 4 << 20
_DAMAGED = "The backup is damaged or cut off. Copy it again, or use another."


def snapshot(store: Store, place: Path) -> tuple[KeyFile, Path]:
    """Copy a live gallery's database into an empty folder. The keys are those that open the copy."""
    copy = place / store.path.name
    while True:
        keys = KeyFile.read(store.folder)
        with disk_errors(place):
            copy.unlink(missing_ok=True)
            copy.touch(0o600)
        with store.read() as db, closing(connect(copy, store.find_key(KeyFile.read(store.folder)))) as target:
            target.execute("PRAGMA journal_mode = OFF")
            db.conn.backup(target.conn)  # in one step, which no writer can restart
        if keys == KeyFile.read(store.folder):
            return keys, copy


def pack(keys: KeyFile, database: Path, path: Path, job: Job) -> None:
    """Pack a database that nobody is writing to, with its journal if it has one."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(KEY_FILE, replace(keys, database=database.name).to_bytes())
        for part in filter(Path.is_file, (database, Path(f"{database}-wal"))):
            with part.open("rb") as source, archive.open(part.name, "w", force_zip64=True) as target:
                _copy(source, target, part.stat().st_size, job)


@contextmanager
def unpacked(path: Path, place: Path, secret: str, job: Job) -> Iterator[Store]:
    """Unpack into an empty folder and open there, given a supervisor's password or the recovery key."""
    with _reading(path) as archive:
        with archive.open(KEY_FILE) as file:
            keys = KeyFile.parse(file.read(_MOST_KEY_BYTES))
        identities = unlock(keys, secret)
        if not identities:
            raise SignInError("That is neither a password of this backup nor its recovery key.")
        for name in {keys.database} | ({f"{keys.database}-wal"} & set(archive.namelist())):
            with archive.open(name) as source, replacing(place / name) as target:
                _copy(source, target, archive.getinfo(name).file_size, job)
        keys.write(place)
    with closing(Store(place, keys, identities)) as store:
        store.migrate()
        require_supervisor(store)
        yield store


def is_backup(path: Path) -> bool:
    try:
        with _reading(path):
            return True
    except IrisDeskError:
        return False


def unlock(keys: KeyFile, secret: str) -> list[PrivateKey]:
    return keys.unlock(secret) or keys.unlock(tidy_recovery_key(secret))


def require_supervisor(store: Store) -> None:
    with store.read() as db:
        supervisors = {h.public for h in accounts.holders(db) if h.account.role is Role.SUPERVISOR}
        allowed = supervisors & set(map(public_half, store.identities))
        if not allowed and not accounts.holds_recovery_key(db, store.identities):
            raise ForbiddenError("This needs a supervisor's password or the recovery key.")


@contextmanager
def _reading(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise BadInputError(f"There is no file {path}.")
    if not zipfile.is_zipfile(path):
        raise BadInputError(f"{path.name} is not an IrisDesk backup, or it is cut off.")
    try:
        with zipfile.ZipFile(path) as archive:
            # Nothing is compressed, so unpacking never takes more room than the file itself.
            stored = all(part.compress_type == zipfile.ZIP_STORED for part in archive.infolist())
            if not stored or KEY_FILE not in archive.namelist():
                raise BadInputError(f"{path.name} is not an IrisDesk backup.")
            yield archive
    except (zipfile.BadZipFile, KeyError, EOFError, OSError, ValueError, RuntimeError) as error:
        raise DamagedError(_DAMAGED) from error


def _copy(source: IO[bytes], target: IO[bytes], size: int, job: Job) -> None:
    done = 0
    while chunk := source.read(_CHUNK):
        target.write(chunk)
        done += len(chunk)
        job.step(done >> 10, size >> 10)
