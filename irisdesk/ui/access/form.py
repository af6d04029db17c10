"""The one shape of every form that is filled in before the station opens."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from irisdesk.domain.errors import BadInputError, IrisDeskError
from irisdesk.station.validation import check_password
from irisdesk.ui import dialogs
from irisdesk.ui.screen import Screen, centred
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Field, Item, Label, column, panel, row
from irisdesk.ui.workers import Done, Job, Progress

FORM_WIDTH = 480


class Form(Screen):
    """`submit` runs on Enter or the main button. An IrisDeskError that it raises is shown."""

    def __init__(self, title: str, hint: str, verb: str, *items: Item) -> None:
        super().__init__()
        self._job = Job(self)
        self._job.progressed.connect(self._show_progress)
        self.title, self.hint, self.banner = (
            Label(title, "title", wrap=True),
            Label(hint, "muted", wrap=True),
            Banner(),
        )
        self.main = self.button = Button(verb, self._submit, kind="primary")
        self.links = row(gap=4)
        heading = column(self.title, self.hint, gap=4)
        self.setLayout(
            centred(panel(column(heading, 4, *items, self.banner, 4, self.button, self.links)), FORM_WIDTH)
        )
        self.setFocusProxy(next(iter(self.findChildren(QLineEdit)), self.button))

    def submit(self) -> None:
        raise NotImplementedError

    def add_link(self, text: str, action: Callable[[], object]) -> Button:
        link = Button(text, action, kind="quiet")
        self.links.addWidget(link)
        return link

    def attempt(self, doing: str, job: Callable[[Progress], object], then: Done) -> None:
        """The whole window waits, so a station that is opened is always handed on."""
        window = self.window()

        def release() -> None:
            window.setEnabled(True)
            self.banner.clear()
            self.setFocus()

        def done(result: object) -> None:
            release()
            then(result)

        def failed(error: IrisDeskError) -> None:
            release()
            self.refuse(error)

        self.banner.say(Tone.INFO, doing)
        window.setEnabled(False)
        self._job.start(job, done, failed)

    def refuse(self, error: IrisDeskError) -> None:
        self.banner.fail(error)

    def _show_progress(self, done: int, total: int) -> None:
        self.banner.say(Tone.INFO, self.banner.title.text(), f"{done / max(total, 1):.0%}")

    def _submit(self) -> None:
        try:
            self.submit()
        except IrisDeskError as error:
            self.refuse(error)


class NewPassword(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.first, self.again = Field(name, secret=True), Field(tr("The same again"), secret=True)
        self.setLayout(row(self.first.labelled(), self.again.labelled()))

    def checked(self) -> str:
        check_password(self.first.text())
        if self.first.text() != self.again.text():
            raise BadInputError(tr("The two passwords differ. Type them again."))
        return self.first.text()


class PathField(QWidget):
    """A folder, or with `filters` a file."""

    def __init__(self, name: str, path: Path | None = None, filters: str = "") -> None:
        super().__init__()
        self.field, self._filters = Field(name), filters
        self.field.setText(str(path or ""))
        browse = Button(tr("Choose…"), self._browse)
        browse.setAccessibleName(tr("Choose: {what}").format(what=name))
        self.setLayout(column(Label(name, "strong"), row(self.field, browse, gap=8), gap=6))

    def path(self) -> Path:
        # Windows' "Copy as path" adds quotes.
        if text := self.field.text().strip().strip('"'):
            return Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (never raises)
        raise BadInputError(tr("Fill in “{what}”.").format(what=self.field.accessibleName()))

    def _browse(self) -> None:
        name = self.field.accessibleName()
        if self._filters:
            dialogs.choose_file(self, name, self._chosen, self._filters)
        else:
            dialogs.choose_folder(self, name, self._chosen)

    def _chosen(self, path: Path) -> None:
        self.field.setText(str(path))
