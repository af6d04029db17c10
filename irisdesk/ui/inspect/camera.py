"""Check a camera: take labelled captures from it, and get a verdict."""

import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Side
from irisdesk.inspection.camera import CameraReport, CameraTrial, Check, Fitness, judge_camera
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.ui.dialogs import choose_folder
from irisdesk.ui.inspect.looks import Figure, Figures, PathLabel, amount, say_verdict
from irisdesk.ui.sources.feed import Picture
from irisdesk.ui.sources.preview import LiveView
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, Field, column, labelled, panel, row
from irisdesk.ui.workers import Lane, Requests

_TONES = {Fitness.FIT: Tone.GOOD, Fitness.MARGINAL: Tone.WARNING, Fitness.UNFIT: Tone.BAD}


class CameraPage(QWidget):
    inspect_requested = Signal(Path)

    def __init__(self, recognizer: Recognizer) -> None:
        super().__init__()
        self._calibration = recognizer.calibration
        self.parent_folder: Path | None = None
        self.trial: CameraTrial | None = None
        self._eyes: Sequence[Analysis] = ()
        self._rates: deque[float] = deque(maxlen=30)
        self._counted = time.monotonic(), 0
        self._writes, self._judging = Requests(self, Lane.WRITES), Requests(self)

        self.live = LiveView(lambda: recognizer)
        self.person, self.side = Field(tr("Whose eye"), tr("A name or a number")), QComboBox()
        self.side.addItem(tr("Left"), Side.LEFT)
        self.side.addItem(tr("Right"), Side.RIGHT)
        self.capture = Button(tr("Capture"), self._capture, "camera", "primary")
        self.person.returnPressed.connect(self.capture.click)
        self.verdict, self.last, self.checks = Banner("title"), Banner(), Figures(tr("Checks"), 30)
        self.where = PathLabel("caption")
        self.inspect = Button(tr("Inspect the captures"), self._inspect, "view-grid-outline")
        self.restart = Button(tr("New check"), self._restart, "restore", "quiet")
        form = row(self.person.labelled(), labelled(tr("Eye"), self.side))
        form.setStretch(0, 1)
        actions = row(self.inspect, self.restart)
        right = panel(column(form, self.capture, self.verdict, self.checks, self.where, actions, gap=8))
        right.setFixedWidth(500)
        self.setLayout(row(column(self.live, self.last), right, gap=20))
        self.setFocusProxy(self.person)

        feed = self.live.feed
        self._choice = feed.choice
        feed.seen.connect(self._see)
        feed.taken.connect(self._receive)
        feed.refused.connect(self._refuse)
        feed.changed.connect(self._source_changed)
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._count_frames)
        self._clock.start()
        self._restart()

    def use_folder(self, parent: Path) -> None:
        """Each check gets a new folder inside it."""
        self.parent_folder = parent
        self._restart()

    def _restart(self) -> None:
        self._writes.cancel()
        self.trial = CameraTrial(self.parent_folder) if self.parent_folder else None
        self._rates.clear()
        self.last.clear()
        self._see(())
        self._judge()

    def _source_changed(self) -> None:
        self._see(())
        if self.live.feed.choice != self._choice:
            self._choice = self.live.feed.choice
            self._restart()

    def _see(self, eyes: Sequence[Analysis]) -> None:
        self._eyes = eyes
        self.capture.setEnabled(bool(eyes) or not self.trial)
        if not eyes:
            self.capture.relabel(
                *(
                    (tr("Capture"), "camera")
                    if self.trial
                    else (tr("Choose where to save captures…"), "folder-outline")
                )
            )

    def _count_frames(self) -> None:
        (then, before), now, arrived = self._counted, time.monotonic(), self.live.feed.frames_arrived
        self._counted = now, arrived
        if arrived > before:
            self._rates.append((arrived - before) / (now - then))
            self._judge()

    def _capture(self) -> None:
        if self.trial is None:
            choose_folder(self, tr("Where should the captures be saved?"), self.use_folder)
        elif self._eyes:
            self._keep(self._eyes[0])

    def _receive(self, picture: Picture) -> None:
        self._keep(picture.eyes[0])

    def _keep(self, eye: Analysis) -> None:
        trial, person, side = self.trial, self.person.text(), Side(self.side.currentData())
        if trial:
            self._writes.run(lambda: trial.add(eye, person, side), lambda _: self._kept(eye), self.last.fail)
        else:
            self._refuse(tr("Choose where to save captures first."))

    def _kept(self, eye: Analysis) -> None:
        say_verdict(self.last, eye.quality)
        self._judge()

    def _refuse(self, reason: str) -> None:
        self.last.say(Tone.BAD, reason)

    def _judge(self) -> None:
        shots, calibration = self.trial.shots if self.trial else (), self._calibration
        rate = median(self._rates) if self._rates else None
        self._judging.run(lambda: judge_camera(shots, rate, calibration), self._show)

    def _show(self, report: CameraReport) -> None:
        titles = {Fitness.FIT: tr("Fit"), Fitness.MARGINAL: tr("Marginal"), Fitness.UNFIT: tr("Unfit")}
        if report.verdict is None:
            self.verdict.say(Tone.INFO, tr("No verdict yet"), report.advice)
        else:
            self.verdict.say(_TONES[report.verdict], titles[report.verdict], report.advice)
        self.checks.set([_figure(check) for check in report.checks])
        saved = tr_count("{count} capture, not encrypted", "{count} captures, not encrypted", report.captures)
        self.where.setText(
            f"{self.trial.folder}: {saved.format(count=report.captures)}" if self.trial else ""
        )
        for button in (self.inspect, self.restart):
            button.setEnabled(report.captures > 0)

    def _inspect(self) -> None:
        if self.trial:
            self.inspect_requested.emit(self.trial.folder)


def _figure(check: Check) -> Figure:
    limit = f"{'≥' if check.fit > check.marginal else '≤'} {amount(check.fit, check.unit)}"
    if check.value is None or check.fitness is None:
        return Figure(tr(check.label), "–", limit)
    return Figure(tr(check.label), amount(check.value, check.unit), limit, _TONES[check.fitness])
