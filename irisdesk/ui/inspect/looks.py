"""How the inspector words and colours verdicts and measures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from irisdesk.domain.quality import Level, Measure, Quality
from irisdesk.inspection.corrections import Mark
from irisdesk.inspection.findings import Finding
from irisdesk.inspection.ranking import reasons
from irisdesk.ui import theme
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Label

MARK_ICONS = {Mark.RIGHT: "check", Mark.CORRECTED: "pencil", Mark.UNUSABLE: "cancel"}
_TONES = {Level.GOOD: Tone.GOOD, Level.USABLE: Tone.WARNING, Level.UNREADABLE: Tone.BAD}


class Figure(NamedTuple):
    label: str
    value: str
    limit: str = ""
    tone: Tone | None = None


def tone_of(finding: Finding) -> Tone:
    return Tone.WARNING if finding.level is Level.GOOD and reasons(finding) else _TONES[finding.level]


def amount(value: float, unit: str = "") -> str:
    number = f"{value:.0f}" if value == round(value) or abs(value) >= 100 else f"{value:.1f}"
    return number + (unit if unit[:1] in ("", "%", "°", "×") else f" {unit}")


def limit_of(measure: Measure) -> str:
    if measure.low is not None and measure.high is not None:
        return f"{measure.low:g}–{amount(measure.high, measure.unit)}"
    if measure.low is not None:
        return f"≥ {amount(measure.low, measure.unit)}"
    return "" if measure.high is None else f"≤ {amount(measure.high, measure.unit)}"


def figures_of(quality: Quality) -> list[Figure]:
    """Those out of range come first. A unit keeps only its first word, which leaves room for the names."""
    measures = (replace(each, unit=each.unit.partition(" ")[0]) for each in quality.measures)
    return [
        Figure(
            tr(each.label),
            amount(each.value, each.unit),
            limit_of(each),
            Tone.GOOD if each.ok else Tone.WARNING,
        )
        for each in sorted(measures, key=lambda measure: measure.ok)
    ]


def say_verdict(banner: Banner, quality: Quality) -> None:
    """The verdict, and the measure behind it with its value and its limit."""
    titles = {Level.GOOD: tr("Good"), Level.USABLE: tr("Usable"), Level.UNREADABLE: tr("Unreadable")}
    title, detail = titles[quality.level], tr(quality.reason) if quality.reason else ""
    if quality.level is not Level.UNREADABLE:
        title += tr(", quality {score:.0f}").format(score=quality.score)
    if cause := quality.cause:
        detail += " " + tr("{measure} is {value} (limit: {limit}).").format(
            measure=tr(cause.label), value=amount(cause.value, cause.unit), limit=limit_of(cause)
        )
    banner.say(_TONES[quality.level], title, detail)


class Figures(QTableWidget):
    """Values beside their limits."""

    def __init__(self, name: str, row_height: int = 26) -> None:
        super().__init__(0, 3)
        self._figures: Sequence[Figure] = ()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()

    def set(self, figures: Sequence[Figure]) -> None:
        self._figures = figures
        self.setRowCount(len(figures))
        for row, figure in enumerate(figures):
            label, value, limit = (QTableWidgetItem(text) for text in figure[:3])
            tone = figure.tone
            label.setIcon(theme.icon(tone.icon, tone.value) if tone else theme.icon("circle-small", "faint"))
            value.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            limit.setForeground(theme.color("muted"))
            for column, cell in enumerate((label, value, limit)):
                self.setItem(row, column, cell)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.set(self._figures)


class PathLabel(Label):
    """One line that gives up its start, not its end, when there is no room."""

    def __init__(self, role: str = "strong") -> None:
        super().__init__(role=role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideLeft, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)
