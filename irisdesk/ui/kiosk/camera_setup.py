"""The guided check for rotation and mirroring."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.station.kiosk.orientation import Edge, Orientation
from irisdesk.ui.screen import ENTER, SIDEBAR_WIDTH, KeyButton, Screen, Stack
from irisdesk.ui.sources.feed import Feed, Picture
from irisdesk.ui.sources.picker import SourcePicker
from irisdesk.ui.sources.preview import Preview
from irisdesk.ui.text import tr
from irisdesk.ui.theme import MARGIN
from irisdesk.ui.widgets import STRETCH, Button, Card, Label, column, panel, row

_EDGES = {
    Edge.TOP: (tr("At the top"), "arrow-up"),
    Edge.RIGHT: (tr("On the right"), "arrow-right"),
    Edge.BOTTOM: (tr("At the bottom"), "arrow-down"),
    Edge.LEFT: (tr("On the left"), "arrow-left"),
}


def _question(title: str, hint: str, *answers: QWidget) -> QWidget:
    texts = Label(title, "heading", wrap=True), Label(hint, "muted", wrap=True)
    question = panel(column(*texts, 4, *answers, STRETCH, gap=8))
    question.setFocusProxy(answers[0])
    return question


class CameraSetup(Screen):
    """It shows the camera's own picture, corrected by the answers so far. Only Save changes anything."""

    def __init__(self, feed: Feed, finished: Callable[[], object]) -> None:
        super().__init__()
        self._finished = finished
        self._feed, self.preview, self._questions = feed, Preview(feed), Stack()
        self._image: EyeImage | None = None
        self.eyebrow = {
            edge: Button(text, partial(self._turn, edge), icon) for edge, (text, icon) in _EDGES.items()
        }
        self.nose = {
            edge: Button(_EDGES[edge][0], partial(self._flip, edge), _EDGES[edge][1])
            for edge in (Edge.LEFT, Edge.RIGHT)
        }
        self.main = KeyButton(tr("Save"), self._save, ENTER, "check", "primary")
        self._steps = (
            _question(
                tr("1 of 2: where is the eyebrow?"),
                tr("Have someone show the camera their own left eye, with their head upright."),
                *self.eyebrow.values(),
            ),
            _question(
                tr("2 of 2: where is the nose?"),
                tr("It must be their own left eye. The corner with the tear duct points to the nose."),
                *self.nose.values(),
            ),
            _question(
                tr("Check the picture"),
                tr("The eyebrow is now at the top and the nose on the left, as captures are stored."),
                self.main,
                Button(tr("Start again"), self._start, "restart"),
            ),
        )
        sidebar = Card(
            Label(tr("Camera setup"), "title"),
            self._questions,
            KeyButton(tr("Cancel"), finished, "Esc"),
        )
        sidebar.setFixedWidth(SIDEBAR_WIDTH)
        self.setLayout(row(column(self.preview, SourcePicker(feed), gap=8), sidebar, gap=16, margin=MARGIN))
        self.setFocusProxy(self._questions)
        feed.seen.connect(self._see)
        feed.taken.connect(self._take)
        feed.changed.connect(self._source_changed)
        self._start()

    def showEvent(self, event: QShowEvent) -> None:
        self._start()
        self._feed.watch(Side.LEFT, raw=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._image = None
        self._feed.pause()

    def _source_changed(self) -> None:
        self._image = None
        self._start()

    def _start(self) -> None:
        self._ask(0, Orientation())

    def _turn(self, eyebrow: Edge) -> None:
        self._ask(1, Orientation.from_landmarks(eyebrow, Edge.LEFT))

    def _flip(self, nose: Edge) -> None:
        self._ask(2, Orientation.from_landmarks(Edge(self._draft.turns), nose))

    def _ask(self, step: int, draft: Orientation) -> None:
        self._draft = draft
        self._questions.turn_to(self._steps[step])
        self._draw()

    def _save(self) -> None:
        self._feed.orient(self._draft)
        self._finished()

    def _take(self, picture: Picture) -> None:
        self._see(picture.eyes)

    def _see(self, eyes: Sequence[Analysis]) -> None:
        if self.isVisible():
            self._image = eyes[0].image
            self._draw()

    def _draw(self) -> None:
        self.preview.set_image(self._draft.correct(self._image) if self._image else None)
