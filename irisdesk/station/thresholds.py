"""The decision rule: how high a score must be to name someone.

`searches` counts every search made for one person presented: eyes, mirrored probes and hands-free frames.
The calibration covers the wide tilt range, so a second, wider look at the same probe is not another search.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from irisdesk.domain.decision import Strength
from irisdesk.recognition.calibration import Calibration

FALSE_MATCH_RATE = 1e-6
"""The most often that a stranger passes a one-to-one check."""
FALSE_ALARM_RATE = 1e-4
"""The most often that a search for a stranger names someone."""
SAME_EYE_RATE = 1e-5
"""For sorting one person's own images into eyes, where an error names nobody."""
SUPPORT_ALLOWANCE = 1.5
"""How many times as often strangers may pass a score once their surroundings support it."""
_SUPPORTING_RATE = 1e-3
_WAYS_TO_PAIR = 500
"""Three samples an eye pair up 30 times as often as they are stored, and a sum is reached in about 15 ways."""


def search_rate(templates: float, searches: int = 1) -> float:
    """The false match rate that one comparison may have in a search of this many templates."""
    return min(FALSE_MATCH_RATE, FALSE_ALARM_RATE / max(templates, 1)) / searches


def search_threshold(calibration: Calibration, templates: int, searches: int = 1) -> float:
    """It pays for support wherever it lies above the one-to-one threshold, below which there is none."""
    return calibration.threshold(search_rate(SUPPORT_ALLOWANCE * templates, searches))


def unsupported_threshold(calibration: Calibration, templates: int) -> float:
    """What a search by the iris alone would need for the same false alarm rate."""
    return calibration.threshold(search_rate(templates))


@dataclass(frozen=True)
class DuplicateRule:
    """One eye is enough. So are two that each fall short, if they point to the two eyes of one person."""

    alone: float
    supporting: float
    together: float

    @classmethod
    def of(cls, calibration: Calibration, templates: int, searches: int) -> Self:
        rate = search_rate(templates, searches + 1)  # both eyes together count as one more search
        each = calibration.threshold(math.sqrt(rate / _WAYS_TO_PAIR))
        return cls(calibration.threshold(rate), calibration.threshold(_SUPPORTING_RATE), 2 * each)

    def passes(self, score: np.ndarray | float, other_eye: np.ndarray | float) -> np.ndarray:
        both = (np.minimum(score, other_eye) >= self.supporting) & (score + other_eye >= self.together)
        return (score >= self.alone) | both


def verify_threshold(calibration: Calibration, comparisons: int = 1) -> float:
    """For a one-to-one check that makes this many comparisons in all."""
    return calibration.threshold(FALSE_MATCH_RATE / max(comparisons, 1))


def same_eye_threshold(calibration: Calibration) -> float:
    return calibration.threshold(SAME_EYE_RATE)


def strength(calibration: Calibration, score: float, threshold: float) -> Strength:
    """By how many times rarer the score is among strangers than the threshold: 100, or 100,000."""
    rarer = calibration.false_match_rate(threshold) / max(calibration.false_match_rate(score), math.ulp(0))
    if rarer >= 1e5:
        return Strength.VERY_STRONG
    return Strength.STRONG if rarer >= 100 else Strength.SUFFICIENT
