"""What enrolling and identifying share: a header, a stack of screens, and a way back to ready."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from irisdesk.station.kiosk import watched_folder
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.kiosk.capture import CaptureScreen
from irisdesk.ui.kiosk.confirm import ConfirmScreen
from irisdesk.ui.screen import KeyButton, Stack
from irisdesk.ui.sounds import Sound
from irisdesk.ui.sources.feed import Feed, Picture
from irisdesk.ui.text import tr
from irisdesk.ui.theme import MARGIN
from irisdesk.ui.widgets import STRETCH, Label, column, elided, row
from irisdesk.ui.workers import Lane, Requests


class KioskPage(QWidget):
    sounded = Signal(object)
    """A `Sound`."""
    concluded = Signal()
    """Someone was enrolled, held or searched for."""

    def __init__(self, station: Station, feed: Feed, header: QWidget, flags_poor: bool) -> None:
        super().__init__()
        self._station = station
        self._requests, self._chores = Requests(self), Requests(self, Lane.WRITES)
        self._files: list[watched_folder.SavedFile] = []
        self.capture = CaptureScreen(feed)
        self.confirm = ConfirmScreen(feed.recognizer, flags_poor)
        self.screens, self.subject = Stack(), Label(role="strong")
        self.cancel = KeyButton(tr("Cancel"), self._cancel, "Esc", kind="quiet")
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)
        layout = column(row(header, STRETCH, self.subject, self.cancel), gap=8)
        layout.addWidget(self.screens, 1)
        layout.setContentsMargins(MARGIN, 8, MARGIN, 16)
        self.setLayout(layout)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.screens)
        self.capture.captured.connect(self._captured)

    def reset(self) -> None:
        """Be ready for the next person, with nothing of the last on screen or on its way there."""
        self._requests.cancel()
        self._files = []
        self.capture.end()
        self.confirm.clear()
        self.subject.clear()

    def open_file(self, path: Path) -> None:
        if self.capture.isVisible():
            self.capture.open_file(path)
        else:
            dialogs.tell(self, tr("Not at this step"), tr("Drop the picture when an eye is asked for."))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.open_file(paths[0])
        else:
            dialogs.tell(
                self, tr("One picture at a time"), tr("Each eye is checked by itself, so drop one file.")
            )

    def _name_subject(self, text: str) -> None:
        self.subject.setText(elided(self.subject, text, 360))

    def _cancel(self) -> None:
        self.reset()

    def _offer(self, picture: Picture) -> None:
        raise NotImplementedError

    def _captured(self, picture: Picture) -> None:
        if picture.to_remove:
            self._files.append(picture.to_remove)
        self._offer(picture)

    def _conclude(self, success: bool) -> None:
        files, self._files = self._files, []
        if files:
            self._chores.run(lambda: watched_folder.remove(files))
        self.sounded.emit(Sound.SUCCESS if success else Sound.ATTENTION)
        self.concluded.emit()
