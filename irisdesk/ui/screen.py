"""A screen whose main action answers to Enter, and buttons that show their key."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QStackedWidget, QWidget

from irisdesk.ui import theme
from irisdesk.ui.widgets import STRETCH, Button, column, row

ENTER = "Enter"
SIDEBAR_WIDTH = 420


class Screen(QWidget):
    """Enter presses `main`, unless another button has the focus."""

    main: QAbstractButton | None = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.main and self.main.isVisible() and not event.isAutoRepeat():
            self.main.click()


class KeyButton(Button):
    """For `ENTER` it only shows the key: make it its screen's `main`."""

    def __init__(
        self, text: str, action: Callable[[], object], key: str, icon: str = "", kind: str = "plain"
    ) -> None:
        super().__init__(text, action, icon, kind, "" if key == ENTER else key)
        self._cap = key
        self.setProperty("keyed", True)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._cap_width() + 10, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        token = "on_accent" if self.property("kind") == "primary" else "muted"
        ink = theme.color(token if self.isEnabled() else "faint")
        cap = QRectF(
            self.width() - self._cap_width() - 11.5, self.height() // 2 - 10.5, self._cap_width(), 21
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._cap_font())
            painter.setPen(ink)
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._cap)
            painter.setOpacity(0.45)
            painter.drawRoundedRect(cap, 5, 5)

    def _cap_font(self) -> QFont:
        font = QFont(self.font().family())
        font.setPixelSize(12)
        return font

    def _cap_width(self) -> int:
        return max(21, QFontMetrics(self._cap_font()).horizontalAdvance(self._cap) + 12)


def centred(widget: QWidget, width: int) -> QLayout:
    """A form of a comfortable width, a little above the middle of its page."""
    widget.setFixedWidth(width)
    layout = column(STRETCH, row(STRETCH, widget, STRETCH), gap=0)
    layout.addStretch(2)
    return layout


class Stack(QStackedWidget):
    """Shows one widget at a time, and gives it the focus."""

    def turn_to(self, widget: QWidget) -> None:
        if self.indexOf(widget) < 0:
            self.addWidget(widget)
        self.setCurrentWidget(widget)
        self.setFocusProxy(widget)
        if self.isVisible():
            widget.setFocus()
