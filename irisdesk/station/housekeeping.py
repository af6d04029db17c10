"""What an open window does by itself: get ready to search, and keep backups."""

import logging
import threading
from contextlib import suppress

from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.job import Job
from irisdesk.station.backups import back_up_if_due
from irisdesk.station.desk import Desk
from irisdesk.station.loading import load_matcher
from irisdesk.station.models import Models

ROUND_SECONDS = 60


class Housekeeping:
    def __init__(self) -> None:
        self.ready = False
        """Whether the templates are in memory, so that a search starts at once."""
        self.reencoding: tuple[int, int] | None = None
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, desk: Desk) -> None:
        """Starting again hands the work to another account."""
        self._desk = desk
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="housekeeping", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        self._round(back_up=False)
        while not self._stopping.wait(ROUND_SECONDS):
            self._round(back_up=True)

    def _round(self, back_up: bool) -> None:
        """A fault of the disk is met again, and reported, by whatever the operator does next."""
        job = Job(cancelled=self._stopping.is_set)
        try:
            with suppress(IrisDeskError):
                self._get_ready(job)
            if back_up:
                with suppress(IrisDeskError):
                    back_up_if_due(self._desk, job)
        except Exception:
            logging.getLogger(__name__).exception("Housekeeping failed")

    def _get_ready(self, job: Job) -> None:
        try:
            Models(self._desk).reencode(Job(self._note_progress, job.cancelled))
        finally:
            self.reencoding = None
        self._desk.engine.catch_up(self._desk.engine.recognizer, job)
        load_matcher()
        self.ready = True

    def _note_progress(self, done: int, total: int) -> None:
        self.reencoding = done, total
