from dataclasses import replace

import numpy as np
import pytest

from irisdesk.domain.eye import EyeImage, Side
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.fusion import STRANGERS_LIKENESS
from irisdesk.synthetic.eye import draw_eye, good_pose


def describe(recognizer, image):
    return recognizer.periocular.describe(image, recognizer.analyze(image).segmentation)


@pytest.mark.parametrize("side", [Side.LEFT, Side.RIGHT])
def test_the_side_is_told_from_the_corners_of_the_eye(recognizer, side):
    image = draw_eye(5, 1, replace(good_pose(1), side=side)).image
    assert describe(recognizer, image).side is side
    assert describe(recognizer, EyeImage(image.pixels[:, 150:490])).side is Side.UNKNOWN


def test_most_shots_of_one_eye_earn_support_and_few_strangers_do(recognizer, data):
    eyes = {}
    for row in read_manifest(data / "mmu1", "test")[:150]:
        eyes.setdefault(row.iris_id, []).append(row.path)
    first, second = (
        np.array([describe(recognizer, read_image(paths[shot])).features for paths in eyes.values()])
        for shot in (0, 1)
    )
    supported = first @ second.T > STRANGERS_LIKENESS
    same = np.eye(len(eyes), dtype=bool)
    assert supported[same].mean() > 0.8
    assert supported[~same].mean() < 0.15
