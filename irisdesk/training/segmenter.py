"""Train the segmenter."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from irisdesk.domain.errors import BadInputError
from irisdesk.recognition.segmenter import FILE_NAME, INPUT_SHAPE, NetworkSegmenter
from irisdesk.synthetic.eye import draw_eye, good_pose
from irisdesk.training import weights
from irisdesk.training.labelled import LabelledEye, load_labelled
from irisdesk.training.loop import Run, Task, forward, train, warm_cosine
from irisdesk.training.optimizer import Muon
from irisdesk.training.scenes import draw_scene
from irisdesk.training.sets import FIRST_SYNTHETIC_IDENTITY, shares, training_rows
from irisdesk.training.unet import UNet

BATCH = 16
_SYNTHETIC_EYES = 300
_SYNTHETIC_SHARE = 0.08


def train_segmenter(manifests: Sequence[Path], run: Run, start: Path | None = None) -> None:
    """Write the model into `run.out`. `start` is a model folder to fine-tune from."""
    masker = NetworkSegmenter(start) if start else None
    sets = [_labelled_eyes(manifest, masker, run) for manifest in manifests]
    set_shares = [*(1 - _SYNTHETIC_SHARE) * shares([len(eyes) for eyes in sets]), _SYNTHETIC_SHARE]
    sets.append([_synthetic_eye(shot) for shot in range(min(_SYNTHETIC_EYES, run.steps))])
    torch.manual_seed(run.seed)
    network = UNet()
    if start:
        weights.load(network, start / FILE_NAME)

    def loss(rng: np.random.Generator) -> torch.Tensor:
        chosen = [sets[i][rng.integers(len(sets[i]))] for i in rng.choice(len(sets), BATCH, p=set_shares)]
        images, targets, weight = (
            np.stack(part) for part in zip(*(draw_scene(e, rng) for e in chosen), strict=True)
        )
        return _map_loss(forward(network, images), torch.from_numpy(targets), torch.from_numpy(weight))

    optimizer = Muon(network, weight_decay=0.03)
    train(Task("segmenter", network, loss, optimizer, warm_cosine(1.5e-3 if start else 3e-3)), run)
    weights.export(network, INPUT_SHAPE, run.out / FILE_NAME)


def _map_loss(logits: torch.Tensor, targets: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """Cross-entropy over each map's own area, so that a pupil or a distant eye counts as much as a close iris."""
    logits = logits.contiguous()
    errors = functional.binary_cross_entropy_with_logits(logits, targets, weight, reduction="none")
    area = targets.sum(dim=(2, 3))
    area = torch.where(area > 0, area, 600).clamp(min=30)
    return (errors.sum(dim=(2, 3)) / area**0.6).mean()


def _labelled_eyes(manifest: Path, masker: NetworkSegmenter | None, run: Run) -> list[LabelledEye]:
    rows, eyes = training_rows(manifest), []
    for done, row in enumerate(rows, 1):
        eyes += load_labelled(row, masker)
        run.job.step(done, len(rows))
    if not eyes:
        raise BadInputError(
            f"{manifest} has no circles or masks to learn from. "
            "Correct some images in the inspector, or run `irisdesk train labels`."
        )
    return eyes


def _synthetic_eye(shot: int) -> LabelledEye:
    """Drawn eyes add what the real sets lack: exact outlines of averted, half-closed and shut eyes."""
    rng = np.random.default_rng(shot)
    pose = replace(
        good_pose(shot),
        gaze_x=rng.normal(0, 14),
        gaze_y=rng.normal(0, 7),
        dilation=rng.uniform(0.2, 0.68),
        opening=0.0 if rng.random() < 0.1 else rng.uniform(0.3, 1.3),
        glare=rng.uniform(0, 0.7) if rng.random() < 0.2 else 0.0,
    )
    eye = draw_eye(FIRST_SYNTHETIC_IDENTITY + shot, shot, pose)
    return LabelledEye(eye.image.pixels, eye.boundaries, eye.mask)
