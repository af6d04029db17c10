import cv2
import numpy as np
import pytest


@pytest.fixture(scope="session")
def grey():
    """A small smooth picture that uses all greys and has no symmetry."""
    coarse = np.random.default_rng(0).random((5, 6))
    smooth = cv2.resize(coarse, (48, 40), interpolation=cv2.INTER_CUBIC)
    return cv2.normalize(smooth, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
