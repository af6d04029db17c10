"""The eye view that answers the editor's mouse, touch and keys."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Ellipse
from irisdesk.ui import theme
from irisdesk.ui.eye.edits import Edit, Part, Point, handles, stretched
from irisdesk.ui.eye.pictures import draw_ring
from irisdesk.ui.eye.view import ARROWS, EyeView

_GRAB = 16
"""How near an outline a finger must land, in widget pixels."""
_BRUSH = 14
_UNDO_STEPS = 100
_PARTS: tuple[Part, Part] = ("pupil", "iris")
# What a key adds to rx, to ry and to the angle, in steps.
_RESHAPES = {"+": (1, 1, 0), "=": (1, 1, 0), "-": (-1, -1, 0), "]": (1, 0, 0), "[": (-1, 0, 0)}
_RESHAPES |= {".": (0, 0, 1), ",": (0, 0, -1)}


class Tool(StrEnum):
    PUPIL = "pupil"
    IRIS = "iris"
    HIDE = "hide"
    REVEAL = "reveal"


class EditCanvas(EyeView):
    edited = Signal(object, object)
    """The Boundaries, and the painted Patch or None, after each step."""
    state_changed = Signal()

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self.edit: Edit | None = None
        self.tool = Tool.IRIS
        self.oval = False
        self.undone: list[Edit] = []
        self.earlier: list[Edit] = []
        self._found_mask: Patch | None = None
        self._gesture: Callable[[Edit, Point, Point], Edit] | None = None
        self._gesture_start: Edit | None = None
        self._pointer: QPointF | None = None

    def start(self, analysis: Analysis | None, painted: Patch | None = None) -> None:
        """Begin on another eye, with nothing to undo."""
        self.set_image(analysis.image if analysis else None)
        self.edit, self.earlier, self.undone, self._gesture = None, [], [], None
        if analysis:
            found = analysis.segmentation
            usable = found and found.boundaries.nested
            self.edit = (
                Edit(found.boundaries, painted) if found and usable else Edit.first_guess(analysis.image)
            )
            self.set_boundaries(self.edit.boundaries)
            self.follow(analysis)
            if usable:
                self.close_up()
        else:
            self._found_mask = None
        self.state_changed.emit()

    def follow(self, analysis: Analysis) -> None:
        """Show the mask and the clutter that an edit led to, and leave the boundaries in the user's hand."""
        if self.edit and analysis.image is self.image:
            found = analysis.segmentation
            self._found_mask = found.mask if found else None
            self.set_mask(self.edit.mask or self._found_mask)
            self.set_clutter(found.clutter if found else None)

    def choose(self, tool: Tool) -> None:
        self.tool = tool
        self.update()
        self.state_changed.emit()

    def set_oval(self, oval: bool) -> None:
        """While it is on, a handle stretches and turns its boundary. Turning it off makes that one round."""
        self.oval = oval
        if self.edit and self.image and not oval and not self._painting:
            ellipse = self.edit.ellipse(self._part)
            if ellipse.rx != ellipse.ry:
                circle = Ellipse.circle(ellipse.x, ellipse.y, ellipse.r)
                self._step(self.edit.reshaped(self._part, circle, self.image))
        self.state_changed.emit()

    def undo(self) -> None:
        if self.edit and self.earlier:
            self.undone.append(self.edit)
            self._show(self.earlier.pop())

    def redo(self) -> None:
        if self.edit and self.undone:
            self.earlier.append(self.edit)
            self._show(self.undone.pop())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_image(event.position())
        self._pointer, self._gesture_start, self._gesture = point, self.edit, None
        if self.edit and event.button() == Qt.MouseButton.LeftButton:
            self._gesture = self._paint if self._painting else self._grab(self.edit, (point.x(), point.y()))
        if self._gesture is None:
            super().mousePressEvent(event)
        elif self._painting:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_image(event.position())
        before, self._pointer = self._pointer, point
        if self._gesture and self.edit and before is not None:
            edit = self._gesture(self.edit, (before.x(), before.y()), (point.x(), point.y()))
            self._step(edit, remember=self.edit is self._gesture_start)
        else:
            super().mouseMoveEvent(event)
        if self._painting:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
        super().mouseReleaseEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        if self._gesture is None:
            self._pointer = None
        self.update()
        super().leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.edit or not self.image or self._painting:
            super().keyPressEvent(event)
            return
        ellipse, step = self.edit.ellipse(self._part), max(0.5, self.edit.boundaries.iris.r / 100)
        if event.key() in ARROWS:
            step *= 8 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            dx, dy = ARROWS[event.key()]
            self._step(self.edit.moved(self._part, step * dx, step * dy, self.image))
        elif event.text() in _RESHAPES:
            rx, ry, turn = _RESHAPES[event.text()]
            angle = ellipse.angle + math.radians(5 * turn)
            ellipse = replace(ellipse, rx=ellipse.rx + step * rx, ry=ellipse.ry + step * ry, angle=angle)
            self._step(self.edit.reshaped(self._part, ellipse, self.image))
        else:
            super().keyPressEvent(event)

    @property
    def _painting(self) -> bool:
        return self.tool in (Tool.HIDE, Tool.REVEAL)

    @property
    def _part(self) -> Part:
        return "pupil" if self.tool is Tool.PUPIL else "iris"

    def _paint(self, edit: Edit, start: Point, end: Point) -> Edit:
        return edit.painted(self._found_mask, start, end, _BRUSH / self.scale, self.tool is Tool.REVEAL)

    def _grab(self, edit: Edit, point: Point) -> Callable[[Edit, Point, Point], Edit] | None:
        """An outline resizes, the inside moves, and outside the iris there is nothing to grab."""
        image = self.image
        assert image
        reach = {part: float(edit.ellipse(part).reach(*point)) for part in _PARTS}
        gap = {part: abs(reach[part] - 1) * edit.ellipse(part).r * self.scale for part in _PARTS}
        nearest = min(_PARTS, key=gap.__getitem__)
        on_outline = gap[nearest] < _GRAB and reach[nearest] > 0.6
        if not on_outline and reach["iris"] > 1:
            return None
        part = nearest if on_outline else "pupil" if reach["pupil"] < 1 else "iris"
        self.choose(Tool(part))
        ellipse = edit.ellipse(part)
        if not on_outline:
            return lambda now, start, end: now.moved(part, end[0] - start[0], end[1] - start[1], image)
        if self.oval:
            handle = int(np.hypot(*(handles(ellipse) - point).T).argmin())
            return lambda now, _, end: now.reshaped(part, stretched(ellipse, handle, end), image)
        return lambda now, _, end: now.reshaped(
            part, ellipse.resized(float(ellipse.reach(*end)) / reach[part]), image
        )

    def _step(self, edit: Edit, remember: bool = True) -> None:
        if self.edit and edit is not self.edit:
            if remember:
                self.earlier, self.undone = [*self.earlier[-_UNDO_STEPS:], self.edit], []
            self._show(edit)

    def _show(self, edit: Edit) -> None:
        self.edit = edit
        self.set_boundaries(edit.boundaries)
        if edit.mask:
            self.set_mask(edit.mask)
        self.state_changed.emit()
        self.edited.emit(edit.boundaries, edit.mask)

    def _paint_marks(self, painter: QPainter) -> None:
        super()._paint_marks(painter)
        if self._painting and self._pointer is not None:
            draw_ring(painter, self.to_widget.map(self._pointer), _BRUSH)
        elif self.edit and not self._painting and self.isEnabled():
            painter.setPen(QPen(theme.color("stage"), 1.5))
            painter.setBrush(theme.color(self._part))
            ellipse = self.edit.ellipse(self._part)
            for x, y in handles(ellipse) if self.oval else ellipse.points(np.arange(4) * math.pi / 2):
                painter.drawEllipse(self.to_widget.map(QPointF(x, y)), 6, 6)
        if self.hasFocus():
            painter.setPen(QPen(theme.color("accent"), 4))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.rect(), 8, 8)
