"""Prove that this installation can show the window and decode video."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer

from irisdesk.domain.bundled import RESOURCES
from irisdesk.domain.errors import IrisDeskError
from irisdesk.ui.app import application, lacks_display
from irisdesk.ui.sources.source import Choice, Kind, ReadImage
from irisdesk.ui.sources.video import VideoFile
from irisdesk.ui.window import MainWindow

_FRAMES, _PATIENCE_SECONDS = 3, 30


def check_window() -> bool:
    """Returns whether the window was on a display. Raises IrisDeskError, saying what failed."""
    if lacks_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    on_display = application().platformName() != "offscreen"
    with TemporaryDirectory() as empty:
        window = MainWindow(Path(empty))
    window.show()
    frames: list[ReadImage] = []
    video = VideoFile(Choice(Kind.VIDEO, address=str(RESOURCES / "selftest.mp4")), window)
    video.frame.connect(frames.append)
    deadline, loop = time.monotonic() + _PATIENCE_SECONDS, QEventLoop()
    try:
        while (
            not (len(frames) >= _FRAMES and window.windowHandle().isExposed()) and time.monotonic() < deadline
        ):
            QTimer.singleShot(20, loop.quit)
            loop.exec()
        if not window.windowHandle().isExposed():
            raise IrisDeskError("The window did not appear.")
        if len(frames) < _FRAMES or frames[-1]().pixels.std() < 10:
            raise IrisDeskError("The video back end gave no picture, so cameras will not work either.")
    finally:
        video.close()
        window.close()
        window.deleteLater()
    return on_display
