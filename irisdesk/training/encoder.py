"""Train an encoder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Strip
from irisdesk.domain.job import Job
from irisdesk.recognition import screens
from irisdesk.recognition.encoder import FILE_NAME, INPUT_SHAPE, prepare
from irisdesk.recognition.segmenter import NetworkSegmenter
from irisdesk.training import weights
from irisdesk.training.encoders import ARCHITECTURES, Encoder
from irisdesk.training.loop import Run, Task, forward, train, warm_cosine
from irisdesk.training.optimizer import Muon
from irisdesk.training.pair_loss import pair_loss
from irisdesk.training.sets import is_kept_aside, segmented, shares
from irisdesk.training.strips import Sample, draw_strip
from irisdesk.training.traps import draw_traps

EYES, SHOTS, TRAPS = 5, 3, 4
_ONE_SENSOR_SHARE = 0.7
_DISTRUSTED_SHARE = 0.2
Eye = list[Sample]


@dataclass(frozen=True)
class EyeSet:
    eyes: list[Eye]
    kept_aside: list[Eye]


def load_set(manifest: Path, segmenter: NetworkSegmenter, job: Job) -> EyeSet:
    groups: dict[bool, dict[object, Eye]] = {False: defaultdict(list), True: defaultdict(list)}
    for row, pixels, segmentation in segmented(manifest, segmenter, job):
        filtered, _ = screens.filtered(pixels, segmentation.iris)
        groups[is_kept_aside(row)][row.iris_id].append(Sample.cut(filtered, segmentation))
    return EyeSet([eye for eye in groups[False].values() if len(eye) > 1], list(groups[True].values()))


def train_encoder(sets: Sequence[EyeSet], run: Run, architecture: str, start: Path | None = None) -> None:
    """Write the model into `run.out`. `start` is a model folder to fine-tune from."""
    pools = [eye_set.eyes for eye_set in sets if eye_set.eyes]
    everyone = [eye for pool in pools for eye in pool]
    if len(everyone) < EYES + TRAPS:
        raise BadInputError(f"Training needs at least {EYES + TRAPS} eyes with two or more images each.")
    pool_shares = shares([sum(map(len, pool)) for pool in pools])
    torch.manual_seed(run.seed)
    network = ARCHITECTURES[architecture]()
    if start:
        weights.load(network, start / FILE_NAME)

    def loss(rng: np.random.Generator) -> torch.Tensor:
        # Strangers from one sensor are the hardest, as they share its light and its noise.
        pool = pools[rng.choice(len(pools), p=pool_shares)]
        if len(pool) < EYES + TRAPS or rng.random() > _ONE_SENSOR_SHARE:
            pool = everyone
        eyes = [pool[i] for i in rng.choice(len(pool), EYES + TRAPS, replace=False)]
        strips = []
        for eye in eyes[:EYES]:
            shots = [
                draw_strip(eye[i % len(eye)], rng) for i in rng.permutation(max(len(eye), SHOTS))[:SHOTS]
            ]
            strips += [strip.mirrored() for strip in shots] if rng.random() < 0.5 else shots
        strips += draw_traps([eye[rng.integers(len(eye))] for eye in eyes[EYES:]], rng)
        planes, usable = _prepare_all(strips)
        labels = torch.cat([torch.arange(EYES).repeat_interleave(SHOTS), -1 - torch.arange(TRAPS)])
        return pair_loss(forward(network, planes), torch.from_numpy(usable), labels)

    optimizer = Muon(network, weight_decay=0.05)
    train(Task("encoder", network, loss, optimizer, warm_cosine(1e-3 if start else 2.5e-3)), run)
    _centre_trust(network, everyone, np.random.default_rng(run.seed))
    weights.export(network, INPUT_SHAPE, run.out / FILE_NAME)


@torch.no_grad()
def _centre_trust(network: Encoder, eyes: list[Eye], rng: np.random.Generator) -> None:
    """A soft weight's scale is arbitrary, so put the line between yes and no where it drops the worst cells."""
    planes, usable = _prepare_all([draw_strip(eyes[i][0], rng) for i in rng.permutation(len(eyes))[:128]])
    network.trust.sub_(forward(network, planes)[:, -1][torch.from_numpy(usable)].quantile(_DISTRUSTED_SHARE))


def _prepare_all(strips: list[Strip]) -> tuple[np.ndarray, np.ndarray]:
    planes, usable = zip(*map(prepare, strips), strict=True)
    return np.stack(planes), np.stack(usable)
