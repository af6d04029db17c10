"""irisdesk backup, restore, import, check and model"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from irisdesk.cli.access import GalleryOption, UserOption, backup_secret, folder_of, sign_in
from irisdesk.cli.output import JsonOption, finish, progress, report, say, warn
from irisdesk.domain.errors import BadInputError, DamagedError

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A backup.")]


def backup(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Without it, the station's next rotating backup.")
    ] = None,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save the gallery as one encrypted file, while it is in use."""
    with sign_in(gallery, user) as station, progress("Backing up") as job:
        if file:
            station.backups.make(file, job)
        else:
            file = station.backups.rotate(job)
    report(as_json, {"file": str(file)}, f"Backed up to {file}.")


def restore(
    file: BackupFile,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the gallery that is there.")] = False,
    gallery: GalleryOption = None,
    user: Annotated[
        str | None, typer.Option(hidden=True)
    ] = None,  # so that scripts may pass it to every command
    as_json: JsonOption = False,
) -> None:
    """Make a gallery from a backup."""
    from irisdesk.station.station import Station

    folder, secret = folder_of(gallery), backup_secret()
    with progress("Restoring") as job:
        Station.restore(file, folder, secret, replace, job)
    text = f"Restored to {folder}. Sign in as at the time of the backup, or run `irisdesk recover`."
    report(as_json, {"gallery": str(folder)}, text)


def import_backup(
    file: BackupFile, gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """Merge another station's backup into this gallery."""
    with sign_in(gallery, user, searching=True) as station:
        secret = backup_secret()
        with progress("Importing") as job:
            done = station.exchange.import_backup(file, secret, job)
    report(as_json, asdict(done), done.summary)
    if done.warning:
        warn(done.warning)
    finish(not done.warning)


def check(gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False) -> None:
    """Look for damage, and say what to do about it."""
    from irisdesk.gallery.check import RESTORE, Finding

    try:
        with sign_in(gallery, user) as station, progress("Checking") as job:
            findings = station.backups.check(job)
    except DamagedError as error:
        findings = [Finding(str(error), RESTORE)]
    for finding in findings:
        report(as_json, asdict(finding), f"{finding.problem} {finding.advice}")
    if not findings and not as_json:
        say("The gallery is sound.")
    finish(not findings)


def model(
    install: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Install the models in this folder.")
    ] = None,
    back: Annotated[bool, typer.Option("--back", help="Go back to the model before.")] = False,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or change the gallery's recognition model."""
    if install and back:
        raise BadInputError("Give --install or --back, but not both.")
    with sign_in(gallery, user) as station, progress("Encoding the stored eyes") as job:
        if install:
            station.models.install(install, job)
        if back:
            station.models.go_back(job)
        info = station.models.current()
    report(as_json, asdict(info), f"{info.id} ({'installed by this site' if info.installed else 'bundled'})")
