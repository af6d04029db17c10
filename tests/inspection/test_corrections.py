import csv
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Boundaries
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest
from irisdesk.inspection import exports
from irisdesk.inspection.collection import Files
from irisdesk.inspection.corrections import Correction, Mark
from irisdesk.inspection.findings import survey
from irisdesk.inspection.review import Review


def correct(files, index=0):
    """Make the iris an ellipse, and paint out its left part."""
    review = Review.open(files, files.items[index])
    found = review.analysis.segmentation
    boundaries = Boundaries(found.pupil, replace(found.iris, rx=110.0, ry=100.0, angle=0.5))
    mask = np.full((240, 320), 255, np.uint8)
    mask[:, :140] = 0
    review = review.with_correction(Correction(Mark.CORRECTED, boundaries, Patch(mask, 0.5, 0.5, 2.0)))
    review.save()
    return review


def findings(files):
    return list(survey(files, files.items))


def irisdesk(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "irisdesk", *map(str, arguments)], capture_output=True, text=True
    )


def test_a_correction_survives_a_restart_and_leaves_the_source_alone(files, labelled, recognizer):
    before = {path: path.read_bytes() for path in labelled.rglob("*") if path.is_file()}
    corrected = correct(files)
    again = Files.open([labelled], recognizer)
    reopened = Review.open(again, again.items[0])
    assert reopened.mark is Mark.CORRECTED
    assert reopened.analysis.segmentation.boundaries == corrected.correction.boundaries
    assert np.array_equal(reopened.analysis.strip.mask, corrected.analysis.strip.mask)
    assert before == {path: path.read_bytes() for path in labelled.rglob("*") if path.is_file()}


def test_a_correction_follows_its_image_and_not_its_name(files, recognizer, tmp_path):
    correct(files)
    for source, mark in ((0, Mark.CORRECTED), (1, None)):
        shutil.copy(files.items[source].row.path, tmp_path / "moved.png")
        moved = Files.open([tmp_path / "moved.png"], recognizer)
        assert Review.open(moved, moved.items[0]).mark is mark


def test_a_damaged_correction_leaves_the_image_unmarked(files, home):
    correct(files)
    next(home.rglob("*.json")).write_text('{"mark": "corr')
    assert Review.open(files, files.items[0]).mark is None


@given(st.binary(max_size=40) | st.sampled_from([b"[]", b"{}", b'{"mark": "right", "boundaries": [[1]]}']))
def test_bytes_that_are_no_correction_are_refused(data):
    with pytest.raises(BadInputError):
        Correction.from_bytes(data)


def test_the_export_holds_what_was_approved(files, tmp_path):
    corrected = correct(files)
    right, unusable = (Review.open(files, item) for item in files.items[1:3])
    right.with_correction(right.approval()).save()
    unusable.with_correction(Correction(Mark.UNUSABLE)).save()

    assert exports.export_corrections(files, findings(files), tmp_path / "out") == 2
    first, second = read_manifest(tmp_path / "out" / "manifest.csv")
    assert (first.path.resolve(), first.person) == (files.items[0].row.path, "ann")
    assert (first.boundaries.iris.rx, first.boundaries.iris.ry) == (110, 100)
    assert second.boundaries.iris.r == pytest.approx(right.analysis.segmentation.iris.r, abs=0.01)
    mask, pupil = read_image(first.mask).pixels, corrected.correction.boundaries.pupil
    assert mask.shape == (480, 640)
    assert not mask[:, :278].any()
    assert mask[round(pupil.y), [round(pupil.x), round(pupil.x) + 75, 600]].tolist() == [0, 255, 0]


def test_there_must_be_something_to_export(files, tmp_path):
    with pytest.raises(BadInputError, match="nothing to export"):
        exports.export_corrections(files, findings(files), tmp_path)


def test_an_export_overwrites_neither_a_source_nor_another_export(files, tmp_path):
    with pytest.raises(BadInputError, match="under inspection"):
        exports.export_picture(Review.open(files, files.items[0]), files.items[1].row.path)
    (tmp_path / "corrections").mkdir()
    assert exports.new_folder(tmp_path, "corrections") == tmp_path / "corrections-2"


def test_the_report_keeps_a_name_as_text(files, tmp_path):
    found = findings(files)
    item = found[0].item
    found[0] = replace(found[0], item=replace(item, name="<b>x</b>", row=replace(item.row, person="=1+1")))
    exports.export_report(files, found, tmp_path)
    with (tmp_path / "measures.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 9
    assert rows[0]["level"] == "unreadable"
    assert float(rows[-1]["sharpness"]) > 0
    assert "'=1+1" in {row["person"] for row in rows}
    assert "&lt;b&gt;x" in (tmp_path / "contact-sheet.html").read_text(encoding="utf-8")
    assert len(list((tmp_path / "annotated").iterdir())) == 8


def test_evaluate_reads_the_export(files, tmp_path):
    for index in (0, 1, 4):
        correct(files, index)
    exports.export_corrections(files, findings(files), tmp_path / "out")
    run = irisdesk("evaluate", tmp_path / "out" / "manifest.csv", "--out", tmp_path / "report")
    assert run.returncode == 0, run.stderr
    assert "Segmentation error" in run.stdout


def test_the_segmenter_fine_tunes_on_one_corrected_image(labelled, recognizer, tmp_path):
    pytest.importorskip("torch")
    files = Files.open([labelled / "ann" / "0.png"], recognizer)
    image = correct(files).analysis.image
    exports.export_corrections(files, findings(files), tmp_path / "out")
    models = tmp_path / "models"
    run = irisdesk(
        "train", "segmenter", tmp_path / "out" / "manifest.csv", "--out", models, "--fine-tune", "--steps", 2
    )
    assert run.returncode == 0, run.stderr
    tuned = type(recognizer)(models)
    assert tuned.analyze(image).readable
    assert not np.array_equal(*(each.network_maps(image)["visible"].pixels for each in (tuned, recognizer)))
