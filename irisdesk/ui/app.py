"""Start the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTimer, QTranslator
from PySide6.QtWidgets import QApplication

from irisdesk import __version__
from irisdesk.domain.errors import IrisDeskError
from irisdesk.station.machine import default_gallery
from irisdesk.ui.access import opening
from irisdesk.ui.errors import ErrorReporter
from irisdesk.ui.sources.video import cameras
from irisdesk.ui.window import MainWindow
from irisdesk.ui.workers import Lane, Requests


def lacks_display() -> bool:
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    return sys.platform == "linux" and not named


def application() -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    if lacks_display():
        raise IrisDeskError("There is no display to open the window on.")
    # Frames are analysed on the processor, so sending them through a graphics driver only adds delay.
    os.environ.setdefault("QT_XCB_GL_INTEGRATION", "none")
    os.environ.setdefault("QT_FFMPEG_DECODING_HW_DEVICE_TYPES", ",")
    # The UI thread waits this long for the interpreter at each call while a worker runs Python.
    sys.setswitchinterval(0.0005)
    app = QApplication(["irisdesk"])
    app.setApplicationName("IrisDesk")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("irisdesk")
    translator = QTranslator(app)
    if translator.load(
        QLocale(), "qtbase", "_", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(translator)
    return app


def open_window(gallery: Path | None = None, demo: bool = False) -> MainWindow:
    cameras()  # loads the video back end, which would stall a window that is already showing
    window = MainWindow(gallery or default_gallery())
    if window.preferences.full_screen.isChecked():
        window.showFullScreen()
    else:
        window.showMaximized()
    window.setFocus()
    Requests(window, Lane.JOBS).run(opening.warm_up)
    if demo:
        window.entrance.open_demo()
    return window


def run(gallery: Path | None = None, demo: bool = False) -> int:
    app = application()
    window = open_window(gallery, demo)
    ErrorReporter(window).install()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())
    # Python handles a signal only when it next runs.
    heartbeat = QTimer(window, interval=500)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    status = app.exec()
    window.shut_down()
    return status
