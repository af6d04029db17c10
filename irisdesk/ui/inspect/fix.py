"""Fix: correct one image after another, and mark each."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Boundaries
from irisdesk.inspection.corrections import Correction, Mark
from irisdesk.inspection.findings import SameEye
from irisdesk.inspection.pairs import match_own_eye
from irisdesk.ui.eye.editor import EyeEditor
from irisdesk.ui.eye.edits import Edit
from irisdesk.ui.eye.strip import StripView
from irisdesk.ui.inspect.looks import MARK_ICONS, Figures, figures_of, say_verdict
from irisdesk.ui.inspect.review_page import SIDE_WIDTH, ReviewPage
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Label, column, panel, row
from irisdesk.ui.workers import Requests


class FixPage(ReviewPage):
    def __init__(self, session: Session) -> None:
        editor, strip = EyeEditor(), StripView()
        super().__init__(session, editor.canvas, (strip,))
        self.editor, self.strip = editor, strip
        self.match, self.figures = Banner(), Figures(tr("Measures"))
        self._matching = Requests(self)
        self._start: tuple[Edit | None, Correction | None] = None, None
        self.marks = {
            Mark.RIGHT: Button(tr("Right"), self._approve, MARK_ICONS[Mark.RIGHT], key="R"),
            Mark.CORRECTED: Button(tr("Corrected"), self._approve, MARK_ICONS[Mark.CORRECTED], key="C"),
            Mark.UNUSABLE: Button(tr("Unusable"), self._reject, MARK_ICONS[Mark.UNUSABLE], key="U"),
        }
        for button in self.marks.values():
            button.setCheckable(True)
        self.reset = Button(tr("Start over"), self._reset, "restore", "quiet")
        editor.bar.insertWidget(editor.bar.count() - 3, self.reset)
        hint = Label(
            tr("Enter accepts, U rejects, and both move on. Changes are saved as you go."),
            "caption",
            True,
        )
        right = panel(
            column(
                strip, self.verdict, self.match, self.figures, row(*self.marks.values(), gap=6), hint, gap=8
            )
        )
        right.setFixedWidth(SIDE_WIDTH + 60)
        self.setLayout(row(editor, right))
        editor.edited.connect(self._edited)
        session.review_changed.connect(self._follow)

    def begin(self) -> None:
        review = self.session.review
        assert review
        self.editor.set(review.analysis, review.painted)
        self._start = self.editor.canvas.edit, review.correction
        self._follow()

    def clear(self) -> None:
        super().clear()
        self._matching.cancel()
        self.editor.canvas.start(None)
        self.match.clear()
        self.figures.set([])
        self._show_mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        not_opened = self.session.finding and not self.session.finding.opened
        if event.key() == Qt.Key.Key_U and not_opened:
            self.session.step(1)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.isAutoRepeat():
            return
        elif self.session.review and self.session.review.mark is not Mark.UNUSABLE:
            self._approve()
        elif self.session.review or not_opened:
            self.session.step(1)

    def _edited(self, boundaries: Boundaries, mask: Patch | None) -> None:
        first_edit, first_correction = self._start
        all_undone = self.editor.canvas.edit is first_edit
        self.session.correct(first_correction if all_undone else Correction(Mark.CORRECTED, boundaries, mask))
        self._show_mark()

    def _approve(self) -> None:
        if review := self.session.review:
            try:
                self._mark(review.approval())
            except IrisDeskError as error:
                self.verdict.fail(error)
                self._show_mark()

    def _reject(self) -> None:
        self._mark(Correction(Mark.UNUSABLE))

    def _mark(self, correction: Correction) -> None:
        self.session.correct(correction)
        self.session.save()
        self.session.step(1)
        self._show_mark()

    def _reset(self) -> None:
        if review := self.session.review:
            self.session.correct(None)
            self.editor.set(review.original)
            self._start = self.editor.canvas.edit, None
            self.editor.setFocus()

    def _follow(self) -> None:
        review = self.session.review
        if not review or not self.isVisible():
            return
        analysis = review.analysis
        self.editor.follow(analysis)
        self.strip.set(analysis.strip)
        say_verdict(self.verdict, analysis.quality)
        self.figures.set(figures_of(analysis.quality))
        self._show_mark()
        peers, calibration = (
            self.session.ranking.peers(review.item.index),
            review.collection.recognizer.calibration,
        )
        template = analysis.template if analysis.readable else None
        self._matching.run(lambda: match_own_eye(template, peers, calibration), self._show_match)

    def _show_match(self, same_eye: SameEye | None) -> None:
        if same_eye is None:
            self.match.clear()
            return
        labelled = self.session.review and self.session.review.item.iris_id
        of_eye = tr("Matches {matched} of {compared} other images of this eye")
        title = of_eye if labelled else tr("Matches {matched} of the {compared} images most like it")
        self.match.say(
            Tone.WARNING if same_eye.fails else Tone.GOOD,
            title.format(matched=same_eye.matched, compared=same_eye.compared),
            tr("Median score {score:.3f}; a match needs {threshold:.3f}.").format(
                score=same_eye.median_score, threshold=same_eye.threshold
            ),
        )

    def _show_mark(self) -> None:
        review = self.session.review
        mark = review.mark if review else None
        for each, button in self.marks.items():
            fitting = each is Mark.UNUSABLE or (each is Mark.CORRECTED) == (mark is Mark.CORRECTED)
            button.setEnabled(review is not None and fitting)
            button.setChecked(each is mark)
        self.reset.setEnabled(mark is not None)
