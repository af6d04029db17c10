"""Iris image records that follow ISO/IEC 19794-6: read the 2005 and 2011 editions, write 2011."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import cv2
import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.domain.geometry import Ellipse
from irisdesk.formats.pixels import check_size, decode_pixels, from_array

SIGNATURE = b"IIR\0"

_SIDES = (Side.UNKNOWN, Side.RIGHT, Side.LEFT)
_RAW_GREY, _RAW_COLOUR_2005, _JPEG_2000 = 2, 4, 10
_CROPPED = 3
_FLIPPED = 2
_UPRIGHT_AND_LOSSLESS = 0x01 | 0x04 | 0x40
_UNDEFINED_ROLL = 0xFFFF
_SIDE_MARGIN, _TOP_MARGIN = 0.6, 0.2
_DAMAGED = "The ISO record is cut off or damaged."

_HEADER = struct.Struct(">4s4sIHBB")
_CAPTURE = struct.Struct(">I9sBHHB")
_QUALITY = struct.Struct(">BHH")
_PICTURE = struct.Struct(">HBBBBHHB3H6HI")
_HEADER_2005 = struct.Struct(">4s4sIHBHHHHHHBB16s")
_EYE_2005 = struct.Struct(">BH")
_PICTURE_2005 = struct.Struct(">HBHHI")


@dataclass(frozen=True)
class _Picture:
    eye: int
    quality: int
    format: int
    properties: int
    width: int
    height: int
    payload: bytes


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.offset = data, 0

    def take(self, count: int) -> bytes:
        self.offset += count
        if count < 0 or self.offset > len(self.data):
            raise BadInputError(_DAMAGED)
        return self.data[self.offset - count : self.offset]

    def fields(self, layout: struct.Struct) -> tuple:
        return layout.unpack(self.take(layout.size))


def decode_record(data: bytes) -> EyeImage:
    """The record's best picture. Both eyes are set side by side, as a two-eye camera sees them."""
    editions = {b"020\0": _pictures_2011, b"010\0": _pictures_2005}
    if data[4:8] not in editions:
        raise BadInputError("The ISO record is of an unknown edition. Those of 2005 and 2011 are read.")
    best: dict[Side, _Picture] = {}
    for picture in editions[data[4:8]](_Reader(data)):
        if picture.eye >= len(_SIDES):
            raise BadInputError(_DAMAGED)
        side = _SIDES[picture.eye]
        if side not in best or picture.quality > best[side].quality:
            best[side] = picture
    if not best:
        raise BadInputError("The ISO record holds no image.")
    if Side.LEFT in best and Side.RIGHT in best:
        return _side_by_side(_decode(best[Side.RIGHT]), _decode(best[Side.LEFT]))
    return _decode(max(best.values(), key=lambda picture: picture.quality))


def encode_record(
    image: EyeImage, iris: Ellipse, side: Side, quality: float, captured: datetime | None = None
) -> bytes:
    """A record as MOSIP takes it for registration: one labelled eye, cropped, in lossless JPEG 2000."""
    if side is Side.UNKNOWN:
        raise BadInputError("An ISO record for MOSIP must say which eye it shows, and this one is not known.")
    radius = max(iris.rx, iris.ry)
    half_width, half_height = round(radius * (1 + _SIDE_MARGIN)), round(radius * (1 + _TOP_MARGIN))
    width, height = 2 * half_width, 2 * half_height
    check_size(width, height)
    shift = np.array([[1.0, 0, half_width - round(iris.x)], [0, 1, half_height - round(iris.y)]])
    crop = cv2.warpAffine(image.pixels, shift, (width, height), flags=cv2.INTER_NEAREST)
    payload = cv2.imencode(".jp2", crop, [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000])[1].tobytes()

    diameter = round(2 * radius)
    picture = _PICTURE.pack(
        *(1, _SIDES.index(side), _CROPPED, _JPEG_2000, _UPRIGHT_AND_LOSSLESS, width, height, 8),
        *(0, _UNDEFINED_ROLL, _UNDEFINED_ROLL),
        *(half_width, half_width, half_height, half_height, diameter, diameter),
        len(payload),
    )
    length = _CAPTURE.size + _QUALITY.size + _PICTURE.size + len(payload)
    return (
        _HEADER.pack(SIGNATURE, b"020\0", _HEADER.size + length, 1, 0, 1)
        + _CAPTURE.pack(length, _capture_time(captured), 0, 0, 0, 1)
        + _QUALITY.pack(min(max(round(quality), 0), 100), 0, 0)
        + picture
        + payload
    )


def _capture_time(captured: datetime | None) -> bytes:
    if captured is None:
        return b"\xff" * 9
    utc = captured.astimezone(UTC)
    return struct.pack(">H5BH", *utc.timetuple()[:6], utc.microsecond // 1000)


def _pictures_2011(reader: _Reader) -> Iterator[_Picture]:
    for _ in range(reader.fields(_HEADER)[3]):
        scores = [reader.fields(_QUALITY)[0] for _ in range(reader.fields(_CAPTURE)[-1])]
        _, eye, _, image_format, properties, width, height, *_, length = reader.fields(_PICTURE)
        quality = max((score for score in scores if score <= 100), default=0)
        yield _Picture(eye, quality, image_format, properties, width, height, reader.take(length))


def _pictures_2005(reader: _Reader) -> Iterator[_Picture]:
    header = reader.fields(_HEADER_2005)
    eyes, header_length, properties, _, image_format, width, height, _, polar = header[4:13]
    if polar:
        raise BadInputError("The ISO record holds an unwrapped (polar) iris. A picture of the eye is needed.")
    reader.take(header_length - _HEADER_2005.size)
    for _ in range(eyes):
        eye, count = reader.fields(_EYE_2005)
        for _ in range(count):
            _, score, _, _, length = reader.fields(_PICTURE_2005)
            quality = score if score <= 100 else 0
            yield _Picture(eye, quality, image_format, properties, width, height, reader.take(length))


def _decode(picture: _Picture) -> EyeImage:
    raw = picture.format in (_RAW_GREY, _RAW_COLOUR_2005)
    pixels = _raw_pixels(picture) if raw else decode_pixels(picture.payload)
    if picture.properties & 3 == _FLIPPED:
        pixels = pixels[:, ::-1]
    if picture.properties >> 2 & 3 == _FLIPPED:
        pixels = pixels[::-1]
    return replace(from_array(pixels), side=_SIDES[picture.eye])


def _raw_pixels(picture: _Picture) -> np.ndarray:
    check_size(picture.width, picture.height)
    channels = 3 if picture.format == _RAW_COLOUR_2005 else 1
    size, rest = divmod(len(picture.payload), picture.width * picture.height * channels)
    if rest or size not in (1, 2):
        raise BadInputError(_DAMAGED)
    pixels = np.frombuffer(picture.payload, f">u{size}").astype(f"u{size}")
    return np.ascontiguousarray(pixels.reshape(picture.height, picture.width, channels)[..., ::-1])


def _side_by_side(right: EyeImage, left: EyeImage) -> EyeImage:
    height = max(len(right.pixels), len(left.pixels))
    check_size(right.pixels.shape[1] + left.pixels.shape[1], height)
    halves = []
    for eye in (right, left):
        spare = height - len(eye.pixels)
        halves.append(np.pad(eye.pixels, ((spare // 2, spare - spare // 2), (0, 0)), mode="edge"))
    return EyeImage(np.hstack(halves), right.light)
