"""Who did what and when."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QTabWidget

from irisdesk.domain.decision import Outcome
from irisdesk.domain.oversight import Action, AuditEntry, AuditFilter, DailyCount
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Page, choice
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import STRETCH, Button, EmptyState, Field, Label, column, panel, row
from irisdesk.ui.workers import Requests

_COUNTED = (Action.ENROLLED, Action.DUPLICATE_STOPPED, Action.IDENTIFIED, Action.VERIFIED, Action.ERASED)
_ANY_TIME, _CHOSEN_DAYS = 0, -1
_DETAILS: dict[str, str] = {
    Outcome.MATCH: tr("Match"),
    Outcome.NO_MATCH: tr("No match"),
    Outcome.UNREADABLE: tr("Could not read"),
    "more_than_one_id": tr("More than one ID"),
}


def action_name(action: Action) -> str:
    return {
        Action.CREATED: tr("Gallery created"),
        Action.SIGNED_IN: tr("Signed in"),
        Action.ENROLLED: tr("Enrolled"),
        Action.DUPLICATE_STOPPED: tr("Duplicate stopped"),
        Action.SAME_PERSON: tr("Same person"),
        Action.HELD: tr("Held for review"),
        Action.OVERRULED: tr("Overruled"),
        Action.IDENTIFIED: tr("Identify"),
        Action.VERIFIED: tr("Verify"),
        Action.EDITED: tr("Edited"),
        Action.REENROLLED: tr("Re-enrolled"),
        Action.ERASED: tr("Erased"),
        Action.REVIEWED: tr("Reviewed"),
        Action.EXPORTED: tr("Exported"),
        Action.IMPORTED: tr("Imported"),
        Action.BACKED_UP: tr("Backed up"),
        Action.RESTORED: tr("Restored"),
        Action.ACCOUNT_ADDED: tr("Account added"),
        Action.ACCOUNT_REMOVED: tr("Account removed"),
        Action.ROLE_CHANGED: tr("Role changed"),
        Action.PASSWORD_CHANGED: tr("Password changed"),
        Action.RECOVERED: tr("Recovery key used"),
        Action.RECOVERY_KEY_CHANGED: tr("New recovery key"),
        Action.SETTINGS_CHANGED: tr("Settings changed"),
        Action.MODEL_CHANGED: tr("Model changed"),
    }[action]


class AuditPage(Page):
    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self._users = Requests(self)
        periods = [
            (tr("Any time"), _ANY_TIME),
            (tr("Today"), 1),
            (tr("Last 7 days"), 7),
            (tr("Last 30 days"), 30),
        ]
        self.period = choice(tr("Period"), [*periods, (tr("Chosen days"), _CHOSEN_DAYS)])
        self.since, self.until = self._day(tr("From")), self._day(tr("To"))
        self._days = panel(row(Label(tr("From")), self.since, Label(tr("to")), self.until, STRETCH))
        self._days.hide()
        self.user = choice(tr("Account"), [(tr("Any account"), None)])
        actions = sorted((action_name(action), action.value) for action in Action)
        self.action = choice(tr("Action"), [(tr("Any action"), None), *actions])
        self.person = Field(tr("Person's ID"), tr("A person's whole ID"))
        for box in (self.period, self.user, self.action):
            box.setMinimumWidth(190)
            box.currentIndexChanged.connect(self._filter_changed)
        self.person.textChanged.connect(self._filter_changed)

        self.entries = Table(
            tr("Audit log"),
            {
                tr("Time"): 185,
                tr("Account"): 130,
                tr("Station"): 130,
                tr("Action"): 175,
                tr("Person"): 140,
                tr("Detail"): 0,
            },
            _entry_cells,
            _nothing_found(),
        )
        counted = dict.fromkeys(map(action_name, _COUNTED), 0) | {action_name(Action.DUPLICATE_STOPPED): 170}
        self.counts = Table(
            tr("Counts"),
            {tr("Day"): 130, tr("Account"): 170, **counted, tr("All actions"): 0},
            _count_cells,
            _nothing_found(),
        )
        self.tabs = QTabWidget()
        self.tabs.addTab(self.entries, tr("Entries"))
        self.tabs.addTab(self.counts, tr("Counts per day and account"))
        self.tabs.currentChanged.connect(self._filter_changed)
        for table in (self.entries, self.counts):
            table.setContentsMargins(0, 8, 0, 0)
        export = Button(tr("Export CSV"), self._choose_export, "export")
        self.setLayout(
            column(
                row(self.period, self.user, self.action, self.person, export, gap=8), self._days, self.tabs
            )
        )

    def reload(self) -> None:
        self._users.run(self.station.audit.users, self._offer_users, self.activity.fail)
        self._list(from_start=False)

    def filter(self) -> AuditFilter:
        days, since, until = self.period.currentData(), None, None
        if days == _CHOSEN_DAYS:
            since, until = sorted(date(*day.date().getDate()) for day in (self.since, self.until))
        elif days != _ANY_TIME:
            since = date.today() - timedelta(days=days - 1)
        action = self.action.currentData()
        return AuditFilter(
            since,
            until,
            self.user.currentData(),
            action and Action(action),
            self.person.text().strip() or None,
        )

    def _day(self, name: str) -> QDateEdit:
        day = QDateEdit(QDate.currentDate())
        day.setAccessibleName(name)
        day.setDisplayFormat("yyyy-MM-dd")
        day.setCalendarPopup(True)
        day.setDateRange(QDate(2000, 1, 1), QDate(2999, 1, 1))
        day.setMinimumWidth(160)
        day.dateChanged.connect(self._filter_changed)
        return day

    def _filter_changed(self) -> None:
        self._days.setVisible(self.period.currentData() == _CHOSEN_DAYS)
        self._list(from_start=True)

    def _list(self, from_start: bool) -> None:
        audit, chosen = self.station.audit, self.filter()
        if self.tabs.currentWidget() is self.entries:
            self.entries.load(partial(audit.page, chosen), from_start)
        else:
            self.counts.load(
                lambda offset, limit: audit.daily_counts(chosen)[offset : offset + limit], from_start
            )

    def _offer_users(self, users: list[str]) -> None:
        for user in users:
            if self.user.findData(user) < 0:
                self.user.addItem(user, user)

    def _choose_export(self) -> None:
        dialogs.choose_new_file(
            self, tr("Export the entries shown"), f"audit-{date.today()}.csv", self._export
        )

    def _export(self, path: Path) -> None:
        chosen = self.filter()

        def report(rows: int) -> None:
            words = tr_count("{n:,} entry is in {path}.", "{n:,} entries are in {path}.", rows)
            self.activity.say(Tone.GOOD, words.format(n=rows, path=path))

        self.activity.start(tr("Exporting"), lambda job: self.station.audit.export(path, chosen), report)


def _nothing_found() -> EmptyState:
    return EmptyState(
        "text-box-search-outline", tr("No entries"), tr("Try a longer period, or fewer filters.")
    )


def _entry_cells(entry: AuditEntry) -> Sequence[str]:
    person = entry.person_id or (tr("(erased)") if entry.person else "")
    time = f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}"
    return (
        time,
        entry.user,
        entry.station,
        action_name(entry.action),
        person,
        _DETAILS.get(entry.detail, entry.detail),
    )


def _count_cells(day: DailyCount) -> Sequence[str]:
    counts = [*(day.counts.get(action, 0) for action in _COUNTED), sum(day.counts.values())]
    return day.day.isoformat(), day.user, *(f"{count:,}" for count in counts)
