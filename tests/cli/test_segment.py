import csv
import json
from pathlib import Path

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from irisdesk.cli.segment import segment
from irisdesk.formats.files import write_bytes
from irisdesk.formats.images import encode_png, read_image
from irisdesk.inspection import findings
from irisdesk.synthetic.eye import draw_both_eyes, draw_eye

EYES = {"a/eye.png": draw_eye(1), "b/eye.png": draw_eye(2, 1)}


@pytest.fixture
def images(tmp_path):
    for name, eye in EYES.items():
        write_bytes(tmp_path / "Bilder ü" / name, encode_png(eye.image.pixels))
    return tmp_path / "Bilder ü"


def run(*arguments):
    app = typer.Typer()
    app.command()(segment)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def lines(*arguments, status=0):
    result = run(*arguments, "--json")
    assert result.exit_code == status
    return [json.loads(line) for line in result.stdout.splitlines()]


def circle(ellipse):
    return pytest.approx([ellipse.x, ellipse.y, ellipse.r], abs=6)


@pytest.mark.parametrize("segmenter", ["network", "hough"])
def test_each_image_gets_a_line_with_its_circles(images, segmenter):
    found = lines(images, "--segmenter", segmenter)
    assert [line["image"] for line in found] == [str(images / name) for name in EYES]
    for line, eye in zip(found, EYES.values(), strict=True):
        assert (line["pupil"], line["iris"]) == (circle(eye.boundaries.pupil), circle(eye.boundaries.iris))
        assert (line["mask"], line["reason"], line["other"]) == (None, None, None)
        assert 0 < line["quality"] <= 100


def test_a_plain_run_does_not_cross_check(images, monkeypatch):
    monkeypatch.setattr(findings, "find_boundaries", None)
    assert run(images).stdout.endswith("2 of 2 readable.\n")


def test_same_named_images_get_their_own_full_size_masks(images, tmp_path):
    for line, eye in zip(lines(images, "--out", tmp_path / "out"), EYES.values(), strict=True):
        mask = read_image(line["mask"]).pixels
        assert set(np.unique(mask)) == {0, 255}
        assert (mask != eye.mask).mean() < 0.015
        assert (tmp_path / "out" / "annotated" / Path(line["mask"]).name).is_file()
    with (tmp_path / "out" / "measures.csv").open(encoding="utf-8-sig") as file:
        assert {row["image"] for row in csv.DictReader(file)} == {str(images / name) for name in EYES}
    assert "a/eye.png" in (tmp_path / "out" / "contact-sheet.html").read_text(encoding="utf-8")


def test_bad_files_get_their_reasons_and_do_not_stop_the_batch(images, tmp_path):
    write_bytes(tmp_path / "empty.png", b"")
    write_bytes(tmp_path / "wall.png", encode_png(np.full((240, 320), 90, np.uint8)))
    paths = [tmp_path / name for name in ("empty.png", "missing.png", "wall.png")]
    *bad, good = lines(*paths, images / "a", "--out", tmp_path / "out", status=1)
    assert [line["reason"] for line in bad] == [
        "The file is empty.",
        "The file does not exist.",
        "No eye was found in the picture.",
    ]
    assert all(line["iris"] is None for line in bad)
    assert good["reason"] is None


def test_the_worse_of_two_eyes_is_under_other(tmp_path):
    left, right = draw_both_eyes(1, 2)
    write_bytes(tmp_path / "both.png", encode_png(left.image.pixels))
    (line,) = lines(tmp_path / "both.png", "--out", tmp_path / "out")
    assert line["quality"] >= line["other"]["quality"]
    by_side = {eye["side"]: eye for eye in (line, line["other"])}
    for side, eye in (("left", left), ("right", right)):
        assert by_side[side]["iris"] == circle(eye.boundaries.iris)
        assert (read_image(by_side[side]["mask"]).pixels != eye.mask).mean() < 0.01


def test_a_second_run_does_not_take_its_own_pictures_for_images(images):
    assert lines(images, "--out", images / "out") == lines(images, "--out", images / "out")


def test_the_usage_marks_its_images_as_a_list_once():
    app = typer.Typer()
    app.command()(segment)
    usage = CliRunner().invoke(app, ["--help"]).stdout.strip().splitlines()[0]
    assert "IMAGE" in usage and usage.count("...") == 1
