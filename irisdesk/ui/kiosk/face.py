"""A face as the operator sees it, with the wanted eye marked."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from irisdesk.domain.eye import Side
from irisdesk.ui import theme


class Face(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._side = Side.UNKNOWN
        self.setFixedSize(60, 64)

    def mark(self, side: Side) -> None:
        self._side = side
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.color("outline"), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawEllipse(QRectF(3, 2, 54, 60))
            painter.drawArc(QRectF(20, 37, 20, 13), 205 * 16, 130 * 16)
            for side, x in ((Side.RIGHT, 19), (Side.LEFT, 41)):
                wanted = self._side in (side, Side.UNKNOWN)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.color("accent" if wanted else "outline"))
                painter.drawEllipse(QPointF(x, 27), 3.5, 3.5)
                if wanted:
                    painter.setPen(QPen(theme.color("accent"), 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(QPointF(x, 27), 8, 8)
