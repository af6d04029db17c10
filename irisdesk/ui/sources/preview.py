"""The live picture with its circles, or the reason why there is none."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.quality import Problem
from irisdesk.ui import theme
from irisdesk.ui.eye.pictures import Outline
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.sources.feed import Feed
from irisdesk.ui.sources.picker import SourcePicker
from irisdesk.ui.sources.source import Kind
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import column

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer


class Preview(EyeView):
    def __init__(self, feed: Feed, takes_files: bool = True) -> None:
        super().__init__()
        self._feed = feed
        self._without_camera = (
            tr("Choose a source below, or use an image file.")
            if takes_files
            else tr("Choose a camera or a video below.")
        )
        self.setAccessibleName(tr("Live picture"))
        feed.changed.connect(self.clear)

    def show_eyes(self, eyes: Sequence[Analysis]) -> None:
        self.set_image(eyes[0].image)
        found = [
            eye.segmentation for eye in eyes if eye.quality.problem not in (Problem.NO_EYE, Problem.CLOSED)
        ]
        parts = ("iris", "pupil")
        self.set_layers(
            outlines=[Outline(getattr(each, part), part) for each in found if each for part in parts]
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.image is not None:
            return
        icon, title, advice = self._placard()
        middle, width = self.rect().center(), min(self.width() - 40, 460)
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            painter.setOpacity(0.8)
            theme.icon(icon, "on_stage").paint(painter, QRect(middle.x() - 28, middle.y() - 84, 56, 56))
            painter.setPen(theme.color("on_stage"))
            painter.drawText(QRect(middle.x() - width // 2, middle.y() + 22, width, 120), flags, advice)
            font = self.font()
            font.setPixelSize(19)
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setOpacity(1)
            painter.drawText(QRect(0, middle.y() - 12, self.width(), 30), flags, title)

    def _placard(self) -> tuple[str, str, str]:
        choice, trouble = self._feed.choice, self._feed.trouble
        if trouble:
            return "camera-off-outline", trouble.title, trouble.advice
        if choice.kind is Kind.FILES:
            return "image-plus", tr("No camera is chosen"), self._without_camera
        if choice.kind is Kind.FOLDER:
            return "folder-eye-outline", tr("Waiting for the scanner"), choice.address
        return "camera-outline", tr("Waiting for the picture…"), choice.name


class LiveView(QWidget):
    """A picker and a preview that run while they are on screen. Listen to `feed`.

    What is chosen here does not replace the kiosk's camera.
    """

    def __init__(self, recognizer: Callable[[], "Recognizer"]) -> None:
        super().__init__()
        self.feed = Feed(recognizer, self, remember=False)
        self.preview = Preview(self.feed, takes_files=False)
        self.feed.seen.connect(self.preview.show_eyes)
        self.setLayout(column(self.preview, SourcePicker(self.feed)))

    def showEvent(self, event: QShowEvent) -> None:
        self.feed.watch()

    def hideEvent(self, event: QHideEvent) -> None:
        self.feed.close()
