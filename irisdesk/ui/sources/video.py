"""Cameras and video files. Both feed a QVideoSink, and both are opened again until they work."""

import os
import time
import zlib
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCameraPermission, QCoreApplication, QObject, Qt, QTimer, QUrl
from PySide6.QtMultimedia import (
    QCamera,
    QCameraDevice,
    QMediaCaptureSession,
    QMediaDevices,
    QMediaPlayer,
    QVideoFrame,
    QVideoSink,
)

from irisdesk.ui.sources.rig import Build, Rig, read_frame
from irisdesk.ui.sources.source import Choice, Kind, Source, Trouble
from irisdesk.ui.text import tr

OPENING_SECONDS, FROZEN_SECONDS, RETRY_SECONDS = 8.0, 3.0, 2.0


def cameras() -> list[Choice]:
    return [
        Choice(Kind.CAMERA, device.description(), _address(device)) for device in QMediaDevices.videoInputs()
    ]


def resolutions(choice: Choice) -> list[tuple[int, int]]:
    device = _find_camera(choice)
    sizes = [each.resolution() for each in device.videoFormats()] if device else []
    return sorted({(size.width(), size.height()) for size in sizes})


def _address(device: QCameraDevice) -> str:
    return os.fsdecode(bytes(device.id().data()))


def _find_camera(choice: Choice) -> QCameraDevice | None:
    """By name first: a camera that is plugged in again may get another id, and its id another camera."""
    named = [device for device in QMediaDevices.videoInputs() if device.description() == choice.name]
    return max(named, key=lambda device: _address(device) == choice.address, default=None)


class _Stream(Source):
    def __init__(self, choice: Choice, parent: QObject) -> None:
        super().__init__(parent)
        self._choice = choice
        self._rig = Rig(self)
        self._rig.frame.connect(self._take)
        self._rig.broke.connect(self._broke)
        self._deadline = 0.0
        self._started = self._flowing = False
        self._watchdog = QTimer(self, interval=250)
        self._watchdog.timeout.connect(self._check)
        self._watchdog.start()
        QTimer.singleShot(0, self, self._check)

    def close(self) -> None:
        self._watchdog.stop()
        self._release()
        super().close()

    def _open(self) -> None:
        raise NotImplementedError

    def _silence(self) -> Trouble:
        raise NotImplementedError

    def _is_new(self, frame: QVideoFrame) -> bool:
        return True

    def _launch(self, build: Build) -> None:
        self._started, self._deadline = True, time.monotonic() + OPENING_SECONDS
        self._rig.start.emit(build)

    def _take(self, frame: QVideoFrame) -> None:
        if not (self._started and frame.isValid() and self._is_new(frame)):
            return
        self._deadline = time.monotonic() + FROZEN_SECONDS
        if not self._flowing:
            self._flowing = True
            self.troubled.emit(None)
        kept = QVideoFrame(frame)
        self.frame.emit(lambda: read_frame(kept))

    def _check(self) -> None:
        if time.monotonic() < self._deadline or not self._watchdog.isActive():
            return
        if self._started:
            self._fail(self._silence())
        else:
            self._open()

    def _broke(self) -> None:
        if self._started:
            self._flowing = False
            self._fail(self._silence())

    def _fail(self, trouble: Trouble) -> None:
        self._release()
        self._deadline = time.monotonic() + RETRY_SECONDS
        self.troubled.emit(trouble)

    def _release(self) -> None:
        self._rig.stop.emit()
        self._started = self._flowing = False


class VideoFile(_Stream):
    """Plays in a loop."""

    def _open(self) -> None:
        self._launch(self._build)

    def _build(self, sink: QVideoSink) -> QMediaPlayer:
        player = QMediaPlayer()
        player.setVideoSink(sink)
        player.setLoops(QMediaPlayer.Loops.Infinite)
        player.setSource(QUrl.fromLocalFile(self._choice.address))
        return player

    def _silence(self) -> Trouble:
        if not Path(self._choice.address).exists():
            return Trouble(tr("The video file is gone"), tr("Put it back, or choose another source."))
        return Trouble(tr("The video does not play"), tr("Check that the file is a whole video."))


class Camera(_Stream):
    _fingerprint = 0

    def _open(self) -> None:
        app, device = QCoreApplication.instance(), _find_camera(self._choice)
        denied = app and app.checkPermission(QCameraPermission()) == Qt.PermissionStatus.Denied
        # On Linux the id is a device file, and a camera that may not be opened is not listed.
        address = self._choice.address
        if denied or (not device and os.access(address, os.F_OK) and not os.access(address, os.W_OK)):
            advice = tr("Allow cameras in the system's privacy settings. On Linux, join the group “video”.")
            self._fail(Trouble(tr("This account may not use the camera"), advice))
        elif not device:
            self._fail(self._silence())
        else:
            self._launch(lambda sink: self._build(device, sink))

    def _build(self, device: QCameraDevice, sink: QVideoSink) -> QCamera:
        camera = QCamera(device)
        wanted = self._choice.width, self._choice.height
        formats = [each for each in device.videoFormats() if each.resolution().toTuple() == wanted]
        if formats:
            camera.setCameraFormat(min(formats, key=lambda each: abs(each.maxFrameRate() - 30)))
        session = QMediaCaptureSession(camera)
        session.setCamera(camera)
        session.setVideoSink(sink)
        return camera

    def _silence(self) -> Trouble:
        if not _find_camera(self._choice):
            return Trouble(tr("The camera is unplugged"), tr("Plug it in. Capture goes on by itself."))
        if self._flowing:
            return Trouble(
                tr("The camera has frozen"), tr("It is being restarted. If that fails, plug it in anew.")
            )
        advice = tr("Close other programs that use it, and check the system's privacy settings.")
        return Trouble(tr("The camera is busy or blocked"), advice)

    def _is_new(self, frame: QVideoFrame) -> bool:
        """A live sensor never repeats a picture exactly, unless it is blank; a hung driver does."""
        if not frame.map(QVideoFrame.MapMode.ReadOnly):
            return True
        sample = np.frombuffer(frame.bits(0), np.uint8)[::61].copy()
        frame.unmap()
        previous, self._fingerprint = self._fingerprint, zlib.crc32(sample.data)
        return previous != self._fingerprint or int(np.count_nonzero(np.bincount(sample))) < 8
