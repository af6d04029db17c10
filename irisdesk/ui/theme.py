"""One calm design in light and dark: colours, type and icons. resources/style.qss holds the rules."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from itertools import islice
from pathlib import Path
from string import Template

import qtawesome
import shiboken6
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from irisdesk.domain.bundled import RESOURCES

GAP, MARGIN = 12, 20
"""Pixels between controls, and around a page or inside a card."""
_POLISHED = Qt.WidgetAttribute.WA_WState_Polished
_WIDGETS_AT_ONCE, _PAUSE_MS = 200, 5


@dataclass(frozen=True)
class Colors:
    window: str
    surface: str
    sunken: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    good: str
    good_soft: str
    warning: str
    warning_soft: str
    bad: str
    bad_soft: str
    # Pictures of eyes lie on a dark stage in both themes, so what is drawn over them never changes.
    stage: str = "#0d1117"
    on_stage: str = "#e6edf3"
    pupil: str = "#ffc94d"
    iris: str = "#3ddbd0"
    masked: str = "#ff6b81"
    truth: str = "#b388ff"


LIGHT = Colors(
    window="#f3f5f8", surface="#ffffff", sunken="#e9edf2", border="#dbe1e9", outline="#a9b4c2",
    text="#17212e", muted="#556274", faint="#929dac",
    accent="#1d5fd1", accent_hover="#174da9", accent_soft="#e3edfd", on_accent="#ffffff",
    good="#136c3c", good_soft="#dff4e7", warning="#855400", warning_soft="#fdf0d0",
    bad="#b3261e", bad_soft="#fce6e4",
)  # fmt: skip
DARK = Colors(
    window="#14181f", surface="#1d232c", sunken="#282f3b", border="#303947", outline="#566275",
    text="#e8edf4", muted="#a2aebe", faint="#6a7686",
    accent="#74a9ff", accent_hover="#97bfff", accent_soft="#1f3150", on_accent="#0b1526",
    good="#63d598", good_soft="#173526", warning="#f2c25c", warning_soft="#3a2f14",
    bad="#ff9088", bad_soft="#42211f",
)  # fmt: skip


class Tone(StrEnum):
    """What a message means. Each value names a colour, and each has an icon, so colour never stands alone."""

    INFO = "accent"
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"

    @property
    def icon(self) -> str:
        return {"accent": "information", "good": "check-circle", "warning": "alert", "bad": "close-circle"}[
            self
        ]


_current = LIGHT
_steps: Iterator[None] = iter(())
"""What is left to do of a change of theme."""


def color(token: str) -> QColor:
    """A field of `Colors` in the current theme. Ask while painting, so that a change of theme shows."""
    return QColor(getattr(_current, token))


def is_dark() -> bool:
    return _current is DARK


def icon(name: str, token: str = "text") -> QIcon:
    """A Material Design icon, such as "camera", in a colour of the current theme."""
    return _icon(name, getattr(_current, token), _current.faint)


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def apply(dark: bool | None = None) -> None:
    """Style the whole application. None follows the desktop. A change takes a few turns of the event loop."""
    global _current, _steps
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if dark is None:
        dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    list(_steps)  # a change that is under way ends first
    if app.styleSheet() and dark == is_dark():
        return
    _current = DARK if dark else LIGHT
    if app.styleSheet():
        _steps = _restyle(app)
        _take_step(_steps)
    else:
        _prepare(app)
        _dress(app)


def _take_step(steps: Iterator[None]) -> None:
    for _ in islice(steps, 1):
        QTimer.singleShot(_PAUSE_MS, lambda: _take_step(steps))


def _restyle(app: QApplication) -> Iterator[None]:
    """Left to itself, Qt restyles every widget in one go, and most are hidden. Those are done here, in turns.

    Input is handled at each yield. The windows keep their old picture until the end.
    """
    windows = [each for each in app.topLevelWidgets() if each.isVisible()]
    hidden = [each for each in app.allWidgets() if each.testAttribute(_POLISHED) and not each.isVisible()]
    for window in windows:
        window.setUpdatesEnabled(False)
    yield from _in_turns(hidden, _unpolish)
    app.setStyleSheet("")  # swapping one sheet for another styles each widget once for each of its ancestors
    yield
    _dress(app)
    yield from _in_turns(hidden, _polish)
    for window in filter(shiboken6.isValid, windows):
        window.setUpdatesEnabled(True)


def _in_turns(widgets: list[QWidget], action: Callable[[QWidget], None]) -> Iterator[None]:
    for start in range(0, len(widgets), _WIDGETS_AT_ONCE):
        yield
        for widget in filter(shiboken6.isValid, widgets[start : start + _WIDGETS_AT_ONCE]):
            action(widget)
    yield


def _unpolish(widget: QWidget) -> None:
    widget.style().unpolish(widget)
    widget.setAttribute(_POLISHED, False)  # so that Qt passes it over


def _polish(widget: QWidget) -> None:
    for kind in (QEvent.Type.Polish, QEvent.Type.StyleChange):
        QApplication.sendEvent(widget, QEvent(kind))


def _dress(app: QApplication) -> None:
    app.setPalette(_palette())
    rules = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(rules.substitute(asdict(_current), marks=(RESOURCES / "marks").as_posix()))


@cache
def _icon(name: str, normal: str, disabled: str) -> QIcon:
    return _icon_font().icon(f"mdi6.{name}", color=normal, color_disabled=disabled)


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Left to itself, qtawesome loads a dozen fonts, and on Windows installs them for the user."""
    folder, font = Path(qtawesome.__file__).parent / "fonts", qtawesome.IconicFont()
    glyphs, names = (next(folder.glob(f"materialdesignicons6*.{suffix}")).name for suffix in ("ttf", "json"))
    font.load_font("mdi6", glyphs, names, str(folder))
    return font


@cache
def _prepare(app: QApplication) -> None:
    app.setStyle("Fusion")
    for path in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    font = QFont("Inter")
    font.setPixelSize(15)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    app.setFont(font)


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(color("surface"), color("window"))
    for token, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "surface": (role.Base, role.ToolTipBase),
        "window": (role.AlternateBase,),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent, role.Link),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, color(token))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, color("faint"))
    return palette
