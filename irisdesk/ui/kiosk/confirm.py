"""Show a capture with its circles and strip, for the operator to accept, correct or retake."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.quality import Level
from irisdesk.ui.eye.editor import EyeEditor
from irisdesk.ui.eye.strip import StripView
from irisdesk.ui.kiosk.examples import Examples
from irisdesk.ui.kiosk.measures import MeasuresView
from irisdesk.ui.screen import ENTER, SIDEBAR_WIDTH, KeyButton, Screen
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Card, Label, column, row
from irisdesk.ui.workers import Lane, Requests

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer


class ConfirmScreen(Screen):
    accepted = Signal(object)
    retaken = Signal(object)
    """Each carries the `Analysis` as it stands, after any correction."""

    def __init__(self, recognizer: Callable[[], "Recognizer"], flags_poor: bool) -> None:
        super().__init__()
        self._recognizer, self._flags_poor = recognizer, flags_poor
        self.analysis: Analysis | None = None
        self._corrections = Requests(self, Lane.FRAMES)
        self._deferred: Callable[[], object] | None = None
        self.editor, self.strip = EyeEditor(painting=False), StripView()
        self.editor.edited.connect(self._correct)
        self.measures = MeasuresView(self.editor.canvas)
        show = KeyButton(
            tr("Measures"), lambda: self.measures.setVisible(show.isChecked()), "M", kind="quiet"
        )
        show.setCheckable(True)
        show.clicked.connect(lambda: self.editor.setFocus())
        self.editor.bar.addWidget(show)
        self.title, self.verdict, self.note = Label(role="title"), Banner(), Label(role="muted", wrap=True)
        self.doubt = Banner()
        self.examples = Examples(recognizer)
        self.main = self.accept = KeyButton("", self._accept, ENTER, kind="primary")
        self.retake = KeyButton(
            tr("Retake"), lambda: self.retaken.emit(self.analysis), "R", "camera-retake-outline"
        )
        self._ways_to_accept = [self.accept]
        buttons = self._buttons = column(self.accept, self.retake, gap=8)
        sidebar = Card(
            self.title, self.verdict, self.doubt, self.note, STRETCH, self.examples, STRETCH, buttons
        )
        sidebar.body.setSpacing(10)
        sidebar.setFixedWidth(SIDEBAR_WIDTH)
        picture = column(gap=6)
        picture.addWidget(self.editor, 1)
        picture.addWidget(self.strip)
        self.setLayout(row(picture, sidebar, gap=16))
        self.setFocusProxy(self.editor)

    def set(
        self, analysis: Analysis, title: str, verb: str, accepts: Callable[[Analysis], bool], note: str = ""
    ) -> None:
        """`note` shows while the capture is less than good."""
        self.clear()
        self._verb, self._accepts = verb, accepts
        self.title.setText(title)
        self.note.setText(note)
        self.editor.set(analysis)
        self._show(analysis)

    def add_way_to_accept(self, button: KeyButton) -> None:
        self._buttons.insertWidget(len(self._ways_to_accept), button)
        self._ways_to_accept.append(button)

    def clear(self) -> None:
        self._corrections.cancel()
        self.analysis = self._deferred = None
        self.editor.clear()
        self.strip.clear()
        self.doubt.clear()
        self.measures.set(None)

    @property
    def acceptable(self) -> bool:
        return self.analysis is not None and self._accepts(self.analysis)

    def when_settled(self, action: Callable[[Analysis], object]) -> None:
        """Act on an acceptable capture, once it has caught up with the circles on screen."""
        if self._corrections.busy:
            self._deferred = lambda: self.when_settled(action)
        elif self.analysis and self.acceptable:
            action(self.analysis)

    def _accept(self) -> None:
        self.when_settled(self.accepted.emit)

    def _correct(self, boundaries: Boundaries, mask: Patch | None) -> None:
        if before := self.analysis:
            self._corrections.run(
                lambda: replace(
                    self._recognizer().reanalyze(before.image, boundaries, mask), side=before.side
                ),
                self._corrected,
                self._failed,
            )

    def _corrected(self, analysis: Analysis) -> None:
        self.editor.follow(analysis)
        self._show(analysis)
        deferred, self._deferred = self._deferred, None
        if deferred:
            deferred()

    def _failed(self, error: IrisDeskError) -> None:
        self._deferred = None
        self.verdict.fail(error)
        self.accept.setEnabled(False)

    def _show(self, analysis: Analysis) -> None:
        self.analysis, quality = analysis, analysis.quality
        self.strip.set(analysis.strip)
        self.measures.set(quality)
        reason = (
            tr(quality.reason)
            if quality.reason
            else tr("Check that the circles follow the pupil and the iris.")
        )
        tone, verdict = {
            Level.GOOD: (Tone.GOOD, tr("Good capture")),
            Level.USABLE: (Tone.WARNING, tr("Poor capture")),
            Level.UNREADABLE: (Tone.BAD, tr("Could not read")),
        }[quality.level]
        self.verdict.say(tone, verdict, reason)
        self.note.setVisible(quality.level is not Level.GOOD and bool(self.note.text()))
        for button in self._ways_to_accept:
            button.setEnabled(self.acceptable)
        self.retake.set_kind("plain" if self.acceptable else "primary")
        if self._flags_poor and self.acceptable and quality.level is Level.USABLE:
            self.accept.relabel(tr("Keep and flag for review"), "flag-outline")
        else:
            self.accept.relabel(self._verb, "check")
