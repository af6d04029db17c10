"""The last resort: an error that nothing handled gets a dialog, and a bug gets a line in the log."""

import logging
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from irisdesk import __version__
from irisdesk.domain.errors import IrisDeskError
from irisdesk.station.machine import log_folder
from irisdesk.ui import dialogs
from irisdesk.ui.text import tr

LOG_NAME = "errors.log"


def describe(error: BaseException) -> str:
    """Where it happened, and its type. Its message may hold a name, an ID or a path, so that is left out."""
    lines, seen = [], set()
    cause: BaseException | None = error
    while cause and id(cause) not in seen:
        seen.add(id(cause))
        lines.append(type(cause).__qualname__)
        for frame, line in traceback.walk_tb(cause.__traceback__):
            lines.append(f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


def _log(error: BaseException) -> None:
    with suppress(OSError):  # the dialog still shows
        log_folder().mkdir(0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_folder() / LOG_NAME, maxBytes=500_000, backupCount=1, encoding="utf-8"
        )
        handler.setFormatter(logging.Formatter(f"%(asctime)s IrisDesk {__version__} %(message)s"))
        handler.handle(logging.makeLogRecord({"msg": describe(error)}))
        handler.close()


class ErrorReporter(QObject):
    _raised = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._dialog: dialogs.Dialog | None = None
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self._raised.emit(error)
        threading.excepthook = lambda failure: self._raised.emit(failure.exc_value)

    def _report(self, error: BaseException) -> None:
        if isinstance(error, IrisDeskError):
            dialogs.tell(self._window, tr("That did not work"), str(error))
            return
        # A bug that comes with every frame must not bury the window in dialogs.
        if self._dialog and shiboken6.isValid(self._dialog) and self._dialog.isVisible():
            return
        _log(error)
        text = tr(
            "What was saved before is safe. Try again. If it keeps happening, "
            "give your support this log, which holds no personal data:"
        )
        self._dialog = dialogs.tell(
            self._window, tr("Something unexpected went wrong"), f"{text}\n\n{log_folder() / LOG_NAME}"
        )
