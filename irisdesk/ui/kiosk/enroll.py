"""Enroll: consent, details, left eye, right eye, review, save."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.enrollment import EnrollOutcome, EnrollResult
from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Eye, Person
from irisdesk.station.kiosk.enrollment import POOR_ATTEMPTS, SIDES, EnrollmentSession, Objection, Step
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.kiosk.answer import DoneScreen
from irisdesk.ui.kiosk.duplicate import DuplicateScreen
from irisdesk.ui.kiosk.forms import ConsentScreen, DetailsScreen, ExceptionDialog
from irisdesk.ui.kiosk.page import KioskPage
from irisdesk.ui.kiosk.review import ReviewScreen
from irisdesk.ui.kiosk.stepper import Stepper
from irisdesk.ui.kiosk.words import SIDE_HINTS, eye_name, person_name
from irisdesk.ui.screen import KeyButton
from irisdesk.ui.sounds import Sound
from irisdesk.ui.sources.feed import Feed, Picture
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner
from irisdesk.ui.workers import Done, Lane, Requests

_LOOKS_LIKE = {
    Side.LEFT: tr("This looks like their left eye"),
    Side.RIGHT: tr("This looks like their right eye"),
}
_OBJECTIONS = {
    Objection.SAME_EYE_TWICE: (tr("That was the same eye twice"), tr("Switch to the other eye")),
    Objection.SAMPLES_DISAGREE: (tr("That was not the first sample's eye"), tr("Show the same eye again")),
    Objection.WRONG_SIDE: (tr("That picture is marked as the other eye"), tr("Switch to the other eye")),
}


class EnrollPage(KioskPage):
    replaced = Signal()
    """The capturing anew of an enrolled person's eye has ended, saved or not."""

    def __init__(self, station: Station, feed: Feed) -> None:
        self._stepper = Stepper((tr("Consent"), tr("Details"), *map(eye_name, SIDES), tr("Review")))
        super().__init__(station, feed, self._stepper, flags_poor=True)
        self.session = EnrollmentSession(station.enrollment.same_eye)
        self._replacing = False
        self._writes = Requests(self, Lane.WRITES)
        self.consent, self.details, self.review = ConsentScreen(), DetailsScreen(station), ReviewScreen()
        self.duplicate, self.done = DuplicateScreen(station), DoneScreen()
        self.exception = KeyButton(
            tr("This eye cannot be captured"), self._ask_exception, "X", "eye-off-outline"
        )
        self.one_sample = KeyButton(tr("One sample is enough"), self._drop_second_sample, "X", "arrow-left")
        self.capture.extras.addWidget(self.exception)
        self.capture.extras.addWidget(self.one_sample)
        self.redo_left = KeyButton(tr("Back to the left eye"), self._redo_left, "B", "arrow-left", "quiet")
        self.capture.add_tool(self.redo_left)

        self.consent.agreed.connect(lambda text: self._show(self.session.consented(text)))
        self.details.entered.connect(lambda id, name: self._show(self.session.with_details(id, name)))
        self.confirm.accepted.connect(self._accept)
        self.confirm.retaken.connect(self._retake)
        self.review.redo_asked.connect(lambda side: self._show(self.session.redoing(side)))
        self.review.sample_asked.connect(lambda side: self._show(self.session.adding_sample(side)))
        self.review.details_asked.connect(lambda: self._show(self.session.back_to_details()))
        self.review.save_asked.connect(lambda: self._save(self._station))
        self.duplicate.overruled.connect(lambda supervised: self._save(supervised, self.duplicate.matches))
        self.duplicate.same_person.connect(self._same_person)
        self.duplicate.held.connect(self._hold)
        self.duplicate.back_asked.connect(lambda: self._show(self.session))
        self.done.next_asked.connect(self.reset)
        self.reset()

    @property
    def in_progress(self) -> bool:
        return self.session.step is not Step.CONSENT

    def set_consent_text(self, text: str) -> None:
        if text != self.consent.text.toPlainText():
            self.consent.text.setPlainText(text)

    def reenroll(self, person: Person, eye: Eye, side: Side) -> None:
        self.reset()
        self._replacing = True
        self._show(self.session.replacing(person, eye, side))

    def reset(self) -> None:
        replacing, self._replacing = self._replacing, False
        self._forget()
        self.done.banner.clear()
        self._show(self.session)
        if replacing:
            self.replaced.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.screens.currentWidget() is self.done:
            self._replacing = False
            self.reset()

    def _forget(self) -> None:
        super().reset()
        self.session = EnrollmentSession(self.session.same_eye)
        self.details.set()
        self.review.set(self.session)
        self.duplicate.clear()

    def _cancel(self) -> None:
        if self.session.samples:
            text = tr("Its captures have not been saved.")
            title = tr("Throw this enrollment away?")
            dialogs.ask(self, title, text, tr("Throw away"), self.reset, refusal=tr("Keep it"))
        else:
            self.reset()

    def _offer(self, picture: Picture) -> None:
        session = self.session

        def show(after: EnrollmentSession) -> None:
            good = any(
                each.sample.analysis.quality.problem is None and not each.looks_like_other_eye
                for each in after.candidates
            )
            if good or not (after.objection and after.objection is session.objection):
                self.sounded.emit(Sound.CAPTURED if good else Sound.ATTENTION)
            self._show(after)

        def offer() -> EnrollmentSession:
            after = session.offered(picture.eyes, picture.camera, picture.opened)
            return after.with_sides_checked(self._station.recognizer)

        self._move(offer, show)

    def _accept(self, analysis: Analysis) -> None:
        session = self.session
        self._move(lambda: session.accepted(analysis), self._show)

    def _retake(self, analysis: Analysis) -> None:
        session = self.session
        self._move(lambda: session.retaken(analysis), self._show)

    def _move(self, move: Callable[[], EnrollmentSession], then: Done) -> None:
        """Moves that compare eyes are made on a worker."""
        self._requests.run(move, then, self._move_failed)

    def _move_failed(self, error: IrisDeskError) -> None:
        self._show(self.session)
        (self.confirm.verdict if self.session.candidates else self.capture.notice).fail(error)

    def _ask_exception(self) -> None:
        session = self.session
        title = tr("{eye}: why can it not be captured?").format(eye=eye_name(session.side))
        ExceptionDialog(self, title, lambda reason: self._show(session.excepted(reason))).open()

    def _redo_left(self) -> None:
        self._show(self.session.redoing(Side.LEFT))

    def _drop_second_sample(self) -> None:
        self._show(self.session.without_second_sample())

    def _show(self, session: EnrollmentSession) -> None:
        self._requests.cancel()
        self.session, step, side = session, session.step, session.side
        self.capture.end()
        self.confirm.clear()
        if step is Step.DETAILS:
            self.details.set(session.id, session.name)
        elif step is Step.CAPTURE:
            self._begin_capture(session, side)
        elif step is Step.CONFIRM:
            self._begin_confirming(session, side)
        elif step is Step.REVIEW:
            self.review.set(session)
        screens = (self.consent, self.details, self.capture, self.confirm, self.review)
        self.screens.turn_to(screens[list(Step).index(step)])
        self._name_subject("  ·  ".join(filter(None, (session.id, session.name))))
        self.cancel.setVisible(self.in_progress)
        settled = [each not in session.eyes or session.eyes[each].settled for each in SIDES]
        place = {Step.CONSENT: 0, Step.DETAILS: 1, Step.REVIEW: 4}.get(step, 2 if side is Side.LEFT else 3)
        self._stepper.show_only((2 if Side.LEFT in session.eyes else 3, 4) if session.replaces else range(5))
        self._stepper.set(place, (self.in_progress, bool(session.id), *settled, False))

    def _begin_capture(self, session: EnrollmentSession, side: Side) -> None:
        second, attempt = session.second_sample_of is side, session.eyes[side].poor_attempts + 1
        title = tr("{eye}, second sample").format(eye=eye_name(side)) if second else eye_name(side)
        self.capture.begin(side, title, SIDE_HINTS[side], tr("Attempt {number}").format(number=attempt))
        self.exception.setVisible(not second and not session.replaces)
        self.one_sample.setVisible(second)
        self.redo_left.setVisible(session.may_redo_left)
        if session.objection:
            self.capture.object_to(*_OBJECTIONS[session.objection])

    def _begin_confirming(self, session: EnrollmentSession, side: Side) -> None:
        candidate, attempts = session.candidates[0], session.eyes[side].poor_attempts
        if candidate.earlier:
            note = tr("This is the best of {count} attempts.").format(count=attempts)
        elif candidate.may_be_poor:
            note = tr("If the circles are wrong, drag them into place.")
        else:
            note = tr("Attempt {number}. After {limit} poor attempts, the best can be kept.")
            note = note.format(number=max(1, attempts), limit=POOR_ATTEMPTS)
        title = tr("{eye}: check the capture").format(eye=eye_name(side))
        self.confirm.set(candidate.sample.analysis, title, tr("Accept"), candidate.accepts, note)
        if candidate.looks_like_other_eye:
            self.confirm.doubt.say(Tone.WARNING, _LOOKS_LIKE[candidate.looks_like], icon="swap-horizontal")

    def _save(self, station: Station, overrule: Sequence[Match] = (), confirmed: bool = False) -> None:
        session = self.session

        def saved(result: EnrollResult) -> None:
            if result.outcome is EnrollOutcome.UNCONFIRMED:
                self._ask_to_replace(partial(self._save, station, overrule, confirmed=True))
            else:
                self._saved(result)

        self._write(lambda: session.save(station, overrule, confirmed), saved)

    def _ask_to_replace(self, save: Callable[[], None]) -> None:
        if self.isVisible():  # or the question would stand in front of the lock
            self.sounded.emit(Sound.ATTENTION)
            text = tr(
                "Go on only if you are sure that this is {id}. "
                "The eye on record is erased, and this one will identify them from now on."
            ).format(id=self.session.id)
            dialogs.ask(self, tr("This eye does not match the one on record"), text, tr("Replace it"), save)

    def _same_person(self, match: Match) -> None:
        detail = tr("{person} is enrolled already. Nothing new was saved.").format(
            person=person_name(match.person)
        )
        self._write(
            lambda: self._station.enrollment.same_person(match),
            lambda _: self._finish(Tone.INFO, tr("Same person"), detail),
        )

    def _hold(self) -> None:
        enrollment = self.session.enrollment
        detail = tr("The captures are kept. The person is not enrolled until a supervisor has decided.")
        self._write(
            lambda: self._station.enrollment.hold(enrollment),
            lambda _: self._finish(Tone.WARNING, tr("Held for review"), detail),
        )

    def _write(self, job: Callable[[], object], then: Done) -> None:
        """The page waits for a write. If it fails, everything stays on screen for another try."""
        on_review = self.screens.currentWidget() is self.review
        banner = self.review.problem if on_review else self.duplicate.problem

        def release() -> None:
            self.setEnabled(True)
            self.screens.turn_to(self.review if on_review else self.duplicate)
            banner.clear()

        def done(result: object) -> None:
            release()
            then(result)

        def failed(error: IrisDeskError) -> None:
            release()
            self._not_saved(banner, str(error))

        banner.say(Tone.INFO, tr("Searching for duplicates and saving…") if on_review else tr("Saving…"))
        self.setEnabled(False)
        self._writes.run(job, done, failed)

    def _not_saved(self, banner: Banner, reason: str) -> None:
        banner.say(Tone.BAD, tr("Not saved"), f"{reason} {tr('The captures are still here.')}")
        self.sounded.emit(Sound.ATTENTION)

    def _saved(self, result: EnrollResult) -> None:
        if result.ok and result.person:
            title = tr("Eye saved") if self.session.replaces else tr("Enrolled")
            if result.outcome is EnrollOutcome.ALREADY_ENROLLED:
                title = tr("Already enrolled")
            self._finish(
                Tone.GOOD, title, "\n".join(filter(None, (person_name(result.person), result.reason)))
            )
        elif result.duplicates:
            self.duplicate.set(result.duplicates, may_hold=not self.session.replaces)
            self.screens.turn_to(self.duplicate)
            self.sounded.emit(Sound.ATTENTION)
        else:
            self._show(self.session)
            self._not_saved(self.review.problem, result.reason or "")

    def _finish(self, tone: Tone, title: str, detail: str) -> None:
        self._conclude(tone is Tone.GOOD)
        self._forget()
        self.done.banner.say(tone, title, detail)
        self.done.main.relabel(
            tr("Back to Supervise") if self._replacing else tr("Next person"), "arrow-right"
        )
        self.screens.turn_to(self.done)
        self.cancel.hide()
        self._stepper.set(None, [True] * 5)
