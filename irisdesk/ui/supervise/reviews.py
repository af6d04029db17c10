"""The review queue: flagged captures, exceptions and duplicates."""

from functools import partial

from PySide6.QtCore import Signal

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.oversight import Review, ReviewKind
from irisdesk.domain.people import Eye, PersonDetail
from irisdesk.recognition.matching import compare
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.eye.comparison import Coded, ComparisonView
from irisdesk.ui.kiosk.words import person_name
from irisdesk.ui.supervise import person_actions
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Page, minute, split
from irisdesk.ui.supervise.stored_eye import StoredEye, eye_title, eyes_of
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import STRETCH, Button, Card, EmptyState, Label, column, panel, row
from irisdesk.ui.workers import Requests


def _words(kind: ReviewKind) -> tuple[str, str]:
    """What the queue calls it, and what there is to decide."""
    return {
        ReviewKind.FLAGGED: (
            tr("Poor capture"),
            tr("The operator kept it though it was poor, and it may fail to match."),
        ),
        ReviewKind.EXCEPTION: (
            tr("Missing eye"),
            tr("The operator recorded that this eye could not be captured."),
        ),
        ReviewKind.UNREADABLE: (tr("Unreadable"), tr("The present model cannot read this stored capture.")),
        ReviewKind.HELD: (
            tr("Held"),
            tr("A is not enrolled, because an eye matched B. Are they the same person?"),
        ),
        ReviewKind.DUPLICATE: (
            tr("Duplicate"),
            tr("One eye is stored under two IDs, so it identifies neither."),
        ),
        ReviewKind.ID_CLASH: (
            tr("Same ID"),
            tr("An import brought two people with one ID. Give one another."),
        ),
    }[kind]


