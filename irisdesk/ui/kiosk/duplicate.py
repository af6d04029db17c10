"""An enrollment that the duplicate search stopped."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from irisdesk.domain.decision import Match
from irisdesk.domain.oversight import Role
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.kiosk.evidence import Evidence
from irisdesk.ui.kiosk.words import eye_name, person_name
from irisdesk.ui.screen import KeyButton, Screen
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Field, Label, column, row
from irisdesk.ui.workers import Requests

_TITLE = tr("Overrule the duplicate search?")
_WARNING = tr("Do this only if these are two people. An eye stored under two IDs identifies neither.")


class DuplicateScreen(Screen):
    """Enter does nothing here: an operator who runs through the steps has to stop and look."""

    same_person = Signal(object)
    """The `Match` on screen."""
    held = Signal()
    overruled = Signal(object)
    """The station, under a supervisor's account."""
    back_asked = Signal()

    def __init__(self, station: Station) -> None:
        super().__init__()
        self._station = station
        self.matches: Sequence[Match] = ()
        self.banner, self.problem, self.evidence = Banner("title"), Banner(), Evidence(station)
        self.hits = QComboBox(self)
        self.hits.setAccessibleName(tr("Matches that were found"))
        self.hits.setFixedWidth(380)
        self.hits.activated.connect(self._show_hit)
        self.banner.line.addWidget(self.hits)
        self.same = KeyButton(
            tr("It is the same person"), self._same, "S", "account-check-outline", "primary"
        )
        self.hold = KeyButton(tr("Hold for review"), self.held.emit, "H", "tray-arrow-down")
        self.overrule = KeyButton(
            tr("Overrule as supervisor"), self._overrule, "V", "shield-key-outline", "quiet"
        )
        back = KeyButton(tr("Back"), self.back_asked.emit, "B", "arrow-left", "quiet")
        layout = column(self.banner)
        layout.addWidget(self.evidence, 1)
        layout.addLayout(column(self.problem, row(back, self.overrule, STRETCH, self.hold, self.same)))
        self.setLayout(layout)

    def set(self, matches: Sequence[Match], may_hold: bool = True) -> None:
        self.clear()
        self.matches = matches
        self.hits.addItems(
            [f"{eye_name(match.capture.side)}: {person_name(match.person)}" for match in matches]
        )
        self.hits.setVisible(len(matches) > 1)
        self.hold.setVisible(may_hold)
        self._show_hit(0)

    def clear(self) -> None:
        self.matches = ()
        for part in (self.hits, self.banner, self.problem, self.evidence):
            part.clear()

    def _show_hit(self, index: int) -> None:
        match = self.matches[index]
        title = (
            tr("Already waiting for review as {person}")
            if match.person.held
            else tr("Already enrolled as {person}")
        )
        if self.hold.isHidden():
            advice = tr("Nothing was saved. This eye belongs to another record: check who is at the camera.")
        else:
            advice = tr(
                "Nothing was saved. Ask the person. If they say it is not them, hold it for a supervisor."
            )
        if match.weak:
            advice += "\n" + tr("This eye alone is not a sure match, but both eyes together are.")
        self.banner.say(
            Tone.WARNING, title.format(person=person_name(match.person)), advice, "account-multiple"
        )
        self.evidence.show_match(match)

    def _same(self) -> None:
        self.same_person.emit(self.matches[self.hits.currentIndex()])

    def _overrule(self) -> None:
        if self._station.account.role is Role.SUPERVISOR:
            dialogs.ask(
                self, _TITLE, _WARNING, tr("Overrule and save"), lambda: self.overruled.emit(self._station)
            )
        else:
            SupervisorDialog(self, self._station, self.overruled.emit).open()


class SupervisorDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, station: Station, then: Callable[[Station], object]) -> None:
        self.user, self.password = Field(tr("Supervisor's name")), Field(tr("Password"), secret=True)
        super().__init__(
            parent, _TITLE, Label(_WARNING, wrap=True), self.user.labelled(), self.password.labelled()
        )
        self._station, self._then, self._requests = station, then, Requests(self)
        self.add_button(tr("Cancel"), self.reject)
        self.add_button(tr("Overrule and save"), self._sign_in, "primary")
        self.rejected.connect(self._requests.cancel)
        self.user.setFocus()

    def _sign_in(self) -> None:
        user, password = self.user.text(), self.password.text()
        self._requests.run(lambda: self._station.as_user(user, password), self._signed_in, self.banner.fail)

    def _signed_in(self, station: Station) -> None:
        self.accept()
        self._then(station)
