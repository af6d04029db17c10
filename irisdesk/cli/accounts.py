"""irisdesk init, recover and account"""

from pathlib import Path
from typing import Annotated

import typer

from irisdesk.cli.access import GalleryOption, UserOption, folder_of, secret, sign_in, user_name
from irisdesk.cli.output import JsonOption, report

app = typer.Typer(help="List, add and remove accounts, and change passwords.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]


def init(
    station_name: Annotated[str, typer.Option("--station", metavar="NAME", help="The station's name.")] = "",
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Create a gallery and its first supervisor."""
    from irisdesk.station.station import Station

    name, password = user_name(user), secret("IRISDESK_PASSWORD", "Choose a password", new=True)
    station, key = Station.create(folder_of(gallery), name, password, station_name)
    station.close()
    text = (
        f"Created a gallery in {station.folder}, with {station.account.name} as its supervisor.\n\n"
        f"Recovery key: {key}\n\n"
        "Write it down and keep it away from this computer. It opens the gallery and every backup when the "
        "passwords are lost, and it cannot be shown again."
    )
    report(as_json, {"gallery": str(station.folder), "user": station.account.name, "recovery_key": key}, text)


def recover(gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False) -> None:
    """Give a supervisor a new password, with the recovery key."""
    from irisdesk.station.station import Station

    name, key = user_name(user), secret("IRISDESK_RECOVERY_KEY", "Recovery key")
    with Station.recover(folder_of(gallery), key, name, _new_password()) as station:
        name = station.account.name
    report(as_json, {"user": name, "outcome": "recovered"}, f"{name} is a supervisor, with the new password.")


@app.command("list")
def list_accounts(
    gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """List the accounts."""
    with sign_in(gallery, user) as station:
        for account in station.accounts.all():
            report(
                as_json, {"user": account.name, "role": account.role}, f"{account.name:<24}  {account.role}"
            )


@app.command()
def add(
    name: Name,
    supervisor: Annotated[bool, typer.Option("--supervisor", help="A supervisor, not an operator.")] = False,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add an account."""
    from irisdesk.domain.oversight import Role

    role = Role.SUPERVISOR if supervisor else Role.OPERATOR
    with sign_in(gallery, user) as station:
        station.accounts.add(name, _new_password(), role)
    report(as_json, {"user": name, "outcome": "added"}, f"Added the {role} {name}.")


@app.command()
def remove(
    name: Name, gallery: GalleryOption = None, user: UserOption = None, as_json: JsonOption = False
) -> None:
    """Remove an account, and change the gallery's key."""
    with sign_in(gallery, user) as station:
        station.accounts.remove(name)
    report(as_json, {"user": name, "outcome": "removed"}, f"Removed {name}.")


@app.command()
def password(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Another's account, for a supervisor.")
    ] = None,
    gallery: GalleryOption = None,
    user: UserOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change your password, or reset another's."""
    if name:
        with sign_in(gallery, user) as station:
            station.accounts.reset_password(name, _new_password())
    else:
        name = user_name(user)
        _change_own(folder_of(gallery), name)
    report(as_json, {"user": name, "outcome": "changed"}, "The password is changed.")


def _change_own(folder: Path, user: str) -> None:
    from irisdesk.station.station import Station

    old = secret("IRISDESK_PASSWORD", "Present password")
    with Station.open(folder, user, old) as station:
        station.accounts.change_password(old, _new_password())


def _new_password() -> str:
    return secret("IRISDESK_NEW_PASSWORD", "New password", new=True)
