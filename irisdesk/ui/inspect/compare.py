"""Compare: any two images, aligned, with their agreement, the score against rotation, and the decision."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Outcome
from irisdesk.domain.errors import IrisDeskError
from irisdesk.formats.images import SUFFIXES, read_image
from irisdesk.inspection.pairs import Pair, judge_pair
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.recognition.score import DEGREES_PER_SHIFT, WIDE_SHIFT
from irisdesk.ui import theme
from irisdesk.ui.dialogs import choose_file
from irisdesk.ui.eye.comparison import ComparisonView
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.inspect.looks import PathLabel
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Label, column, panel, row
from irisdesk.ui.workers import Requests


class RotationPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pair: Pair | None = None
        self.setAccessibleName(tr("Score against rotation"))
        self.setMinimumHeight(110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set(self, pair: Pair | None) -> None:
        self.pair = pair
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(0, 0, 0, -20)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("sunken"))
            painter.drawRoundedRect(area, 4, 4)
            if self.pair and self.pair.by_rotation:
                self._paint_curve(painter, area, self.pair)

    def _paint_curve(self, painter: QPainter, area: QRectF, pair: Pair) -> None:
        scores = [each.score for each in pair.by_rotation]
        top, bottom = 1.2 * max(pair.threshold, *scores), min(0, *scores) - 0.03

        def at(degrees: float, score: float) -> QPointF:
            down = (top - score) / (top - bottom)
            return QPointF(
                area.center().x() + area.width() * degrees / 360, area.top() + area.height() * down
            )

        reach = WIDE_SHIFT * DEGREES_PER_SHIFT
        painter.fillRect(QRectF(at(-reach, top), at(reach, bottom)), theme.color("accent_soft"))
        font = painter.font()
        font.setPixelSize(12)
        painter.setFont(font)
        painter.setPen(QPen(theme.color("muted"), 1, Qt.PenStyle.DashLine))
        painter.drawLine(at(-180, pair.threshold), at(180, pair.threshold))
        painter.drawText(
            at(-176, pair.threshold) - QPointF(0, 5), tr("threshold {:.3f}").format(pair.threshold)
        )
        for degrees in range(-135, 136, 45):
            tick = QRectF(at(degrees, 0).x() - 30, area.bottom(), 60, 20)
            painter.drawText(tick, Qt.AlignmentFlag.AlignCenter, f"{degrees}°")
        painter.setPen(QPen(theme.color("accent"), 2))
        painter.drawPolyline([at(each.degrees, each.score) for each in pair.by_rotation])


class Slot(QWidget):
    """One of the two images."""

    changed = Signal()

    def __init__(self, letter: str, session: Session, recognizer: Recognizer) -> None:
        super().__init__()
        self.analysis: Analysis | None = None
        self.trouble = ""
        self.picked = False
        self._session, self._recognizer, self._requests = session, recognizer, Requests(self)
        self.view, self.name = EyeView(zoomable=True), PathLabel("body")
        self.take = Button(tr("Use selected"), self._take, kind="quiet")
        header = row(
            Label(letter, "heading"), self.take, Button(tr("File…"), self._choose, kind="quiet"), gap=8
        )
        header.insertWidget(1, self.name, 1)
        self.setLayout(column(header, self.view, gap=2))
        session.collection_changed.connect(self._forget)

    def open_file(self, path: Path) -> None:
        self.picked = True
        self._open(path.name, lambda: self._recognizer.analyze(read_image(path)))

    def open_item(self, index: int) -> None:
        read = self._session.reader(index)
        self._open(self._session.ranking.findings[index].item.name, lambda: read().analysis)

    def _forget(self) -> None:
        self._requests.cancel()
        self.picked = False
        self.name.clear()
        self._show(None)

    def _take(self) -> None:
        if self._session.current is not None:
            self.picked = True
            self.open_item(self._session.current)

    def _choose(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        choose_file(self, tr("Choose an image"), self.open_file, f"{tr('Images')} ({patterns})")

    def _open(self, name: str, analyze: Callable[[], Analysis]) -> None:
        self.name.setText(name)
        self._show(None)
        self._requests.run(analyze, self._show, self._fail)

    def _fail(self, error: IrisDeskError) -> None:
        self._show(None, f"{self.name.text()}: {error}")

    def _show(self, analysis: Analysis | None, trouble: str = "") -> None:
        self.analysis, self.trouble = analysis, trouble
        self.view.clear()
        if analysis:
            self.view.set(analysis, close_up=True)
            self.trouble = (
                "" if analysis.readable else f"{self.name.text()}: {tr(analysis.quality.reason or '')}"
            )
        self.changed.emit()


class ComparePage(QWidget):
    def __init__(self, session: Session, recognizer: Recognizer) -> None:
        super().__init__()
        self._session, self._recognizer, self._requests = session, recognizer, Requests(self)
        self.first, self.second = Slot("A", session, recognizer), Slot("B", session, recognizer)
        self.decision, self.plot = Banner("title"), RotationPlot()
        self.strips = ComparisonView(tr("A, turned into line"), "B")
        caption = Label(tr("Score against rotation. The station searches the shaded range."), "caption")
        left = panel(column(self.first, self.second, gap=4))
        left.setFixedWidth(520)
        self.setLayout(
            row(left, column(self.decision, self.strips, column(caption, self.plot, gap=2), gap=8), gap=20)
        )
        for slot in (self.first, self.second):
            slot.changed.connect(self._compare)
        self._compare()

    def showEvent(self, event: QShowEvent) -> None:
        """Until the user picks A, it is the selected image, and B the best other image of its eye."""
        finding = self._session.finding
        for slot in (self.first, self.second):
            slot.take.setEnabled(finding is not None)
        if finding and not self.first.picked:
            self.first.open_item(finding.item.index)
            if finding.same_eye and not self.second.picked:
                self.second.open_item(finding.same_eye.best)

    def _compare(self) -> None:
        self._requests.cancel()
        self.strips.clear()
        self.plot.set(None)
        first, second, calibration = self.first.analysis, self.second.analysis, self._recognizer.calibration
        if trouble := " ".join(filter(None, (self.first.trouble, self.second.trouble))):
            self.decision.say(Tone.WARNING, tr("Could not read"), trouble)
        else:
            self.decision.say(
                Tone.INFO, tr("Choose two images"), tr("Use the one selected under Find, or any file.")
            )
        if first and second:
            self._requests.run(lambda: judge_pair(first, second, calibration), self._show, self.decision.fail)
            if first.strip and first.template and second.strip and second.template:
                self.strips.set((first.strip, first.template), (second.strip, second.template))

    def _show(self, pair: Pair) -> None:
        self.plot.set(pair)
        if pair.comparison and pair.outcome is not Outcome.UNREADABLE:
            detail = tr(
                "Score {score:.3f} at {degrees:.0f}°. A one-to-one check needs {threshold:.3f}."
            ).format(score=pair.comparison.score, degrees=pair.comparison.degrees, threshold=pair.threshold)
            matched = pair.outcome is Outcome.MATCH
            self.decision.say(
                Tone.GOOD if matched else Tone.BAD, tr("Match") if matched else tr("No match"), detail
            )
