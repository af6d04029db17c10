"""The foot of the workspace: the one long job that is running, and how the last action ended."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from irisdesk.domain.errors import CancelledError, IrisDeskError
from irisdesk.domain.job import Job
from irisdesk.ui import workers
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Label, column, panel, row

Report = str | Callable[[Any], object]
"""What to say on success, or a function that takes the result and says it."""


class Activity(QWidget):
    changed = Signal()
    """An action has ended. Even one that failed or was stopped may have changed the gallery."""

    def __init__(self) -> None:
        super().__init__()
        self._job, self._writes = workers.Job(self), workers.Requests(self, workers.Lane.WRITES)
        self._stop = threading.Event()
        self._waiting: list[Callable[[], object]] = []
        self.banner, self._label, self._bar = Banner(), Label(role="strong"), QProgressBar()
        self.banner.line.setContentsMargins(12, 4, 4, 4)
        self.banner.line.addWidget(Button(tr("Dismiss"), self.clear, "close", "quiet", icon_only=True))
        self._bar.setAccessibleName(tr("Progress"))
        self.stop_button = Button(tr("Stop"), self._request_stop, "stop")
        self._running = panel(row(self._label, self._bar, self.stop_button))
        self._running.hide()
        self._job.progressed.connect(self._show_progress)
        self.setLayout(column(self.banner, self._running))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._job.busy

    def write(self, action: Callable[[], Any], report: Report) -> None:
        """A short change."""
        self.clear()
        self._writes.run(action, lambda result: self.succeed(report, result), self._failed)

    def start(self, label: str, action: Callable[[Job], Any], report: Report) -> None:
        """A long job, which goes on while other pages are used."""
        if self.busy:
            self.say(Tone.WARNING, tr("Another job is running."), tr("Wait for it to end, or stop it."))
            return
        self._stop.clear()
        self._label.setText(label)
        self._bar.setRange(0, 0)
        self.stop_button.setEnabled(True)
        self._running.show()
        stopped = self._stop.is_set
        self._job.start(
            lambda progress: action(Job(progress, stopped)),
            lambda result: self.succeed(report, result),
            self._failed,
        )
        self.clear()

    def in_view(self, show: Callable[[Any], object]) -> Report:
        """A report that opens a dialog. It waits for the workspace, so that it never shows over the lock."""

        def report(result: object) -> None:
            self._waiting.append(lambda: show(result))
            self.show_waiting()

        return report

    def show_waiting(self) -> None:
        while self._waiting and (workspace := self.parentWidget()) and workspace.isVisible():
            self._waiting.pop(0)()

    def succeed(self, report: Report, result: object = None) -> None:
        if isinstance(report, str):
            self.say(Tone.GOOD, report)
        else:
            report(result)
        self._fit()
        self.changed.emit()

    def say(self, tone: Tone, title: str, detail: str = "") -> None:
        self.banner.say(tone, title, detail)
        self._fit()

    def fail(self, error: IrisDeskError) -> None:
        self.say(Tone.INFO if isinstance(error, CancelledError) else Tone.BAD, str(error))

    def clear(self) -> None:
        self.banner.clear()
        self._fit()

    def _failed(self, error: IrisDeskError) -> None:
        self.fail(error)
        self.changed.emit()

    def _fit(self) -> None:
        self._running.setVisible(self.busy)
        self.setVisible(self.busy or self.banner.tone is not None)

    def _request_stop(self) -> None:
        self._stop.set()
        self.stop_button.setEnabled(False)

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(1000 * done // max(total, 1))
