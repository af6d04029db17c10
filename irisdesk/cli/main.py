"""The irisdesk command. Each command imports what it needs as it runs, so that help is instant."""

import io
import os
import sys
import traceback
from typing import Annotated

import typer

from irisdesk import __version__
from irisdesk.cli import accounts, recognize, records, train, upkeep
from irisdesk.cli.access import GalleryOption, UserOption
from irisdesk.cli.evaluate import evaluate
from irisdesk.cli.output import COULD_NOT_RUN, JsonOption, report, say, warn
from irisdesk.cli.segment import segment
from irisdesk.domain.errors import IrisDeskError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


@app.callback(invoke_without_command=True)
def station(
    context: typer.Context,
    gallery: GalleryOption = None,
    user: UserOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A desktop iris enrollment station. With no command, it opens the window.

    The password comes from IRISDESK_PASSWORD or a prompt. The exit status is 0 when every item succeeded,
    1 when some did not, and 2 when the command could not run.
    """
    if version:
        say(f"IrisDesk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from irisdesk.ui.app import run

        raise typer.Exit(run(gallery))
    # Given before the command's name, they become its defaults.
    given = {"IRISDESK_GALLERY": gallery, "IRISDESK_USER": user}
    os.environ.update({variable: str(value) for variable, value in given.items() if value})


@app.command()
def demo() -> None:
    """Open the station on a throwaway gallery of synthetic people."""
    from irisdesk.ui.app import run

    raise typer.Exit(run(demo=True))


def selftest(as_json: JsonOption = False) -> None:
    """Check that recognition, the window and video all work here."""
    from irisdesk.station.selftest import check_station

    check_station()
    report(as_json, {"check": "station", "outcome": "ok"}, "Enrolling and identifying: ok")

    from irisdesk.ui.selftest import check_window

    on_display = check_window()
    text = "The window and video: ok" + ("" if on_display else " (drawn off screen, with no display)")
    report(as_json, {"check": "window", "outcome": "ok", "display": on_display}, text)


app.command()(accounts.init)
app.command()(recognize.enroll)
app.command()(recognize.identify)
app.command()(recognize.verify)
app.command()(records.people)
app.command()(segment)
app.command()(evaluate)
app.command()(records.erase)
app.command()(records.export)
app.command()(records.audit)
app.command()(upkeep.backup)
app.command()(upkeep.restore)
app.command("import")(upkeep.import_backup)
app.command()(upkeep.check)
app.command()(upkeep.model)
app.command()(accounts.recover)
app.command()(selftest)
app.add_typer(accounts.app, name="account")
app.add_typer(train.app, name="train")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name must not crash a console that lacks its letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="irisdesk")
    except (IrisDeskError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(COULD_NOT_RUN)
    except Exception:
        traceback.print_exc()  # a bug; Python's own status, 1, would read as "no match"
        sys.exit(COULD_NOT_RUN)
