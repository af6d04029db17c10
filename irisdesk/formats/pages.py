"""Self-contained HTML pages: escaped text, inline pictures, and nothing to fetch."""

import base64
from pathlib import Path

import cv2
import jinja2
import numpy as np

from irisdesk.formats.files import atomic_write


def write_page(path: Path, template: Path, **values: object) -> None:
    """Render a template that extends "page.html", filling its `title`, `style` and `body` blocks."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with atomic_write(path) as file:
        for piece in pages.get_template(template.name).generate(values):
            file.write(piece.encode(errors="backslashreplace"))


def picture_uri(pixels: np.ndarray, width: int | None = None) -> str:
    """An `src` for grey or BGR pixels, made no wider than `width`."""
    if width and pixels.shape[1] > width:
        height = max(1, round(len(pixels) * width / pixels.shape[1]))
        pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    return data_uri(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), "image/jpeg")


def data_uri(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
