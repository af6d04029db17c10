"""What is kept of each image of a collection: a few kilobytes, so that tens of thousands fit in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from irisdesk.domain.eye import EyeImage
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.quality import Level, Measure, Problem
from irisdesk.domain.template import Template
from irisdesk.inspection.collection import Collection, Item
from irisdesk.inspection.corrections import Mark
from irisdesk.inspection.pictures import found_eye, thumbnail
from irisdesk.inspection.review import NotOpenedError, Review
from irisdesk.inspection.suspicion import HOUGH_AGREES_WITHIN, suspicion, with_misses
from irisdesk.inspection.truth import Truth
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.circles import gaps
from irisdesk.recognition.hough import find_boundaries

_EYE_REACH = 3.5
"""In iris radii: a whole eye, but not its fellow."""


@dataclass(frozen=True)
class SameEye:
    """How an image fares against other readable images of its eye."""

    compared: int
    matched: int
    median_score: float
    threshold: float
    best: int
    """The index of the item that it matches best."""

    @property
    def fails(self) -> bool:
        return 2 * self.matched < self.compared


@dataclass(frozen=True, eq=False, slots=True)
class Finding:
    """The defaults describe a file that could not be opened."""

    item: Item
    reason: str | None
    level: Level = Level.UNREADABLE
    problem: Problem | None = None
    quality: float | None = None
    measures: dict[str, float] = field(default_factory=dict)
    failing: tuple[Measure, ...] = ()
    boundaries: Boundaries | None = None
    template: Template | None = None
    """Only of a readable image."""
    thumbnail: bytes = b""
    mark: Mark | None = None
    confidence: float | None = None
    residual: float | None = None
    hough_gap: float | None = None
    circle_error: float | None = None
    mask_error: float | None = None
    own_suspicion: float = 1.0
    same_eye: SameEye | None = None
    look_alikes: tuple[int, ...] = ()
    """Where its eye is not labelled: the indices of the items that seem to show it."""

    @property
    def opened(self) -> bool:
        return self.quality is not None

    @property
    def hough_disagrees(self) -> bool:
        return bool(self.boundaries) and (self.hough_gap is None or self.hough_gap > HOUGH_AGREES_WITHIN)

    @property
    def suspicion(self) -> float:
        if not self.same_eye:
            return self.own_suspicion
        return with_misses(self.own_suspicion, 1 - self.same_eye.matched / self.same_eye.compared)

    @property
    def rank(self) -> tuple[float, float, int]:
        """Sorting by it puts the most suspicious first."""
        return -self.suspicion, self.quality or 0.0, self.item.index


def survey(collection: Collection, items: Iterable[Item]) -> Iterator[Finding]:
    """A finding for each item, in order, on every core."""

    def examine(item: Item) -> Finding:
        try:
            return finding_of(Review.open(collection, item))
        except NotOpenedError as error:
            return Finding(item, error.reason)

    return map_ordered(examine, items)


def finding_of(review: Review) -> Finding:
    """Suspicion is of what the station found by itself. All else follows the correction."""
    original, analysis, quality = review.original, review.analysis, review.analysis.quality
    truth = Truth.of(review.item.row, analysis.image)
    wrong_pixels, found = truth.wrong_pixels(analysis), found_eye(analysis)
    finding = Finding(
        review.item,
        quality.reason,
        quality.level,
        quality.problem,
        quality.score,
        measures={measure.key: measure.value for measure in quality.measures},
        failing=tuple(measure for measure in quality.measures if not measure.ok),
        boundaries=found.boundaries if found else None,
        template=analysis.template if analysis.readable else None,
        thumbnail=thumbnail(analysis),
        mark=review.mark,
        circle_error=truth.circle_error(analysis),
        mask_error=None if wrong_pixels is None else float(wrong_pixels.mean()),
    )
    if not original.segmentation:
        return finding
    hough_gap = _hough_gap(original.image, original.segmentation.boundaries)
    return replace(
        finding,
        confidence=original.segmentation.confidence,
        residual=original.segmentation.residual,
        hough_gap=hough_gap,
        own_suspicion=suspicion(original, hough_gap),
    )


def _hough_gap(image: EyeImage, found: Boundaries) -> float | None:
    """Hough sees only this eye's surroundings, or on a whole face it might well choose the other."""
    iris = found.iris
    left, top = (max(0, int(centre - _EYE_REACH * iris.r)) for centre in (iris.x, iris.y))
    right, bottom = (max(0, int(centre + _EYE_REACH * iris.r)) for centre in (iris.x, iris.y))
    around = image.pixels[top:bottom, left:right]
    other = find_boundaries(EyeImage(around)) if around.size else None
    return max(gaps(other.transformed(np.array([[1.0, 0, left], [0, 1, top]])), found)) if other else None
