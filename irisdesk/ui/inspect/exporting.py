"""The inspector's Export menu."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMenu

from irisdesk.domain import job as long_job
from irisdesk.inspection import exports
from irisdesk.inspection.collection import Captures
from irisdesk.ui import dialogs
from irisdesk.ui.inspect.session import Session
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Banner, Button
from irisdesk.ui.workers import Job


class ExportButton(Button):
    """Progress and the outcome show in `notice`."""

    def __init__(self, session: Session, notice: Banner) -> None:
        super().__init__(tr("Export"), icon="export-variant")
        self._session, self._notice = session, notice
        self.job = Job(self)
        self.job.progressed.connect(self._progress)
        menu = QMenu(self)
        menu.addAction(tr("Corrections, for training…"), lambda: self._ask(self._choose_corrections))
        self._report = menu.addAction(
            tr("Report on the images shown…"), lambda: self._ask(self._choose_report)
        )
        self._picture = menu.addAction(tr("This image, annotated…"), lambda: self._ask(self._choose_picture))
        menu.aboutToShow.connect(self._offer)
        self.setMenu(menu)

    def export_corrections(self, parent: Path) -> None:
        session, folder = self._session, exports.new_folder(parent, "corrections")

        def write(job: long_job.Job) -> str:
            assert collection
            count = exports.export_corrections(collection, findings, folder, job)
            done = tr_count("{count} image is in {path}.", "{count:,} images are in {path}.", count)
            if len(findings) < len(collection.items):
                done += " " + tr("Images that are not analyzed yet were left out.")
            return done.format(count=count, path=folder / "manifest.csv")

        collection, findings = session.collection, list(session.ranking.findings.values())
        self._start(write)

    def export_report(self, parent: Path) -> None:
        session, folder = self._session, exports.new_folder(parent, "inspection")

        def write(job: long_job.Job) -> str:
            assert collection
            exports.export_report(collection, findings, folder, job)
            done = tr_count(
                "The report on {count} image is in {path}.",
                "The report on {count:,} images is in {path}.",
                len(findings),
            )
            return done.format(count=len(findings), path=folder)

        collection, findings = (
            session.collection,
            [session.ranking.findings[index] for index in session.order],
        )
        self._start(write)

    def export_picture(self, path: Path) -> None:
        if self._session.current is None:
            return
        read = self._session.reader(self._session.current)

        def write(_: long_job.Job) -> str:
            exports.export_picture(read(), path)
            return str(path)

        self._start(write)

    def _offer(self) -> None:
        session = self._session
        session.save()
        self._report.setEnabled(bool(session.order))
        self._picture.setEnabled(bool(session.finding and session.finding.opened))

    def _ask(self, choose: Callable[[], None]) -> None:
        if not isinstance(self._session.collection, Captures):
            choose()
            return
        warning = tr("The files will hold enrolled people's eyes and IDs, unencrypted. The export is logged.")
        dialogs.ask(self, tr("Export from the gallery?"), warning, tr("Export"), choose)

    def _choose_corrections(self) -> None:
        title = tr("Where should the corrections go?")
        dialogs.choose_folder(
            self, title, lambda parent: self._session.after_saving(lambda: self.export_corrections(parent))
        )

    def _choose_report(self) -> None:
        title = tr("Where should the report go?")
        dialogs.choose_folder(
            self, title, lambda parent: self._session.after_saving(lambda: self.export_report(parent))
        )

    def _choose_picture(self) -> None:
        if finding := self._session.finding:
            name = f"{finding.item.file_stem}.png"
            dialogs.choose_new_file(self, tr("Save the annotated picture"), name, self.export_picture)

    def _start(self, write: Callable[[long_job.Job], str]) -> None:
        self._notice.say(Tone.INFO, tr("Exporting…"))
        self.job.start(lambda progress: write(long_job.Job(progress)), self._finish, self._notice.fail)

    def _progress(self, done: int, total: int) -> None:
        self._notice.say(Tone.INFO, tr("Exporting {done:,} of {total:,}…").format(done=done, total=total))

    def _finish(self, where: str) -> None:
        self._notice.say(Tone.GOOD, tr("Exported"), where)
