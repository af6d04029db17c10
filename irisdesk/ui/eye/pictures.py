"""Turn arrays and ellipses into what Qt paints."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Ellipse
from irisdesk.ui import theme

_LARGEST_LAYER = 1200
_SHADOW = QColor(0, 0, 0, 110)


@dataclass(frozen=True, eq=False)
class Layer:
    """A map over the eye: grey, or in one colour that is as strong as the map's value."""

    patch: Patch
    color: str | None = None
    """A token of the theme."""
    opacity: float = 1.0

    @property
    def area(self) -> QRectF:
        patch = self.patch
        height, width = patch.pixels.shape
        return QRectF(
            patch.left - patch.step / 2, patch.top - patch.step / 2, width * patch.step, height * patch.step
        )

    @cached_property
    def picture(self) -> QImage:
        stride = math.ceil(max(self.patch.pixels.shape) / _LARGEST_LAYER)
        pixels = self.patch.pixels[::stride, ::stride]
        if self.color is None:
            return to_picture(np.dstack([pixels, pixels, pixels, np.full_like(pixels, 255 * self.opacity)]))
        return tinted(pixels, self.color, self.opacity)


@dataclass(frozen=True)
class Outline:
    ellipse: Ellipse
    color: str
    """A token of the theme."""
    dashed: bool = False
    width: float = 2.0


def to_picture(pixels: np.ndarray) -> QImage:
    """A copy of grey, RGB or RGBA pixels."""
    pixels = np.ascontiguousarray(np.atleast_3d(pixels))
    formats = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_RGB888}
    height, width, channels = pixels.shape
    layout = formats.get(channels, QImage.Format.Format_RGBA8888)
    return QImage(pixels.data, width, height, width * channels, layout).copy()


def tinted(strength: np.ndarray, color: str, opacity: float) -> QImage:
    """One colour, as opaque as an 8-bit map is bright."""
    tint = theme.color(color)
    shades = np.empty((256, 4), np.uint8)
    shades[:, :3] = tint.red(), tint.green(), tint.blue()
    shades[:, 3] = opacity * np.arange(256)
    return to_picture(shades.take(strength, axis=0))


def ellipse_path(ellipse: Ellipse) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), ellipse.rx, ellipse.ry)
    return QTransform().translate(ellipse.x, ellipse.y).rotateRadians(ellipse.angle).map(path)


def draw_outline(painter: QPainter, outline: Outline, to_widget: QTransform) -> None:
    """A dark edge keeps the line visible on bright skin."""
    path = to_widget.map(ellipse_path(outline.ellipse))
    if outline.dashed:
        painter.strokePath(path, QPen(_SHADOW, outline.width))
    else:
        painter.strokePath(path, QPen(_SHADOW, outline.width + 1.5))
    style = Qt.PenStyle.DashLine if outline.dashed else Qt.PenStyle.SolidLine
    painter.strokePath(path, QPen(theme.color(outline.color), outline.width, style))


def draw_ring(painter: QPainter, centre: QPointF, radius: float) -> None:
    """The mark for a linked spot, and for the brush."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(theme.color("stage"), 4), QPen(theme.color("on_stage"), 2)):
        painter.setPen(pen)
        painter.drawEllipse(centre, radius, radius)
