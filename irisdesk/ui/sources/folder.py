"""A watched folder as a source. It is polled, since change notices are unreliable on network shares."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Side
from irisdesk.station.kiosk.watched_folder import SavedFile, WatchedFolder
from irisdesk.ui.sources.source import Source, Trouble
from irisdesk.ui.text import tr
from irisdesk.ui.workers import Requests


class Folder(Source):
    def __init__(self, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._path = path
        self._watch: WatchedFolder | None = None
        self._looks = Requests(self)
        self._timer = QTimer(self, interval=300)
        self._timer.timeout.connect(self._look)

    def begin_step(self, side: Side) -> None:
        self.end_step()
        self._timer.start()
        self._look()

    def end_step(self) -> None:
        self._timer.stop()
        self._looks.cancel()
        self._watch = None

    def _look(self) -> None:
        if self._looks.busy:
            return
        if self._watch:
            self._looks.run(self._watch.next_arrival, self._looked, self._lost)
        else:
            self._looks.run(lambda: WatchedFolder(self._path), self._began, self._lost)

    def _began(self, watch: WatchedFolder) -> None:
        self._watch = watch
        self.troubled.emit(None)

    def _looked(self, file: SavedFile | None) -> None:
        if file:
            self.arrived.emit(file)

    def _lost(self, error: IrisDeskError) -> None:
        self._watch = None
        self.troubled.emit(Trouble(tr("The scanner's folder is out of reach"), str(error)))
