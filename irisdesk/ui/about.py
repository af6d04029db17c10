"""About: the version, the model card and the licences. Also the list of keys."""

import platform
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QTabWidget, QTextBrowser, QWidget

from irisdesk import __version__
from irisdesk.domain.bundled import MODELS, RESOURCES
from irisdesk.station.machine import log_folder
from irisdesk.ui.dialogs import Dialog
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Label, column, panel, row


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.png"))


class Logo(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._icon = app_icon()
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.tabs = QTabWidget()
        self.tabs.setMinimumHeight(420)
        super().__init__(parent, tr("About IrisDesk"), self.tabs, width=760)
        self.card = QTextBrowser(openLinks=False)
        self.card.setTabChangesFocus(True)
        self.card.setAccessibleName(tr("Model card"))
        self.card.setMarkdown(_read(MODELS / "README.md"))
        self._licences = sorted(path for path in (RESOURCES / "licences").rglob("*") if path.is_file())
        self._licences += (RESOURCES / "fonts").glob("*.txt")
        self.licence = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.licence.setAccessibleName(tr("Licence text"))
        self.names = QComboBox()
        self.names.setAccessibleName(tr("Licence"))
        self.names.currentIndexChanged.connect(
            lambda index: self.licence.setPlainText(_read(self._licences[index]))
        )
        self.names.addItems(
            [Path(*path.relative_to(RESOURCES).parts[1:]).as_posix() for path in self._licences]
        )
        self.tabs.addTab(self._summary(), tr("Program"))
        self.tabs.addTab(panel(column(8, self.card, gap=0)), tr("Model card"))
        self.tabs.addTab(
            panel(column(8, column(self.names, self.licence), gap=0)), tr("Third-party licences")
        )
        self.add_button(tr("Close"), self.accept, "primary")

    def _summary(self) -> QWidget:
        built_on = f"Python {platform.python_version()}, Qt {qVersion()}"
        name = column(
            STRETCH, Label(f"IrisDesk {__version__}", "heading"), Label(built_on, "muted"), STRETCH, gap=2
        )
        lines = (
            tr("An iris enrollment station. It works without a network, and opens no connection."),
            tr("The program is free software under the MIT licence."),
            tr("The bundled models were trained on data that is for research only. See the model card."),
            tr("Errors are logged, without personal data, in {folder}").format(folder=log_folder()),
        )
        heading = panel(row(Logo(72), name, STRETCH, gap=16))
        heading.setFixedHeight(72)
        return panel(column(heading, 8, *(Label(line, wrap=True) for line in lines), STRETCH, margin=16))


class Keys(Dialog):
    def __init__(self, parent: QWidget) -> None:
        keys = (
            ("F2  F3  F4", tr("Enroll, Identify, Verify")),
            ("F5  F6", tr("Supervise, Inspect")),
            ("Enter", tr("Accept, and go to the next step")),
            ("Space", tr("Capture now")),
            ("Ctrl+O", tr("Open an image file")),
            ("R", tr("Retake, or try again")),
            ("X", tr("Record an eye that cannot be captured")),
            ("P  I", tr("Pick the pupil's or the iris's circle")),
            ("← ↑ → ↓  +  −", tr("Move and resize that circle")),
            ("M", tr("Show the quality measures")),
            ("Esc", tr("Cancel, and be ready for the next person")),
            ("Tab", tr("Go to the next control")),
            ("Ctrl+L", tr("Lock")),
            ("F10", tr("The menu")),
            ("F11", tr("Full screen")),
        )
        grid = QGridLayout()
        grid.setHorizontalSpacing(32)
        grid.setColumnStretch(1, 1)
        for line, (key, meaning) in enumerate(keys):
            grid.addWidget(Label(key, "strong"), line, 0)
            grid.addWidget(Label(meaning), line, 1)
        super().__init__(parent, tr("Keys"), grid)
        self.add_button(tr("Close"), self.accept, "primary")
