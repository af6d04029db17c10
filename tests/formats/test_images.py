import io
import os
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Light
from irisdesk.formats import images
from irisdesk.formats.images import decode_image, encode_png, find_images, from_array, read_image

LOSSLESS = ["BMP", "PNG", "TIFF", "PPM", "WEBP", "JPEG2000"]


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, lossless=True, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, mode) for kind in LOSSLESS for mode in ("L", "RGB")]
    + [(kind, mode) for kind in ("PNG", "TIFF") for mode in ("P", "LA", "RGBA")]
    + [("BMP", "P"), ("BMP", "RGBA"), ("WEBP", "RGBA"), ("JPEG2000", "RGBA"), ("JPEG2000", "LA")],
)
def test_every_kind_of_grey_file_gives_the_same_pixels(grey, kind, mode):
    image = decode_image(saved(Image.fromarray(grey).convert(mode), kind))
    assert np.array_equal(image.pixels, grey)
    assert image.pixels.flags.c_contiguous
    assert image.light is Light.INFRARED


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_partial_transparency_changes_no_pixel(grey, kind):
    picture = Image.fromarray(grey).convert("RGBA")
    picture.putalpha(128)
    assert np.array_equal(decode_image(saved(picture, kind)).pixels, grey)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_gives_nearly_the_same_pixels(grey, mode, progressive):
    data = saved(Image.fromarray(grey).convert(mode), "JPEG", quality=98, progressive=progressive)
    image = decode_image(data)
    assert np.abs(image.pixels.astype(int) - grey).mean() < 1.5
    assert image.light is Light.INFRARED


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm", ".jp2"])
@pytest.mark.parametrize("bits", range(10, 17))
@pytest.mark.parametrize("dimming", [1, 3])
def test_deep_files_give_the_eight_bit_original(grey, suffix, bits, dimming):
    original = grey // dimming
    shifted = original.astype(np.uint16) << bits - 8
    stretched = np.round(original * ((2**bits - 1) / 255)).astype(np.uint16)
    options = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000] if suffix == ".jp2" else []
    for deep in (shifted, stretched):
        assert np.array_equal(decode_image(cv2.imencode(suffix, deep, options)[1].tobytes()).pixels, original)


def test_a_deep_sensors_noise_and_deep_colour_are_dropped(grey):
    deep = grey.astype(np.uint16) * 16 + np.random.default_rng(0).integers(16, size=grey.shape, dtype="u2")
    for pixels in (deep, np.dstack([deep] * 3), grey.astype(np.uint16)):
        assert np.array_equal(decode_image(encode_png(pixels)).pixels, grey)


