"""An open station: the top bar and its pages. It lasts from signing in to signing out."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QWidget

from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Role
from irisdesk.domain.people import Eye, Person
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.demo import DEMO_IDENTITIES
from irisdesk.station.settings import SiteSettings
from irisdesk.station.station import Station, Status
from irisdesk.ui import dialogs
from irisdesk.ui.access import opening
from irisdesk.ui.access.sign_in import PasswordDialog
from irisdesk.ui.idle import IdleWatch
from irisdesk.ui.kiosk.camera_setup import CameraSetup
from irisdesk.ui.kiosk.enroll import EnrollPage
from irisdesk.ui.kiosk.identify import IdentifyPage
from irisdesk.ui.kiosk.page import KioskPage
from irisdesk.ui.kiosk.words import eye_name
from irisdesk.ui.preferences import Preferences
from irisdesk.ui.screen import Stack
from irisdesk.ui.sources.feed import Feed
from irisdesk.ui.sources.picker import SourceMenu, VisitorPicker
from irisdesk.ui.sources.synthetic import demo_visitors
from irisdesk.ui.text import tr
from irisdesk.ui.top_bar import TopBar
from irisdesk.ui.widgets import Label, column, shortcut
from irisdesk.ui.workers import Requests

if TYPE_CHECKING:
    from irisdesk.ui.inspect.workspace import InspectWorkspace
    from irisdesk.ui.supervise.workspace import SuperviseWorkspace

_TURN_MS, _REFRESH_MS = 5, 3000


class Desk(QWidget):
    lock_asked = Signal()
    sign_out_asked = Signal()
    restore_asked = Signal(object)
    """The path of a backup."""

    def __init__(self, station: Station, preferences: Preferences, demo: bool) -> None:
        super().__init__()
        self.station, self.demo, self._preferences = station, demo, preferences
        self.feed = Feed(
            lambda: station.recognizer,
            self,
            demo_visitors(DEMO_IDENTITIES) if demo else (),
            remember=not demo,
        )
        self.bar, self._stack, self.idle = TopBar(), Stack(), IdleWatch(self)
        self._status, self._loading = Requests(self), Requests(self)
        self._hands_free, self._shown = False, ""
        self.pages: dict[str, Any] = {}
        self._inspects_with: Recognizer | None = None
        self._supervises = station.account.role is Role.SUPERVISOR
        self.tabs = {
            name: self.bar.add_tab(text, icon, key, partial(self.show_page, name))
            for name, text, icon, key in (
                ("enroll", tr("Enroll"), "account-plus-outline", "F2"),
                ("identify", tr("Identify"), "account-search-outline", "F3"),
                ("verify", tr("Verify"), "card-account-details-outline", "F4"),
                ("supervise", tr("Supervise"), "shield-account-outline", "F5"),
                ("inspect", tr("Inspect"), "magnify-scan", "F6"),
            )
            if name != "supervise" or self._supervises
        }
        if demo:
            self.bar.tools.addWidget(VisitorPicker(self.feed))
        self.bar.add_menu(station.account.name, self._menu())
        layout = column(self.bar, gap=0)
        layout.addWidget(self._stack, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._stack)
        self.idle.lapsed.connect(self.lock_asked)
        shortcut(self, "Ctrl+L", self.lock_asked.emit)
        self._timer = QTimer(self, interval=_TURN_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @cached_property
    def enroll(self) -> EnrollPage:
        page = EnrollPage(self.station, self.feed)
        page.replaced.connect(lambda: self.show_page("supervise"))
        self._mount("enroll", page)
        return page

    @property
    def ready(self) -> bool:
        """Whether a page is on show, as it is a moment after the desk was made."""
        return bool(self._shown)

    @property
    def unfinished(self) -> str:
        """What leaving now would cut short, if anything."""
        if self.enroll.session.samples:
            return tr("An enrollment is in progress. Its captures will be thrown away.")
        if "supervise" in self.pages and self.pages["supervise"].busy:
            return tr("A supervisor's job is still running. It will be stopped.")
        return ""

    def show_page(self, name: str) -> None:
        self._loading.cancel()
        self._shown = self._shown or "enroll"
        for each, tab in self.tabs.items():
            tab.setChecked(each == name)
        if name not in self.pages or name == "inspect":  # its model may have been changed
            self._load(name)
        else:
            self._turn_to(name)

    def _turn_to(self, name: str) -> None:
        self._stack.turn_to(self.pages[name])
        if name in ("supervise", "inspect"):
            self.feed.close()
        if name != "camera":
            self._shown = name

    def refresh(self) -> None:
        """Read again what a command or a supervisor may have changed."""
        station = self.station
        self._status.run(
            lambda: (station.status(), station.settings()), self._show_status, self._out_of_reach
        )

    def stop(self) -> None:
        self._timer.stop()
        self.idle.set_minutes(0)
        self.feed.close()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            QTimer.singleShot(0, self, lambda: None if self.isVisible() else self.feed.close())

    def _load(self, name: str) -> None:
        station = self.station
        if name == "inspect":
            self._loading.run(lambda: (opening.inspector(), station.recognizer), self._mount_inspector)
            return
        if name == "supervise":
            self._loading.run(opening.supervisor, self._mount_supervisor)
            return
        if name == "enroll":
            self._stack.turn_to(self.enroll)
        elif name == "camera":
            self._mount(name, CameraSetup(self.feed, lambda: self.show_page(self._shown)))
        else:
            page = IdentifyPage(station, self.feed, verifies=name == "verify", hands_free=self._hands_free)
            self._mount(name, page)
        self.show_page(name)

    def _mount_inspector(self, loaded: tuple[type["InspectWorkspace"], Recognizer]) -> None:
        workspace, recognizer = loaded
        if recognizer is not self._inspects_with:
            self._inspects_with = recognizer
            if outdated := self.pages.get("inspect"):
                outdated.deleteLater()
            self._mount("inspect", workspace(recognizer, self.station if self._supervises else None))
        self._turn_to("inspect")

    def _mount_supervisor(self, workspace: type["SuperviseWorkspace"]) -> None:
        page = workspace(self.station)
        page.changed.connect(self.refresh)
        page.reenroll_requested.connect(self.reenroll)
        page.restore_requested.connect(self.restore_asked)
        self._mount("supervise", page)
        # Building it and first drawing it are each a pause, so input gets a turn between them.
        QTimer.singleShot(1, self, self._show_supervisor_if_wanted)

    def _show_supervisor_if_wanted(self) -> None:
        if self.tabs["supervise"].isChecked():
            self.show_page("supervise")

    def _mount(self, name: str, page: QWidget) -> None:
        self.pages[name] = page
        if isinstance(page, KioskPage):
            page.sounded.connect(self._preferences.play)
            page.concluded.connect(self.refresh)
            page.concluded.connect(self.idle.touch)

    def reenroll(self, person: Person, eye: Eye) -> None:
        def begin(side: Side) -> None:
            self.enroll.reenroll(person, eye, side)
            self.show_page("enroll")

        if self.enroll.session.samples:
            dialogs.tell(
                self, tr("An enrollment is in progress"), tr("Save or cancel it first, under Enroll.")
            )
        elif eye.side is not Side.UNKNOWN:
            begin(eye.side)
        else:
            hint = Label(tr("The stored capture does not say which of the person's eyes it is."), wrap=True)
            dialog = dialogs.Dialog(self, tr("Which eye will you capture?"), hint)
            dialog.add_button(tr("Cancel"), dialog.reject)
            for side in (Side.LEFT, Side.RIGHT):
                dialog.add_button(eye_name(side), dialog.accept).clicked.connect(
                    lambda _, side=side: begin(side)
                )
            dialog.open()

    def _tick(self) -> None:
        """Building the desk, building its first page and drawing that are each a pause, so each has a turn."""
        if "enroll" not in self.pages:
            self.enroll.ensurePolished()
        elif not self._status.busy:
            self._timer.setInterval(_REFRESH_MS)
            self.refresh()

    def _show_status(self, read: tuple[Status, SiteSettings]) -> None:
        status, settings = read
        self.bar.show_station(status.station_name, status.people)
        if status.reencoding:
            done, total = status.reencoding
            title = tr("Updating, {percent}%").format(percent=100 * done // max(total, 1))
            self.bar.warn(
                title, tr("Templates are being made again for a new model. Searches wait until that is done.")
            )
        elif status.backup_warning and not self.demo:
            self.bar.warn(tr("Backup needed"), status.backup_warning)
        else:
            self.bar.warn()
        if self._supervises:
            waiting = f" ({status.open_reviews})" if status.open_reviews else ""
            self.tabs["supervise"].relabel(tr("Supervise") + waiting, "shield-account-outline")
        self.enroll.set_consent_text(settings.consent_text)
        self.idle.set_minutes(settings.idle_minutes)
        self._hands_free = settings.hands_free
        for page in self.pages.values():
            if isinstance(page, IdentifyPage):
                page.set_hands_free(settings.hands_free)
        self._show_first_page()

    def _show_first_page(self) -> None:
        """It waits for the site's consent text."""
        if not self._shown:
            self.show_page("enroll")

    def _out_of_reach(self, error: IrisDeskError) -> None:
        self.bar.warn(tr("Gallery problem"), str(error))
        self._show_first_page()

    def _menu(self) -> QMenu:
        menu = QMenu(self)

        def add(text: str, action: Callable[[], object]) -> None:
            menu.addAction(text).triggered.connect(lambda: action())

        menu.addMenu(SourceMenu(self.feed, self))
        add(tr("Camera setup"), lambda: self.show_page("camera"))
        self._preferences.fill(menu)
        menu.addSeparator()
        add(tr("Change your password…"), lambda: PasswordDialog(self, self.station).open())
        add(tr("Lock") + "\tCtrl+L", self.lock_asked.emit)
        add(tr("Leave the demo") if self.demo else tr("Sign out"), self.sign_out_asked.emit)
        return menu
