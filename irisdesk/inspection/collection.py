"""Images to inspect: files on disk, or a gallery's captures. Each kind keeps its own corrections."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Self

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import NotFoundError
from irisdesk.domain.eye import EyeImage
from irisdesk.formats.files import read_bytes, safe_name, write_bytes
from irisdesk.formats.images import SUFFIXES, encode_png, find_images, read_image
from irisdesk.formats.manifest import ManifestRow, read_listing
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.machine import user_folder

if TYPE_CHECKING:
    from irisdesk.station.station import Station

_LARGEST_NOTE = 10_000_000


@dataclass(frozen=True, eq=False)
class Item:
    index: int
    name: str
    row: ManifestRow
    """Its labels. `person` is empty where the eye is not known."""

    @property
    def iris_id(self) -> Hashable | None:
        return self.row.iris_id if self.row.person else None

    @property
    def file_stem(self) -> str:
        """For files made from this image. It differs for same-named images of different folders."""
        digest = hashlib.sha256(os.fsencode(self.row.path.absolute())).hexdigest()[:10]
        return f"{safe_name(self.row.path.stem).partition('~')[0]}-{digest}"


class Collection(ABC):
    def __init__(self, title: str, items: list[Item], recognizer: Recognizer) -> None:
        self.title, self.items, self.recognizer = title, items, recognizer
        self.skipped: list[str] = []
        """Why rows of a manifest were left out."""

    @abstractmethod
    def analyze(self, item: Item) -> Analysis:
        """The image as the station sees it, before any correction."""

    @abstractmethod
    def note(self, item: Item, image: EyeImage) -> bytes | None:
        """The stored correction."""

    @abstractmethod
    def set_note(self, item: Item, image: EyeImage, note: bytes | None) -> None: ...

    def has_lost_items(self) -> bool:
        """Whether it shows something that has been erased since it was opened."""
        return False

    @abstractmethod
    def allow_export(self, items: Sequence[Item], what: str) -> None:
        """Call it before anything made from these images is written."""

    @abstractmethod
    def export_image(self, item: Item, image: EyeImage, folder: Path) -> Path:
        """A file of the image that a manifest in `folder` can name."""


class Files(Collection):
    """Corrections lie in the user's data folder under a digest of the pixels.

    So the images may be read-only, moved or renamed, and a changed image never inherits a correction.
    """

    @classmethod
    def open(cls, paths: Sequence[Path], recognizer: Recognizer) -> Self:
        """Images and folders, or one manifest. A folder that has a manifest.csv is read through it."""
        first = paths[0]
        manifest = first / "manifest.csv" if first.is_dir() else first
        title = first.name if len(paths) == 1 else first.parent.name
        if len(paths) > 1 or not manifest.is_file() or manifest.name.lower().endswith(SUFFIXES):
            return cls(title, items_of([ManifestRow(path, "") for path in find_images(paths)]), recognizer)
        listing = read_listing(manifest)
        files = cls(title, items_of(listing.rows), recognizer)
        files.skipped = [row.reason for row in listing.bad_rows]
        return files

    def analyze(self, item: Item) -> Analysis:
        return self.recognizer.analyze(read_image(item.row.path))

    def note(self, item: Item, image: EyeImage) -> bytes | None:
        path = _note_path(image)
        return read_bytes(path, _LARGEST_NOTE) if path.exists() else None

    def set_note(self, item: Item, image: EyeImage, note: bytes | None) -> None:
        if note is None:
            _note_path(image).unlink(missing_ok=True)
        else:
            write_bytes(_note_path(image), note)

    def allow_export(self, items: Sequence[Item], what: str) -> None:
        """The files are the user's own."""

    def export_image(self, item: Item, image: EyeImage, folder: Path) -> Path:
        return item.row.path


class Captures(Collection):
    """A gallery's captures, for a supervisor. Corrections stay inside the gallery, and exports are logged."""

    def __init__(self, station: "Station") -> None:
        self._station = station
        self._captures = list(station.people.captures())
        items = []
        for index, (person, capture) in enumerate(self._captures):
            # Without a side, a manifest's `person` names one eye.
            owner = person.id if capture.eye == capture.side else f"{person.id} {capture.eye}"
            row = ManifestRow(Path(capture.uuid), owner, capture.side)
            items.append(Item(index, f"{person.id} · {capture.eye}", row))
        super().__init__(station.status().station_name, items, station.recognizer)

    def analyze(self, item: Item) -> Analysis:
        return self._station.analysis_of(self._captures[item.index][1])

    def note(self, item: Item, image: EyeImage) -> bytes | None:
        return self._station.people.note(self._captures[item.index][1])

    def set_note(self, item: Item, image: EyeImage, note: bytes | None) -> None:
        self._station.people.set_note(self._captures[item.index][1], note)

    def has_lost_items(self) -> bool:
        kept = {capture.uuid for _, capture in self._station.people.captures()}
        return any(capture.uuid not in kept for _, capture in self._captures)

    def allow_export(self, items: Sequence[Item], what: str) -> None:
        if self.has_lost_items():
            raise NotFoundError("Some of these captures have been erased. Open the gallery's captures again.")
        people = dict.fromkeys(self._captures[item.index][0] for item in items)
        self._station.audit.log_export(list(people), what)

    def export_image(self, item: Item, image: EyeImage, folder: Path) -> Path:
        path = folder / "images" / f"{item.row.path}.png"
        write_bytes(path, encode_png(image.pixels))
        return path


def items_of(rows: Sequence[ManifestRow]) -> list[Item]:
    """Each is named by its path below the folder that holds them all."""
    paths = [row.path.absolute().parts for row in rows]
    # What the first and the last in order share, all share.
    ends = zip(min(paths, default=())[:-1], max(paths, default=())[:-1], strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], ends)))
    return [Item(index, Path(*paths[index][shared:]).as_posix(), row) for index, row in enumerate(rows)]


def _note_path(image: EyeImage) -> Path:
    digest = hashlib.sha256(image.pixels.tobytes()).hexdigest()
    return user_folder() / "corrections" / f"{digest}.json"
