"""The quality measures, on demand."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from irisdesk.domain.quality import Measure, Quality
from irisdesk.ui import theme
from irisdesk.ui.text import tr

_LINE, _LIMITS_WIDTH = 18, 70


class MeasuresView(QWidget):
    """Painted rather than laid out, since it follows every live frame."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.measures: tuple[Measure, ...] = ()
        self.setAccessibleName(tr("Quality measures"))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        font = self.font()
        font.setPixelSize(13)
        self.setFont(font)
        self.move(12, 12)
        self.set(None)
        self.hide()

    def set(self, quality: Quality | None) -> None:
        self.measures = quality.measures if quality else ()
        # Measured with a wide stand-in for the value, so that the panel keeps still from frame to frame.
        lines = (f"{tr(measure.label)}  00000 {measure.unit}" for measure in self.measures)
        widest = max(map(self.fontMetrics().horizontalAdvance, lines), default=180)
        self.resize(QSize(44 + widest + _LIMITS_WIDTH, max(1, len(self.measures)) * _LINE + 20))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left, right = (
            Qt.AlignmentFlag.AlignVCenter | side
            for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color("stage"))
            painter.setOpacity(0.85)
            painter.drawRoundedRect(self.rect(), 8, 8)
            painter.setOpacity(1)
            painter.setPen(theme.color("on_stage"))
            if not self.measures:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("No eye to measure"))
            for index, measure in enumerate(self.measures):
                line = QRect(12, 10 + index * _LINE, self.width() - 24, _LINE)
                icon, token = ("check", "on_stage") if measure.ok else ("alert", "pupil")
                theme.icon(icon, token).paint(painter, QRect(line.x(), line.y() + 2, 14, 14))
                painter.setPen(theme.color(token))
                painter.drawText(line.adjusted(20, 0, 0, 0), left, tr(measure.label))
                painter.drawText(
                    line.adjusted(0, 0, -_LIMITS_WIDTH, 0),
                    right,
                    f"{measure.value:.3g} {measure.unit}".strip(),
                )
                painter.drawText(line, right, _limits(measure))


def _limits(measure: Measure) -> str:
    if measure.low is None:
        return "" if measure.high is None else f"≤ {measure.high:g}"
    return f"≥ {measure.low:g}" if measure.high is None else f"{measure.low:g}–{measure.high:g}"