def test_colour_gives_its_red_channel(grey):
    colour = np.dstack([grey[::-1] // 3, grey // 2, grey])
    image = decode_image(encode_png(colour))
    assert np.array_equal(image.pixels, grey)
    assert image.light is Light.VISIBLE
    assert from_array(np.pad(colour, ((200, 200), (0, 0), (0, 0)))).light is Light.VISIBLE


def test_a_caption_or_a_tint_does_not_make_infrared_visible(grey):
    captioned = np.dstack([grey] * 3)
    captioned[: len(grey) // 5] = (0, 200, 255)
    tinted = (grey[..., None] * (1.0, 0.7, 0.9)).astype(np.uint8)
    assert from_array(captioned).light is from_array(tinted).light is Light.INFRARED


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


@pytest.mark.parametrize("options", [{}, {"byteorder": ">"}, {"bigtiff": True}, {"compression": "zlib"}])
def test_rare_layouts_of_deep_tiff_give_the_original(grey, options):
    deep = grey.astype(np.uint16) * 257
    with_alpha = np.dstack([deep, np.full_like(deep, 30_000)])
    for data in (
        tiff(~deep, photometric="miniswhite", **options),
        tiff(with_alpha, photometric="minisblack", extrasamples=["unassalpha"], **options),
        tiff(np.stack([deep] * 3), photometric="rgb", planarconfig="separate", **options),
    ):
        assert np.array_equal(decode_image(data).pixels, grey)


def test_a_deep_tiff_that_would_lose_its_detail_is_refused(grey):
    twelve_bits = np.stack([grey.astype(np.uint16) * 16] * 3)
    with pytest.raises(BadInputError, match="Save it as PNG"):
        decode_image(tiff(twelve_bits, photometric="rgb", planarconfig="separate"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, np.fliplr), (3, lambda a: a[::-1, ::-1]), (6, np.rot90), (5, np.transpose)],
)
def test_exif_rotation_is_applied(grey, kind, orientation, stored):
    exif = Image.Exif()
    exif[274] = orientation
    options = {"quality": 98} if kind == "JPEG" else {}
    pixels = decode_image(saved(Image.fromarray(stored(grey)), kind, exif=exif, **options)).pixels
    assert np.abs(pixels.astype(int) - grey).mean() < 1


@pytest.mark.parametrize("kind", [*LOSSLESS, "JPEG"])
@pytest.mark.parametrize("kept", [0.1, 0.5, 0.9])
def test_a_cut_off_file_is_said_to_be(grey, kind, kept):
    data = saved(Image.fromarray(grey), kind)
    with pytest.raises(BadInputError, match="cut off"):
        decode_image(data[: int(len(data) * kept)])


def test_a_huge_declared_size_is_refused_before_decoding(grey, monkeypatch):
    data = bytearray(encode_png(grey))
    data[16:24] = struct.pack(">II", 19_000, 19_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    monkeypatch.delattr(cv2, "imdecode")
    for huge in (bytes(data), b"P5 19000 19000 255 abc"):
        with pytest.raises(BadInputError, match="too large: 19000×19000"):
            decode_image(huge)


def test_a_huge_declared_tile_is_refused_before_decoding(grey, monkeypatch):
    data = saved(Image.fromarray(grey), "TIFF", tiffinfo={60_322: 16_000, 60_323: 16_000})
    for tile_side in (322, 323):  # tags that Pillow will not write
        data = data.replace(struct.pack("<H", 60_000 + tile_side), struct.pack("<H", tile_side), 1)
    monkeypatch.setattr(cv2, "imdecode", lambda *_: pytest.fail("It was decoded."))
    with pytest.raises(BadInputError, match="damaged"):
        decode_image(data)


def test_each_failure_has_its_own_message(tmp_path, monkeypatch):
    monkeypatch.setattr(images, "MAX_FILE_BYTES", 1000)
    contents = {"empty": b"", "not an image": b"Dear all,", "file is too large": bytes(1001)}
    contents["too small"] = encode_png(np.zeros((1, 1), np.uint8))
    for message, content in contents.items():
        (tmp_path / "eye.png").write_bytes(content)
        with pytest.raises(BadInputError, match=message):
            read_image(tmp_path / "eye.png")
    for path, message in [(tmp_path, "folder"), (tmp_path / "gone", "not exist"), ("a\0b", "not exist")]:
        with pytest.raises(BadInputError, match=message):
            read_image(path)


@pytest.mark.parametrize(
    "pixels", [None, np.zeros((40, 40)), np.zeros(40, "u1"), np.zeros((40, 40, 40), "u1")]
)
def test_an_array_that_is_no_image_is_refused(pixels):
    with pytest.raises(BadInputError):
        from_array(pixels)


def test_folders_are_expanded_in_order_without_system_litter(tmp_path, grey):
    for name in ["b.PNG", "a/глаз 眼.Jpeg", "._b.png", ".cache/c.png", "__MACOSX/d.png", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(encode_png(grey))
    found = find_images([tmp_path / "z.png", tmp_path])
    assert found == [tmp_path / "z.png", tmp_path / "a/глаз 眼.Jpeg", tmp_path / "b.PNG"]
    assert np.array_equal(read_image(found[1]).pixels, grey)


def test_a_folder_without_images_is_an_error(tmp_path):
    with pytest.raises(BadInputError, match="holds no images"):
        find_images([tmp_path])


def test_a_folder_without_images_keeps_its_place_in_a_batch(tmp_path):
    assert find_images([tmp_path, "a.png"]) == [tmp_path, Path("a.png")]
    with pytest.raises(BadInputError, match="holds no images"):
        read_image(tmp_path)


def test_a_folder_that_cannot_be_opened_keeps_its_place_in_a_batch(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "z.png").touch()

    def scandir(path, real=os.scandir):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert find_images([tmp_path]) == [tmp_path / "locked", tmp_path / "z.png"]
    with pytest.raises(BadInputError, match="cannot be opened: Permission denied"):
        read_image(tmp_path / "locked")
