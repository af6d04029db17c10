import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.eye import Patch, Segmentation, Strip
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.fitting import fit_ellipse
from irisdesk.recognition.sampling import window
from irisdesk.recognition.unwrap import to_image, to_strip

ANGLES = np.linspace(0, math.tau, 64, endpoint=False)
ellipses = st.builds(
    lambda x, y, r, roundness, angle: Ellipse(x, y, r, r * roundness, angle),
    *(st.floats(*limits) for limits in ((-500, 500), (-500, 500), (30, 300), (0.55, 1), (0, math.pi))),
)


@given(ellipses)
def test_outline_points_have_a_reach_of_one(ellipse):
    assert ellipse.reach(*ellipse.points(ANGLES).T) == pytest.approx(1)


@given(ellipses, st.floats(0.3, 3), st.floats(-0.5, 0.5), st.sampled_from([-1, 1]))
def test_a_transformed_ellipse_holds_the_transformed_points(ellipse, scale, shear, flip):
    affine = np.array([[flip * scale, shear, 7], [0, 1.3, -4]])
    moved = ellipse.points(ANGLES) @ affine[:, :2].T + affine[:, 2]
    assert ellipse.transformed(affine).reach(*moved.T) == pytest.approx(1)


@given(ellipses)
def test_a_fit_ignores_a_few_stray_points(ellipse):
    points = ellipse.points(ANGLES)
    points[::13] = ellipse.resized(0.7).points(ANGLES[::13])
    assert fit_ellipse(points).reach(*ellipse.points(ANGLES).T) == pytest.approx(1, abs=0.01)


def test_too_few_points_fit_nothing():
    assert fit_ellipse(np.zeros((3, 2))) is None


@given(ellipses, st.integers(0, 511), st.integers(1, 62))
def test_a_strip_point_maps_to_the_image_and_back(iris, column, row):
    boundaries = Boundaries(iris.resized(0.4).moved(2, -1), iris)
    assert to_strip(boundaries, *to_image(boundaries, column, row)) == (column, row)
    assert to_strip(boundaries, iris.x, iris.y) is None


def test_a_pupil_across_the_iris_edge_is_not_nested():
    iris = Ellipse.circle(0, 0, 100)
    assert Boundaries(Ellipse.circle(50, 0, 45), iris).nested
    assert not Boundaries(Ellipse.circle(60, 0, 45), iris).nested


@given(st.floats(0.5, 9), st.floats(900, 1100))
def test_a_window_knows_where_its_pixels_lie(step, x):
    ramp = np.tile(np.arange(2000, dtype=np.float32), (2000, 1))
    patch = window(ramp, x, 1000, step, (40, 30))
    assert patch.pixels[15] == pytest.approx(patch.left + step * np.arange(40), abs=0.3)


def test_the_full_mask_is_the_ring_between_the_lids():
    lids = np.zeros((100, 100), np.uint8)
    lids[50:] = 255
    boundaries = Boundaries(Ellipse.circle(100, 99, 20), Ellipse.circle(100, 99, 60))
    mask = Segmentation(boundaries, Patch(lids, step=2), Patch(0 * lids, step=2)).full_mask((200, 200))
    assert np.count_nonzero(mask) == pytest.approx(math.pi * (60**2 - 20**2) / 2, rel=0.03)
    assert not mask[:98].any()


def test_equalizing_spreads_the_clear_iris_over_all_greys():
    pixels = np.random.default_rng(0).integers(100, 140, (64, 512), np.uint8)
    equalized = Strip(pixels, np.ones_like(pixels, bool)).equalized
    assert equalized.min() < 8 and equalized.max() > 247
