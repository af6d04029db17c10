"""Plain circles for boundaries that are ellipses, and how far they lie from labelled ones."""

import math

import numpy as np

from irisdesk.domain.eye import Segmentation
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.fitting import fit_circle
from irisdesk.recognition.sampling import sample

_ANGLES = np.linspace(0, math.tau, 64, endpoint=False)
_JUST_INSIDE = 0.88


def circles_of(segmentation: Segmentation) -> Boundaries:
    """The iris's circle follows the part of its edge that the lids leave in view, as a person would draw it."""
    pupil, iris = segmentation.pupil, segmentation.iris
    in_view = sample(segmentation.mask, iris.resized(_JUST_INSIDE).points(_ANGLES)[None])[0] > 127
    fitted = fit_circle(iris.points(_ANGLES[in_view])) if in_view.mean() > 0.3 else None
    return Boundaries(
        Ellipse.circle(pupil.x, pupil.y, pupil.r), fitted or Ellipse.circle(iris.x, iris.y, iris.r)
    )


def gaps(found: Boundaries, reference: Boundaries) -> tuple[float, float]:
    """For the pupil and the iris: the error in the centre or the radius, whichever is larger, in iris radii."""
    pupil, iris = (
        max(math.hypot(a.x - b.x, a.y - b.y), abs(a.r - b.r)) / reference.iris.r
        for a, b in ((found.pupil, reference.pupil), (found.iris, reference.iris))
    )
    return pupil, iris


def label_gaps(segmentation: Segmentation, label: Boundaries) -> tuple[float, float]:
    """Like with like: circles against a label of circles, and ellipses against one of ellipses."""
    return gaps(circles_of(segmentation) if label.iris.roundness == 1 else segmentation.boundaries, label)
