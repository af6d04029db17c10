import json
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import BadInputError, CancelledError, ModelError
from irisdesk.domain.eye import Side
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, read_manifest, write_manifest
from irisdesk.recognition import encoder, periocular
from irisdesk.recognition.network import Network
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.recognition.segmenter import NetworkSegmenter
from irisdesk.synthetic.eye import draw_eye
from irisdesk.training import loop, paper, recipes, weights
from irisdesk.training.calibrate import Strangers, fit_tail
from irisdesk.training.encoders import ARCHITECTURES
from irisdesk.training.labelled import boundaries_of_mask, load_labelled
from irisdesk.training.labels import label_with_model
from irisdesk.training.lids import narrowed
from irisdesk.training.loop import Run
from irisdesk.training.paper_report import write_report
from irisdesk.training.periocular import train_periocular
from irisdesk.training.sets import training_rows


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("eyes"), []
    for identity in range(40):
        for shot in (2 * identity, 2 * identity + 1):
            eye = draw_eye(identity, shot, size=(400, 300))
            (folder / f"{shot}.png").write_bytes(encode_png(eye.image.pixels))
            rows.append(
                ManifestRow(folder / f"{shot}.png", str(identity), Side.LEFT, boundaries=eye.boundaries)
            )
    write_manifest(
        folder / "manifest.csv", [*rows, replace(rows[0], path=folder / "never.png", split="test")]
    )
    return folder / "manifest.csv"


def test_test_rows_are_never_trained_on(manifest):
    assert len(training_rows(manifest)) == len(read_manifest(manifest)) - 1


