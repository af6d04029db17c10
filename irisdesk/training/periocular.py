"""Train the network on the region round the eye."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.recognition import periocular
from irisdesk.recognition.periocular import FEATURES, HEIGHT, IRIS_DROP, IRIS_RADIUS, WIDTH, region
from irisdesk.recognition.sampling import standardize
from irisdesk.recognition.segmenter import NetworkSegmenter
from irisdesk.synthetic.eye import Pose, draw_eye
from irisdesk.training import weights
from irisdesk.training.layers import convolve
from irisdesk.training.loop import Run, Task, forward, train, warm_cosine
from irisdesk.training.scenes import photograph
from irisdesk.training.sets import FIRST_SYNTHETIC_IDENTITY, is_kept_aside, segmented, shares

_EYES = 16
_MARGIN = 10
_TEMPERATURE = 0.1
_SYNTHETIC_EYES = 40
_LEFTNESS = {Side.LEFT: 1, Side.RIGHT: -1, Side.UNKNOWN: 0}
Eye = tuple[Side, list[np.ndarray]]


class PeriocularNet(nn.Module):
    """Gives the features, and last the logit of a left eye."""

    def __init__(self) -> None:
        super().__init__()
        stages = [convolve(1, 16, 6, 2), convolve(16, 32, 3, 2), convolve(32, 32), convolve(32, 64, 3, 2)]
        self.body = nn.Sequential(*stages, convolve(64, 64))
        self.attention = nn.Conv2d(64, 1, 3, padding=1)
        self.focus = nn.Parameter(_eye_and_brow())
        self.reduce = nn.Sequential(convolve(64, 64, 3, 2), nn.Flatten(), nn.Dropout(0.2))
        self.heads = nn.Linear(64 * (HEIGHT // 16) * (WIDTH // 16), FEATURES + 1)

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        features = self.body(picture)
        return self.heads(self.reduce(features * torch.sigmoid(self.attention(features) + self.focus)))


def _eye_and_brow() -> torch.Tensor:
    """Where attention starts: logits that are high on the eye and on the eyebrow, and low on bare skin."""
    x = (torch.arange(4, WIDTH, 8) - WIDTH / 2) / IRIS_RADIUS
    y = (torch.arange(4, HEIGHT, 8)[:, None] - HEIGHT / 2) / IRIS_RADIUS - IRIS_DROP
    eye, brow = (x / 2.6) ** 2 + (y / 1.3) ** 2 < 1, (y + 2.9).abs() < 0.6
    return torch.where(eye | brow, 1.5, -1.5)[None, None]


def train_periocular(manifests: Sequence[Path], run: Run, segmenter: NetworkSegmenter) -> None:
    sets = [eyes for manifest in manifests if len(eyes := _eyes(manifest, segmenter, run)) >= _EYES]
    if not sets:
        raise BadInputError(
            f"Training needs a manifest with at least {_EYES} eyes, besides those kept aside."
        )
    sets.append([_synthetic_eye(number) for number in range(_SYNTHETIC_EYES)])
    set_shares = shares([sum(len(shots) for _, shots in eyes) for eyes in sets])
    torch.manual_seed(run.seed)
    network = PeriocularNet()

    def loss(rng: np.random.Generator) -> torch.Tensor:
        eyes = sets[rng.choice(len(sets), p=set_shares)]
        pictures, leftness = [], []
        for index in rng.choice(len(eyes), _EYES, replace=False):
            (side, shots), flip = eyes[index], int(rng.choice([-1, 1]))
            pictures += [_vary(shots[i], rng)[None, :, ::flip] for i in rng.integers(len(shots), size=2)]
            leftness += [_LEFTNESS[side] * flip] * 2
        output, sides = forward(network, np.stack(pictures)), torch.tensor(leftness)
        features = functional.normalize(output[:, :-1])
        likeness = features @ features.T - 9 * torch.eye(len(features))
        partners = torch.arange(len(features)) ^ 1
        side_loss = (functional.softplus(-sides * output[:, -1]) * sides.abs()).mean()
        return functional.cross_entropy(likeness / _TEMPERATURE, partners) + side_loss

    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    train(Task("periocular", network, loss, optimizer, warm_cosine(3e-3)), run)
    weights.export(network, periocular.INPUT_SHAPE, run.out / periocular.FILE_NAME)


def _eyes(manifest: Path, segmenter: NetworkSegmenter, run: Run) -> list[Eye]:
    eyes = defaultdict(list)
    for row, pixels, segmentation in segmented(manifest, segmenter, run.job):
        if not is_kept_aside(row):
            eyes[row.iris_id].append(region(pixels, segmentation.iris, _MARGIN))
    return [(side, shots) for (_, side), shots in eyes.items()]


def _synthetic_eye(number: int) -> Eye:
    eye = draw_eye(FIRST_SYNTHETIC_IDENTITY + number, number, Pose(side=Side.LEFT))
    return Side.LEFT, [region(eye.image.pixels, eye.boundaries.iris, _MARGIN)]


def _vary(wide: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Another pose and light, and at times a tighter frame."""
    if rng.random() < 0.4:
        top, bottom, left, right = rng.integers((40, 22, 30, 30)).tolist()
        wide = np.pad(
            wide[top : -1 - bottom, left : -1 - right], ((top, bottom + 1), (left, right + 1)), "edge"
        )
    middle = (wide.shape[1] / 2, wide.shape[0] / 2)
    affine = cv2.getRotationMatrix2D(middle, rng.normal(0, 6), math.exp(rng.normal(0, 0.04)))
    affine[:, 2] = affine[:, 2] + rng.normal(0, (2.5, 1.2)) - _MARGIN
    posed = cv2.warpAffine(wide, affine, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    return standardize(photograph(posed.astype(np.float32), rng))
