import numpy as np
import pytest

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Patch, Segmentation, Side
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.quality import Level, Measure, Problem, Quality

UNREADABLE = (Problem.NO_EYE, Problem.CLOSED)


@pytest.fixture(scope="session")
def eye():
    """Makes an analysis by hand. Its one pixel tells whose eye it is."""

    def eye(who=1, score=80, problem=None, side=Side.UNKNOWN, radius=100, gaze=0):
        level = Level.UNREADABLE if problem in UNREADABLE else Level.USABLE if problem else Level.GOOD
        measures = Measure("gaze", "", gaze), Measure("in_frame", "", 100)
        pixels = np.full((1, 1), who, np.uint8)
        circles = Boundaries(Ellipse.circle(0, 0, radius / 3), Ellipse.circle(0, 0, radius))
        quality = Quality(level, 0 if problem in UNREADABLE else score, problem, measures=measures)
        return Analysis(
            EyeImage(pixels), quality, Segmentation(circles, Patch(pixels), Patch(pixels)), side=side
        )

    return eye


@pytest.fixture(scope="session")
def same_eye():
    return lambda one, other: bool(one.image.pixels[0, 0] == other.image.pixels[0, 0])
