"""The steps that are read and typed: consent, details, an exception's reason and a claimed ID."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QPlainTextEdit, QRadioButton, QWidget

from irisdesk.domain.people import Eye
from irisdesk.station.station import Station
from irisdesk.station.validation import clean_name
from irisdesk.ui.dialogs import Dialog
from irisdesk.ui.screen import ENTER, KeyButton, Screen, centred
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Card, Field, Label, column, row
from irisdesk.ui.workers import Requests

_SCAN_SECONDS = 0.5


class ConsentScreen(Screen):
    agreed = Signal(str)
    """The text that was on screen."""

    def __init__(self) -> None:
        super().__init__()
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setObjectName("reading")
        self.text.setAccessibleName(tr("Consent text"))
        self.text.setFixedHeight(230)
        self.notice = Banner()
        self.main = KeyButton(tr("The person agrees"), self._agree, ENTER, "check", "primary")
        hint = tr("Read this to the person, or let them read it. Go on only if they agree.")
        heading = column(Label(tr("Ask for consent"), "title"), Label(hint, "muted", wrap=True), gap=4)
        self.setLayout(
            centred(Card(heading, 4, self.text, self.notice, 4, row(STRETCH, self.main), margin=32), 720)
        )
        self._typed_at = -math.inf

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum():
            self._typed_at = time.monotonic()
        super().keyPressEvent(event)

    def _agree(self) -> None:
        """A card scanner ends with Enter, which is nobody's consent."""
        self.notice.clear()
        typed_at, self._typed_at = self._typed_at, -math.inf
        if time.monotonic() - typed_at < _SCAN_SECONDS:
            self.notice.say(Tone.WARNING, tr("Ask for consent first. Scan the card at the next step."))
        elif text := self.text.toPlainText():
            self.agreed.emit(text)


class DetailsScreen(Screen):
    entered = Signal(str, str)
    """An ID that is valid and free, and a name."""

    def __init__(self, station: Station) -> None:
        super().__init__()
        self._station, self._requests = station, Requests(self)
        self.id, self.name = Field(tr("ID"), tr("Type it, or scan a card")), Field(tr("Name (optional)"))
        self.problem = Banner()
        self.id.textEdited.connect(self._edited)
        self.name.textEdited.connect(self._edited)
        self.generate = KeyButton(tr("Generate"), self._generate, "Ctrl+G", "auto-fix")
        self.main = KeyButton(tr("Continue"), self._check, ENTER, "arrow-right", "primary")
        id_field = column(Label(tr("ID"), "strong"), row(self.id, self.generate, gap=8), gap=6)
        fields = column(id_field, self.name.labelled(), gap=16)
        card = Card(
            Label(tr("Who is this?"), "title"), 4, fields, self.problem, 8, row(STRETCH, self.main), margin=32
        )
        self.setLayout(centred(card, 600))
        self.setFocusProxy(self.id)
        self.setTabOrder(self.id, self.name)

    def set(self, id: str = "", name: str = "") -> None:
        """`setText` also forgets what could be undone, so the person before cannot be brought back."""
        self._edited()
        self.id.setText(id)
        self.name.setText(name)

    def _edited(self) -> None:
        self._requests.cancel()
        self.problem.clear()

    def _generate(self) -> None:
        self._requests.run(self._station.enrollment.generate_id, self._generated, self.problem.fail)

    def _generated(self, id: str) -> None:
        self.set(id, self.name.text())
        self.name.setFocus()

    def _check(self) -> None:
        id, name, station = self.id.text(), self.name.text(), self._station
        self._requests.run(
            lambda: (station.enrollment.check_id(id), clean_name(name)),
            lambda details: self.entered.emit(*details),
            self._refused,
        )

    def _refused(self, error: Exception) -> None:
        """The ID is selected, so that the next scan replaces it."""
        self.problem.fail(error)
        self.id.setFocus()
        self.id.selectAll()


class ExceptionDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, then: Callable[[str], object]) -> None:
        reasons = (
            tr("The eye is missing or artificial"),
            tr("The eye is injured, bandaged or diseased"),
            tr("The person cannot open it or hold it still"),
            tr("Another reason"),
        )
        self.choices = [QRadioButton(reason) for reason in reasons]
        self.note = Field(tr("Note"))
        hint = Label(tr("A supervisor will see the reason in the review queue."), "muted", wrap=True)
        super().__init__(parent, title, hint, column(*self.choices, gap=2), self.note.labelled())
        self._then, self._group = then, QButtonGroup(self)
        for choice in self.choices:
            self._group.addButton(choice)
        self.note.setMaxLength(200)
        self.choices[0].setChecked(True)
        self.choices[0].setFocus()
        self.add_button(tr("Cancel"), self.reject)
        self.record = self.add_button(tr("Record the exception"), self._record, "primary")

    def _record(self) -> None:
        chosen = next(choice for choice in self.choices if choice.isChecked())
        parts = ("" if chosen is self.choices[-1] else chosen.text(), self.note.text().strip())
        if reason := ": ".join(filter(None, parts)):
            self.accept()
            self._then(reason)
        else:
            self.banner.say(Tone.WARNING, tr("Write the reason in the note."))
            self.note.setFocus()


class ClaimScreen(Screen):
    claimed = Signal(str, object)
    """The ID of someone who is enrolled, and their eyes on record."""

    def __init__(self, station: Station) -> None:
        super().__init__()
        self._station, self._requests = station, Requests(self)
        self.id, self.problem = Field(tr("ID"), tr("Type it, or scan a card")), Banner()
        self.id.textEdited.connect(self._requests.cancel)
        self.main = KeyButton(tr("Continue"), self._check, ENTER, "arrow-right", "primary")
        title = Label(tr("Who do they say they are?"), "title")
        card = Card(title, 4, self.id.labelled(), self.problem, 8, row(STRETCH, self.main), margin=32)
        self.setLayout(centred(card, 600))
        self.setFocusProxy(self.id)

    def clear(self) -> None:
        self._requests.cancel()
        self.id.setText("")
        self.problem.clear()

    def _check(self) -> None:
        id, people = self.id.text(), self._station.people

        def look_up() -> tuple[str, frozenset[Eye]]:
            person = people.get(id)
            return person.id, people.eyes(person)

        self._requests.run(look_up, lambda claim: self.claimed.emit(*claim), self._refused)

    def _refused(self, error: Exception) -> None:
        self.problem.fail(error)
        self.id.setFocus()
        self.id.selectAll()
