"""A labelled set with every image analysed and every pair scored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.template import Template
from irisdesk.evaluation.images import Measured, measure_image
from irisdesk.evaluation.metrics import Pairs, number
from irisdesk.evaluation.searches import Searches, Trial
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.fusion import fuse, trusted_cells
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer

MAX_IMAGES = 25_000
"""The scores take 6 bytes × N², so 3.75 GB here."""
_BAND = 128


@dataclass(frozen=True, eq=False)
class ScoredSet:
    images: Sequence[Measured]
    scores: np.ndarray
    analysis_seconds: float = 0.0
    matching_seconds: float = 0.0

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.from_matrix(self.scores, self.eyes)

    @cached_property
    def eyes(self) -> np.ndarray:
        return number(image.row.iris_id for image in self.images)

    @cached_property
    def people(self) -> np.ndarray:
        return number(image.row.person for image in self.images)

    @cached_property
    def trial(self) -> Trial:
        return Trial([image.row for image in self.images], self.scores)

    @cached_property
    def one_eye(self) -> Searches:
        return self.trial.one_eye()

    @cached_property
    def two_eyes(self) -> Searches:
        return self.trial.two_eyes()

    @cached_property
    def across_sessions(self) -> np.ndarray:
        """Which same-eye pairs were taken in two different sessions."""
        sessions = number(["", *(image.row.session for image in self.images)])[1:]
        first, second = sessions[self.pairs.first], sessions[self.pairs.second]
        return (first != second) & (first > 0) & (second > 0)


def score_set(rows: Sequence[ManifestRow], recognizer: Recognizer, job: Job = UNWATCHED) -> ScoredSet:
    """Progress counts each image twice: once analysed, and once compared. The scores are the iris's alone."""
    if len(rows) > MAX_IMAGES:
        raise BadInputError(
            f"{len(rows):,} images are too many to compare in pairs. The limit is {MAX_IMAGES:,}."
        )
    started, images = time.perf_counter(), []
    for image in map_ordered(partial(measure_image, recognizer=recognizer), rows):
        images.append(image)
        job.step(len(images), 2 * len(rows))
    analysed = time.perf_counter()
    scores = _score_all([image.template for image in images], job)
    return ScoredSet(images, scores, analysed - started, time.perf_counter() - analysed)


def add_support(scored: ScoredSet, floor: float) -> ScoredSet:
    """With what the surroundings add from `floor` up. Scores may fill the memory, so `scored`'s are overwritten."""
    described = [
        (row, i.surround.features, i.template)
        for row, i in enumerate(scored.images)
        if i.surround and i.template
    ]
    if not described:
        return scored
    rows, vectors, templates = zip(*described, strict=True)
    features, trusted = np.array(vectors), trusted_cells(templates)
    for start in range(0, len(rows), _BAND):
        band, later = slice(start, start + _BAND), slice(start, None)
        cells = np.ix_(rows[band], rows[later])
        likeness, shared = (each[band] @ each[later].T for each in (features, trusted))
        scored.scores[cells] = fuse(scored.scores[cells], likeness, shared, floor)
    _mirror(scored.scores)
    return replace(scored)  # without the figures that it has cached


def _score_all(templates: list[Template | None], job: Job) -> np.ndarray:
    """The score is symmetric, so only the upper half is computed."""
    count = len(templates)
    scores = np.empty((count, count), np.float32)
    for start in range(0, count, _BAND):
        end = min(start + _BAND, count)
        scores[start:end, start:] = score_matrix(templates[start:end], templates[start:])
        job.step(count + end, 2 * count)
    _mirror(scores)
    return scores


def _mirror(scores: np.ndarray) -> None:
    for row in range(len(scores)):
        scores[row:, row] = scores[row, row:]
