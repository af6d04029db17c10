import numpy as np
import pytest

from irisdesk.domain.eye import EyeImage
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.matching import score_matrix
from irisdesk.station.thresholds import verify_threshold
from irisdesk.synthetic.eye import draw_eye
from irisdesk.synthetic.spoil import SPOILERS


@pytest.fixture(scope="module", params=["synthetic", "real"])
def strangers(request, recognizer):
    if request.param == "synthetic":
        images = [draw_eye(identity, shot=0).image for identity in range(8)]  # one pose: the worst case
    else:
        rows = read_manifest(request.getfixturevalue("data") / "casia-interval" / "manifest.csv", "train")
        images = [read_image(row.path) for row in list({row.person: row for row in rows}.values())[:12]]
    return [recognizer.analyze(image) for image in images]


def forced(recognizer, eye, fault):
    boundaries = eye.segmentation.boundaries
    spoilt = EyeImage(SPOILERS[fault](eye.image.pixels, boundaries))
    return recognizer.reanalyze(spoilt, boundaries, eye.segmentation.mask)


@pytest.mark.parametrize("fault", SPOILERS)
def test_strangers_who_share_a_fault_do_not_match_even_unrefused(recognizer, strangers, fault):
    templates = [forced(recognizer, eye, fault).template for eye in strangers]
    scores = score_matrix(templates, templates)[np.triu_indices(len(templates), 1)]
    assert scores.max() < verify_threshold(recognizer.calibration)


@pytest.mark.parametrize("fault", ["blur of 8% of the radius", "flat paint", "overexposure", "fine screen"])
def test_an_iris_without_texture_is_refused(recognizer, strangers, fault):
    assert not forced(recognizer, strangers[0], fault).readable
