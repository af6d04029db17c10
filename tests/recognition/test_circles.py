from dataclasses import replace

import numpy as np
import pytest

from irisdesk.domain.eye import Patch, Segmentation
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.circles import circles_of, gaps, label_gaps

PUPIL = Ellipse.circle(100, 100, 20)


def seen_below(row, iris):
    mask = np.zeros((200, 200), np.uint8)
    mask[row:] = 255
    return Segmentation(Boundaries(PUPIL, iris), Patch(mask), Patch(0 * mask))


@pytest.mark.parametrize("lid", [0, 90, 200])
def test_a_round_iris_is_its_own_circle_however_shut(lid):
    eye = seen_below(lid, Ellipse.circle(100, 100, 60))
    assert gaps(circles_of(eye), eye.boundaries) == pytest.approx((0, 0), abs=1e-4)


def test_an_averted_iris_gets_the_circle_of_its_edge_in_view():
    eye = seen_below(90, Ellipse(100, 100, 52, 64))
    in_view = eye.iris.points(np.linspace(0, np.pi, 20))
    assert np.abs(circles_of(eye).iris.reach(*in_view.T) - 1).max() < 0.05
    assert label_gaps(eye, eye.boundaries) == (0, 0)


def test_a_gap_is_the_larger_error_in_iris_radii():
    label = Boundaries(PUPIL, Ellipse.circle(100, 100, 50))
    found = replace(label, pupil=PUPIL.moved(3, 4).resized(1.1), iris=label.iris.resized(1.2))
    assert gaps(found, label) == pytest.approx((0.1, 0.2))
