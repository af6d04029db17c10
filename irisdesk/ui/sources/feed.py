"""From the chosen source to upright, analysed pictures."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import IrisDeskError
from irisdesk.domain.eye import Side
from irisdesk.formats.images import read_image
from irisdesk.station.kiosk.orientation import Orientation
from irisdesk.station.kiosk.watched_folder import SavedFile
from irisdesk.station.machine import MachineSettings
from irisdesk.ui.sources.folder import Folder
from irisdesk.ui.sources.source import Choice, Kind, ReadImage, Source, Trouble
from irisdesk.ui.sources.synthetic import SyntheticCamera, Visitor
from irisdesk.ui.sources.video import Camera, VideoFile, cameras
from irisdesk.ui.text import tr
from irisdesk.ui.workers import Lane, Requests

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer


@dataclass(frozen=True, eq=False)
class Picture:
    """One picture that was taken or opened, with a template for each eye in it."""

    eyes: Sequence[Analysis]
    camera: str
    opened: bool = False
    """A file that the operator opened. There is no taking it again."""
    to_remove: SavedFile | None = None
    """The scanner's file, if it is to go once the picture is saved."""


class Feed(QObject):
    """`watch` opens the source and analyses its frames. `pause` leaves it open, and `close` frees it."""

    seen = Signal(object)
    """The eyes of one live frame."""
    taken = Signal(object)
    """A `Picture`."""
    refused = Signal(str)
    """Why a file gave no picture."""
    changed = Signal()
    """The choice, the visitor or the trouble is another."""

    def __init__(
        self,
        recognizer: Callable[[], "Recognizer"],
        parent: QObject,
        visitors: Sequence[Visitor] = (),
        remember: bool = True,
    ) -> None:
        """With `visitors` it starts on the demo's camera. Without `remember`, no choice is saved."""
        super().__init__(parent)
        self.recognizer, self.visitors = recognizer, visitors
        self._remembers = remember
        self.visitor = visitors[0] if visitors else Visitor("", 0, 1)
        settings = MachineSettings.load()
        self._orientations = dict(settings.orientations)
        self.choice = demo_camera() if visitors else _remembered(settings.source)
        self.trouble: Trouble | None = None
        self.frames_arrived = 0
        self._source: Source | None = None
        self._side: Side | None = None
        self._raw = False
        self._frames, self._stills = Requests(self, Lane.FRAMES), Requests(self)
        self._writes = Requests(self, Lane.WRITES)

    @property
    def live(self) -> bool:
        return self.choice.kind not in (Kind.FILES, Kind.FOLDER)

    @property
    def orientation(self) -> Orientation:
        return Orientation() if self._raw else Orientation(*self._orientations.get(self._device, ()))

    @property
    def _device(self) -> str:
        return self.choice.name if self.choice.kind is Kind.CAMERA else self.choice.address

    def choose(self, choice: Choice) -> None:
        self.choice = choice
        self._remember(source=asdict(choice))
        self._reopen()

    def orient(self, orientation: Orientation) -> None:
        self._orientations[self._device] = astuple(orientation)
        self._remember(orientations=dict(self._orientations))

    def admit(self, visitor: Visitor) -> None:
        self.visitor, self.choice = visitor, demo_camera()
        self._reopen()

    def watch(self, side: Side = Side.UNKNOWN, raw: bool = False) -> None:
        """Begin a step. Nothing from before it is ever reported.

        `side` is the eye that is asked for. With `raw`, pictures come as the camera gives them.
        """
        self.pause()
        self._side, self._raw = side, raw
        if self._source is None:
            self._source = self._make_source()
            self._source.frame.connect(self._analyze)
            self._source.arrived.connect(self._read_arrival)
            self._source.troubled.connect(self._set_trouble)
        self._source.begin_step(side)

    def pause(self) -> None:
        self._side = None
        self._frames.cancel()
        self._stills.cancel()
        if self._source:
            self._source.end_step()

    def close(self) -> None:
        self.pause()
        if self._source:
            self._source.close()
        self._source, self.trouble = None, None

    def open_file(self, path: Path) -> None:
        self._take(lambda: read_image(path), tr("Image file"), opened=True)

    def _read_arrival(self, file: SavedFile) -> None:
        orientation = self.orientation
        to_remove = file if self.choice.remove_files else None
        self._take(lambda: orientation.correct(read_image(file.path)), self.choice.name, to_remove=to_remove)

    def _take(
        self, read: ReadImage, camera: str, opened: bool = False, to_remove: SavedFile | None = None
    ) -> None:
        self._frames.cancel()
        self._stills.run(
            lambda: Picture(self.recognizer().analyze_eyes(read()), camera, opened, to_remove),
            self.taken.emit,
            lambda error: self.refused.emit(str(error)),
        )

    def _analyze(self, read: ReadImage) -> None:
        self.frames_arrived += 1
        if self._side is not None and not self._stills.busy:
            orientation = self.orientation
            self._frames.run(
                lambda: self.recognizer().analyze_eyes(orientation.correct(read())),
                self._analyzed,
                self._unusable,
            )

    def _analyzed(self, eyes: Sequence[Analysis]) -> None:
        self._set_trouble(None)
        self.seen.emit(eyes)

    def _unusable(self, error: IrisDeskError) -> None:
        self._set_trouble(Trouble(tr("The picture cannot be used"), str(error)))

    def _set_trouble(self, trouble: Trouble | None) -> None:
        if trouble:
            self._frames.cancel()
        if trouble != self.trouble:
            self.trouble = trouble
            self.changed.emit()

    def _reopen(self) -> None:
        side = self._side
        self.close()
        if side is not None:
            self.watch(side, self._raw)
        self.changed.emit()

    def _remember(self, **changes: object) -> None:
        if self._remembers:
            self._writes.run(lambda: MachineSettings.update(**changes))

    def _make_source(self) -> Source:
        match self.choice.kind:
            case Kind.CAMERA:
                return Camera(self.choice, self)
            case Kind.VIDEO:
                return VideoFile(self.choice, self)
            case Kind.FOLDER:
                return Folder(Path(self.choice.address), self)
            case Kind.DEMO if self.visitors:
                return SyntheticCamera(self.visitor, self)
        return Source(self)


def demo_camera() -> Choice:
    return Choice(Kind.DEMO, tr("Demo camera"))


def image_files() -> Choice:
    return Choice(Kind.FILES, tr("Image files only"))


def _remembered(saved: dict) -> Choice:
    """The last choice, or else the first camera."""
    try:
        return Choice(**{**saved, "kind": Kind(saved["kind"])})
    except (KeyError, TypeError, ValueError):
        return next(iter(cameras()), image_files())
