"""The small parts that every screen is made of. All text is plain, so a name can never be read as markup."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from irisdesk.ui import theme
from irisdesk.ui.theme import GAP, MARGIN, Tone

STRETCH = None
"""In `row` and `column`: take up the spare room here."""

Item = QWidget | QLayout | int | None


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """Widgets and layouts side by side. A number is a space of that many pixels."""
    return _fill(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, gap, margin)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def shortcut(owner: QWidget, key: str, action: Callable[[], object]) -> QShortcut:
    """A key that works while `owner` is on screen and enabled. Holding it down acts once."""
    made = QShortcut(QKeySequence(key), owner)
    made.setAutoRepeat(False)
    made.activated.connect(action)
    return made


def elided(widget: QWidget, text: str, width: int) -> str:
    """The text, cut short to fit this many pixels in the widget's font."""
    widget.ensurePolished()
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)


class Label(QLabel):
    """Roles: display, title, heading, strong, body, muted, caption, code."""

    def __init__(self, text: str = "", role: str = "body", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would widen the window

    def setText(self, text: str) -> None:
        """Qt clips a word that is wider than the label, so a very long one gets places to break."""
        if self.wordWrap():
            text = re.sub(r"[^\W_]{28,}", lambda word: "\u200b".join(word[0]), text)
        super().setText(text)

    def set_tone(self, tone: Tone | None) -> None:
        theme.set_style(self, "tone", tone.value if tone else "")


class Icon(QWidget):
    def __init__(self, name: str, token: str = "text", size: int = 22) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set(name, token)

    def set(self, name: str, token: str = "text") -> None:
        self._name, self._token = name, token
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.icon(self._name, self._token).paint(painter, self.rect())


class Button(QPushButton):
    """Kinds: primary, plain, quiet, danger, warning. With `icon_only`, the text is only its tooltip."""

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        icon: str = "",
        kind: str = "plain",
        key: str = "",
        icon_only: bool = False,
    ) -> None:
        super().__init__()
        self._icon_only, self._key = icon_only, key
        self.setProperty("kind", kind)
        self.setIconSize(QSize(20, 20))
        self.setAutoDefault(False)
        self.relabel(text, icon)
        if action:
            self.clicked.connect(lambda: action())
        if key:
            shortcut(self, key, self.click)

    def relabel(self, text: str, icon: str = "") -> None:
        self._icon = icon
        self.setText("" if self._icon_only else (" " if icon else "") + text.replace("&", "&&"))
        self.setAccessibleName(text)
        if self._key or self._icon_only:
            self.setToolTip(f"{text} ({self._key})" if self._key else text)
        self._tint()

    def set_kind(self, kind: str) -> None:
        theme.set_style(self, "kind", kind)
        self._tint()

    def _tint(self) -> None:
        tokens = {"primary": "on_accent", "danger": "bad", "quiet": "muted", "warning": "warning"}
        if self._icon:
            self.setIcon(theme.icon(self._icon, tokens.get(self.property("kind"), "text")))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus. Holding it down never runs through several steps."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


class Field(QLineEdit):
    """A line of input. `labelled()` puts its name above it."""

    def __init__(self, name: str, placeholder: str = "", secret: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        if secret:
            self.setEchoMode(QLineEdit.EchoMode.Password)

    def labelled(self) -> QBoxLayout:
        return labelled(self.accessibleName(), self)


def labelled(name: str, control: QWidget) -> QBoxLayout:
    control.setAccessibleName(name)
    return column(Label(name, "strong"), control, gap=6)


class Card(QFrame):
    """A raised surface. Add to `body`."""

    def __init__(self, *items: Item, margin: int = MARGIN) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = column(*items, margin=margin)
        self.setLayout(self.body)


class Banner(QFrame):
    """A state in word, icon and colour. It is hidden until `say`. Buttons may be added to `line`."""

    def __init__(self, role: str = "strong") -> None:
        super().__init__()
        self.setObjectName("banner")
        self.tone: Tone | None = None
        self._icon = Icon(Tone.INFO.icon, size={"display": 64, "title": 36}.get(role, 24))
        self.title, self.detail = Label(role=role, wrap=True), Label(wrap=True)
        self.line = row(self._icon, margin=MARGIN if role == "display" else GAP)
        self.line.addLayout(column(self.title, self.detail, gap=2), 1)
        self.setLayout(self.line)
        self.hide()

    def say(self, tone: Tone, title: str, detail: str = "", icon: str = "") -> None:
        self.tone = tone
        theme.set_style(self, "tone", tone.value)
        self._icon.set(icon or tone.icon, tone.value)
        self.title.set_tone(tone)
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        self.setAccessibleName(f"{title} {detail}".strip())
        self.show()

    def fail(self, error: Exception) -> None:
        """Fits the `failed` callback of a request."""
        self.say(Tone.BAD, str(error))

    def clear(self) -> None:
        self.tone = None
        self.title.clear()
        self.detail.clear()
        self.setAccessibleName("")
        self.hide()


class EmptyState(QWidget):
    """What an empty screen is for, and what to do next."""

    def __init__(self, icon: str, title: str, hint: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.hint = Label(title, "heading", wrap=True), Label(hint, "muted", wrap=True)
        for label in (self.title, self.hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture, actions = row(STRETCH, Icon(icon, "faint", 56), STRETCH), row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, picture, self.title, self.hint, 4, actions, STRETCH, margin=MARGIN))
