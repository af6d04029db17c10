"""Bring people in from another station, and take them out in open formats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from irisdesk.domain.errors import BadInputError, DamagedError, NotFoundError
from irisdesk.domain.eye import Side
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import Role
from irisdesk.domain.people import Person
from irisdesk.formats.files import safe_name, write_bytes
from irisdesk.formats.iso import encode_record
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.formats.tables import write_csv
from irisdesk.gallery import backup, captures
from irisdesk.gallery.files import make_private_folder, workspace
from irisdesk.recognition.batch import map_ordered
from irisdesk.station.audit import Audit
from irisdesk.station.desk import Desk
from irisdesk.station.importing import Import, ImportReport
from irisdesk.station.people import People

_DETAILS = ("person", "name", "enrolled", "consented", "consent_text", "left_exception", "right_exception")


@dataclass(frozen=True)
class ExportReport:
    people: int
    images: int
    skipped: tuple[str, ...]
    """A sentence for each thing that could not be exported."""


class Exchange:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def import_backup(self, file: Path, secret: str, job: Job = UNWATCHED) -> ImportReport:
        """`secret` is a supervisor's password of the other station, or its recovery key."""
        self._desk.require(Role.SUPERVISOR)
        with (
            workspace(self._desk.store.folder, "import") as place,
            backup.unpacked(Path(file), place, secret, job) as source,
        ):
            return Import(self._desk, source).run(job)

    def export(
        self, folder: Path, people: Sequence[Person] | None = None, iso: bool = False, job: Job = UNWATCHED
    ) -> ExportReport:
        """Unencrypted images, or ISO records, with a manifest that bulk enrollment reads back."""
        self._desk.require(Role.SUPERVISOR)
        folder = Path(folder)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInputError(f"{folder} is not empty. Export into a new or empty folder.")
        make_private_folder(folder)
        chosen = list(People(self._desk).all() if people is None else people)
        Audit(self._desk).log_export(chosen, "ISO records" if iso else "images")
        holders = Counter(person.id.casefold() for person in chosen)

        def write(person: Person) -> tuple[list[ManifestRow], list[str]]:
            if holders[person.id.casefold()] > 1:
                return [], [f"{person.id}: Several people have this ID. Resolve that in the review queue."]
            return self._write_person(folder, person, iso)

        rows: list[ManifestRow] = []
        skipped: list[str] = []
        try:
            for done, (written, problems) in enumerate(map_ordered(write, chosen), 1):
                rows += written
                skipped += problems
                job.step(done, len(chosen))
        finally:
            write_manifest(folder / "manifest.csv", rows)
        write_csv(folder / "people.csv", _DETAILS, self._details(chosen))
        return ExportReport(len({row.person for row in rows}), len(rows), tuple(skipped))

    def _write_person(self, folder: Path, person: Person, iso: bool) -> tuple[list[ManifestRow], list[str]]:
        with self._desk.read(Role.SUPERVISOR) as db:
            stored = list(captures.of_person(db, person.uuid).values())
        rows, problems = [], [] if stored else [f"{person.id}: No eye is on record."]
        for number, capture in enumerate(stored, 1):
            try:
                with self._desk.read(Role.SUPERVISOR) as db:
                    picture = captures.picture(db, capture)
                data, boundaries = picture.whole_png(), None if iso else picture.boundaries()
                if iso:
                    image, segmentation = picture.unpack(capture)
                    data = encode_record(
                        image, segmentation.iris, capture.side, capture.quality, capture.taken_at
                    )
            except (BadInputError, DamagedError, NotFoundError) as error:
                problems.append(f"{person.id}: {error}")
                continue
            path = folder / safe_name(person.id) / f"{number}-{capture.eye}.{'iso' if iso else 'png'}"
            make_private_folder(path.parent)
            write_bytes(path, data)
            rows.append(
                ManifestRow(
                    path, person.id, capture.side, person.name, boundaries=boundaries, light=capture.light
                )
            )
        return rows, list(dict.fromkeys(problems))

    def _details(self, people: Sequence[Person]) -> Iterator[tuple]:
        for person in people:
            try:
                detail = People(self._desk).detail(person)
            except NotFoundError:  # erased meanwhile
                continue
            times = (at.isoformat(timespec="seconds") for at in (person.enrolled_at, detail.consent.at))
            exceptions = map(detail.exceptions.get, (Side.LEFT, Side.RIGHT))
            yield person.id, person.name, *times, detail.consent.text, *exceptions
