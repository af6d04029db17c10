"""A large, unmistakable answer."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Decision, Outcome
from irisdesk.station.station import Station
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.kiosk.evidence import Evidence
from irisdesk.ui.kiosk.words import person_name
from irisdesk.ui.screen import ENTER, KeyButton, Screen, centred
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Card, Label, column, row


class AnswerScreen(Screen):
    next_asked = Signal()
    retry_asked = Signal()

    def __init__(self, station: Station) -> None:
        super().__init__()
        self.banner, self.notes = Banner("display"), Banner()
        self.evidence, self._probe, self._advice = Evidence(station), EyeView(), Label(wrap=True)
        self._probe.setMaximumWidth(520)
        explained = row(gap=24)
        explained.addLayout(column(Label(tr("This capture"), "strong"), self._probe, gap=6), 1)
        explained.addLayout(
            column(STRETCH, Label(tr("What to do"), "heading"), self._advice, STRETCH, gap=6), 1
        )
        self._no_evidence, self._below = Card(explained, margin=16), QStackedWidget()
        self._below.addWidget(self.evidence)
        self._below.addWidget(self._no_evidence)
        self.main = KeyButton(tr("Next person"), self.next_asked.emit, ENTER, "arrow-right", "primary")
        self.retry = KeyButton(tr("Try again"), self.retry_asked.emit, "R", "camera-retake-outline")
        layout = column(self.banner, self.notes)
        layout.addWidget(self._below, 1)
        layout.addLayout(row(STRETCH, self.retry, self.main))
        self.setLayout(layout)
        self.setFocusProxy(self.main)

    def set(self, decision: Decision, probe: Analysis, claimed_id: str) -> None:
        self.clear()
        self.retry.setVisible(not decision.match and not decision.candidates)
        if decision.notes:
            self.notes.say(Tone.INFO, " ".join(map(tr, decision.notes)))
        if decision.match and decision.strength:
            title = tr("Verified: {person}") if claimed_id else tr("Match: {person}")
            self.banner.say(
                Tone.GOOD,
                title.format(person=person_name(decision.match.person)),
                tr(decision.strength.words),
            )
            self.evidence.show_match(decision.match)
            self._below.setCurrentWidget(self.evidence)
            return
        if decision.outcome is Outcome.UNREADABLE:
            self.banner.say(Tone.WARNING, tr("Could not read"), tr(decision.reason or ""), "eye-off")
            advice = tr("Nothing was compared, so this says nothing about who it is. Capture the eye again.")
        elif decision.candidates:
            ids = ", ".join(person.id for person in decision.candidates)
            detail = tr("This eye is on record for {ids}.").format(ids=ids)
            self.banner.say(Tone.WARNING, tr("More than one ID"), detail, "account-multiple")
            advice = tr("Nobody can be named until a supervisor has settled this in the review queue.")
        else:
            self.banner.say(Tone.BAD, tr("No match"), tr(decision.reason or ""))
            advice = tr(
                "If they say that they are enrolled, try again with the other eye or both, or ask a supervisor."
            )
        self._advice.setText(advice)
        self._probe.set(probe, close_up=probe.readable)
        self._below.setCurrentWidget(self._no_evidence)

    def clear(self) -> None:
        for part in (self.banner, self.notes, self.evidence, self._probe):
            part.clear()


class DoneScreen(Screen):
    """How an enrollment ended."""

    main: KeyButton
    next_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.banner = Banner("display")
        self.main = KeyButton(tr("Next person"), self.next_asked.emit, ENTER, "arrow-right", "primary")
        self.setLayout(centred(Card(self.banner, 8, row(STRETCH, self.main), margin=32), 720))
        self.setFocusProxy(self.main)
