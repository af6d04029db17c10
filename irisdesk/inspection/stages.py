"""Every stage of one image's analysis, by either segmenter."""

from dataclasses import dataclass

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Patch
from irisdesk.domain.quality import Level, Problem, Quality
from irisdesk.inspection.review import Review
from irisdesk.inspection.truth import Truth
from irisdesk.recognition.circles import gaps
from irisdesk.recognition.hough import HoughSettings, HoughStages, find_stages


@dataclass(frozen=True, eq=False)
class Stages:
    analysis: Analysis
    hough: HoughStages
    maps: dict[str, Patch]
    hough_gap: float | None
    truth: Truth
    wrong_pixels: np.ndarray | None


def stages_of(review: Review, settings: HoughSettings, use_hough: bool) -> Stages:
    """Both segmenters run. `use_hough` says whose boundaries lead on to the strip and the code."""
    recognizer, analysis = review.collection.recognizer, review.analysis
    image, found = analysis.image, analysis.segmentation
    hough = find_stages(image, settings)
    if use_hough and hough.boundaries:
        analysis = recognizer.reanalyze(image, hough.boundaries)
    elif use_hough:
        analysis = Analysis(image, Quality(Level.UNREADABLE, 0, Problem.NO_EYE))
    truth = Truth.of(review.item.row, image)
    first_found = review.original.segmentation
    return Stages(
        analysis,
        hough,
        recognizer.network_maps(image, first_found.iris if first_found else None),
        max(gaps(hough.boundaries, found.boundaries)) if hough.boundaries and found else None,
        truth,
        truth.wrong_pixels(analysis),
    )
