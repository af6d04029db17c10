"""What a supervisor can do to a person's record, from whichever page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QRadioButton

from irisdesk.domain.job import Job
from irisdesk.domain.oversight import ReviewKind
from irisdesk.domain.people import Person
from irisdesk.station.exchange import ExportReport
from irisdesk.station.station import Station
from irisdesk.ui import dialogs
from irisdesk.ui.kiosk.words import person_name
from irisdesk.ui.supervise.page import Form, Page
from irisdesk.ui.text import tr, tr_count
from irisdesk.ui.theme import Tone
from irisdesk.ui.widgets import Field, Label


def edit(page: Page, person: Person) -> None:
    id, name = Field(tr("ID")), Field(tr("Name"), tr("Optional"))
    id.setText(person.id)
    name.setText(person.name)
    Form(
        *(page, tr("Edit details"), id.labelled(), name.labelled()),
        verb=tr("Save"),
        prepare=lambda: partial(page.station.people.edit, person, id.text(), name.text()),
        report=tr("The details are saved."),
    )


def erase(page: Page, person: Person) -> None:
    dialogs.ask(
        page,
        tr("Erase {person}?").format(person=person_name(person)),
        tr(
            "Their pictures, templates and details leave the gallery and the station's own backups. "
            "No import or restore brings them back. This cannot be undone."
        ),
        tr("Erase for good"),
        lambda: page.activity.start(
            tr("Erasing"), partial(_erase, page.station, person), partial(report_erasure, page)
        ),
    )


def _erase(station: Station, person: Person, job: Job) -> str:
    """Someone who asks to be erased may also have left captures under another ID, which nobody lists."""
    held = [
        review.person.id
        for review in station.reviews.open(limit=station.status().open_reviews)
        if review.kind is ReviewKind.HELD and review.other and review.other.uuid == person.uuid
    ]
    left = tr("Captures that matched them are still held under {ids}. Discard those under Review.")
    warnings = (station.people.erase(person, job=job), left.format(ids=", ".join(held[:5])) if held else "")
    return " ".join(filter(None, warnings))


def report_erasure(page: Page, warning: str | None) -> None:
    page.activity.say(Tone.WARNING if warning else Tone.GOOD, tr("The record is erased."), warning or "")


def export(page: Page, people: Sequence[Person] | None = None) -> None:
    """None exports everyone."""
    images, records = (
        QRadioButton(tr("PNG images with a manifest")),
        QRadioButton(tr("ISO/IEC 19794-6 records, for MOSIP")),
    )
    images.setChecked(True)
    warning = tr(
        "The files are not encrypted, and erasing a person does not reach them. The export is logged."
    )
    title = tr("Export {person}").format(person=person_name(people[0])) if people else tr("Export everyone")
    dialog = dialogs.Dialog(page, title, images, records, Label(warning, "muted", wrap=True))

    def choose() -> None:
        iso = records.isChecked()
        dialog.accept()
        dialogs.choose_folder(page, tr("Choose an empty folder"), lambda folder: start(folder, iso))

    def start(folder: Path, iso: bool) -> None:
        page.activity.start(
            tr("Exporting"),
            lambda job: page.station.exchange.export(folder, people, iso=iso, job=job),
            lambda done: report(folder, done),
        )

    def report(folder: Path, done: ExportReport) -> None:
        title = tr_count("{n:,} picture is in {folder}.", "{n:,} pictures are in {folder}.", done.images)
        skipped = tr("Left out: {n:,}. {first}").format(n=len(done.skipped), first=" ".join(done.skipped[:2]))
        tone, detail = (Tone.WARNING, skipped) if done.skipped else (Tone.GOOD, "")
        page.activity.say(tone, title.format(n=done.images, folder=folder), detail)

    dialog.add_button(tr("Cancel"), dialog.reject)
    dialog.add_button(tr("Choose a folder…"), choose, "primary")
    dialog.open()
