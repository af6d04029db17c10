"""Each recipe leaves a whole model folder, which a supervisor can install as it is."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage
from irisdesk.recognition import calibration, encoder, segmenter
from irisdesk.recognition.calibration import Calibration, save_calibrations
from irisdesk.recognition.iriscode import IrisCodeEncoder
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.recognition.unwrap import unwrap
from irisdesk.training import weights
from irisdesk.training.calibrate import fit_tail, stranger_scores, stricter
from irisdesk.training.encoder import EyeSet, load_set, train_encoder
from irisdesk.training.encoders import ARCHITECTURES
from irisdesk.training.loop import Run
from irisdesk.training.segmenter import train_segmenter

MIN_CALIBRATION_EYES = 4
_ENOUGH_PAIRS = 100_000


def build_segmenter(manifests: Sequence[Path], run: Run, base: Path | None, fine_tune: bool) -> None:
    """A new segmenter, beside the encoder and the calibration of `base`."""
    base = _checked_base(base, run)
    train_segmenter(manifests, run, base if fine_tune else None)
    for name in (encoder.FILE_NAME, calibration.FILE_NAME):
        shutil.copyfile(base / name, run.out / name)


def build_encoder(
    manifests: Sequence[Path], run: Run, base: Path | None, fine_tune: bool, architecture: str
) -> Calibration:
    """A new encoder and its calibration, beside the segmenter of `base`."""
    if architecture not in ARCHITECTURES:
        raise BadInputError(
            f"There is no architecture {architecture!r}. Choose from {', '.join(ARCHITECTURES)}."
        )
    base = _checked_base(base, run)
    if fine_tune:  # fail now, not after segmenting every image
        weights.load(ARCHITECTURES[architecture](), base / encoder.FILE_NAME)
    finder = segmenter.NetworkSegmenter(base)
    sets = [load_set(manifest, finder, run.job) for manifest in manifests]
    if all(len(eye_set.kept_aside) < MIN_CALIBRATION_EYES for eye_set in sets):
        raise BadInputError(
            f"A fifth of the people is kept aside to calibrate on, and it must hold {MIN_CALIBRATION_EYES} eyes "
            "or more. Add more people: about 40 is the least that is useful."
        )
    train_encoder(sets, run, architecture, base if fine_tune else None)
    shutil.copyfile(base / segmenter.FILE_NAME, run.out / segmenter.FILE_NAME)
    return calibrate(sets, run.out, base)


def calibrate(sets: Sequence[EyeSet], out: Path, base: Path) -> Calibration:
    sensors = [
        [[unwrap(EyeImage(shot.pixels), shot.segmentation) for shot in eye] for eye in eye_set.kept_aside]
        for eye_set in sets
        if len(eye_set.kept_aside) >= MIN_CALIBRATION_EYES
    ]
    network, fitted = encoder.NetworkEncoder(out), {}
    for name, coder in (("mini-vgg", network), ("iriscode", IrisCodeEncoder())):
        strangers = [stranger_scores(eyes, coder.encode) for eyes in sensors]
        fitted[coder.model_id] = fit_tail(strangers)
        # A few people show too little of the tail, so they may raise the threshold but never lower it.
        if sum(len(sensor.upright) for sensor in strangers) < _ENOUGH_PAIRS:
            fitted[coder.model_id] = stricter(
                fitted[coder.model_id], Recognizer(base, encoder=name).calibration
            )
    save_calibrations(out, fitted)
    return fitted[network.model_id]


def _checked_base(base: Path | None, run: Run) -> Path:
    base = base or MODELS
    if run.out.resolve() == base.resolve():
        raise BadInputError(f"{run.out} holds the models to start from. Choose another folder to write to.")
    Recognizer(base)  # fail now, not after the training
    return base
