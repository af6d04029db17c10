"""Find people, see their captures, and edit, re-enroll, export or erase them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit

from irisdesk.domain.people import Eye, Person, PersonDetail
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise import person_actions
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Page, minute, split
from irisdesk.ui.supervise.stored_eye import StoredEye, eye_title, eyes_of
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, Card, EmptyState, Field, Label, column, row, shortcut
from irisdesk.ui.workers import Requests


class PeoplePage(Page):
    reenroll_requested = Signal(object, object)

    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self.detail: PersonDetail | None = None
        self._requests = Requests(self)
        self.search = Field(tr("Search"), tr("Search by ID or name"))
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda: self._list(from_start=True))
        shortcut(self, "Ctrl+F", self.search.setFocus)
        self.table = Table(
            tr("People"),
            {tr("ID"): 140, tr("Name"): 0},
            lambda person: (person.id, person.name),
            EmptyState("account-search-outline", ""),
            key=lambda person: person.uuid,
        )
        self.table.chosen.connect(self._choose)

        self.name, self._facts = Label(role="title", wrap=True), Label(role="muted", wrap=True)
        self._facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.eyes = [StoredEye(station), StoredEye(station)]
        self._reenroll = [Button("", partial(self._request_reenroll, place)) for place in range(2)]
        self._card = Card(
            column(self.name, self._facts, gap=2),
            split(
                *(
                    (column(eye, button, gap=4), 1)
                    for eye, button in zip(self.eyes, self._reenroll, strict=True)
                )
            ),
            row(
                Button(tr("Edit"), lambda: person_actions.edit(self, self.table.current), "pencil-outline"),
                Button(tr("Consent"), self._show_consent, "file-sign"),
                Button(tr("Export"), lambda: person_actions.export(self, [self.table.current]), "export"),
                STRETCH,
                Button(
                    tr("Erase"),
                    lambda: person_actions.erase(self, self.table.current),
                    "delete-outline",
                    "danger",
                ),
                gap=8,
            ),
        )
        self._card.body.setStretch(1, 1)
        self._card.hide()
        self.setLayout(split((column(self.search, self.table), 2), (self._card, 3)))

    def reload(self) -> None:
        self._list(from_start=False)

    def _list(self, from_start: bool) -> None:
        text = self.search.text().strip()
        self.table.empty.title.setText(tr("No one found") if text else tr("No one is enrolled yet"))
        self.table.empty.hint.setText(
            tr("Try a part of the ID or the name.")
            if text
            else tr("Enroll someone at the station, or many at once under Import and export.")
        )
        self.table.load(partial(self.station.people.page, text), from_start)

    def _choose(self, person: Person | None) -> None:
        self._requests.cancel()
        self.detail = None
        for eye in self.eyes:
            eye.clear()
        self._card.setVisible(person is not None)
        if person:
            self.name.setText(person.name or person.id)
            facts = tr("ID {id} · enrolled {time}")
            self._facts.setText(facts.format(id=person.id, time=minute(person.enrolled_at)))
            self._requests.run(partial(self.station.people.detail, person), self._show, self.activity.fail)

    def _show(self, detail: PersonDetail) -> None:
        self.detail = detail
        for view, button, eye in zip(self.eyes, self._reenroll, eyes_of(detail), strict=True):
            view.set(eye_title(eye), detail, eye)
            stored = any(capture.eye is eye for capture in detail.captures)
            button.relabel(tr("Re-enroll this eye") if stored else tr("Enroll this eye"), "camera-outline")

    def _request_reenroll(self, place: int) -> None:
        if self.detail:
            eye: Eye = eyes_of(self.detail)[place]
            self.reenroll_requested.emit(self.detail.person, eye)

    def _show_consent(self) -> None:
        if self.detail:
            consent = self.detail.consent
            text = QPlainTextEdit(consent.text, readOnly=True, tabChangesFocus=True)
            text.setAccessibleName(tr("Consent"))
            dialog = dialogs.Dialog(self, tr("Consent given {time}").format(time=minute(consent.at)), text)
            dialog.add_button(tr("Close"), dialog.accept, "primary")
            dialog.open()
