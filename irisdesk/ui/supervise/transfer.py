"""Bring people in from files or another station, and take them out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from irisdesk.domain.enrollment import EnrollOutcome
from irisdesk.domain.errors import IrisDeskError, SignInError
from irisdesk.domain.job import Job
from irisdesk.formats.tables import write_csv
from irisdesk.station.files import PersonFiles
from irisdesk.station.importing import ImportReport
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.supervise import person_actions
from irisdesk.ui.supervise.activity import Activity
from irisdesk.ui.supervise.backups import backup_files
from irisdesk.ui.supervise.page import Page, split, topic
from irisdesk.ui.supervise.table import Table
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Button, EmptyState, Field, Label, column, row


@dataclass
class Batch:
    """How a bulk enrollment went. It keeps no pictures."""

    counts: Counter[EnrollOutcome] = field(default_factory=Counter)
    problems: list[tuple[str, EnrollOutcome, str]] = field(default_factory=list)
    stopped_by: IrisDeskError | None = None


def outcome_name(outcome: EnrollOutcome) -> str:
    return {
        EnrollOutcome.ENROLLED: tr("Enrolled"),
        EnrollOutcome.ALREADY_ENROLLED: tr("Already enrolled"),
        EnrollOutcome.DUPLICATE: tr("Duplicate"),
        EnrollOutcome.UNREADABLE: tr("Unreadable"),
        EnrollOutcome.REFUSED: tr("Refused"),
    }[outcome]


class TransferPage(Page):
    def __init__(self, station: Station, activity: Activity) -> None:
        super().__init__(station, activity)
        self._batch = Batch()
        tables = f"{tr('Manifests')} (*.csv *.tsv *.txt);;{tr('All files')} (*)"
        bulk = topic(
            "account-multiple-plus-outline",
            tr("Enroll from files"),
            tr("A CSV manifest with the columns path and person, or a folder with a folder for each person."),
            Button(
                tr("Manifest"), lambda: dialogs.choose_file(self, tr("Choose a manifest"), self._plan, tables)
            ),
            Button(tr("Folder"), lambda: dialogs.choose_folder(self, tr("Choose the folder"), self._plan)),
        )
        merge = topic(
            "import",
            tr("Import a station"),
            tr("Merge another station's backup. Its people, edits and erasures come; its accounts do not."),
            Button(
                tr("Import a backup"),
                lambda: dialogs.choose_file(self, tr("Choose a backup"), self._ask_secret, backup_files()),
            ),
        )
        export = topic(
            "export",
            tr("Export"),
            tr("Everyone's pictures with a manifest, or as ISO records. For one person, go to People."),
            Button(tr("Export everyone"), lambda: person_actions.export(self)),
        )
        self.table = Table(
            tr("Problems"),
            {tr("ID"): 150, tr("Outcome"): 160, tr("Reason"): 0},
            lambda problem: (problem[0], outcome_name(problem[1]), problem[2]),
            EmptyState("playlist-check", tr("No problems"), tr("Rows that fail to enroll are listed here.")),
        )
        self._reason = Label(role="muted", wrap=True)
        self.table.chosen.connect(lambda problem: self._reason.setText(problem[2][:400] if problem else ""))
        self._save = Button(tr("Save this list"), self._choose_list, "content-save-outline")
        foot = row(self._reason, self._save)
        foot.setStretch(0, 1)
        layout = column(split((bulk, 1), (merge, 1), (export, 1)), self.table, foot)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def reload(self) -> None:
        self.table.load_list(self._batch.problems)
        self._save.setVisible(bool(self._batch.problems))

    def _plan(self, source: Path) -> None:
        self.activity.start(
            tr("Reading the list"),
            lambda job: self.station.files.plan(source),
            self.activity.in_view(self._ask_consent),
        )

    def _ask_consent(self, plan: Sequence[PersonFiles]) -> None:
        title = tr_count("Enroll {n:,} person?", "Enroll {n:,} people?", len(plan)).format(n=len(plan))
        text = tr("Each is checked for duplicates. If you stop, choose the same files again to go on.")
        consent = QCheckBox(tr("Each of these people has given consent"))
        dialog = dialogs.Dialog(self, title, Label(text, wrap=True), consent)
        dialog.add_button(tr("Cancel"), dialog.reject)
        start = dialog.add_button(tr("Enroll"), dialog.accept, "primary")
        start.setEnabled(False)
        consent.toggled.connect(start.setEnabled)
        enroll = partial(_enroll, self.station, plan)
        dialog.accepted.connect(lambda: self.activity.start(tr("Enrolling"), enroll, self._report_batch))
        dialog.open()

    def _report_batch(self, batch: Batch) -> None:
        self._batch = batch
        summary = " · ".join(
            f"{outcome_name(each)}: {batch.counts[each]:,}" for each in EnrollOutcome if batch.counts[each]
        )
        if batch.stopped_by:
            self.activity.say(Tone.WARNING, str(batch.stopped_by), summary)
        else:
            self.activity.say(Tone.WARNING if batch.problems else Tone.GOOD, summary)

    def _choose_list(self) -> None:
        def save(path: Path) -> None:
            write = partial(write_csv, path, ("person", "outcome", "reason"), self._batch.problems)
            self.activity.write(write, tr("The list is in {path}.").format(path=path))

        dialogs.choose_new_file(self, tr("Save this list"), "problems.csv", save)

    def _ask_secret(self, backup: Path, refusal: SignInError | None = None) -> None:
        secret = Field(tr("A supervisor's password at that station, or its recovery key"), secret=True)
        text = tr("People who were erased there are erased here too. Conflicts go to the review queue.")
        dialog = dialogs.Dialog(
            self, tr("Import {name}").format(name=backup.name), Label(text, wrap=True), secret.labelled()
        )
        dialog.add_button(tr("Cancel"), dialog.reject)
        dialog.add_button(tr("Import"), dialog.accept, "primary")
        dialog.accepted.connect(lambda: self._import(backup, secret.text()))
        if refusal:
            dialog.banner.fail(refusal)
        dialog.open()

    def _import(self, backup: Path, secret: str) -> None:
        def attempt(job: Job) -> ImportReport | SignInError:
            try:
                return self.station.exchange.import_backup(backup, secret, job=job)
            except SignInError as refusal:
                return refusal

        self.activity.start(tr("Importing"), attempt, partial(self._report_import, backup))

    def _report_import(self, backup: Path, report: ImportReport | SignInError) -> None:
        if isinstance(report, SignInError):
            self.activity.succeed(self.activity.in_view(partial(self._ask_secret, backup)), report)
            return
        tone = Tone.WARNING if report.warning or report.reviews else Tone.GOOD
        self.activity.say(tone, tr("The import is done."), f"{report.summary} {report.warning or ''}")


def _enroll(station: Station, plan: Sequence[PersonFiles], job: Job) -> Batch:
    batch = Batch()
    try:
        for result in station.files.enroll_all(plan, job=job):
            batch.counts[result.outcome] += 1
            if result.reason or not result.ok:
                batch.problems.append((result.id, result.outcome, result.reason or ""))
    except IrisDeskError as error:  # what was done before a stop or a full disk is still worth reporting
        batch.stopped_by = error
    return batch
