from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.synthetic.eye import Pose, draw_both_eyes, draw_eye, good_pose


def texture(eye, roll=0.0):
    """The lower half of the iris on the rubber sheet, without its shading."""
    angles = np.linspace(0, np.pi, 200) + np.radians(roll)
    points = eye.boundaries.sheet(angles, np.linspace(0.15, 0.7, 24)).astype(np.float32)
    sheet = cv2.remap(eye.image.pixels, points, None, cv2.INTER_LINEAR).astype(np.float32)
    return sheet - cv2.blur(sheet, (21, 1))


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def test_the_same_seeds_draw_the_same_picture():
    assert np.array_equal(draw_eye(3, 1).image.pixels, draw_eye(3, 1).image.pixels)
    assert not np.array_equal(draw_eye(3, 1).image.pixels, draw_eye(3, 2).image.pixels)


@pytest.mark.parametrize("change", [{"dilation": 0.6}, {"radius": 80}, {"roll": 20}, {"gaze_x": -15}])
def test_an_identity_keeps_its_texture_along_the_true_boundaries(change):
    plain = Pose(opening=1.3)
    pose = replace(plain, **change)
    assert likeness(texture(draw_eye(1, 0, plain)), texture(draw_eye(1, 1, pose), pose.roll)) > 0.6


def test_strangers_and_mirror_images_share_no_texture():
    textures = [texture(draw_eye(identity, 0, Pose(opening=1.3))) for identity in range(6)]
    assert max(likeness(textures[0], other) for other in textures[1:]) < 0.2
    assert max(likeness(sheet, sheet[:, ::-1]) for sheet in textures) < 0.3


@given(st.integers(0, 10_000), st.integers(0, 10_000))
def test_the_default_pose_shows_most_of_a_large_iris(identity, shot):
    eye = draw_eye(identity, shot)
    pupil, iris = eye.boundaries.pupil, eye.boundaries.iris
    assert eye.boundaries.nested
    assert iris.r > 80
    assert 0.75 < np.count_nonzero(eye.mask) / (np.pi * (iris.r**2 - pupil.r**2)) < 1.01


def test_a_closed_eye_shows_no_iris():
    assert not draw_eye(1, pose=replace(good_pose(), opening=0)).mask.any()


def test_an_eye_outside_the_frame_leaves_only_skin():
    assert not draw_eye(1, pose=Pose(x=-900, glare=0.5)).mask.any()


def test_gaze_foreshortens_the_iris():
    assert draw_eye(1, pose=Pose(gaze_x=60)).boundaries.iris.roundness == pytest.approx(0.5)


def test_the_left_eye_is_on_the_right_of_a_two_eye_frame():
    left, right = draw_both_eyes(1, 2, pose=Pose(x=400, opening=1.3))
    assert left.image is right.image
    assert left.boundaries.iris.x > right.boundaries.iris.x
    assert likeness(texture(left), texture(draw_eye(1, pose=Pose(opening=1.3)))) > 0.8
    assert likeness(texture(right), texture(draw_eye(2, pose=Pose(opening=1.3)))) > 0.8
