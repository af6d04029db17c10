"""Take pictures from a scanner whose own software only saves files."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from irisdesk.domain.errors import BadInputError
from irisdesk.formats.images import SUFFIXES, is_hidden


@dataclass(frozen=True)
class SavedFile:
    """One version of a file. A scanner that always saves under one name makes a new version each time."""

    path: Path
    modified: int
    size: int

    @classmethod
    def at(cls, path: Path) -> "SavedFile":
        status = path.stat()
        return cls(path, status.st_mtime_ns, status.st_size if stat.S_ISREG(status.st_mode) else 0)


class WatchedFolder:
    """One step's watch. Files that lie there when it is made belong to someone else, and are never taken."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._passed = self._last_look = self._look()

    def next_arrival(self) -> SavedFile | None:
        """The oldest new file that has stopped growing since the call before."""
        look = self._look()
        settled = (look & self._last_look) - self._passed
        self._last_look = look
        arrival = min(settled, key=lambda file: (file.modified, file.path), default=None)
        if arrival:
            self._passed = self._passed | {arrival}
        return arrival

    def _look(self) -> set[SavedFile]:
        try:
            names = os.listdir(self._folder)  # noqa: PTH208 (a large folder is listed often)
        except OSError as error:
            raise BadInputError(f"The folder {self._folder} cannot be opened: {error.strerror}.") from error
        files = set()
        for name in names:
            if name.lower().endswith(SUFFIXES) and not is_hidden(name):
                with suppress(OSError):  # the scanner renamed it meanwhile, or still holds it
                    files.add(SavedFile.at(self._folder / name))
        return {file for file in files if file.size}


def remove(files: Iterable[SavedFile]) -> None:
    """Delete files that were taken. One that has been saved over since is someone else's, and stays."""
    stuck = []
    for file in files:
        try:
            if SavedFile.at(file.path) == file:
                file.path.unlink()
        except FileNotFoundError:
            continue
        except OSError as error:
            stuck.append(f"{file.path}: {error.strerror}")
    if stuck:
        raise BadInputError("The scanner's pictures could not be removed. " + "; ".join(stuck))
