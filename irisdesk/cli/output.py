"""What every command prints, and how it ends. Users' text is only ever printed as text."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, NoReturn

import typer

from irisdesk.domain.job import UNWATCHED, Job

SOME_FAILED, COULD_NOT_RUN = 1, 2
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
_TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str) -> None:
    print(_TERMINAL_CONTROLS.sub("?", text), flush=True)


def warn(text: str) -> None:
    print(_TERMINAL_CONTROLS.sub("?", text), file=sys.stderr, flush=True)


def emit(line: Mapping[str, object]) -> None:
    """In ASCII, so that it reads the same under any console's encoding."""
    print(json.dumps(line), flush=True)


def report(as_json: bool, line: Mapping[str, object], text: str) -> None:
    if as_json:
        emit(line)
    else:
        say(text)


def finish(all_ok: bool) -> NoReturn:
    raise typer.Exit(0 if all_ok else SOME_FAILED)


@contextmanager
def progress(label: str) -> Iterator[Job]:
    """A bar on standard error, where that is a terminal. It appears with the job's first step."""
    if not sys.stderr.isatty():
        yield UNWATCHED
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    bar = Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    task = bar.add_task(label, total=None)

    def show(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield Job(show)
    finally:
        bar.stop()
