"""Audit entries that must not hold anything up."""

import threading
from contextlib import suppress

from irisdesk.domain.errors import IrisDeskError
from irisdesk.gallery import audit
from irisdesk.gallery.store import Store

_DELAY_SECONDS = 0.2


class Journal:
    """A search changes nothing, so its entry may follow it: a long job or a full disk then never stops it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._pending: list[audit.Line] = []
        self._timer: threading.Timer | None = None
        self._adding, self._writing = threading.Lock(), threading.Lock()

    def add(self, line: audit.Line) -> None:
        with self._adding:
            self._pending.append(line)
            if self._timer is None:
                self._timer = threading.Timer(_DELAY_SECONDS, self.flush)
                self._timer.start()

    def flush(self) -> None:
        """What cannot be written now is kept for the next try."""
        with self._writing:
            with self._adding:
                lines, timer, self._timer = list(self._pending), self._timer, None
            if timer:
                timer.cancel()
            if lines:
                with suppress(IrisDeskError):
                    with self._store.write() as db:
                        audit.add(db, lines)
                    with self._adding:
                        del self._pending[: len(lines)]
