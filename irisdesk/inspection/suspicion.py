"""How likely an image is to fail, from signs that need no labels.

The weights are a logistic fit on the train splits; `python -m benchmarks.inspector fit` prints them.
"""

import math
from enum import StrEnum

from irisdesk.domain.analysis import Analysis


class Sign(StrEnum):
    LOW_QUALITY = "low quality"
    LITTLE_CODE = "little usable code"
    LOOSE_FIT = "outlines fit loosely"
    UNSURE = "the network is unsure"
    HOUGH_DIFFERS = "Hough disagrees"


BIAS = -10.7
WEIGHTS = {
    Sign.LOW_QUALITY: 6.0,
    Sign.LITTLE_CODE: 6.1,
    Sign.LOOSE_FIT: 1.5,
    Sign.UNSURE: 1.9,
    Sign.HOUGH_DIFFERS: 2.5,
}
HOUGH_AGREES_WITHIN = 0.15
"""In iris radii."""


def signs(analysis: Analysis, hough_gap: float | None) -> dict[Sign, float]:
    """Each runs from 0, for nothing amiss, to 1."""
    found, template = analysis.segmentation, analysis.template
    return {
        Sign.LOW_QUALITY: 1 - analysis.quality.score / 100,
        Sign.LITTLE_CODE: 1 - template.valid_share if template else 1.0,
        Sign.LOOSE_FIT: min(1.0, found.residual / 0.03) if found else 1.0,
        Sign.UNSURE: min(1.0, (1 - found.confidence) / 0.15) if found else 1.0,
        Sign.HOUGH_DIFFERS: 1.0 if hough_gap is None else min(1.0, hough_gap / 0.4),
    }


def suspicion(analysis: Analysis, hough_gap: float | None) -> float:
    """From 0 to 1. An unreadable image has failed already, so it is at 1."""
    if not analysis.readable:
        return 1.0
    evidence = BIAS + sum(WEIGHTS[sign] * value for sign, value in signs(analysis, hough_gap).items())
    return 1 / (1 + math.exp(-evidence))


def with_misses(suspicion: float, missed_share: float) -> float:
    """Raise it by the share of its own eye's other images that an image fails to match.

    One bad image makes every other miss once, so a small share counts for little.
    """
    return 1 - (1 - suspicion) * (1 - missed_share**3)
