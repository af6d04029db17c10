"""What every source of pictures has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from irisdesk.domain.eye import EyeImage, Side

ReadImage = Callable[[], EyeImage]
"""Decoding is left to a worker, which skips the frames that it has no time for."""


class Kind(StrEnum):
    FILES = "files"
    CAMERA = "camera"
    VIDEO = "video"
    FOLDER = "folder"
    DEMO = "demo"


@dataclass(frozen=True)
class Choice:
    """A source as the user picked it."""

    kind: Kind = Kind.FILES
    name: str = ""
    address: str = ""
    """A camera's id, or the path of a video or a folder."""
    width: int = 0
    height: int = 0
    """A camera's resolution; 0 leaves it to the camera."""
    remove_files: bool = False


@dataclass(frozen=True)
class Trouble:
    """Why there is no picture. The source keeps trying by itself."""

    title: str
    advice: str


class Source(QObject):
    """By itself it gives nothing, which suits a station that only opens image files."""

    frame = Signal(object)
    """A `ReadImage` of a live picture."""
    arrived = Signal(object)
    """A `SavedFile`."""
    troubled = Signal(object)
    """A `Trouble`, or None once it is over."""

    def begin_step(self, side: Side) -> None:
        """Pictures are wanted from now on."""

    def end_step(self) -> None:
        """Pictures are not wanted for a while."""

    def close(self) -> None:
        self.end_step()
        self.blockSignals(True)
        self.deleteLater()
