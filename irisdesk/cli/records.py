"""irisdesk people, erase, export and audit"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from irisdesk.cli.access import GalleryOption, IdOption, UserOption, sign_in
from irisdesk.cli.output import JsonOption, finish, progress, report, say, warn

Day = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="That day included.")
]


def people(gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False) -> None:
    """List everyone enrolled, in order of ID."""
    count = 0
    with sign_in(gallery, user) as station:
        for person in station.people.all():
            line = {
                "person": person.id,
                "name": person.name or None,
                "enrolled": person.enrolled_at.isoformat(),
            }
            report(
                as_json,
                line,
                f"{person.id:<16}  {person.enrolled_at.astimezone():%Y-%m-%d}  {person.name}".rstrip(),
            )
            count += 1
    if not as_json:
        say(f"{count:,} enrolled.")


def erase(
    id: IdOption, gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """Erase a person for good, from the station's own backups too."""
    with sign_in(gallery, user) as station, progress("Renewing the backups") as job:
        person = station.people.get(id)
        warning = station.people.erase(person, job)
    line = {"person": person.id, "outcome": "erased", "reason": warning}
    report(as_json, line, f"{person.id}: erased. {warning or ''}".rstrip())
    finish(not warning)


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    ids: Annotated[list[str] | None, typer.Option("--id", metavar="ID", help="Only this person.")] = None,
    iso: Annotated[bool, typer.Option("--iso", help="ISO/IEC 19794-6 records in place of PNG.")] = False,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write images and a manifest, unencrypted."""
    with sign_in(gallery, user) as station, progress("Exporting") as job:
        chosen = list(dict.fromkeys(station.people.get(id) for id in ids)) if ids else None
        done = station.exchange.export(folder, chosen, iso, job)
    for sentence in done.skipped:
        warn(sentence)
    manifest = folder / "manifest.csv"
    line = {"manifest": str(manifest), "people": done.people, "images": done.images, "skipped": done.skipped}
    report(as_json, line, f"People: {done.people:,}. Images: {done.images:,}. They are listed in {manifest}.")
    finish(not done.skipped)


def audit(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The CSV file to write.")],
    since: Day = None,
    until: Day = None,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the audit log as CSV."""
    from irisdesk.domain.oversight import AuditFilter

    with sign_in(gallery, user) as station:
        count = station.audit.export(
            file, AuditFilter(since.date() if since else None, until.date() if until else None)
        )
    report(as_json, {"file": str(file), "entries": count}, f"{count:,} entries are in {file}.")
