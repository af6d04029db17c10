"""Train the network on the region round the eye."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.recognition import periocular
from irisdesk.recognition.periocular import FEATURES, HEIGHT, IRIS_DROP, IRIS_RADIUS, WIDTH, detail, region
from irisdesk.recognition.segmenter import NetworkSegmenter
from irisdesk.synthetic.eye import Pose, draw_eye
from irisdesk.training import weights
from irisdesk.training.layers import convolve, halve_picture
from irisdesk.training.loop import Run, Task, forward, train, warm_cosine
from irisdesk.training.optimizer import Muon
from irisdesk.training.sets import FIRST_SYNTHETIC_IDENTITY, is_kept_aside, segmented, shares
from irisdesk.training.surroundings import MARGIN, draw_face, draw_frame, shoot

_LEAST_EYES, _BATCH_EYES = 16, 24
_FRAMED_SHARE = 0.3
_SPREAD_WEIGHT = 20
_TEMPERATURE = 0.1
_SYNTHETIC_EYES = 40
_LEFTNESS = {Side.LEFT: 1, Side.RIGHT: -1, Side.UNKNOWN: 0}
Eye = tuple[Side, list[np.ndarray]]


class PeriocularNet(nn.Module):
    """Gives the features, and last the logit of a left eye."""

    def __init__(self) -> None:
        super().__init__()
        stages = [halve_picture(16), convolve(16, 32, 3, 2), convolve(32, 32), convolve(32, 64, 3, 2)]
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
    sets = [eyes for manifest in manifests if len(eyes := _eyes(manifest, segmenter, run)) >= _LEAST_EYES]
    if not sets:
        raise BadInputError(
            f"Training needs a manifest with at least {_LEAST_EYES} eyes, besides those kept aside."
        )
    sets.append([_synthetic_eye(number) for number in range(_SYNTHETIC_EYES)])
    set_shares = shares([sum(len(shots) for _, shots in eyes) for eyes in sets])
    torch.manual_seed(run.seed)
    network = PeriocularNet()

    def loss(rng: np.random.Generator) -> torch.Tensor:
        pictures, leftness = _draw_pairs(sets[rng.choice(len(sets), p=set_shares)], rng)
        output, sides = forward(network, pictures), torch.tensor(leftness)
        side_loss = (functional.softplus(-sides * output[:, -1]) * sides.abs()).mean()
        return _likeness_loss(functional.normalize(output[:, :-1])) + side_loss

    optimizer = Muon(network, weight_decay=0.1)
    train(Task("periocular", network, loss, optimizer, warm_cosine(3e-3)), run)
    weights.export(network, periocular.INPUT_SHAPE, run.out / periocular.FILE_NAME)


def _draw_pairs(eyes: Sequence[Eye], rng: np.random.Generator) -> tuple[np.ndarray, list[int]]:
    """Two pictures of each of some eyes of one sensor, and 1 for each picture of a left eye, -1 for a right."""
    frame = draw_frame(rng) if rng.random() < _FRAMED_SHARE else np.asarray
    pictures, leftness = [], []
    for index in rng.permutation(len(eyes))[:_BATCH_EYES]:
        (side, shots), flip, face = eyes[index], int(rng.choice([-1, 1])), draw_face(rng)
        for shot in rng.integers(len(shots), size=2):
            pictures.append(detail(shoot(frame(face(shots[shot])[:, ::flip]), rng)))
            leftness.append(_LEFTNESS[side] * flip)
    return np.stack(pictures), leftness


def _likeness_loss(features: torch.Tensor) -> torch.Tensor:
    """Each picture must pick out its partner, and strangers' likeness must stay near 0."""
    likeness, rows = features @ features.T, torch.arange(len(features))
    picking = functional.cross_entropy((likeness - 9 * torch.eye(len(rows))) / _TEMPERATURE, rows ^ 1)
    return picking + _SPREAD_WEIGHT * likeness[rows[:, None] // 2 != rows // 2].square().mean()


def _eyes(manifest: Path, segmenter: NetworkSegmenter, run: Run) -> list[Eye]:
    eyes, sides = defaultdict(list), {}
    for row, pixels, segmentation in segmented(manifest, segmenter, run.job):
        if not is_kept_aside(row):
            eyes[row.iris_id].append(region(pixels, segmentation.iris, MARGIN))
            if periocular.shows_corners(pixels, segmentation.iris):
                sides[row.iris_id] = row.eye
    return [(sides.get(eye, Side.UNKNOWN), shots) for eye, shots in eyes.items()]


def _synthetic_eye(number: int) -> Eye:
    eye = draw_eye(FIRST_SYNTHETIC_IDENTITY + number, number, Pose(side=Side.LEFT))
    return Side.LEFT, [region(eye.image.pixels, eye.boundaries.iris, MARGIN)]
