"""The live picture, one instruction, and capture by itself or by hand."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Light, Side
from irisdesk.formats.images import SUFFIXES
from irisdesk.station.kiosk.auto_capture import ATTEMPT_SECONDS, AutoCapture
from irisdesk.station.kiosk.guidance import Guide, Instruction
from irisdesk.station.kiosk.presentation import Departure
from irisdesk.ui import dialogs
from irisdesk.ui.kiosk.face import Face
from irisdesk.ui.kiosk.measures import MeasuresView
from irisdesk.ui.screen import SIDEBAR_WIDTH, KeyButton, Screen
from irisdesk.ui.sources.feed import Feed, Picture
from irisdesk.ui.sources.picker import SourcePicker
from irisdesk.ui.sources.preview import Preview
from irisdesk.ui.sources.source import Kind
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Banner, Card, Label, column, row

_ICONS = {
    Instruction.FACE_CAMERA: "eye-outline",
    Instruction.OPEN_WIDER: "arrow-expand-vertical",
    Instruction.COME_CLOSER: "magnify-plus-outline",
    Instruction.MOVE_TO_MIDDLE: "image-filter-center-focus",
    Instruction.TAKE_OFF_GLASSES: "glasses",
    Instruction.LOOK_AT_CAMERA: "target",
    Instruction.MORE_LIGHT: "white-balance-sunny",
    Instruction.LESS_LIGHT: "brightness-6",
    Instruction.HOLD_STILL: "hand-back-right-outline",
    Instruction.ONE_AT_A_TIME: "account-multiple-outline",
    Instruction.FIND_FOCUS: "blur",
    Instruction.STAY: "check-circle",
}


class CaptureScreen(Screen):
    """It watches the feed from `begin` until it has a picture, and only while it is on screen."""

    captured = Signal(object)
    """A `Picture`."""

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self._side: Side | None = None
        self._watching = False
        self._departure: Departure | None = None
        self._forget()
        self.preview, self.picker = Preview(feed), SourcePicker(feed)
        self.measures = MeasuresView(self.preview)
        self._face, self.title, self.hint = Face(), Label(role="title"), Label(role="muted", wrap=True)
        self.instruction, self.notice = Banner("title"), Banner()
        self.instruction.setMinimumHeight(104)
        self._steadiness, self.attempt = QProgressBar(), Label(role="caption")
        self._steadiness.setAccessibleName(tr("Progress of the automatic capture"))
        self._attempt_text = self._remedy = ""
        self.shutter = KeyButton(tr("Capture now"), self._capture_by_hand, "Space", "camera-iris", "primary")
        self.opener = KeyButton(tr("Open an image"), self._choose_file, "Ctrl+O", "folder-open-outline")
        show = KeyButton(
            tr("Measures"), lambda: self.measures.setVisible(show.isChecked()), "M", kind="quiet"
        )
        show.setCheckable(True)
        self.picker.line.addWidget(show)
        heading = row(self._face, gap=16)
        heading.addLayout(column(self.title, self.hint, gap=2), 1)
        self.extras = column(gap=8)
        """For the page's own controls."""
        progress = column(self._steadiness, self.attempt, gap=6)
        buttons = column(self.shutter, self.opener, self.extras, gap=8)
        self.sidebar = Card(heading, self.instruction, progress, self.notice, STRETCH, buttons)
        self.sidebar.setFixedWidth(SIDEBAR_WIDTH)
        self.setLayout(row(column(self.preview, self.picker, gap=8), self.sidebar, gap=16))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        feed.seen.connect(self._see)
        feed.taken.connect(self._hand_over)
        feed.refused.connect(self._refused)
        feed.changed.connect(self._show_source)

    def begin(
        self, side: Side, title: str, hint: str, attempt: str = "", after_departure: bool = False
    ) -> None:
        """With `after_departure`, nothing is captured by itself until the person now there has left."""
        self._side, self._attempt_text, self._remedy = side, attempt, ""
        self._departure = Departure() if after_departure else None
        self._face.mark(side)
        self.title.setText(title)
        self.hint.setText(hint)
        self.notice.clear()
        self._watch()

    def object_to(self, problem: str, remedy: str) -> None:
        """The last picture was of the wrong eye, so a clear picture is not yet a reason to stay."""
        self._remedy = remedy
        self.notice.say(Tone.WARNING, problem, "" if self._feed.live else f"{remedy}.")

    def add_tool(self, button: KeyButton) -> None:
        """Below the picture, before the measures' button."""
        self.picker.line.insertWidget(self.picker.line.count() - 1, button)

    def end(self) -> None:
        self._side = None
        self._stop()

    def showEvent(self, event: QShowEvent) -> None:
        self._watch()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def open_file(self, path: Path) -> None:
        if self._watching:
            self.notice.say(Tone.INFO, tr("Reading the file…"))
            self._feed.open_file(path)

    def _choose_file(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        filters = f"{tr('Eye images')} ({patterns});;{tr('All files')} (*)"
        dialogs.choose_file(self, tr("Open an eye image"), self.open_file, filters)

    def _watch(self) -> None:
        if self._side is not None and self.isVisible():
            self._watching = True
            self._feed.watch(self._side)
            self._show_source()

    def _stop(self) -> None:
        if self._watching:
            self._watching = False
            self._feed.pause()
        self._forget()
        self.measures.set(None)

    def _forget(self) -> None:
        self._auto, self._guide = AutoCapture(), Guide()
        self._latest: Sequence[Analysis] = ()

    def _show_source(self) -> None:
        feed = self._feed
        self._forget()
        if self.notice.tone is Tone.INFO:
            self.notice.clear()
        self._steadiness.reset()
        self._steadiness.setVisible(feed.live)
        self.shutter.setEnabled(False)
        self.shutter.setVisible(feed.live)
        self.attempt.setText(self._attempt_text)
        if feed.trouble:
            self.instruction.say(Tone.BAD, feed.trouble.title, icon="camera-off-outline")
        elif feed.choice.kind is Kind.FILES:
            self.instruction.say(Tone.INFO, tr("Open or drop an image"), icon="image-plus")
        elif feed.choice.kind is Kind.FOLDER:
            self.instruction.say(Tone.INFO, tr("Scan the eye now"), icon="line-scan")
        else:
            self._instruct(Instruction.FACE_CAMERA)

    def _instruct(self, instruction: Instruction) -> None:
        if instruction is Instruction.STAY and self._remedy:
            self.instruction.say(Tone.WARNING, self._remedy, icon="swap-horizontal")
            return
        tone = Tone.GOOD if instruction is Instruction.STAY else Tone.INFO
        self.instruction.say(tone, tr(instruction.value), icon=_ICONS[instruction])

    def _see(self, eyes: Sequence[Analysis]) -> None:
        if not self._watching:
            return
        now = time.monotonic()
        self._latest = eyes
        self.preview.show_eyes(eyes)
        self.measures.set(eyes[0].quality)
        self.shutter.setEnabled(True)
        if eyes[0].image.light is Light.VISIBLE and self.notice.tone is None:
            advice = tr("It may not show the iris's texture. A close-focus infrared camera would help.")
            self.notice.say(Tone.INFO, tr("This is an ordinary colour camera"), advice)
        if self._departure and not self._departure.feed(eyes, now):
            self.instruction.say(Tone.INFO, tr("Thank you. Next, please"), icon="walk")
            return
        self._departure = None
        self._instruct(self._guide.follow(eyes, now))
        if dialogs.any_open():  # or the step could end while the operator chooses a file or gives a reason
            self._auto = AutoCapture()
        elif shot := self._auto.feed(eyes, now):
            self._hand_over(Picture(shot.eyes, self._feed.choice.name))
        else:
            self._steadiness.setValue(round(100 * self._auto.steadiness))
            left = tr("{seconds} s left").format(
                seconds=max(0, math.ceil(ATTEMPT_SECONDS - self._auto.elapsed))
            )
            self.attempt.setText("  ·  ".join(filter(None, (self._attempt_text, left))))

    def _capture_by_hand(self) -> None:
        if self._latest:
            self._hand_over(Picture(self._latest, self._feed.choice.name))

    def _hand_over(self, picture: Picture) -> None:
        if self._watching:
            self.end()
            self.captured.emit(picture)

    def _refused(self, reason: str) -> None:
        if self._watching:
            self.notice.say(Tone.BAD, tr("Could not read the file"), reason)
