"""A gallery's files: private to their owner, and replaced whole or not at all."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from irisdesk.domain.errors import StorageError

KEY_FILE = "keys.json"
PARTIAL = ".partial"
FULL = "The disk is full. Free some space and try again."
READ_ONLY = "{} cannot be written. Check that it is not read-only and that it belongs to you."
BUSY = "The gallery is busy with a long job in another window or command. Try again when that has finished."
LOCK_WAIT_SECONDS = 60


@contextmanager
def disk_errors(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StorageError(FULL) from error
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise StorageError(READ_ONLY.format(place)) from error
        raise StorageError(f"{place} cannot be used: {error.strerror or error}.") from error


def make_private_folder(folder: Path) -> None:
    with disk_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def claim_folder(folder: Path) -> None:
    """For a gallery. A folder that holds other things keeps its permissions; the files are private anyway."""
    make_private_folder(folder)
    with suppress(OSError):
        if not any(folder.iterdir()):
            folder.chmod(0o700)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is wholly on disk. Writers of one path take turns."""
    partial = path.with_name(path.name + PARTIAL)
    with disk_errors(path.parent):
        try:
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
        _sync_folder(path.parent)


def write_private(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def taking_turns(folder: Path, job: str, wait: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    """One thread of one process at a time does this job on this gallery."""
    from filelock import FileLock, Timeout  # slow to import, and most commands never need it

    lock = FileLock(folder / f"{job}.lock", mode=0o600)
    with disk_errors(folder):
        try:
            lock.acquire(wait)
        except Timeout:
            raise StorageError(BUSY) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def workspace(folder: Path, job: str, wait: float = LOCK_WAIT_SECONDS) -> Iterator[Path]:
    """An empty private folder inside the gallery. What a killed job left in it is cleared first."""
    place = folder / f"{job}.work"
    with taking_turns(folder, job, wait):
        shutil.rmtree(place, ignore_errors=True)
        make_private_folder(place)
        try:
            yield place
        finally:
            shutil.rmtree(place, ignore_errors=True)


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while another process, or a virus scanner, has either file open."""
    for _ in range(20):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(0.05)
    partial.replace(path)


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows cannot open a folder, and journals renames itself."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
