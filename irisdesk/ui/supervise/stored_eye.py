"""One of a person's eyes as the gallery holds it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Light
from irisdesk.domain.people import Capture, Eye, PersonDetail
from irisdesk.station.station import Station
from irisdesk.ui.eye.strip import StripView
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.supervise.page import minute
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, EmptyState, Label, column, row
from irisdesk.ui.workers import Requests


def eye_title(eye: Eye) -> str:
    return {
        Eye.LEFT: tr("Left eye"),
        Eye.RIGHT: tr("Right eye"),
        Eye.FIRST: tr("First eye"),
        Eye.SECOND: tr("Second eye"),
    }[eye]


def eyes_of(detail: PersonDetail) -> list[Eye]:
    """The two eyes to show, whether or not each has a capture."""
    stored = {capture.eye for capture in detail.captures}
    pair = (Eye.FIRST, Eye.SECOND) if stored & {Eye.FIRST, Eye.SECOND} else (Eye.LEFT, Eye.RIGHT)
    shown = sorted(stored | set(pair), key=lambda eye: eye not in stored)[:2]
    return [eye for eye in Eye if eye in shown]


class StoredEye(QWidget):
    shown = Signal()
    """`analysis` has changed."""

    def __init__(self, station: Station) -> None:
        super().__init__()
        self.analysis: Analysis | None = None
        self._station, self._requests = station, Requests(self)
        self._captures: list[Capture] = []
        self._place = 0
        self.title, self.caption = Label(role="strong"), Label(role="caption", wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title.setFixedHeight(44)
        self.caption.setFixedHeight(50)  # so that two eyes side by side stay level
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.picture, self.strip = EyeView(zoomable=True), StripView()
        self.next = Button(tr("Next capture"), lambda: self._show(self._place + 1), "chevron-right")
        corner = column(STRETCH, row(STRETCH, self.next))  # on the picture, as the title needs its whole line
        corner.setContentsMargins(6, 6, 6, 6)
        self.picture.setLayout(corner)
        self.absent = EmptyState("eye-off-outline", tr("Not captured"))
        self._states = QStackedWidget()
        self._states.addWidget(self.picture)
        self._states.addWidget(self.absent)
        layout = column(self.title, self._states, self.strip, self.caption, gap=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.clear()

    def set(self, title: str, detail: PersonDetail, eye: Eye, flagged_first: bool = False) -> None:
        self.clear()
        self.title.setText(title)
        self._captures = [capture for capture in detail.captures if capture.eye is eye]
        if flagged_first:
            self._captures.sort(key=lambda capture: not capture.flagged)
        self.next.setVisible(len(self._captures) > 1)
        if self._captures:
            self._show(0)
        else:
            self.absent.hint.setText(detail.exceptions.get(eye.side, "")[:200])
            self._states.setCurrentWidget(self.absent)

    def clear(self) -> None:
        self._requests.cancel()
        self._captures = []
        self.title.clear()
        self.caption.clear()
        self.next.hide()
        self.absent.hint.clear()
        self._states.setCurrentWidget(self.picture)
        self._draw(None)

    def _show(self, place: int) -> None:
        self._place = place % len(self._captures)
        capture, station = self._captures[self._place], self._station
        self.next.relabel(
            tr("{n} of {all}").format(n=self._place + 1, all=len(self._captures)), "chevron-right"
        )
        self.next.setAccessibleName(tr("Next capture"))
        facts = [
            tr("Quality {score:.0f}").format(score=capture.quality),
            tr("flagged") if capture.flagged else "",
            tr("visible light") if capture.light is Light.VISIBLE else "",
            minute(capture.taken_at),
            capture.station,
            capture.camera,
        ]
        self.caption.setText(" · ".join(filter(None, facts)))
        self._draw(None)
        self._requests.run(
            lambda: station.analysis_of(capture), self._draw, lambda error: self.caption.setText(str(error))
        )

    def _draw(self, analysis: Analysis | None) -> None:
        self.analysis = analysis
        if analysis:
            self.picture.set(analysis, close_up=True)
        else:
            self.picture.clear()
        self.strip.set(analysis.strip if analysis else None)
        self.shown.emit()
