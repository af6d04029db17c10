"""A picture of an eye, with its boundaries and its mask drawn over it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Patch, Segmentation
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.ui import theme
from irisdesk.ui.eye.pictures import Layer, Outline, draw_outline, draw_ring, ellipse_path, to_picture
from irisdesk.ui.text import tr

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_MASK_OPACITY = 0.35
_FEWEST_PIXELS_SHOWN = 24


class EyeView(QWidget):
    """Its cost follows its own size, not the picture's. If `zoomable`, the wheel zooms and a drag pans."""

    pointed = Signal(object)
    """The (x, y) in the image under the pointer, or None once it has left."""

    def __init__(self, zoomable: bool = False) -> None:
        super().__init__()
        self.image: EyeImage | None = None
        self.boundaries: Boundaries | None = None
        self.spot: tuple[float, float] | None = None
        self._zoomable = zoomable
        self._hidden: Layer | None = None
        self._clutter: Layer | None = None
        self._shows_boundaries = self._shows_mask = self._shows_clutter = True
        self._layers: Sequence[Layer] = ()
        self._outlines: Sequence[Outline] = ()
        self._region = QRectF()
        self._backdrop: tuple[QRect, int, QImage] | None = None
        self._panned_from: QPointF | None = None
        self.setAccessibleName(tr("Picture of the eye"))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if zoomable else Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(400, 300)

    def set(self, analysis: Analysis, close_up: bool = False) -> None:
        self.set_image(analysis.image)
        self.set_segmentation(analysis.segmentation)
        if close_up:
            self.close_up()

    def set_image(self, image: EyeImage | None) -> None:
        """Show the whole of a picture, with nothing over it."""
        self.image, self._backdrop, self.spot = image, None, None
        self.set_segmentation(None)
        self.set_layers()
        self.fit()

    def clear(self) -> None:
        self.set_image(None)

    def set_segmentation(self, segmentation: Segmentation | None) -> None:
        self.set_boundaries(segmentation.boundaries if segmentation else None)
        self.set_mask(segmentation.mask if segmentation else None)
        self.set_clutter(segmentation.clutter if segmentation else None)

    def set_boundaries(self, boundaries: Boundaries | None) -> None:
        self.boundaries = boundaries
        self.update()

    def set_mask(self, mask: Patch | None) -> None:
        self._hidden = (
            Layer(replace(mask, pixels=255 - mask.pixels), "masked", _MASK_OPACITY) if mask else None
        )
        self.update()

    def set_clutter(self, clutter: Patch | None) -> None:
        self._clutter = Layer(clutter, "masked", 0.6) if clutter else None
        self.update()

    def set_layers(self, layers: Sequence[Layer] = (), outlines: Sequence[Outline] = ()) -> None:
        """More maps, under the mask, and more outlines."""
        self._layers, self._outlines = layers, outlines
        self.update()

    def set_spot(self, spot: tuple[float, float] | None) -> None:
        self.spot = spot
        self.update()

    def show_parts(self, boundaries: bool = True, mask: bool = True, clutter: bool = True) -> None:
        self._shows_boundaries, self._shows_mask, self._shows_clutter = boundaries, mask, clutter
        self.update()

    def fit(self) -> None:
        self._region = self._whole()
        self.update()

    def close_up(self) -> None:
        """Fill the view with the iris and a little around it."""
        if self.boundaries:
            iris = self.boundaries.iris
            around = QRectF(iris.x - 1.5 * iris.r, iris.y - 1.25 * iris.r, 3 * iris.r, 2.5 * iris.r)
            self._look_at(around.intersected(self._whole()))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """`about` is the point of the image that stays where it is."""
        region, whole = self._region, self._whole()
        if self.image is None or min(region.width(), region.height()) / factor < _FEWEST_PIXELS_SHOWN:
            return
        size = region.size() / factor
        if size.width() >= whole.width() and size.height() >= whole.height():
            self.fit()
        else:
            about = region.center() if about is None else about
            self._look_at(QRectF(about + (region.topLeft() - about) / factor, size))

    @property
    def scale(self) -> float:
        """Widget pixels for each pixel of the image."""
        return max(1e-6, min(self.width() / self._region.width(), self.height() / self._region.height()))

    @property
    def to_widget(self) -> QTransform:
        centre = self._region.center()
        placed = QTransform().translate(self.width() / 2, self.height() / 2)
        return placed.scale(self.scale, self.scale).translate(-centre.x(), -centre.y())

    def to_image(self, position: QPointF) -> QPointF:
        return self.to_widget.inverted()[0].map(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            stage = QPainterPath()
            stage.addRoundedRect(QRectF(self.rect()), 8, 8)
            painter.fillPath(stage, theme.color("stage"))
            if self.image is None:
                return
            painter.setClipPath(stage)
            painter.save()
            painter.setTransform(self.to_widget)
            self._paint_image(painter, self.image)
            for layer in self._layers:
                painter.drawImage(layer.area, layer.picture)
            if self.boundaries:
                self._paint_masks(painter, self.boundaries.pupil, self.boundaries.iris)
            painter.restore()
            self._paint_marks(painter)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._zoomable:
            self.zoom(1.0015 ** event.angleDelta().y(), self.to_image(event.position()))
        event.setAccepted(self._zoomable)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._panned_from = self.to_image(event.position()) if self._zoomable else None
        event.setAccepted(self._zoomable)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_image(event.position())
        if self._panned_from is not None:
            self._look_at(self._region.translated(self._panned_from - point))
        else:
            self.pointed.emit((point.x(), point.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panned_from = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._zoomable and event.key() in ARROWS:
            self._look_at(self._region.translated(QPointF(*ARROWS[event.key()]) * (40 / self.scale)))
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _whole(self) -> QRectF:
        height, width = self.image.pixels.shape if self.image else (1, 1)
        return QRectF(-0.5, -0.5, width, height)

    def _look_at(self, region: QRectF) -> None:
        """The view's centre stays on the picture, so the picture can never be lost."""
        if not region.isEmpty() and self._whole().contains(region.center()):
            self._region = region
            self.update()

    def _paint_image(self, painter: QPainter, image: EyeImage) -> None:
        seen = self.to_widget.inverted()[0].mapRect(QRectF(self.rect())).adjusted(-1, -1, 2, 2)
        height, width = image.pixels.shape
        part = seen.toAlignedRect().intersected(QRect(0, 0, width, height))
        stride = max(1, math.floor(1 / (self.scale * self.devicePixelRatioF())))
        if self._backdrop is None or self._backdrop[:2] != (part, stride):
            pixels = image.pixels[
                part.top() : part.bottom() + 1 : stride, part.left() : part.right() + 1 : stride
            ]
            self._backdrop = part, stride, to_picture(pixels)
        picture = self._backdrop[2]
        corner = QPointF(part.left() - stride / 2, part.top() - stride / 2)
        painter.drawImage(QRectF(corner, picture.size().toSizeF() * stride), picture)

    def _paint_masks(self, painter: QPainter, pupil: Ellipse, iris: Ellipse) -> None:
        ring = ellipse_path(iris)
        ring.addPath(ellipse_path(pupil))
        painter.setClipPath(ring, Qt.ClipOperation.IntersectClip)
        for layer, shown in ((self._hidden, self._shows_mask), (self._clutter, self._shows_clutter)):
            if layer and shown:
                painter.drawImage(layer.area, layer.picture)

    def _paint_marks(self, painter: QPainter) -> None:
        outlines = list(self._outlines)
        if self.boundaries and self._shows_boundaries:
            outlines += [Outline(self.boundaries.iris, "iris"), Outline(self.boundaries.pupil, "pupil")]
        for outline in outlines:
            draw_outline(painter, outline, self.to_widget)
        if self.spot:
            draw_ring(painter, self.to_widget.map(QPointF(*self.spot)), 7)
