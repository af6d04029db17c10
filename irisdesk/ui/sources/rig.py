"""Run a camera or a player on a thread of its own, because a driver may take seconds to start or stop."""

import atexit
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import shiboken6
from PySide6.QtCore import QMetaObject, QObject, Qt, QThread, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtMultimedia import QCamera, QMediaPlayer, QVideoFrame, QVideoSink

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage
from irisdesk.formats.images import from_array
from irisdesk.ui.text import tr

Build = Callable[[QVideoSink], QCamera | QMediaPlayer]
"""Makes a device that feeds the sink. Qt's devices must be made on the thread that runs them."""


@cache
def _media_thread() -> QThread:
    thread, last_in_line = QThread(), QObject()
    last_in_line.moveToThread(thread)
    last_in_line.destroyed.connect(thread.quit, Qt.ConnectionType.DirectConnection)
    thread.start()

    @atexit.register
    def stop() -> None:
        """Quitting at once would overtake the devices that are still waiting to be stopped."""
        last_in_line.deleteLater()
        thread.wait()

    return thread


class Rig(QObject):
    """Emit `start` with a `Build`, or `stop`, from any thread. It lives as long as its owner."""

    start = Signal(object)
    stop = Signal()
    frame = Signal(QVideoFrame)
    broke = Signal()

    def __init__(self, owner: QObject) -> None:
        super().__init__()
        self._device: QObject | None = None
        self.moveToThread(_media_thread())
        self.start.connect(self._start)
        self.stop.connect(self._stop)
        owner.destroyed.connect(lambda: self.deleteLater() if shiboken6.isValid(self) else None)

    @Slot(object)
    def _start(self, build: Build) -> None:
        sink = QVideoSink()
        sink.videoFrameChanged.connect(self.frame)
        device = self._device = build(sink)
        device.setParent(self)
        sink.setParent(device)
        device.errorOccurred.connect(self.broke)
        # Queued, it starts outside Python and does not hold up the UI thread's interpreter.
        method = "start" if isinstance(device, QCamera) else "play"
        QMetaObject.invokeMethod(device, method, Qt.ConnectionType.QueuedConnection)

    @Slot()
    def _stop(self) -> None:
        if self._device:
            self._device.deleteLater()
        self._device = None


def read_frame(frame: QVideoFrame) -> EyeImage:
    picture = frame.toImage().convertToFormat(QImage.Format.Format_RGB32)
    if picture.isNull():
        raise BadInputError(tr("The camera's picture cannot be decoded. Try another resolution."))
    pixels = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1, 4)
    return from_array(cv2.cvtColor(pixels[:, : picture.width()], cv2.COLOR_BGRA2BGR))
