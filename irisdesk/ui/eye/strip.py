"""Bands that run once round the iris: the strip, and maps on the same grid."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, Strip
from irisdesk.ui import theme
from irisdesk.ui.eye.pictures import draw_ring, tinted, to_picture
from irisdesk.ui.text import tr


class Band(QWidget):
    """Pictures stretched over the strip's shape, one on top of the other."""

    pointed = Signal(object)
    """The strip's (column, row) under the pointer, or None once it has left."""

    def __init__(self, name: str, smooth: bool = True) -> None:
        super().__init__()
        self.pictures: tuple[QImage, ...] = ()
        self.spot: tuple[float, float] | None = None
        self._smooth = smooth
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumSize(STRIP_WIDTH // 2, STRIP_HEIGHT // 2)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return QSize(STRIP_WIDTH, STRIP_HEIGHT)

    def heightForWidth(self, width: int) -> int:
        return min(width * STRIP_HEIGHT // STRIP_WIDTH, 2 * STRIP_HEIGHT)

    def set_pictures(self, *pictures: QImage) -> None:
        self.pictures = pictures
        self.update()

    def set_spot(self, spot: tuple[float, float] | None) -> None:
        self.spot = spot
        self.update()

    def clear(self) -> None:
        self.spot = None
        self.set_pictures()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self._area()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
            stage = QPainterPath()
            stage.addRoundedRect(area, 4, 4)
            painter.fillPath(stage, theme.color("stage" if self.pictures else "sunken"))
            painter.setClipPath(stage)
            for picture in self.pictures:
                painter.drawImage(area, picture)
            if self.spot and self.pictures:
                across, down = (self.spot[0] + 0.5) / STRIP_WIDTH, (self.spot[1] + 0.5) / STRIP_HEIGHT
                draw_ring(painter, QPointF(across * area.width(), area.top() + down * area.height()), 6)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        area, point = self._area(), event.position()
        column = point.x() / area.width() * STRIP_WIDTH - 0.5
        row = (point.y() - area.top()) / area.height() * STRIP_HEIGHT - 0.5
        self.pointed.emit((column, row) if self.pictures and area.contains(point) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _area(self) -> QRectF:
        height = min(self.height(), self.heightForWidth(self.width()))
        return QRectF(0, (self.height() - height) // 2, self.width(), height)


class StripView(Band):
    """The equalized strip, tinted where it is masked. With `raw`, the strip as it was sampled."""

    def __init__(self, raw: bool = False) -> None:
        super().__init__(tr("The iris, unwrapped"))
        self.strip: Strip | None = None
        self._raw = raw

    def set(self, strip: Strip | None) -> None:
        self.strip = strip
        if strip is None:
            self.set_pictures()
        elif self._raw:
            self.set_pictures(to_picture(strip.pixels))
        else:
            hidden = np.where(strip.mask, 0, 255).astype(np.uint8)
            self.set_pictures(
                to_picture(strip.equalized), tinted(hidden, "stage", 0.6), tinted(hidden, "masked", 0.4)
            )

    def clear(self) -> None:
        self.strip = None
        super().clear()
