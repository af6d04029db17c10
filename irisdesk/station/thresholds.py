"""The decision rule: how high a score must be to name someone.

`searches` counts every search made for one person presented: eyes, mirrored probes and hands-free frames.
The calibration covers the wide tilt range, so a second, wider look at the same probe is not another search.
"""

import math

from irisdesk.domain.decision import Strength
from irisdesk.recognition.calibration import Calibration

FALSE_MATCH_RATE = 1e-6
"""The most often that a stranger passes a one-to-one check."""
FALSE_ALARM_RATE = 1e-4
"""The most often that a search for a stranger names someone."""
SAME_EYE_RATE = 1e-5
"""For sorting one person's own images into eyes, where an error names nobody."""


def search_rate(templates: int, searches: int = 1) -> float:
    """The false match rate that one comparison may have in a search of this many templates."""
    return min(FALSE_MATCH_RATE, FALSE_ALARM_RATE / max(templates, 1)) / searches


def search_threshold(calibration: Calibration, templates: int, searches: int = 1) -> float:
    return calibration.threshold(search_rate(templates, searches))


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
