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
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.periocular import fuse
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


def score_set(
    rows: Sequence[ManifestRow], recognizer: Recognizer, job: Job = UNWATCHED, periocular: bool = False
) -> ScoredSet:
    """Progress counts each image twice: once analysed, and once compared. `periocular` prepares for `fused`."""
    if len(rows) > MAX_IMAGES:
        raise BadInputError(
            f"{len(rows):,} images are too many to compare in pairs. The limit is {MAX_IMAGES:,}."
        )
    started, images = time.perf_counter(), []
    for image in map_ordered(partial(measure_image, recognizer=recognizer, periocular=periocular), rows):
        images.append(image)
        job.step(len(images), 2 * len(rows))
    analysed = time.perf_counter()
    scores = _score_all([image.template for image in images], job)
    return ScoredSet(images, scores, analysed - started, time.perf_counter() - analysed)


def fused(scored: ScoredSet) -> ScoredSet:
    """With the likeness of the eyes' surroundings added to each score. Unreadable images stay NaN."""
    described = [
        (row, i.surround.features, i.clear)
        for row, i in enumerate(scored.images)
        if i.surround and i.template
    ]
    if not described:
        return scored
    rows, features, clear = map(np.array, zip(*described, strict=True))
    clear, scores = clear.astype(np.float32), scored.scores.copy()
    for start in range(0, len(rows), _BAND):
        band = slice(start, start + _BAND)
        cells = np.ix_(rows[band], rows)
        scores[cells] = fuse(
            scores[cells], features[band] @ features.T, clear[band] @ clear.T / clear.shape[1]
        )
    return replace(scored, scores=scores)


def _score_all(templates: list[Template | None], job: Job) -> np.ndarray:
    """The score is symmetric, so only the upper half is computed."""
    count = len(templates)
    scores = np.empty((count, count), np.float32)
    for start in range(0, count, _BAND):
        end = min(start + _BAND, count)
        scores[start:end, start:] = score_matrix(templates[start:end], templates[start:])
        for row in range(start, end):
            scores[row:, row] = scores[row, row:]
        job.step(count + end, 2 * count)
    return scores
