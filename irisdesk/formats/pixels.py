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
_LEAST_COLOUR = 2.0
"""In grey levels. Compression leaves less in a monochrome picture, and an eye in colour has 4 or more."""

_HEADER_READERS = (
    JpegImagePlugin.JpegImageFile,
    PngImagePlugin.PngImageFile,
    BmpImagePlugin.BmpImageFile,
    PpmImagePlugin.PpmImageFile,
    WebPImagePlugin.WebPImageFile,
    Jpeg2KImagePlugin.Jpeg2KImageFile,
)
_BIG_TIFF, _TIFF_WHITE_IS_ZERO, _TIFF_RGB = 43, 0, 2
_DAMAGED = "The image file is cut off or damaged. Copy it again, or save it again as PNG."

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # our own errors say it better


def decode_pixels(data: bytes) -> np.ndarray:
    """Upright grey or BGR pixels, at the file's own depth."""
    try:
        if data.startswith(tuple(TiffImagePlugin.PREFIXES)):
            return _decode_tiff(data)
        check_size(*_read_header(data).size)
        return _decode(data)
    except BadInputError:
        raise
    except Exception as error:  # decoders meet damage with errors of every kind
        raise BadInputError(_DAMAGED) from error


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
    if not isinstance(pixels, np.ndarray):  # such as the None of a failed cv2.imread
        raise BadInputError(f"An array of pixels is needed, not {type(pixels).__name__}.")
    if pixels.dtype not in (np.uint8, np.uint16):
        raise BadInputError(f"The pixels are of type {pixels.dtype}. Save the image with 8 or 16 bits.")
    if pixels.ndim not in (2, 3) or (pixels.ndim == 3 and not 1 <= pixels.shape[2] <= 4):
        raise BadInputError(f"An array of shape {pixels.shape} is not a grey or colour image.")
    check_size(pixels.shape[1], pixels.shape[0])
    if pixels.ndim == 2 or pixels.shape[2] < 3:
        return EyeImage(_eight_bits(np.atleast_3d(pixels)[..., 0]))
    light = Light.INFRARED if _monochrome(pixels[..., :3]) else Light.VISIBLE
    return EyeImage(_eight_bits(cv2.extractChannel(pixels, 2)), light)


def _decode(data: bytes, depth: int = cv2.IMREAD_ANYDEPTH) -> np.ndarray:
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), depth | cv2.IMREAD_ANYCOLOR)
    if pixels is None:
        raise BadInputError(_DAMAGED)
    return pixels


def _decode_tiff(data: bytes) -> np.ndarray:
    """OpenCV gives wrong pixels for a few of TIFF's layouts, so the tags choose how to decode."""
    tiff, file = TiffImagePlugin, io.BytesIO(data)
    tags = tiff.ImageFileDirectory_v2(file.read(16 if data[2] == _BIG_TIFF else 8))
    file.seek(tags.next)
    tags.load(file)
    check_size(int(tags[tiff.IMAGEWIDTH]), int(tags[tiff.IMAGELENGTH]))
    # A decoder sets aside a whole tile, however small the image is.
    if int(tags.get(tiff.TILEWIDTH, 0)) * int(tags.get(tiff.TILELENGTH, 0)) > MAX_PIXELS:
        raise BadInputError(_DAMAGED)
    bits, channels = tags.get(tiff.BITSPERSAMPLE, (1,))[0], tags.get(tiff.SAMPLESPERPIXEL, 1)
    colours, planar = tags.get(tiff.PHOTOMETRIC_INTERPRETATION), tags.get(tiff.PLANAR_CONFIGURATION) == 2
    if bits == 8 and channels == 4 and colours == _TIFF_RGB:  # OpenCV would dim it by alpha
        picture = tiff.TiffImageFile(io.BytesIO(data))
        return cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGR)
    if bits == 16 and (channels == 2 or (channels > 2 and planar)):
        top_bits = _decode(data, depth=0)
        if top_bits.max() < 64:
            raise BadInputError(
                "A 16-bit TIFF in separate planes, or grey with alpha, loses its detail when it is this dark. "
                "Save it as PNG."
            )
        return top_bits
    pixels = _decode(data)
    return ~pixels if colours == _TIFF_WHITE_IS_ZERO and pixels.dtype == np.uint16 else pixels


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


def _monochrome(colour: np.ndarray) -> bool:
    """Grey, or of one tint. The median pixel decides, so that a caption or a frame does not."""
    step = max(1, min(colour.shape[:2]) // 32)
    samples = _eight_bits(colour[::step, ::step]).reshape(-1, 3).astype(np.float32)
    samples = samples[(samples.max(axis=1) > 8) & (samples.min(axis=1) < 247)]
    if not len(samples) or np.median(np.ptp(samples, axis=1)) < _LEAST_COLOUR:
        return True
    brightness = np.vander(samples.mean(axis=1), 2)
    tinted = brightness @ np.linalg.lstsq(brightness, samples)[0]
    return bool(np.median(abs(samples - tinted).max(axis=1)) < _LEAST_COLOUR)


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
