"""Decode ordinary image files, and bring any depth or colour to 8-bit grey."""

import io

import cv2
import numpy as np
from PIL import (
    BmpImagePlugin,
    Image,
    ImageFile,
    Jpeg2KImagePlugin,
    JpegImagePlugin,
    PngImagePlugin,
    PpmImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Light

MAX_PIXELS = 52_000_000
"""Cameras sold as 50 megapixels write a little more."""
MIN_SIDE, MAX_SIDE = 32, 20_000
_GREY_SPREAD = 2.0
"""Compression parts the channels of a grey picture by less than this, on average."""

_HEADER_READERS = (
    JpegImagePlugin.JpegImageFile,
    PngImagePlugin.PngImageFile,
    BmpImagePlugin.BmpImageFile,
    TiffImagePlugin.TiffImageFile,
    PpmImagePlugin.PpmImageFile,
    WebPImagePlugin.WebPImageFile,
    Jpeg2KImagePlugin.Jpeg2KImageFile,
)
_DAMAGED = "The image file is cut off or damaged. Copy it again, or save it again as PNG."

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # our own errors say it better


def decode_pixels(data: bytes) -> np.ndarray:
    """Upright grey or BGR pixels, at the file's own depth."""
    try:
        header = _read_header(data)
        check_size(*header.size)
        if isinstance(header, TiffImagePlugin.TiffImageFile):
            tags = header.tag_v2
            # A decoder sets aside a whole tile, however small the image is.
            tile = [int(tags.get(tag, 0)) for tag in (TiffImagePlugin.TILEWIDTH, TiffImagePlugin.TILELENGTH)]
            if tile[0] * tile[1] > MAX_PIXELS:
                raise BadInputError(_DAMAGED)
            if header.mode == "RGBA" and tags[TiffImagePlugin.BITSPERSAMPLE][0] == 8:
                return cv2.cvtColor(np.asarray(header), cv2.COLOR_RGBA2BGR)  # OpenCV would dim it by alpha
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    except BadInputError:
        raise
    except Exception as error:  # decoders meet damage with errors of every kind
        raise BadInputError(_DAMAGED) from error
    if pixels is None:
        raise BadInputError(_DAMAGED)
    return pixels


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInputError(
            f"The image is too large: {width}×{height} pixels. "
            f"The limit is 50 megapixels, and {MAX_SIDE:,} pixels a side."
        )
    if min(width, height) < MIN_SIDE:
        raise BadInputError(f"The image is too small to hold an eye: {width}×{height} pixels.")


def from_array(pixels: np.ndarray) -> EyeImage:
    """From grey, BGR or BGRA pixels of 8 or 16 bits."""
    if pixels.dtype not in (np.uint8, np.uint16):
        raise BadInputError(f"The pixels are of type {pixels.dtype}. Save the image with 8 or 16 bits.")
    if pixels.ndim not in (2, 3) or (pixels.ndim == 3 and not 1 <= pixels.shape[2] <= 4):
        raise BadInputError(f"An array of shape {pixels.shape} is not a grey or colour image.")
    check_size(pixels.shape[1], pixels.shape[0])
    if pixels.ndim == 2 or pixels.shape[2] < 3:
        return EyeImage(_eight_bits(np.atleast_3d(pixels)[..., 0]))
    light = Light.INFRARED if _really_grey(pixels[..., :3]) else Light.VISIBLE
    return EyeImage(_eight_bits(cv2.extractChannel(pixels, 2)), light)


def _read_header(data: bytes) -> ImageFile.ImageFile:
    """It decodes nothing, so that a huge image is refused before it takes any memory."""
    for reader in _HEADER_READERS:
        _, accepts = Image.OPEN[str(reader.format)]
        if accepts and accepts(data[:16]):
            return reader(io.BytesIO(data))
    raise BadInputError(
        "The file is not an image of a known kind. "
        "Use BMP, PNG, JPEG, TIFF, PGM, WebP, JPEG 2000 or an ISO/IEC 19794-6 record."
    )


def _really_grey(colour: np.ndarray) -> bool:
    step = max(1, min(colour.shape[:2]) // 32)
    blue, green, red = np.moveaxis(_eight_bits(colour[::step, ::step]).astype(np.int16), 2, 0)
    return bool(np.maximum(abs(red - green), abs(blue - green)).mean() < _GREY_SPREAD)


def _eight_bits(pixels: np.ndarray) -> np.ndarray:
    """A 16-bit file does not say how many bits its camera filled, so the levels in use must.

    The brightest level tells, unless the picture is dark; then the gap between levels may.
    """
    pixels = np.ascontiguousarray(pixels)
    if pixels.dtype == np.uint8:
        return pixels
    counts = cv2.calcHist([pixels.reshape(len(pixels), -1)], [0], None, [65536], [0, 65536])
    levels = np.flatnonzero(counts)
    gap = int(np.diff(levels).min()) if len(levels) > 1 else 1
    spare_bits = max(int(levels[-1]).bit_length() - 8, gap.bit_length() - 1)
    return (pixels >> min(spare_bits, 8)).astype(np.uint8)
