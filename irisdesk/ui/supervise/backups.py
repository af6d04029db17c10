"""Back up, check and restore."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, Signal

from irisdesk.station.backups import SUFFIX, BackupStatus, Finding
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.page import Page, minute, split, topic
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button, EmptyState, Label, column, row
from irisdesk.ui.workers import Requests


def backup_files() -> str:
    return f"{tr('Backups')} (*{SUFFIX});;{tr('All files')} (*)"


@dataclass(frozen=True)
class _File:
    path: Path
    made: datetime
    size: int


def _read(station: Station) -> tuple[BackupStatus, list[_File]]:
    status, files = station.backups.status(), []
    for path in status.files:
        with suppress(OSError):  # rotated away just now
            facts = path.stat()
            files.append(_File(path, datetime.fromtimestamp(facts.st_mtime, UTC), facts.st_size))
    return status, files


class BackupsPage(Page):
    restore_requested = Signal(object)

    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self._requests = Requests(self)
        self.state, self.folder = Banner(), Label(role="muted", wrap=True)
        self.table = Table(
            tr("Backups"),
            {tr("Made"): 170, tr("Size"): 120, tr("The station's own backups"): 0},
            lambda file: (minute(file.made), QLocale().formattedDataSize(file.size, 1), file.path.name),
            EmptyState(
                "backup-restore", tr("No backups yet"), tr("Choose a folder on another disk, then back up.")
            ),
        )
        copy = topic(
            "usb-flash-drive-outline",
            tr("Take a copy"),
            tr("One encrypted file, to keep elsewhere or to import at another station."),
            Button(tr("Save a copy"), self._choose_copy),
        )
        check = topic(
            "stethoscope",
            tr("Check"),
            tr("Read the whole gallery, and look for damage."),
            Button(tr("Check now"), self._check),
        )
        restore = topic(
            "backup-restore",
            tr("Restore"),
            tr("Go back to the backup chosen above, or to another. You are signed out and asked first."),
            Button(tr("Restore a backup"), self._choose_restore),
        )
        foot = row(
            self.folder,
            Button(tr("Choose the folder"), self._choose_folder, "folder-outline"),
            Button(tr("Back up now"), self._back_up, "content-save-outline", "primary"),
            gap=8,
        )
        foot.setStretch(0, 1)
        layout = column(self.state, self.table, foot, split((copy, 1), (check, 1), (restore, 1)))
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def reload(self) -> None:
        self._requests.run(partial(_read, self.station), self._show, self.activity.fail)

    def _show(self, read: tuple[BackupStatus, list[_File]]) -> None:
        status, files = read
        last = tr("The last backup was made {time}.").format(time=minute(status.last)) if status.last else ""
        if status.warning:
            self.state.say(Tone.WARNING, status.warning, last)
        elif last and status.folder.is_relative_to(self.station.folder):
            advice = tr(
                "Backups lie beside the gallery, and would be lost with it. Choose a folder on another disk."
            )
            self.state.say(Tone.INFO, last, advice)
        else:
            self.state.say(Tone.GOOD if last else Tone.INFO, last or tr("No backup has been made yet."))
        self.folder.setText(tr("Folder: {folder}").format(folder=status.folder))
        self.table.load_list(files)

    def _back_up(self) -> None:
        self.activity.start(
            tr("Backing up"), lambda job: self.station.backups.rotate(job=job), tr("The backup is made.")
        )

    def _choose_folder(self) -> None:
        def use(folder: Path) -> None:
            change = partial(self.station.change_settings, backup_folder=str(folder))
            self.activity.write(change, lambda _: self._back_up())

        dialogs.choose_folder(self, tr("Choose a folder, best on another disk"), use)

    def _choose_copy(self) -> None:
        def save(path: Path) -> None:
            saved = tr("The copy is in {path}.").format(path=path)
            self.activity.start(tr("Backing up"), lambda job: self.station.backups.make(path, job=job), saved)

        dialogs.choose_new_file(self, tr("Save a copy"), f"irisdesk-{date.today()}{SUFFIX}", save)

    def _check(self) -> None:
        self.activity.start(
            tr("Checking"), lambda job: self.station.backups.check(job=job), self._report_check
        )

    def _report_check(self, findings: list[Finding]) -> None:
        if findings:
            lines = [f"{finding.problem} {finding.advice}" for finding in findings[:4]]
            self.activity.say(Tone.BAD, tr("Problems found: {n:,}").format(n=len(findings)), "\n".join(lines))
        else:
            self.activity.say(Tone.GOOD, tr("No damage was found."))

    def _choose_restore(self) -> None:
        chosen = self.table.current.path if self.table.current else None
        dialogs.choose_file(self, tr("Choose a backup"), self.restore_requested.emit, backup_files(), chosen)
