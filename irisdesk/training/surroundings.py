"""Vary the region round an eye: as another face, another expression and another camera would show it."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from irisdesk.recognition.periocular import HEIGHT, IRIS_DROP, IRIS_RADIUS, WIDTH
from irisdesk.training.scenes import photograph

MARGIN = 10
"""How much wider than the network's input a region is cut, so that it can be moved."""
Change = Callable[[np.ndarray], np.ndarray]

_Y, _X = np.mgrid[: HEIGHT + 2 * MARGIN, : WIDTH + 2 * MARGIN].astype(np.float32)
# In iris radii from the iris's centre.
_ACROSS, _DOWN = (_X - _X.mean()) / IRIS_RADIUS, (_Y - _Y.mean()) / IRIS_RADIUS - IRIS_DROP
_OUTSIDE_PUPIL = np.clip(np.hypot(_ACROSS, _DOWN) - 0.6, 0, 1)
_BOTH_LIDS = np.tanh(1.5 * _DOWN) * np.exp(-((_DOWN / 2.2) ** 2) - (_ACROSS / 2.5) ** 2)
_UPPER_LID = np.exp(-(((_DOWN + 1) / 1.2) ** 2) - (_ACROSS / 2.5) ** 2)


def draw_face(rng: np.random.Generator) -> Change:
    """One gentle warp for all shots of an eye makes a new person of it. Each shot gets its own squint."""
    x, y = _X + _swell(2, rng), _Y + _swell(2, rng)

    def reshape(wide: np.ndarray) -> np.ndarray:
        squint = rng.normal(0, 2.5) * _BOTH_LIDS - rng.normal(0, 1.5) * _UPPER_LID
        rows = y + squint if rng.random() < 0.6 else y
        return cv2.remap(wide, x, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return reshape


def draw_frame(rng: np.random.Generator) -> Change:
    """A camera's hood, a spectacle rim or painted-out skin: strangers who share one are no more alike for it."""
    squareness = rng.uniform(2, 5)
    across = np.abs(_ACROSS - rng.normal(0, 0.2)) / rng.uniform(1.2, 3.4)
    down = np.abs(_DOWN - rng.normal(0, 0.2)) / rng.uniform(1.1, 2.6)
    reach = (across**squareness + down**squareness) ** (1 / squareness)
    covered = reach > 1 if rng.random() < 0.5 else np.abs(reach - 1.05) < rng.uniform(0.04, 0.15)
    paint = np.clip(rng.uniform(-60, 230) + _swell(rng.uniform(0, 40), rng), 0, 255)
    if rng.random() < 0.4:
        paint[np.abs(_DOWN) < rng.uniform(0.5, 1)] = rng.uniform(0, 255)
    return lambda wide: np.where(covered, paint.astype(np.uint8), wide)


def shoot(wide: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The region in another pose and light, and at times from a tighter picture."""
    if rng.random() < 0.4:
        top, bottom, left, right = rng.integers((40, 22, 30, 30)).tolist()
        wide = np.pad(
            wide[top : -1 - bottom, left : -1 - right], ((top, bottom + 1), (left, right + 1)), "edge"
        )
    middle = (wide.shape[1] / 2, wide.shape[0] / 2)
    affine = cv2.getRotationMatrix2D(middle, rng.normal(0, 6), math.exp(rng.normal(0, 0.04)))
    affine[:, 2] = affine[:, 2] + rng.normal(0, (2.5, 1.2)) - MARGIN
    posed = cv2.warpAffine(wide, affine, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    return photograph(posed.astype(np.float32), rng)


def _swell(size: float, rng: np.random.Generator) -> np.ndarray:
    """Smooth noise that spares the pupil."""
    knots = size * rng.standard_normal((4, 5), np.float32)
    return cv2.resize(knots, _X.shape[::-1], interpolation=cv2.INTER_CUBIC) * _OUTSIDE_PUPIL
