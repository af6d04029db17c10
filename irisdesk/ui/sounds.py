"""Short sounds, so that the operator can watch the person and not the screen."""

from enum import StrEnum

from PySide6.QtCore import QObject, QUrl
from PySide6.QtMultimedia import QMediaDevices, QSoundEffect

from irisdesk.domain.bundled import RESOURCES


class Sound(StrEnum):
    CAPTURED = "captured"
    SUCCESS = "success"
    ATTENTION = "attention"


class Sounds(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._effects = {sound: QSoundEffect(self) for sound in Sound} if QMediaDevices.audioOutputs() else {}
        for sound, effect in self._effects.items():
            effect.setSource(QUrl.fromLocalFile(RESOURCES / "sounds" / f"{sound}.wav"))

    def play(self, sound: Sound) -> None:
        if self._effects:
            self._effects[sound].play()
