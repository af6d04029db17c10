"""The last look at an enrollment before it is saved."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.station.kiosk.enrollment import MOST_SAMPLES, SIDES, EnrollmentSession, EyeProgress
from irisdesk.ui.eye.strip import StripView
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.kiosk.words import eye_name
from irisdesk.ui.screen import ENTER, SIDEBAR_WIDTH, KeyButton, Screen
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Button, Card, EmptyState, Label, column, row


class _SampleView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.eye, self.strip = EyeView(), StripView()
        layout = column(gap=6)
        layout.addWidget(self.eye, 1)
        layout.addWidget(self.strip)
        self.setLayout(layout)

    def set(self, sample: Sample | None) -> None:
        self.setVisible(sample is not None)
        self.strip.set(sample.analysis.strip if sample else None)
        if sample:
            self.eye.set(sample.analysis, close_up=True)
        else:
            self.eye.clear()


class _EyeCard(Card):
    def __init__(self, side: Side) -> None:
        super().__init__(Label(eye_name(side), "heading"), margin=16)
        self.views = [_SampleView() for _ in range(MOST_SAMPLES)]
        self.absent, self.state = EmptyState("eye-off-outline", tr("Not captured")), Banner()
        self.redo = Button(tr("Capture again"), icon="camera-retake-outline")
        self.add = Button(tr("Second sample"), icon="plus")
        for widget in (*self.views, self.absent):
            self.body.addWidget(widget, 1)
        self.body.addLayout(column(self.state, row(self.redo, self.add, gap=8)))

    def set(self, eye: EyeProgress, may_add: bool) -> None:
        for index, view in enumerate(self.views):
            view.set(eye.samples[index] if index < len(eye.samples) else None)
        self.absent.setVisible(not eye.samples)
        self.absent.hint.setText(eye.exception)
        self.add.setEnabled(may_add)
        if not eye.samples:
            self.state.say(Tone.WARNING, tr("Exception, for review"))
        elif any(sample.flagged for sample in eye.samples):
            self.state.say(Tone.WARNING, tr("Poor, flagged for review"), icon="flag")
        else:
            self.state.say(Tone.GOOD, tr_count("Good capture", "Good captures that agree", len(eye.samples)))


class ReviewScreen(Screen):
    redo_asked = Signal(object)
    sample_asked = Signal(object)
    """Each carries a `Side`."""
    details_asked = Signal()
    save_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cards = {side: _EyeCard(side) for side in SIDES}
        self.id, self.name = Label(role="heading", wrap=True), Label(role="heading", wrap=True)
        self.consent, self.problem = Label(role="heading"), Banner()
        self.main = self.save = KeyButton(
            tr("Save"), self.save_asked.emit, ENTER, "content-save-outline", "primary"
        )
        self.edit = KeyButton(tr("Edit the details"), self.details_asked.emit, "D", "pencil-outline")
        facts = ((tr("ID"), self.id), (tr("Name"), self.name), (tr("Consent"), self.consent))
        sidebar = Card(
            Label(tr("Check and save"), "title"),
            *(column(Label(name, "caption"), value, gap=2) for name, value in facts),
            self.problem,
            STRETCH,
            column(self.save, self.edit, gap=8),
        )
        sidebar.setFixedWidth(SIDEBAR_WIDTH)
        layout = row(gap=16)
        for side, card in self.cards.items():
            card.redo.clicked.connect(lambda _=False, side=side: self.redo_asked.emit(side))
            card.add.clicked.connect(lambda _=False, side=side: self.sample_asked.emit(side))
            layout.addWidget(card, 1)
        layout.addWidget(sidebar)
        self.setLayout(layout)
        self.setFocusProxy(self.save)

    def set(self, session: EnrollmentSession) -> None:
        for side, card in self.cards.items():
            eye = session.eyes.get(side)
            card.setVisible(eye is not None)
            card.set(eye or EyeProgress(), eye is not None and session.may_add_sample(side))
        self.edit.setVisible(not session.replaces)
        self.id.setText(session.id)
        self.name.setText(session.name or "–")
        if session.consent:
            self.consent.setText(
                tr("Given at {time}").format(time=f"{session.consent.at.astimezone():%H:%M}")
            )
        else:
            self.consent.setText(tr("On record"))
        self.problem.clear()