def test_an_interrupted_run_ends_with_the_same_model(manifest, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_EVERY", 2)
    recipes.build_segmenter([manifest], Run(tmp_path / "whole", 3, 0), None, fine_tune=True)
    halted = Job(cancelled=(tmp_path / "parts" / "segmenter.checkpoint").exists)
    with pytest.raises(CancelledError):
        recipes.build_segmenter([manifest], Run(tmp_path / "parts", 3, 0, halted), None, fine_tune=True)
    recipes.build_segmenter([manifest], Run(tmp_path / "parts", 3, 0), None, fine_tune=True)
    whole, parts, bundled = (
        (folder / "segmenter.onnx").read_bytes()
        for folder in (tmp_path / "whole", tmp_path / "parts", MODELS)
    )
    assert whole == parts != bundled
    with pytest.raises(BadInputError, match="other steps"):
        recipes.build_segmenter([manifest], Run(tmp_path / "parts", 4, 0), None, fine_tune=True)


def test_a_fine_tuned_encoder_is_a_new_model_with_no_lower_threshold(manifest, tmp_path, recognizer):
    recipes.build_encoder([manifest], Run(tmp_path, 2, 0), None, True, "mini-vgg")
    tuned = Recognizer(tmp_path)
    assert tuned.model_id != recognizer.model_id
    assert tuned.calibration.threshold(1e-8) >= recognizer.calibration.threshold(1e-8)
    assert tuned.analyze(draw_eye(99).image).readable


def test_weights_of_another_architecture_are_refused_before_any_image_is_read(tmp_path):
    with pytest.raises(ModelError, match="Leave out --fine-tune"):
        recipes.build_encoder([tmp_path / "absent.csv"], Run(tmp_path, 1, 0), None, True, "dilated")


def test_training_never_writes_over_the_models_in_use(manifest):
    with pytest.raises(BadInputError, match="another folder"):
        recipes.build_segmenter([manifest], Run(MODELS, 1, 0), None, fine_tune=True)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_architecture_gives_the_same_answer_once_exported(name, tmp_path):
    network, planes = ARCHITECTURES[name]().eval(), torch.randn(1, *encoder.INPUT_SHAPE)
    weights.export(network, encoder.INPUT_SHAPE, tmp_path / "net.onnx")
    exported = Network(tmp_path / "net.onnx", encoder.INPUT_SHAPE, encoder.OUTPUT_SHAPE)
    assert np.allclose(exported.run(planes[0].numpy()), network(planes)[0].detach().numpy(), atol=1e-4)


def test_the_periocular_recipe_exports_a_working_model(manifest, tmp_path, recognizer):
    train_periocular([manifest], Run(tmp_path, 2, 0), NetworkSegmenter(MODELS))
    eye = recognizer.analyze(draw_eye(1).image)
    surround = periocular.Periocular(tmp_path).describe(eye.image, eye.segmentation)
    assert np.linalg.norm(surround.features) == pytest.approx(1, abs=1e-4)


def test_model_labels_leave_out_an_image_of_another_eye(manifest, tmp_path):
    rows = [replace(row, person="one") for row in read_manifest(manifest)[:3]]
    write_manifest(tmp_path / "mixed.csv", rows)
    assert label_with_model(tmp_path / "mixed.csv", tmp_path / "out", None, UNWATCHED) == (2, 3)
    assert [row.path.name for row in read_manifest(tmp_path / "out" / "manifest.csv")] == ["0.png", "1.png"]


def test_a_colour_picture_with_circles_teaches_each_channel_under_a_model_labelled_mask(tmp_path):
    eye = draw_eye(1)
    grey = eye.image.pixels
    (tmp_path / "eye.png").write_bytes(
        encode_png(np.dstack([grey * np.linspace(0.2, 1, grey.shape[1]), 0.8 * grey, grey]).astype(np.uint8))
    )
    row = ManifestRow(tmp_path / "eye.png", "one", boundaries=eye.boundaries)
    *_, green, red = load_labelled(row, NetworkSegmenter(MODELS))
    assert np.array_equal(red.pixels, grey) and green.pixels.mean() < grey.mean()
    assert np.mean(red.mask != eye.mask) < 0.015


@pytest.mark.parametrize("seed", range(5))
def test_narrowing_an_eye_only_darkens_and_hides(recognizer, seed):
    eye = recognizer.analyze(draw_eye(1).image)
    pixels, mask = narrowed(eye.image.pixels, eye.segmentation, np.random.default_rng(seed))
    for after, before in ((pixels, eye.image.pixels), (mask.pixels, eye.segmentation.mask.pixels)):
        assert (after <= before).all() and 0 < after.sum() < before.sum()


def test_a_mask_gives_back_its_circles():
    eye = draw_eye(1)
    found = boundaries_of_mask(eye.mask)
    for ours, truth in ((found.pupil, eye.boundaries.pupil), (found.iris, eye.boundaries.iris)):
        assert (ours.x, ours.y, ours.r) == pytest.approx((truth.x, truth.y, truth.r), abs=1.5)
    assert boundaries_of_mask(0 * eye.mask) is None


@pytest.mark.parametrize("rate", [1e-6, 1e-10])
def test_the_fitted_tail_is_no_lower_than_a_true_exponential_one(rate):
    scores = np.random.default_rng(0).exponential(0.01, 400_000)
    true_threshold = -0.01 * np.log(rate)
    fitted = fit_tail([Strangers(scores[:50_000], scores[50_000:])]).threshold(rate)
    assert true_threshold <= fitted < 1.6 * true_threshold


def test_the_papers_network_has_its_sixty_million_weights():
    with torch.device("meta"):
        assert round(sum(p.numel() for p in paper.softmax_mini_vgg(108).parameters()) / 1e6) == 61


def test_the_papers_recipe_reports_on_a_fifth_of_the_images(manifest, tmp_path, recognizer, monkeypatch):
    monkeypatch.setattr(paper, "WIDTH", 32)
    monkeypatch.setattr(paper, "HEIGHT", 16)
    write_manifest(tmp_path / "few.csv", read_manifest(manifest)[:10])
    result = paper.run_paper(tmp_path / "few.csv", Run(tmp_path, 2, 0), recognizer)
    write_report(result, tmp_path)
    assert (result.ours.count, result.ours.total) == (2, 2)
    assert np.sum(json.loads((tmp_path / "paper.json").read_text())["confusion"]) == 2
    assert (tmp_path / "paper.png").stat().st_size > 10_000
