import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from irisdesk.domain.eye import EyeImage
from irisdesk.recognition.hough import HoughSettings, find_boundaries, find_stages, paper_filter
from irisdesk.synthetic.eye import Pose, draw_eye


def assert_close(found, truth):
    for circle, true in ((found.pupil, truth.pupil), (found.iris, truth.iris)):
        assert math.hypot(circle.x - true.x, circle.y - true.y) + abs(circle.r - true.r) < 0.1 * truth.iris.r


@pytest.mark.parametrize("size", [(320, 240), (640, 480), (1600, 1200)])
def test_it_finds_both_circles_at_any_resolution(size):
    eye = draw_eye(4, 2, size=size)
    assert_close(find_boundaries(eye.image), eye.boundaries)


@pytest.mark.parametrize(
    "pose", [Pose(radius=55), Pose(radius=190), Pose(dilation=0.65), Pose(exposure=0.3), Pose(x=150, y=330)]
)
def test_it_finds_both_circles_in_any_pose(pose):
    eye = draw_eye(5, pose=pose)
    assert_close(find_boundaries(eye.image), eye.boundaries)


def test_a_blank_picture_keeps_the_stages_that_finished():
    stages = find_stages(EyeImage(np.full((240, 320), 128, np.uint8)))
    assert stages.boundaries is None
    assert stages.filtered.pixels.any()
    assert not stages.pupil.edges.pixels.any()


def test_the_accumulator_peaks_at_the_pupil():
    eye = draw_eye(1)
    accumulator = find_stages(eye.image).pupil.accumulator.render(eye.image.pixels.shape)
    assert math.dist(cv2.minMaxLoc(accumulator)[3], (eye.boundaries.pupil.x, eye.boundaries.pupil.y)) < 6


def test_the_settings_bound_the_radii():
    eye = draw_eye(1)
    found = find_boundaries(eye.image, HoughSettings(most_dilation=0.3))
    assert found is None or found.iris.r > 1.1 * eye.boundaries.iris.r


@settings(max_examples=15)
@given(st.integers(1, 400), st.integers(1, 400), st.floats(0.01, 0.4), st.floats(0.05, 0.95))
def test_noise_of_any_shape_gives_nested_circles_or_none(height, width, smallest, dilation):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width), np.uint8)
    found = find_boundaries(EyeImage(pixels), HoughSettings(smallest_pupil=smallest, least_dilation=dilation))
    assert found is None or found.nested


def test_the_filter_removes_speckle():
    pixels = np.full((40, 40), 100, np.uint8)
    pixels[::7, ::7] = 255
    assert paper_filter(pixels) == pytest.approx(np.full((40, 40), 100), abs=1)
