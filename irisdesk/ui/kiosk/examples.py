"""Help for the confirm screen: a good strip and a bad one, made from a synthetic eye."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from irisdesk.domain.eye import Strip
from irisdesk.domain.geometry import Boundaries
from irisdesk.synthetic.eye import Pose, draw_eye
from irisdesk.ui.eye.strip import StripView
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Icon, Label, column, row
from irisdesk.ui.workers import Requests

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer

_IDENTITY = 7


class Examples(QWidget):
    def __init__(self, recognizer: Callable[[], "Recognizer"]) -> None:
        super().__init__()
        self.good, self.bad = StripView(), StripView()
        layout = column(Label(tr("Examples to compare with"), "strong"), gap=4)
        for view, tone, text in (
            (self.good, Tone.GOOD, tr("A good strip: sharp texture from top to bottom")),
            (self.bad, Tone.BAD, tr("A bad strip: blur, black pupil or white bulging in")),
        ):
            view.setAccessibleName(text)
            view.setFixedHeight(44)
            layout.addLayout(row(Icon(tone.icon, tone.value, 16), Label(text, "caption"), gap=6))
            layout.addWidget(view)
            layout.addSpacing(2)
        self.setLayout(layout)
        # Help is no reason for a dialog: whatever stops it stops the capture too, which says why.
        Requests(self).run(lambda: _strips(recognizer()), self._show, lambda error: self.hide())

    def _show(self, strips: tuple[Strip | None, Strip | None]) -> None:
        self.good.set(strips[0])
        self.bad.set(strips[1])


def _strips(recognizer: "Recognizer") -> tuple[Strip | None, Strip | None]:
    pose = Pose(opening=1.2)
    sharp, blurred = draw_eye(_IDENTITY, pose=pose), draw_eye(_IDENTITY, pose=replace(pose, blur=2.5))
    astray = Boundaries(blurred.boundaries.pupil.moved(0, 22), blurred.boundaries.iris.moved(18, 0))
    bad = recognizer.reanalyze(blurred.image, astray).strip
    unmasked = bad and replace(bad, mask=np.ones_like(bad.mask))
    return recognizer.reanalyze(sharp.image, sharp.boundaries).strip, unmasked
