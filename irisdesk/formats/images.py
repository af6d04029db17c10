"""Find, read and write eye images."""

import os
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage
from irisdesk.formats import iso
from irisdesk.formats.files import read_bytes
from irisdesk.formats.pixels import decode_pixels, from_array

__all__ = ["SUFFIXES", "Paths", "decode_image", "encode_png", "find_images", "from_array", "read_image"]

Paths = Path | str | Iterable[Path | str]
MAX_FILE_BYTES = 450_000_000
"""Room for 50 megapixels of uncompressed 16-bit colour with alpha."""
SUFFIXES = (
    *(".bmp", ".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff", ".pgm", ".ppm", ".pnm", ".webp"),
    *(".jp2", ".j2k", ".j2c", ".jpx", ".jpf", ".iso", ".iir"),
)


def read_image(path: Path | str) -> EyeImage:
    """An image file or an ISO record, told by its content. Messages leave naming it to the caller."""
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise BadInputError(f"The folder {_why_no_images(Path(path))}.")
    return decode_image(read_bytes(Path(path), MAX_FILE_BYTES))


def decode_image(data: bytes) -> EyeImage:
    if not data:
        raise BadInputError("The file is empty.")
    if data.startswith(iso.SIGNATURE):
        return iso.decode_record(data)
    return from_array(decode_pixels(data))


def encode_png(pixels: np.ndarray, photo: bool = False) -> bytes:
    """Grey or BGR pixels, without loss. A `photo` has few runs of one grey, so none are looked for."""
    options = [cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_HUFFMAN_ONLY] if photo else []
    return cv2.imencode(".png", pixels, options)[1].tobytes()


def find_images(paths: Paths) -> list[Path]:
    """Each folder gives the images below it, sorted.

    Other paths keep their place, to be read or reported. So does a folder that gives nothing, unless there
    is nothing else to do.
    """
    found: list[Path] = []
    folders: set[Path] = set()
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            folders.add(path)
            found += _images_under(path) or [path]
        else:
            found.append(path)
    if found and folders.issuperset(found):
        raise BadInputError(f"The folder {found[0]} {_why_no_images(found[0])}.")
    return found


def _images_under(folder: Path) -> list[Path]:
    """Sorted, with each folder that cannot be opened, and without what systems leave behind."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found.extend(Path(parent, n) for n in names if n.lower().endswith(SUFFIXES) and not is_hidden(n))
    return sorted(found, key=lambda path: path.parts)


def _why_no_images(folder: Path) -> str:
    try:
        os.scandir(folder).close()
    except OSError as error:
        return f"cannot be opened: {error.strerror}"
    return "holds no images"


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in (
        "__MACOSX",
        "$RECYCLE.BIN",
        "System Volume Information",
        "lost+found",
    )
