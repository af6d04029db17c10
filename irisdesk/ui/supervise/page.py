"""What the supervisor's pages share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from PySide6.QtWidgets import QComboBox, QLayout, QWidget

from irisdesk.domain.errors import IrisDeskError
from irisdesk.station.station import Station
from irisdesk.ui.dialogs import Dialog
from irisdesk.ui.supervise.activity import Activity, Report
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, Card, Icon, Item, Label, row
from irisdesk.ui.workers import Lane, Requests


class Page(QWidget):
    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__()
        self.station, self.activity = station, activity

    def reload(self) -> None:
        """Read the gallery again. Called when the page comes into view, and after every action."""


class Form(Dialog):
    """A dialog that makes one change. It stays open, with the cause, until the change succeeds.

    `prepare` reads the fields and gives the work for a worker, or raises if they cannot be right.
    """

    def __init__(
        self,
        page: Page,
        title: str,
        *items: Item,
        verb: str,
        prepare: Callable[[], Callable[[], Any]],
        report: Report,
    ) -> None:
        super().__init__(page, title, *items)
        self._activity, self._prepare, self._report = page.activity, prepare, report
        self._writes = Requests(self, Lane.WRITES)
        self.add_button(tr("Cancel"), self.reject)
        self.submit = self.add_button(verb, self._submit, "primary")
        self.open()

    def reject(self) -> None:
        if not self._writes.busy:  # a change under way cannot be taken back
            super().reject()

    def _submit(self) -> None:
        try:
            work = self._prepare()
        except IrisDeskError as error:
            self.banner.fail(error)
            return
        self.submit.setEnabled(False)
        self._writes.run(work, self._done, self._failed)

    def _done(self, result: object) -> None:
        self.accept()
        self._activity.succeed(self._report, result)

    def _failed(self, error: IrisDeskError) -> None:
        self.submit.setEnabled(True)
        self.banner.fail(error)


def topic(icon: str, title: str, text: str, *buttons: Button) -> Card:
    """A card that explains one thing to do, above its buttons."""
    heading = row(Icon(icon, "accent"), Label(title, "heading"), STRETCH, gap=8)
    return Card(heading, Label(text, "muted", wrap=True), STRETCH, row(*buttons, STRETCH, gap=8), margin=16)


def choice(name: str, options: Sequence[tuple[str, object]]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for text, value in options:
        box.addItem(text, value)
    return box


def split(*parts: tuple[QWidget | QLayout, int]) -> QLayout:
    """Side by side, each with its share of the width."""
    layout = row(*(part for part, _ in parts), gap=16)
    for index, (_, share) in enumerate(parts):
        layout.setStretch(index, share)
    return layout


def minute(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
