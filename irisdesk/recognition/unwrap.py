"""Daugman's rubber sheet: between the iris in an image and its strip."""

import math

import cv2
import numpy as np

from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, EyeImage, Segmentation, Strip
from irisdesk.domain.geometry import Boundaries
from irisdesk.recognition.sampling import reduce, sample

ANGLES = np.arange(STRIP_WIDTH) * (math.tau / STRIP_WIDTH)
DEPTHS = (np.arange(STRIP_HEIGHT) + 0.5) / STRIP_HEIGHT
# The mask fades out at both boundaries, so the strip's edge rows take it from a little further in.
_MASK_ROWS = np.clip(np.arange(STRIP_HEIGHT), 4, STRIP_HEIGHT - 6)
_FINEST_RADIUS = 100


def unwrap(image: EyeImage, segmentation: Segmentation) -> Strip:
    return unwrap_along(image.pixels, segmentation, segmentation.boundaries.sheet(ANGLES, DEPTHS))


def unwrap_along(pixels: np.ndarray, segmentation: Segmentation, points: np.ndarray) -> Strip:
    iris = segmentation.iris
    source = reduce(pixels, iris.x, iris.y, 1.2 * max(iris.rx, iris.ry), iris.r / _FINEST_RADIUS)
    height, width = pixels.shape
    in_frame = cv2.inRange(points, (0, 0), (width - 1, height - 1)) > 0
    between_lids = sample(segmentation.mask, points)[_MASK_ROWS] > 127
    clear = sample(segmentation.clutter, points) <= 127
    return Strip(sample(source, points, cv2.BORDER_REPLICATE), in_frame & between_lids & clear)


def to_image(boundaries: Boundaries, column: float, row: float) -> tuple[float, float]:
    angle, depth = column * math.tau / STRIP_WIDTH, (row + 0.5) / STRIP_HEIGHT
    x, y = boundaries.sheet(np.array([angle]), np.array([depth]))[0, 0].tolist()
    return x, y


def to_strip(boundaries: Boundaries, x: float, y: float) -> tuple[float, float] | None:
    """The column and row that show an image point, or None where it is not on the iris."""
    if boundaries.pupil.reach(x, y) < 1 or boundaries.iris.reach(x, y) > 1:
        return None
    distances = np.square(boundaries.sheet(ANGLES, DEPTHS) - (x, y)).sum(axis=2)
    row, column = divmod(int(distances.argmin()), STRIP_WIDTH)
    return float(column), float(row)
