"""Work off the UI thread. Every request carries an id, so a late result is dropped and never shown.

A job is a plain function that touches no widget. Its callbacks run on the UI thread. An IrisDeskError goes to
`failed`. Anything else is a bug: it goes to `sys.excepthook`, and `failed` hears too, so the screen recovers.
"""

import itertools
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from enum import Enum
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from irisdesk.domain.errors import IrisDeskError
from irisdesk.ui.text import tr

Done = Callable[[Any], object]
Failed = Callable[[IrisDeskError], object]


class Lane(Enum):
    FRAMES = "frames"
    """The running request finishes and reports; of those that wait, the newest wins."""
    SEARCH = "search"
    """Inference, searches and reads. A new request replaces the one before, whose result is dropped."""
    WRITES = "writes"
    """Every request runs, in order, and reports unless it was cancelled."""
    JOBS = "jobs"
    """Long work. A new request replaces the one before. See `Job` for progress."""


_THREADS = {Lane.FRAMES: 1, Lane.SEARCH: 2, Lane.WRITES: 1, Lane.JOBS: 4}
_pools = {lane: ThreadPoolExecutor(threads, f"irisdesk-{lane.value}") for lane, threads in _THREADS.items()}
_ids = itertools.count(1)
_unfinished: set[Future] = set()
_stops: set[threading.Event] = set()


class _Courier(QObject):
    """Carries calls to the UI thread. It outlives every widget, so a worker never signals a dead object."""

    call = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.call.connect(self._make, Qt.ConnectionType.QueuedConnection)

    def _make(self, call: Callable[[], object]) -> None:
        call()


_courier = _Courier()


@dataclass(frozen=True)
class _Request:
    future: Future
    done: Done | None
    failed: Failed | None


class Requests(QObject):
    """One widget's requests of one kind. Nothing is reported after `cancel`, or once the owner is deleted."""

    def __init__(self, owner: QObject, lane: Lane = Lane.SEARCH) -> None:
        super().__init__(owner)
        self._lane = lane
        self._live: dict[int, _Request] = {}

    @property
    def busy(self) -> bool:
        return bool(self._live)

    def run(self, job: Callable[[], Any], done: Done | None = None, failed: Failed | None = None) -> int:
        """Returns the request's id. Without `failed`, an IrisDeskError is shown in a dialog."""
        if self._lane is Lane.FRAMES:
            self._live = {key: each for key, each in self._live.items() if not each.future.cancel()}
        elif self._lane is not Lane.WRITES:
            self.cancel()
        request_id, future = next(_ids), _pools[self._lane].submit(job)
        self._live[request_id] = _Request(future, done, failed)
        _unfinished.add(future)
        future.add_done_callback(lambda ended: _courier.call.emit(lambda: self._report(request_id, ended)))
        return request_id

    def cancel(self) -> None:
        """Drop every outstanding result. A write that was asked for still happens."""
        if self._lane is not Lane.WRITES:
            for request in self._live.values():
                request.future.cancel()
        self._live.clear()

    def _report(self, request_id: int, future: Future) -> None:
        _unfinished.discard(future)
        request = self._live.pop(request_id, None)
        error = None if future.cancelled() else future.exception()
        if error and not isinstance(error, IrisDeskError | Cancelled):
            sys.excepthook(type(error), error, error.__traceback__)
        if request is None or not shiboken6.isValid(self) or isinstance(error, Cancelled):
            return
        if error is None:
            if request.done:
                request.done(future.result())
        elif request.failed:
            unexpected = IrisDeskError(tr("An unexpected error stopped this. Try again."))
            request.failed(error if isinstance(error, IrisDeskError) else unexpected)
        elif isinstance(error, IrisDeskError):
            sys.excepthook(type(error), error, None)


class Cancelled(Exception):
    """Unwinds a job that is no longer wanted."""


class Progress:
    """A long job's line to the window. Each call raises `Cancelled` once the job is no longer wanted."""

    def __init__(self, job: "Job", stop: threading.Event) -> None:
        self._job, self._stop = job, stop
        self._last_report = 0.0

    def __call__(self, done: int, total: int) -> None:
        self.check()
        if done >= total or time.monotonic() - self._last_report > 0.05:
            self._last_report = time.monotonic()
            self._send(lambda: self._job.progressed.emit(done, total))

    def produce(self, item: object) -> None:
        """Hand over a partial result."""
        self.check()
        self._send(lambda: self._job.produced.emit(item))

    def check(self) -> None:
        if self._stop.is_set():
            raise Cancelled

    def _send(self, emit: Callable[[], None]) -> None:
        def deliver() -> None:
            if not self._stop.is_set() and shiboken6.isValid(self._job):
                emit()

        _courier.call.emit(deliver)


class Job(QObject):
    """Long work with progress and cancel. Starting again, or deleting the owner, cancels the run before."""

    progressed = Signal(int, int)
    produced = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._requests = Requests(self, Lane.JOBS)
        self._stop = threading.Event()

    @property
    def busy(self) -> bool:
        return self._requests.busy

    def start(
        self, job: Callable[[Progress], Any], done: Done | None = None, failed: Failed | None = None
    ) -> None:
        self.cancel()
        stop = self._stop = threading.Event()
        _stops.add(stop)
        self.destroyed.connect(lambda: stop.set())
        progress = Progress(self, stop)

        def work() -> object:
            try:
                return job(progress)
            finally:
                _stops.discard(stop)

        self._requests.run(work, done, failed)

    def cancel(self) -> None:
        self._stop.set()
        self._requests.cancel()


def idle() -> bool:
    """Whether every request has ended and been reported."""
    return not _unfinished


def finish() -> None:
    """Cancel the long jobs and wait for the rest, as before closing a gallery."""
    for stop in list(_stops):
        stop.set()
    wait([future for future in _unfinished if not future.cancelled()])
