"""The method of Kranthi Kumar et al. as published: Hough circles, an equalized strip and a softmax Mini-VGG."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Patch
from irisdesk.evaluation.metrics import Rate, number
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.hough import find_boundaries, paper_filter
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.recognition.sampling import sample
from irisdesk.recognition.unwrap import ANGLES, DEPTHS
from irisdesk.training.loop import Run, Task, forward, train
from irisdesk.training.sets import read_listed

WIDTH, HEIGHT = 200, 150
BATCH = 32
TEST_SHARE = 0.2
_RATE, _MOMENTUM = 0.01, 0.9
_EPOCHS_BETWEEN_TESTS = 2


@dataclass(frozen=True, eq=False)
class PaperResult:
    history: list[dict[str, float]]
    truth: np.ndarray
    predicted: np.ndarray
    """The eye of each test image, and the classifier's answer; -1 where Hough found no circles."""
    ours: Rate
    """Test images whose best match among the training images, by the station's encoder, is the same eye."""

    @property
    def accuracy(self) -> Rate:
        return Rate.of(self.truth == self.predicted)

    @property
    def confusion(self) -> np.ndarray:
        counts = np.zeros((max(self.truth.max(), self.predicted.max()) + 1,) * 2, int)
        answered = self.predicted >= 0
        np.add.at(counts, (self.truth[answered], self.predicted[answered]), 1)
        return counts


def run_paper(manifest: Path, run: Run, recognizer: Recognizer) -> PaperResult:
    rows = read_manifest(manifest)
    eyes = number(row.iris_id for row in rows)
    tested = split(eyes, np.random.default_rng(run.seed))
    inputs, found, templates = np.zeros((len(rows), HEIGHT, WIDTH), np.uint8), np.zeros(len(rows), bool), []
    for index, row in enumerate(rows):
        image = read_listed(row.path)
        if (picture := paper_input(image)) is not None:
            inputs[index], found[index] = picture, True
        analysis = recognizer.analyze(image)
        templates.append(analysis.template if analysis.readable else None)
        run.job.step(index + 1, len(rows))

    torch.manual_seed(run.seed)
    network = softmax_mini_vgg(int(eyes.max()) + 1)
    taught = np.flatnonzero(~tested & found)
    if len(taught) < 2 or not tested.any():
        raise BadInputError(f"{manifest} needs several eyes, with several images of each.")
    steps_per_test = _EPOCHS_BETWEEN_TESTS * math.ceil(len(taught) / BATCH)

    def logits(chosen: np.ndarray) -> torch.Tensor:
        return forward(network, np.repeat(inputs[chosen, None], 3, axis=1) / np.float32(255))

    def loss(rng: np.random.Generator) -> torch.Tensor:
        chosen = rng.permutation(taught)[:BATCH]
        return nn.functional.cross_entropy(logits(chosen), torch.from_numpy(eyes[chosen]))

    @torch.no_grad()
    def predict() -> np.ndarray:
        batches = np.array_split(np.flatnonzero(tested), math.ceil(tested.sum() / BATCH))
        return np.where(found[tested], torch.cat([logits(batch) for batch in batches]).argmax(dim=1), -1)

    def observe(step: int) -> dict[str, float]:
        return {} if (step + 1) % steps_per_test else {"accuracy": float(np.mean(predict() == eyes[tested]))}

    optimizer = torch.optim.SGD(network.parameters(), _RATE, _MOMENTUM, fused=True)
    history = train(
        Task("classifier", network, loss, optimizer, lambda done: _RATE * (1 - done), observe), run
    )
    scores = np.nan_to_num(score_matrix(templates, templates)[tested][:, ~tested], nan=-np.inf)
    ours = (eyes[~tested][scores.argmax(axis=1)] == eyes[tested]) & np.isfinite(scores.max(axis=1))
    return PaperResult(history, eyes[tested], predict(), Rate.of(ours))


def split(eyes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Which images are for testing: a random fifth, spread evenly over the eyes."""
    shuffled = rng.permutation(len(eyes))
    by_eye = shuffled[np.argsort(eyes[shuffled], kind="stable")]
    tested = np.zeros(len(eyes), bool)
    tested[by_eye[:: round(1 / TEST_SHARE)]] = True
    return tested


def paper_input(image: EyeImage) -> np.ndarray | None:
    boundaries = find_boundaries(image)
    if not boundaries:
        return None
    strip = sample(Patch(paper_filter(image.pixels)), boundaries.sheet(ANGLES, DEPTHS), cv2.BORDER_REPLICATE)
    return cv2.resize(cv2.equalizeHist(strip), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def softmax_mini_vgg(classes: int) -> nn.Sequential:
    """The softmax itself lies in the loss."""
    layers: list[nn.Module] = []
    for inputs, filters in ((3, 32), (32, 64)):
        for channels in (inputs, filters):
            layers += [
                nn.Conv2d(channels, filters, 3, padding=1),
                nn.ReLU(inplace=True),
                nn.BatchNorm2d(filters),
            ]
        layers += [nn.MaxPool2d(2), nn.Dropout(0.25)]
    dense = [
        nn.Linear(64 * (HEIGHT // 4) * (WIDTH // 4), 512),
        nn.ReLU(),
        nn.BatchNorm1d(512),
        nn.Dropout(0.5),
    ]
    return nn.Sequential(*layers, nn.Flatten(), *dense, nn.Linear(512, classes))
