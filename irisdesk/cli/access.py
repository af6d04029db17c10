"""Which gallery, who, and their password. A password is never an argument, which others could read."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from irisdesk.cli.output import progress, warn
from irisdesk.domain.errors import BadInputError
from irisdesk.station.loading import load_matcher_for_command, loading

if TYPE_CHECKING:
    from irisdesk.station.station import Station

GalleryOption = Annotated[
    Path | None,
    typer.Option(
        "--gallery",
        metavar="DIR",
        envvar="IRISDESK_GALLERY",
        help="The gallery's folder. Without it, the one that the window uses.",
    ),
]
UserOption = Annotated[
    str | None, typer.Option("--user", metavar="NAME", envvar="IRISDESK_USER", help="Your account.")
]
IdOption = Annotated[str, typer.Option("--id", metavar="ID", help="The person's ID.")]


def folder_of(gallery: Path | None) -> Path:
    from irisdesk.station.machine import default_gallery

    return gallery.expanduser() if gallery else default_gallery()


def user_name(user: str | None) -> str:
    if not user and not sys.stdin.isatty():
        raise BadInputError("Say who you are, with --user or IRISDESK_USER.")
    return user or typer.prompt("User name", err=True)


def secret(variable: str, prompt: str, new: bool = False) -> str:
    if value := os.environ.get(variable):
        return value
    if not sys.stdin.isatty():
        raise BadInputError(f"There is no terminal to ask at. Set {variable}.")
    return typer.prompt(prompt, hide_input=True, confirmation_prompt=new, err=True)


def backup_secret() -> str:
    return secret("IRISDESK_BACKUP_PASSWORD", "A supervisor's password for the backup, or its recovery key")


def sign_in(gallery: Path | None, user: str | None, searching: bool = False) -> "Station":
    from concurrent.futures import ThreadPoolExecutor

    from irisdesk.station.machine import require_gallery

    folder = folder_of(gallery)
    require_gallery(folder)  # before asking for anything
    with loading(), ThreadPoolExecutor(1) as other_core:
        from irisdesk.station.station import Station

        if searching:
            other_core.submit(load_matcher_for_command)  # while the password is checked
        station = Station.open(folder, user_name(user), secret("IRISDESK_PASSWORD", "Password"))
    if searching:
        try:
            _encode_for_new_model(station)
        except BaseException:
            station.close()
            raise
    return station


def _encode_for_new_model(station: "Station") -> None:
    if waiting := station.models.awaiting():
        warn(f"The model has changed. Encoding {waiting:,} stored captures first. It can be resumed.")
        with progress("Encoding") as job:
            station.models.reencode(job)
