"""Damaged files give a result or a plain error. IRISDESK_MUTATIONS=100000 makes the long run."""

import contextlib
import os
import random

import cv2
import numpy as np
import pytest

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.domain.geometry import Ellipse
from irisdesk.formats.images import decode_image
from irisdesk.formats.iso import encode_record
from irisdesk.formats.manifest import read_listing

COUNT = int(os.environ.get("IRISDESK_MUTATIONS", "1500"))
TOKENS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\x7f\xff",
    b"\0\0\x10\0",
    b'"',
    b",",
    b";",
    b"\r",
    b"-",
    b"9e999",
]
MANIFEST = (
    "path,person,eye,name,split,mask,pupil_x,pupil_y,pupil_r,iris_x,iris_y,iris_r,iris_rx,iris_ry,iris_angle\n"
    'a.png,007,left,"Müller, Zoë",test,m.png,1.5,2,3,1,2,9,10,8,45\nb.png,8,R\n'
)


def mutations(seeds, count):
    chance = random.Random(0)
    for _ in range(count):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 4)):
            # Headers lie at the start, and in TIFF at the end.
            at = chance.choice([chance.randrange(200), -chance.randrange(200), chance.randrange(1 << 20)])
            at %= len(data) + 1
            new = chance.choice([chance.randbytes(1), chance.randbytes(1), chance.choice(TOKENS), b""])
            data[at : at + chance.choice([len(new)] * 7 + [0, 1, chance.randrange(len(data) + 1)])] = new
        yield bytes(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_mutated_images_and_records(grey):
    colour = np.dstack([grey, grey // 2, ~grey])
    suffixes = (".png", ".jpg", ".bmp", ".tif", ".pnm", ".webp", ".jp2")
    seeds = [cv2.imencode(suffix, pixels)[1].tobytes() for suffix in suffixes for pixels in (grey, colour)]
    seeds += [cv2.imencode(suffix, grey.astype("u2") << 4)[1].tobytes() for suffix in (".png", ".tif")]
    record = encode_record(EyeImage(grey), Ellipse.circle(24, 20, 15), Side.LEFT, 80)
    header_2005 = bytes.fromhex("49495200 30313000 00000000 0000 01 002d 0000 0000 0002 0030 0028 08 00")
    raw_2005 = header_2005 + bytes(16) + bytes.fromhex("02 0001 0001 50 ffff ffff 00000780") + grey.tobytes()
    seeds += [record, raw_2005] * 2
    assert all(decode_image(seed).pixels.shape[1] == 48 for seed in seeds)
    for data in mutations(seeds, COUNT * 3 // 4):
        with contextlib.suppress(BadInputError):
            pixels = decode_image(data).pixels
            assert (pixels.ndim, pixels.dtype) == (2, np.uint8)


def test_mutated_manifests(tmp_path):
    seeds = [MANIFEST.encode(), MANIFEST.encode("utf-16"), MANIFEST.replace(",", ";").encode("cp1252")]
    for data in mutations(seeds, COUNT // 4):
        (tmp_path / "list.csv").write_bytes(data)
        with contextlib.suppress(BadInputError):
            assert all(row.person for row in read_listing(tmp_path / "list.csv").rows)
