"""Read and write whole files, with errors that name the cause."""

import hashlib
import os
import re
import stat
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from irisdesk.domain.errors import BadInputError

_LONGEST_NAME = 48
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of an ordinary file of at most `limit` bytes. Messages leave naming it to the caller."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInputError("This is a folder or a device, not a file.")
        if status.st_size > limit:
            raise BadInputError(f"The file is too large: the limit is {limit // 10**6} MB.")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise BadInputError("The file does not exist.") from None
    except OSError as error:
        raise BadInputError(f"The file cannot be opened: {error.strerror}.") from error


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` whole, or not at all. Only its owner can read it. Folders are made."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInputError(f"{path} cannot be written: {error.strerror}.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def safe_name(text: str) -> str:
    """One file or folder name, valid on Windows and Linux, made from any text.

    Text that had to change gains a short digest, so different texts keep different names. So does text with
    a capital letter, because Windows does not tell cases apart.
    """
    plain = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", text)).lstrip("-")[:_LONGEST_NAME]
    if plain and plain == text.casefold() == text and not _WINDOWS_DEVICES.fullmatch(plain):
        return plain
    return f"{plain}~{hashlib.sha256(ascii(text).encode()).hexdigest()[:10]}"
