"""What the pages about one image share: loading it on demand, and linking strips to the eye."""

from collections.abc import Sequence

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from irisdesk.recognition.unwrap import to_image, to_strip
from irisdesk.ui.eye.strip import Band
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner

SIDE_WIDTH = 410
Spot = tuple[float, float] | None


class ReviewPage(QWidget):
    def __init__(self, session: Session, view: EyeView, bands: Sequence[Band]) -> None:
        super().__init__()
        self.session, self.view, self.bands = session, view, bands
        self.verdict = Banner()
        self.setFocusProxy(view)
        view.pointed.connect(self._point_on_eye)
        for band in bands:
            band.pointed.connect(self._point_on_strip)
        session.current_changed.connect(self._load)
        session.review_opened.connect(self._load)

    def begin(self) -> None:
        """Show `session.review`, which has just come into view."""
        raise NotImplementedError

    def clear(self) -> None:
        self.verdict.clear()
        for band in self.bands:
            band.clear()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.save()

    def _load(self) -> None:
        self.clear()
        if not self.isVisible():
            return
        self.session.load_review()
        finding = self.session.finding
        if self.session.review:
            self.begin()
        elif finding and not finding.opened:
            self.verdict.say(Tone.BAD, tr("The file cannot be opened"), finding.reason or "")

    def _point_on_eye(self, point: Spot) -> None:
        boundaries = self.view.boundaries
        spot = to_strip(boundaries, *point) if point and boundaries else None
        for band in self.bands:
            band.set_spot(spot)

    def _point_on_strip(self, spot: Spot) -> None:
        boundaries = self.view.boundaries
        self.view.set_spot(to_image(boundaries, *spot) if spot and boundaries else None)
        for band in self.bands:
            band.set_spot(spot)
