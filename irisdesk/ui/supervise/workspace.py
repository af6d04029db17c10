"""The Supervise workspace: a list of pages beside the page itself."""

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from irisdesk.station.station import Station
from irisdesk.ui import theme
from irisdesk.ui.supervise.accounts import AccountsPage
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.audit import AuditPage
from irisdesk.ui.supervise.backups import BackupsPage
from irisdesk.ui.supervise.page import Page
from irisdesk.ui.supervise.people import PeoplePage
from irisdesk.ui.supervise.reviews import ReviewsPage
from irisdesk.ui.supervise.settings import SettingsPage
from irisdesk.ui.supervise.transfer import TransferPage
from irisdesk.ui.text import tr
from irisdesk.ui.widgets import column, row
from irisdesk.ui.workers import Requests


class SuperviseWorkspace(QWidget):
    changed = Signal()
    """People, settings, backups or the model may have changed."""
    reenroll_requested = Signal(object, object)
    """A Person, and the Eye to capture again."""
    restore_requested = Signal(object)
    """The Path of a backup. The gallery must be closed before it is restored."""

    def __init__(self, station: Station) -> None:
        super().__init__()
        self._station, self._requests = station, Requests(self)
        self._entries: dict[type[Page], tuple[str, str]] = {
            PeoplePage: (tr("People"), "account-multiple-outline"),
            ReviewsPage: (tr("Review"), "clipboard-check-outline"),
            AuditPage: (tr("Audit log"), "history"),
            AccountsPage: (tr("Accounts"), "account-key-outline"),
            BackupsPage: (tr("Backups"), "database-outline"),
            TransferPage: (tr("Import and export"), "swap-vertical"),
            SettingsPage: (tr("Settings"), "cog-outline"),
        }
        self._pages: dict[type[Page], Page] = {}
        self.activity, self._stack, self.menu = Activity(), QStackedWidget(), QListWidget()
        self.activity.changed.connect(self._reload)
        self.activity.changed.connect(self.changed)
        self.menu.setAccessibleName(tr("Supervisor's pages"))
        self.menu.setIconSize(QSize(20, 20))
        self.menu.setFixedWidth(200)
        for name, _ in self._entries.values():
            QListWidgetItem(name, self.menu).setSizeHint(QSize(0, 48))
        self._tint()
        self.menu.setCurrentRow(0)
        self.menu.currentRowChanged.connect(self._turn)
        content = column(self._stack, self.activity)
        content.setStretch(0, 1)
        self.setLayout(row(self.menu, content, gap=16, margin=theme.MARGIN))

    @property
    def busy(self) -> bool:
        return self.activity.busy

    @property
    def page(self) -> Page:
        """Each page is built when it is first wanted."""
        kind = list(self._entries)[self.menu.currentRow()]
        if kind not in self._pages:
            page = self._pages[kind] = kind(self._station, self.activity)
            self._stack.addWidget(page)
            if isinstance(page, PeoplePage | ReviewsPage):
                page.reenroll_requested.connect(self.reenroll_requested)
            if isinstance(page, BackupsPage):
                page.restore_requested.connect(self.restore_requested)
        return self._pages[kind]

    def go_to(self, kind: type[Page]) -> Page:
        self.menu.setCurrentRow(list(self._entries).index(kind))
        return self.page

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._reload()
            self.activity.show_waiting()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()

    def _turn(self) -> None:
        self.activity.clear()
        self._reload()

    def _reload(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.page.reload()
        self._requests.run(
            self._station.status, lambda status: self._show_reviews(status.open_reviews), self.activity.fail
        )

    def _show_reviews(self, count: int) -> None:
        name = self._entries[ReviewsPage][0]
        self.menu.item(list(self._entries).index(ReviewsPage)).setText(
            f"{name} ({count:,})" if count else name
        )

    def _tint(self) -> None:
        for index, (_, icon) in enumerate(self._entries.values()):
            self.menu.item(index).setIcon(theme.icon(icon, "muted"))