class ReviewsPage(Page):
    reenroll_requested = Signal(object, object)

    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self._details, self._comparisons = Requests(self), Requests(self)
        self.table = Table(
            tr("Review queue"),
            {tr("Reason"): 120, tr("ID"): 0},
            lambda review: (_words(review.kind)[0], review.person.id),
            EmptyState(
                "check-all",
                tr("Nothing to review"),
                tr("Poor captures, missing eyes and duplicates wait here."),
            ),
            key=lambda review: review.uuid,
        )
        self.table.setMinimumWidth(270)  # a generated ID differs from the next only at its end
        self.table.chosen.connect(self._choose)
        self._question, self._facts = Label(role="heading", wrap=True), Label(role="muted", wrap=True)
        self.eyes = [StoredEye(station), StoredEye(station)]
        for eye in self.eyes:
            eye.shown.connect(self._compare)
        self.comparison = ComparisonView("A", "B")
        self._pair: list[tuple[PersonDetail, Eye]] = []
        self._other_eyes = Button(
            tr("Show the other eyes"), self._show_other_eyes, "swap-horizontal", "quiet"
        )
        self._strips = panel(column(STRETCH, self.comparison, self._other_eyes, STRETCH))
        self._buttons = row(STRETCH, gap=8)
        self._card = Card(
            column(self._question, self._facts, gap=2),
            split((self.eyes[0], 3), (self.eyes[1], 3), (self._strips, 4)),
            self._buttons,
        )
        self._card.body.setStretch(1, 1)
        self._card.hide()
        self.setLayout(split((self.table, 2), (self._card, 7)))

    def reload(self) -> None:
        self.table.load(self.station.reviews.open)

    def _choose(self, review: Review | None) -> None:
        self._details.cancel()
        self._pair = []
        self._other_eyes.hide()
        for eye in self.eyes:
            eye.clear()
        for button in self._card.findChildren(Button, "decision"):
            if button.hasFocus():
                self.table.view.setFocus()
            button.hide()
            button.deleteLater()
        if review is None:
            self._card.hide()
            return
        raised = tr("Raised {time} by {user}").format(
            time=minute(review.raised_at), user=review.raised_by or tr("the station")
        )
        orphan = review.kind is ReviewKind.HELD and review.other is None
        question = tr("This enrollment matched someone who has since been erased.")
        self._question.setText(question if orphan else _words(review.kind)[1])
        self._facts.setText(" · ".join(filter(None, [raised, review.note])))
        self._strips.hide()  # first: both kinds of strip at once, however briefly, would widen the window
        for eye in self.eyes:
            eye.strip.setVisible(review.other is None)
        self._strips.setVisible(review.other is not None)
        self._card.show()
        for button in self._decisions(review):
            button.setObjectName("decision")
            self._buttons.addWidget(button)
        people = self.station.people
        self._details.run(
            lambda: [people.detail(person) for person in (review.person, review.other) if person],
            partial(self._show, review),
            self.activity.fail,
        )

    def _show(self, review: Review, details: list[PersonDetail]) -> None:
        if review.other is None:
            self._facts.setText(f"{person_name(review.person)} · {self._facts.text()}")
            for view, eye in zip(self.eyes, eyes_of(details[0]), strict=True):
                title = tr("{eye}: in question") if eye is review.eye else "{eye}"
                view.set(title.format(eye=eye_title(eye)), details[0], eye, flagged_first=True)
            return
        self._pair = [
            (detail, named or next((capture.eye for capture in detail.captures), Eye.LEFT))
            for detail, named in zip(details, (review.eye, review.other_eye), strict=True)
        ]
        self._other_eyes.show()
        self._show_pair()

    def _show_other_eyes(self) -> None:
        self._pair = [
            (detail, next(other for other in eyes_of(detail) if other is not eye))
            for detail, eye in self._pair
        ]
        self._show_pair()

    def _show_pair(self) -> None:
        for view, letter, (detail, eye) in zip(self.eyes, "AB", self._pair, strict=True):
            view.set(f"{letter}: {detail.person.id} · {eye_title(eye)}\n{detail.person.name}", detail, eye)

    def _compare(self) -> None:
        self._comparisons.cancel()
        self.comparison.clear()
        first, second = (eye.analysis for eye in self.eyes)
        if first and second and not self._strips.isHidden():
            self._comparisons.run(
                partial(_align, self.station, first, second), self._show_strips, self.activity.fail
            )

    def _show_strips(self, aligned: tuple[Coded, Coded, bool] | None) -> None:
        if aligned:
            first, second, mirrored = aligned
            self.comparison.probe_name.setText(tr("A, mirrored") if mirrored else "A")
            self.comparison.set(first, second)

    def _decisions(self, review: Review) -> list[Button]:
        accept = partial(self._accept, review)
        if review.kind is ReviewKind.HELD:
            enroll, discard = tr("Different people: enroll A"), tr("Same person: discard A")
            if review.other is None:
                enroll, discard = tr("Enroll them"), tr("Discard the captures")
            return [
                Button(
                    enroll,
                    partial(self._overrule if review.other else self._accept, review),
                    "account-plus-outline",
                ),
                Button(discard, partial(self._discard, review), "delete-outline", "danger"),
            ]
        if review.other is None:
            return [
                Button(tr("Capture this eye now"), partial(self._request_reenroll, review), "camera-outline"),
                Button(tr("Accept as it is"), accept, "check", "primary"),
            ]
        pair = {"A": review.person, "B": review.other}
        erase = [
            Button(
                tr("Erase {letter}").format(letter=letter),
                partial(person_actions.erase, self, person),
                kind="danger",
            )
            for letter, person in pair.items()
        ]
        if review.kind is ReviewKind.DUPLICATE:
            return [Button(tr("Keep both"), accept), *erase]
        edit = [
            Button(tr("Edit {letter}").format(letter=letter), partial(person_actions.edit, self, person))
            for letter, person in pair.items()
        ]
        return edit + erase

    def _accept(self, review: Review) -> None:
        self.activity.write(partial(self.station.reviews.accept, review), tr("The decision is saved."))

    def _overrule(self, review: Review) -> None:
        dialogs.ask(
            self,
            tr("Enroll {person} all the same?").format(person=person_name(review.person)),
            tr("Strangers almost never match. An eye that is stored under two IDs will identify neither."),
            tr("Overrule and enroll"),
            partial(self._accept, review),
        )

    def _discard(self, review: Review) -> None:
        dialogs.ask(
            self,
            tr("Discard {person}?").format(person=person_name(review.person)),
            tr("The held captures and details are erased. No other record is changed."),
            tr("Discard"),
            lambda: self.activity.start(
                tr("Erasing"),
                lambda job: self.station.reviews.discard(review, job=job),
                partial(person_actions.report_erasure, self),
            ),
        )

    def _request_reenroll(self, review: Review) -> None:
        self.reenroll_requested.emit(review.person, review.eye)


def _align(station: Station, first: Analysis, second: Analysis) -> tuple[Coded, Coded, bool] | None:
    """A duplicate may have been found through a mirror, so show whichever way agrees better."""
    if not (first.strip and first.template and second.strip and second.template):
        return None
    flipped = first.strip.mirrored()
    flipped_code = station.recognizer.encode(flipped)
    mirrored = compare(flipped_code, second.template).score > compare(first.template, second.template).score
    shown = (flipped, flipped_code) if mirrored else (first.strip, first.template)
    return shown, (second.strip, second.template), mirrored
