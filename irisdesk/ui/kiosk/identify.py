"""Identify someone, or verify the ID that they claim."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Decision, Outcome
from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Eye
from irisdesk.station.kiosk.presentation import Presentation
from irisdesk.station.station import Station
from irisdesk.ui.kiosk.answer import AnswerScreen
from irisdesk.ui.kiosk.forms import ClaimScreen
from irisdesk.ui.kiosk.page import KioskPage
from irisdesk.ui.kiosk.words import SIDE_HINTS, eye_name
from irisdesk.ui.screen import KeyButton
from irisdesk.ui.sounds import Sound
from irisdesk.ui.sources.feed import Feed, Picture
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Label

HANDS_FREE_ANSWER_MS = 4000


class IdentifyPage(KioskPage):
    def __init__(self, station: Station, feed: Feed, verifies: bool, hands_free: bool) -> None:
        self._heading = Label(role="muted")
        super().__init__(station, feed, self._heading, flags_poor=False)
        self._verifies = verifies
        self.claim, self.answer = ClaimScreen(station), AnswerScreen(station)
        self.both = KeyButton(tr("Accept, and add the other eye"), self._add_eye, "A", "eye-plus-outline")
        self.one = KeyButton(
            tr("Go on with one eye"), lambda: self._search(self.presentation), "X", "arrow-right"
        )
        self.confirm.add_way_to_accept(self.both)
        self.capture.extras.addWidget(self.one)
        self._clearing = QTimer(self, singleShot=True, interval=HANDS_FREE_ANSWER_MS)
        self._clearing.timeout.connect(self._next_person)
        self._compared = False
        self.claim.claimed.connect(self._claimed)
        self.confirm.accepted.connect(self._accept)
        self.confirm.retaken.connect(lambda: self._show(self.presentation.retaken()))
        self.answer.next_asked.connect(self._next_person)
        self.answer.retry_asked.connect(self._retry)
        self.set_hands_free(hands_free)
        self.reset()

    def set_hands_free(self, hands_free: bool) -> None:
        self._hands_free = hands_free
        text = tr("Check that someone is who they say.") if self._verifies else tr("Find out who someone is.")
        self._heading.setText(f"{text} {tr('Hands-free is on.')}" if hands_free else text)

    def reset(self, after_departure: bool = False) -> None:
        super().reset()
        self._clearing.stop()
        self._claimed_id = ""
        self.answer.clear()
        self.claim.clear()
        self.presentation = Presentation(self._station.enrollment.same_eye)
        if self._verifies:
            self.screens.turn_to(self.claim)
            self.cancel.hide()
        else:
            self._show(self.presentation, after_departure)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.reset()

    def open_file(self, path: Path) -> None:
        """A file may be dropped over a capture, which it replaces, or over an answer, for the next person."""
        if self.answer.isVisible():
            self.reset()
        elif self.confirm.isVisible():
            self._show(replace(self.presentation, waiting=()))
        super().open_file(path)

    def _next_person(self) -> None:
        """Hands-free, the person who was just searched for would else be searched for again at once."""
        self.reset(after_departure=self._hands_free and self._compared)

    def _retry(self) -> None:
        id, on_record = self._claimed_id, self.presentation.on_record
        self.reset()
        if id:
            self._claimed(id, on_record)

    def _claimed(self, id: str, on_record: frozenset[Eye]) -> None:
        self._claimed_id = id
        self._name_subject(tr("Claims to be {id}").format(id=id))
        self._show(replace(self.presentation, on_record=on_record))

    def _offer(self, picture: Picture) -> None:
        before = self.presentation
        self._requests.run(lambda: before.offered(picture.eyes), self._offered, self._failed)

    def _offered(self, presentation: Presentation) -> None:
        if not presentation.waiting:
            self._show(presentation)
            self.capture.object_to(tr("That was the same eye twice"), tr("Switch to the other eye"))
            return
        self.sounded.emit(Sound.CAPTURED if presentation.waiting[0].readable else Sound.ATTENTION)
        if self._hands_free:
            self._search(presentation.all_accepted())
        else:
            self._show(presentation)

    def _accept(self, analysis: Analysis) -> None:
        after = self.presentation.accepted(analysis)
        if after.waiting:
            self._show(after)
        else:
            self._search(after)

    def _add_eye(self) -> None:
        self.confirm.when_settled(lambda analysis: self._show(self.presentation.accepted(analysis)))

    def _show(self, presentation: Presentation, after_departure: bool = False) -> None:
        self._requests.cancel()
        self.presentation, second = presentation, bool(presentation.confirmed)
        self.capture.end()
        self.confirm.clear()
        self.cancel.setVisible(self._verifies or second or bool(presentation.waiting))
        if presentation.waiting:
            last = tr("Accept and verify") if self._verifies else tr("Accept and search")
            verb = tr("Accept") if len(presentation.waiting) > 1 else last
            title = tr("Check the second eye") if second else tr("Check the capture")
            self.confirm.set(presentation.waiting[0], title, verb, lambda analysis: analysis.readable)
            self.both.setVisible(presentation.may_add_eye)
            self.screens.turn_to(self.confirm)
        else:
            title, hint = _ask_for_eye(presentation)
            self.capture.begin(presentation.wanted_side, title, hint, after_departure=after_departure)
            self.one.setVisible(second)
            self.screens.turn_to(self.capture)

    def _search(self, presentation: Presentation) -> None:
        if self._requests.busy:  # a second Enter must not search, and be logged, twice
            return
        eyes, id, station = presentation.confirmed, self._claimed_id, self._station
        self.capture.end()
        self.cancel.show()
        self._banner.say(Tone.INFO, tr("Searching…"))
        self._requests.run(
            lambda: station.verify(id, eyes) if id else station.identify(eyes),
            lambda decision: self._answer(decision, eyes[0]),
            self._failed,
        )

    def _answer(self, decision: Decision, probe: Analysis) -> None:
        self.confirm.clear()
        self.presentation = replace(self.presentation, confirmed=(), waiting=())
        self.answer.set(decision, probe, self._claimed_id)
        self.screens.turn_to(self.answer)
        self._compared = decision.outcome is not Outcome.UNREADABLE
        self._conclude(decision.outcome is Outcome.MATCH)
        if self._hands_free:
            self._clearing.start()

    def _failed(self, error: IrisDeskError) -> None:
        self._show(self.presentation, after_departure=self._hands_free)
        self._banner.say(Tone.BAD, tr("Could not search"), str(error))
        self.sounded.emit(Sound.ATTENTION)

    @property
    def _banner(self) -> Banner:
        return self.confirm.verdict if self.screens.currentWidget() is self.confirm else self.capture.notice


def _ask_for_eye(presentation: Presentation) -> tuple[str, str]:
    """A title and a hint."""
    if presentation.confirmed:
        return tr("The other eye"), tr("Two eyes miss less often than one.")
    if (side := presentation.only_side) is not Side.UNKNOWN:
        return eye_name(side), f"{tr('Only this eye is on record.')} {SIDE_HINTS[side]}"
    if len(presentation.on_record) == 1:
        return tr("The enrolled eye"), tr("One eye is on record, without its side. If unsure, capture both.")
    return tr("Either eye"), tr("Ask the person to look into the camera.")
