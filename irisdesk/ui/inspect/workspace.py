"""The Inspect workspace. It needs no gallery; with a supervisor's station it offers the captures too."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from irisdesk.inspection.collection import Captures, Files
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.ui import dialogs
from irisdesk.ui.inspect.compare import ComparePage
from irisdesk.ui.inspect.explain import ExplainPage
from irisdesk.ui.inspect.exporting import ExportButton
from irisdesk.ui.inspect.find import FindPage
from irisdesk.ui.inspect.fix import FixPage
from irisdesk.ui.inspect.looks import PathLabel
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import GAP, Tone
from irisdesk.ui.widgets import Banner, Button, EmptyState, Label, column, panel, row, shortcut
from irisdesk.ui.workers import Requests

if TYPE_CHECKING:
    from irisdesk.station.station import Station
    from irisdesk.ui.inspect.camera import CameraPage

_PAGES = ("find_page", "explain", "fix", "compare", "camera")
_FIND, _EXPLAIN, _FIX = range(3)


class InspectWorkspace(QWidget):
    """Each page is made when it is first wanted: all at once would stall the window."""

    def __init__(self, recognizer: Recognizer, station: "Station | None" = None) -> None:
        super().__init__()
        self._recognizer, self._station = recognizer, station
        session = self.session = Session(self)
        self._checks = Requests(self)
        self.tabs, self.stack, self.notice = QTabBar(), QStackedWidget(), Banner()
        self.tabs.setAccessibleName(tr("Inspector pages"))
        self.tabs.setExpanding(False)
        for place, name in enumerate(
            (tr("Find"), tr("Explain"), tr("Fix"), tr("Compare"), tr("Check a camera"))
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(name), f"Ctrl+{place + 1}")
            shortcut(self, f"Ctrl+{place + 1}", partial(self._turn_to, place))
        self.export = ExportButton(session, self.notice)
        self.notice.line.addWidget(Button(tr("Dismiss"), self._dismiss, "close", "quiet", icon_only=True))
        self._build_opening()
        self._build_stepper()
        spare = panel(row(self.stepper))
        bar = row(self.tabs, self.open_button, self.export, gap=8)
        bar.insertWidget(1, spare, 1)
        layout = column(bar, self.notice, gap=8, margin=GAP)
        layout.addWidget(self.stack, 1)
        self.setLayout(layout)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.tabs)

        self.tabs.currentChanged.connect(self._show_page)
        self.export.menu().aboutToHide.connect(self._focus_page)
        session.collection_changed.connect(self._opened)
        session.findings_changed.connect(self._show_place)
        session.current_changed.connect(self._show_place)
        session.failed.connect(self.notice.fail)
        shortcut(self, "Ctrl+O", self._choose_folder)
        self._show_page()

    @cached_property
    def find_page(self) -> FindPage:
        page = FindPage(self.session)
        page.grid.chosen.connect(partial(self._turn_to, _EXPLAIN))
        return page

    @cached_property
    def explain(self) -> ExplainPage:
        return ExplainPage(self.session)

    @cached_property
    def fix(self) -> FixPage:
        return FixPage(self.session)

    @cached_property
    def compare(self) -> ComparePage:
        return ComparePage(self.session, self._recognizer)

    @cached_property
    def camera(self) -> "CameraPage":
        from irisdesk.ui.inspect.camera import CameraPage  # the video back end is slow to load

        page = CameraPage(self._recognizer)
        page.inspect_requested.connect(lambda folder: self.open_paths([folder]))
        return page

    def open_paths(self, paths: list[Path]) -> None:
        """Folders and images, or one manifest."""
        self.session.open(lambda: Files.open(paths, self._recognizer))

    def open_gallery(self) -> None:
        if station := self._station:
            self.session.open(lambda: Captures(station))

    def go_to(self, page: QWidget) -> None:
        self._turn_to([vars(self).get(name) for name in _PAGES].index(page))

    def showEvent(self, event: QShowEvent) -> None:
        """Someone erased on another page must not stay on show here."""
        if collection := self.session.collection:
            self._checks.run(collection.has_lost_items, self._reopen_if, self.notice.fail)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.save()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _build_opening(self) -> None:
        ways = [
            (tr("A folder…"), self._choose_folder, "folder-outline"),
            (tr("A manifest or an image…"), self._choose_file, "file-outline"),
        ]
        if self._station:
            ways.append((tr("The gallery's captures"), self.open_gallery, "account-multiple-outline"))
        self.open_button, menu = Button(tr("Open"), icon="folder-open-outline"), QMenu(self)
        for text, action, _ in ways:
            menu.addAction(text, action)
        self.open_button.setMenu(menu)
        self.empty = EmptyState(
            "image-search-outline",
            tr("Find the images that fail, and see why"),
            tr("Open or drop a folder of eye images. A manifest adds who is who, and any ground truth."),
            *(Button(*way, "plain" if place else "primary") for place, way in enumerate(ways)),
        )

    def _build_stepper(self) -> None:
        self.name, self.place = PathLabel(), Label(role="muted")
        self.previous = Button(
            tr("Previous image"), lambda: self.session.step(-1), "chevron-left", "quiet", "PgUp", True
        )
        self.next = Button(
            tr("Next image"), lambda: self.session.step(1), "chevron-right", "quiet", "PgDown", True
        )
        line = row(GAP, self.previous, self.place, self.next, gap=4)
        line.addWidget(self.name, 1)
        self.stepper = panel(line)

    def _choose_folder(self) -> None:
        dialogs.choose_folder(self, tr("Inspect a folder"), lambda path: self.open_paths([path]))

    def _choose_file(self) -> None:
        dialogs.choose_file(self, tr("Inspect a manifest or an image"), lambda path: self.open_paths([path]))

    def _reopen_if(self, lost: bool) -> None:
        if lost:
            self.open_gallery()

    def _dismiss(self) -> None:
        self.export.job.cancel()
        self.notice.clear()

    def _opened(self) -> None:
        collection = self.session.collection
        assert collection
        self.notice.clear()
        if skipped := collection.skipped:
            title = tr_count("{count} row was left out", "{count:,} rows were left out", len(skipped))
            self.notice.say(Tone.WARNING, title.format(count=len(skipped)), " ".join(skipped[:2]))
        elif not collection.items:
            self.notice.say(Tone.INFO, tr("Nobody is enrolled yet, so there are no captures to inspect."))
        self._turn_to(_FIND)
        self._show_page()
        self.find_page.setFocus()

    def _turn_to(self, place: int) -> None:
        self.tabs.setCurrentIndex(place)
        self._focus_page()

    def _focus_page(self) -> None:
        (self.stack.currentWidget() or self).setFocus()

    def _show_page(self) -> None:
        place = self.tabs.currentIndex()
        waiting = self.session.collection is None and place in (_FIND, _EXPLAIN, _FIX)
        page = self.empty if waiting else getattr(self, _PAGES[place])
        if self.stack.indexOf(page) < 0:
            self.stack.addWidget(page)
        self.stack.setCurrentWidget(page)
        self.stepper.setVisible(place in (_EXPLAIN, _FIX) and not waiting)
        self.export.setEnabled(self.session.collection is not None)

    def _show_place(self) -> None:
        session, finding = self.session, self.session.finding
        place = session.order.index(session.current) + 1 if session.current in session.order else 0
        self.name.setText(finding.item.name if finding else "")
        self.place.setText(tr("{place:,} of {total:,}").format(place=place, total=len(session.order)))
        self.previous.setEnabled(place > 1)
        self.next.setEnabled(place < len(session.order))
