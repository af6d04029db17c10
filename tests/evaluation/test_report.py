import json
import re
from dataclasses import replace

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from irisdesk.cli import evaluate as command
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.evaluation import scored
from irisdesk.evaluation.report import evaluate
from irisdesk.formats.images import encode_png, read_image
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.recognition.matching import compare
from irisdesk.recognition.periocular import Periocular, Surround
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.synthetic.eye import draw_eye


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """Three eyes of two shots each, then a blank picture and a missing file."""
    folder, rows = tmp_path_factory.mktemp("eyes"), []
    for number in range(6):
        eye = draw_eye(number // 2, number % 2)
        path, mask = folder / f"{number}.png", folder / f"{number}-mask.png"
        path.write_bytes(encode_png(eye.image.pixels))
        mask.write_bytes(encode_png(np.uint8(255) * (eye.mask > 0)))
        rows.append(
            ManifestRow(path, f"<i>{number // 2}", mask=mask, boundaries=eye.boundaries, split="test")
        )
    (folder / "blank.png").write_bytes(encode_png(np.zeros((240, 320), np.uint8)))
    return rows + [ManifestRow(folder / name, "<i>0", split="test") for name in ("blank.png", "gone.png")]


@pytest.fixture
def run(tmp_path, recognizer):
    def run(rows, split=None, **options):
        write_manifest(tmp_path / "set.csv", rows)
        evaluate(tmp_path / "set.csv", tmp_path / "out", recognizer, split, **options)
        return json.loads((tmp_path / "out/report.json").read_bytes())

    return run


def test_the_three_files(run, rows, tmp_path, recognizer, monkeypatch):
    monkeypatch.setattr(scored, "_BAND", 3)
    figures = run([replace(rows[0], split="train"), *rows], "test")
    scores = np.load(tmp_path / "out/scores.npy")
    templates = [recognizer.analyze(read_image(row.path)).template for row in rows[:6]]
    assert np.allclose(
        scores[:6, :6], [[compare(a, b).score for b in templates] for a in templates], atol=0.01
    )
    assert np.array_equal(np.isnan(scores), np.logical_or.outer(*[np.arange(8) >= 6] * 2))

    assert figures["pairs"]["fnmr_at_fmr"][2]["fnmr"] == {"rate": 5 / 8, "count": 5, "total": 8}
    assert [image["line"] for image in figures["acquisition"]["unreadable"]] == [9, 10]
    assert figures["segmentation"]["error"] < 0.03
    assert figures["segmentation"]["both_within_tenth"]["count"] == 6

    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "<i>" not in page
    assert page.count("data:image/svg+xml") == 6
    assert not re.search(r'(src|href)="(?!data:)', page)


@pytest.mark.parametrize("periocular", [False, True])
def test_strangers_get_no_support_unless_every_score_is_fused(run, rows, tmp_path, monkeypatch, periocular):
    monkeypatch.setattr(Periocular, "describe", lambda *_: Surround(np.float32([1]), Side.UNKNOWN))
    assert run(rows[:4], periocular=periocular)["periocular"]["in_every_score"] is periocular
    templates = [Recognizer().analyze(read_image(row.path)).template for row in rows[:4:2]]
    support = np.load(tmp_path / "out/scores.npy")[0, 2] - compare(*templates).score
    assert (support > 0.015) == periocular


@pytest.mark.parametrize("chosen", [[0], [0, 1], [0, 2], [6, 7], [7]])
def test_a_set_too_small_for_error_rates_still_gets_a_report(run, rows, chosen):
    figures = run([rows[index] for index in chosen])
    assert (figures["images"], figures["pairs"]["eer"]) == (len(chosen), None)


@pytest.mark.parametrize(("count", "status"), [(4, 0), (7, 1)])
def test_the_command_prints_the_headline(rows, tmp_path, count, status):
    write_manifest(tmp_path / "set.csv", rows[:count])
    app = typer.Typer()
    app.command()(command.evaluate)
    result = CliRunner().invoke(
        app, [str(tmp_path / "set.csv"), "--out", str(tmp_path), "--encoder", "iriscode", "--periocular"]
    )
    assert result.exit_code == status
    assert "Pairs missed at FMR 0.0001" in result.stdout and "too few pairs" in result.stdout
    assert (
        json.loads((tmp_path / "report.json").read_bytes())["model"]
        == Recognizer(encoder="iriscode").model_id
    )


def test_a_bad_mask_is_left_out_and_named(run, rows):
    segmentation = run([replace(rows[0], mask=rows[6].path)])["segmentation"]
    assert segmentation["masks"] == 0
    assert "differ in size" in segmentation["bad_masks"][0]


def test_too_many_images_are_refused_and_nothing_is_written(run, rows, tmp_path, monkeypatch):
    monkeypatch.setattr(scored, "MAX_IMAGES", 7)
    with pytest.raises(BadInputError, match="limit is 7"):
        run(rows)
    assert not list((tmp_path / "out").iterdir())
