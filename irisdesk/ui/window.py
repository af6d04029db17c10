"""The main window. It shows the entrance, an open station, or the inspector alone."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from irisdesk.ui import dialogs, workers
from irisdesk.ui.about import app_icon
from irisdesk.ui.access.entrance import Entrance
from irisdesk.ui.preferences import Preferences
from irisdesk.ui.screen import Stack
from irisdesk.ui.text import tr
from irisdesk.ui.top_bar import TopBar
from irisdesk.ui.widgets import Button, column, panel, shortcut
from irisdesk.ui.workers import Lane, Requests

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer
    from irisdesk.station.station import Station
    from irisdesk.ui.desk import Desk


class MainWindow(Stack):
    def __init__(self, gallery: Path) -> None:
        super().__init__()
        self.setWindowTitle("IrisDesk")
        self.setWindowIcon(app_icon())
        self.resize(1366, 720)
        self.preferences, self.entrance = Preferences(self), Entrance(gallery)
        self.desk: Desk | None = None
        self._closing: list[Station] = []
        self._writes, self._may_close = Requests(self, Lane.WRITES), False
        self.entrance.opened.connect(self.enter)
        self.entrance.demo_opened.connect(lambda station: self.enter(station, demo=True))
        self.entrance.inspector_opened.connect(self._inspect)
        self.entrance.unlocked.connect(self._unlock)
        self.entrance.sign_out_asked.connect(self.sign_out)
        shortcut(self, "Ctrl+Q", self.close)
        self.turn_to(self.entrance)

    @property
    def locked(self) -> bool:
        return self.desk is not None and self.currentWidget() is self.entrance

    def enter(self, station: "Station", demo: bool = False) -> None:
        from irisdesk.ui.desk import Desk

        self.desk = Desk(station, self.preferences, demo)
        self.desk.lock_asked.connect(self.lock)
        self.desk.sign_out_asked.connect(self.sign_out)
        self.desk.restore_asked.connect(self._restore)
        self.turn_to(self.desk)
        station.start_housekeeping()  # last, as it competes for the interpreter

    def lock(self) -> None:
        """The station stays open behind the lock, and so does an enrollment in progress."""
        if not self.desk or self.locked:
            return
        from irisdesk.station.demo import DEMO_PASSWORD

        self._close_dialogs()
        hints = [tr("Type your password to go on.")]
        if self.desk.enroll.in_progress:
            hints.append(tr("The enrollment in progress is kept."))
        if self.desk.demo:
            hints.append(tr("The demo's password is: {password}").format(password=DEMO_PASSWORD))
        self.entrance.tagline.setText(f"{self.desk.bar.name.text()}\n{self.desk.bar.count.text()}")
        self.entrance.lock(self.desk.station, " ".join(hints))
        self.turn_to(self.entrance)

    def sign_out(self) -> None:
        self._if_willing(tr("Sign out"), self._leave)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk and self.desk.unfinished and not self._may_close:
            event.ignore()
            self._if_willing(tr("Close IrisDesk"), self._close_anyway)

    def shut_down(self) -> None:
        """Wait for what is being written, and close the gallery."""
        self.hide()
        while self.desk or not workers.idle():
            self._leave()
            workers.finish()
            QApplication.processEvents()  # which may hand over a station that was still opening
        while self._closing:
            self._closing.pop().close()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _unlock(self) -> None:
        if self.desk:
            self.turn_to(self.desk)
            self.desk.idle.touch()

    def _if_willing(self, verb: str, then: Callable[[], object]) -> None:
        if self.desk and self.desk.unfinished:
            dialogs.ask(self, f"{verb}?", self.desk.unfinished, verb, then)
        else:
            then()

    def _restore(self, backup: Path) -> None:
        def begin() -> None:
            self._leave()
            self.entrance.restore(backup)

        if self.desk and self.desk.demo:
            dialogs.tell(self, tr("Not in the demo"), tr("Leave the demo to restore a backup."))
        else:
            self._if_willing(tr("Sign out"), begin)

    def _leave(self) -> None:
        desk, self.desk = self.desk, None
        if desk:
            self.entrance.start()
            self._back_to_entrance(desk)
            desk.stop()
            self._closing.append(desk.station)
            self._close_when_unused()

    def _close_when_unused(self) -> None:
        if not workers.idle():
            QTimer.singleShot(20, self, self._close_when_unused)
        elif self._closing:
            self._writes.run(self._closing.pop().close)

    def _inspect(self, recognizer: "Recognizer") -> None:
        from irisdesk.ui.inspect.workspace import InspectWorkspace

        bar, workspace = TopBar(), InspectWorkspace(recognizer, None)
        bar.count.setText(tr("Inspector, with no gallery open"))
        layout = column(bar, gap=0)
        layout.addWidget(workspace, 1)
        page = panel(layout)
        page.setFocusProxy(workspace)
        bar.tools.addWidget(
            Button(tr("Back to sign-in"), lambda: self._back_to_entrance(page), "login", "quiet")
        )
        self.turn_to(page)

    def _back_to_entrance(self, page: QWidget) -> None:
        self.turn_to(self.entrance)
        self.removeWidget(page)
        page.deleteLater()

    def _close_dialogs(self) -> None:
        """A dialog may show someone's details, and would stay in front of the lock."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.findChildren(QDialog):
            dialog.done(QDialog.DialogCode.Rejected)
