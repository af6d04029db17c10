from dataclasses import replace

import numpy as np
import pytest

from irisdesk.domain.eye import EyeImage, Side
from irisdesk.recognition.periocular import fuse
from irisdesk.station.thresholds import verify_threshold
from irisdesk.synthetic.eye import draw_eye, good_pose


def side_seen(recognizer, pixels):
    return recognizer.periocular.describe(recognizer.analyze(EyeImage(pixels))).side


@pytest.mark.parametrize("side", [Side.LEFT, Side.RIGHT])
def test_the_side_is_told_from_the_corners_of_the_eye(recognizer, side):
    pixels = draw_eye(5, 1, replace(good_pose(1), side=side)).image.pixels
    assert side_seen(recognizer, pixels) is side
    assert side_seen(recognizer, pixels[:, 150:490]) is Side.UNKNOWN


def test_the_surroundings_alone_name_nobody(recognizer):
    assert fuse(np.array(0.05), np.array(1.0), np.array(0.0)) < verify_threshold(recognizer.calibration)


def test_the_surroundings_count_less_the_more_iris_is_shared():
    half_hidden, whole = fuse(np.array(0.2), np.array(0.9), np.array([0.5, 1.0]))
    assert half_hidden > whole == 0.2
