import struct
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.domain.geometry import Ellipse
from irisdesk.formats.images import decode_image, read_image
from irisdesk.formats.iso import encode_record

IRIS = Ellipse.circle(24, 20, 15)


def raw_record(*pictures):
    body = b""
    for pixels, eye, quality, properties in pictures:
        body += struct.pack(">I14xBB4x", 57 + pixels.size, 1, quality)
        body += struct.pack(">H4BHHB18xI", 1, eye, 1, 2, properties, *pixels.shape[::-1], 8, pixels.size)
        body += pixels.tobytes()
    return b"IIR\x00020\x00" + struct.pack(">IHBB", 16 + len(body), len(pictures), 0, 1) + body


def test_a_written_record_meets_mosips_rules(grey):
    taken = datetime(2026, 3, 4, 7, 6, 7, 8000, timezone(timedelta(hours=2)))
    record = encode_record(EyeImage(grey), IRIS, Side.LEFT, 81.6, taken)
    assert struct.unpack_from(">8sIHBB", record) == (b"IIR\x00020\x00", len(record), 1, 0, 1)
    assert struct.unpack_from(">IH5BH", record, 16) == (len(record) - 16, 2026, 3, 4, 5, 6, 7, 8)
    assert (record[34], record[35]) == (1, 82)
    assert struct.unpack_from(">H4BHHB", record, 40) == (1, 2, 3, 10, 0x45, 48, 36, 8)
    assert struct.unpack_from(">6HI", record, 57) == (24, 24, 18, 18, 30, 30, len(record) - 73)
    assert record[77:79] == b"jP"
    image = decode_image(record)
    assert image.side is Side.LEFT
    assert np.array_equal(image.pixels, grey[2:38])


def test_margins_beyond_the_frame_are_black_and_the_iris_stays_centred(grey):
    pixels = decode_image(encode_record(EyeImage(grey), IRIS.moved(-10, 0), Side.RIGHT, 50)).pixels
    assert not pixels[:, :10].any()
    assert np.array_equal(pixels[:, 10:], grey[2:38, :38])


def test_an_eye_of_unknown_side_is_not_written(grey):
    with pytest.raises(BadInputError, match="which eye"):
        encode_record(EyeImage(grey), IRIS, Side.UNKNOWN, 50)


@pytest.mark.parametrize(("properties", "stored"), [(5, np.array), (6, np.fliplr), (9, np.flipud)])
def test_flipped_records_are_set_upright(grey, properties, stored):
    assert np.array_equal(decode_image(raw_record((stored(grey), 1, 50, properties))).pixels, grey)


def test_the_best_picture_of_each_eye_is_used(grey):
    record = raw_record((grey // 2, 2, 50, 0), (~grey, 1, 255, 0), (grey, 1, 60, 0))
    image = decode_image(record)
    assert np.array_equal(image.pixels, np.hstack([grey, grey // 2]))
    assert image.side is Side.UNKNOWN


def test_bad_records_say_why(grey):
    record = raw_record((grey, 1, 50, 0))
    polar = b"IIR\x00010\x00" + struct.pack(">IHBHHHHHHBB16x", 45, 0, 1, 45, 0, 0, 2, 48, 40, 8, 1)
    for data, message in [
        (record[:-1], "cut off"),
        (record[:20], "cut off"),
        (record.replace(b"020", b"030", 1), "unknown edition"),
        (raw_record(), "no image"),
        (polar, "polar"),
    ]:
        with pytest.raises(BadInputError, match=message):
            decode_image(data)


def test_records_of_other_software(data):
    folder = data / "samples" / "iso-19794-6"
    for name, side in [("left_auth", Side.LEFT), ("right_registration", Side.RIGHT)]:
        image = read_image(folder / f"{name}.iso")
        assert image.side is side
        assert np.array_equal(image.pixels, read_image(folder / f"{name}.jp2").pixels)
    old = read_image(folder / "version_2005.iso")
    assert (old.pixels.shape, old.side) == ((480, 640), Side.LEFT)
