"""Vary a segmented eye into the strips that the encoder will meet."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from irisdesk.domain.eye import Patch, Segmentation, Strip
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.clutter import find_clutter
from irisdesk.recognition.unwrap import ANGLES, DEPTHS, unwrap_along
from irisdesk.training.lids import narrowed
from irisdesk.training.overlays import draw_reflections

_NOISE = np.random.default_rng(0).standard_normal((1024, 1024), np.float32)
_LARGEST_RADIUS = 130
_NARROWED_SHARE, _REFLECTING_SHARE = 0.55, 0.25
_SLIP = 0.004
"""In iris radii. More than the segmenter really slips would cost the code its fine detail."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The square round one iris, and its segmentation there."""

    pixels: np.ndarray
    segmentation: Segmentation

    @classmethod
    def cut(cls, pixels: np.ndarray, segmentation: Segmentation) -> "Sample":
        iris = segmentation.iris
        reach = 1.15 * max(iris.rx, iris.ry)
        left, top = max(0, int(iris.x - reach)), max(0, int(iris.y - reach))
        square = pixels[top : int(iris.y + reach), left : int(iris.x + reach)].copy()
        sample = cls(square, _regridded(segmentation, Patch(square, left, top)))
        return sample.shrunk(_LARGEST_RADIUS / iris.r) if iris.r > _LARGEST_RADIUS else sample

    def shrunk(self, factor: float) -> "Sample":
        pixels = cv2.resize(self.pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        origin = 0.5 / factor - 0.5
        return Sample(pixels, _regridded(self.segmentation, Patch(pixels, origin, origin, 1 / factor)))


def _regridded(segmentation: Segmentation, grid: Patch) -> Segmentation:
    def move(patch: Patch) -> Patch:
        left, top = (grid.from_image @ (patch.left, patch.top, 1)).tolist()
        return Patch(patch.pixels, left, top, patch.step / grid.step)

    boundaries = segmentation.boundaries.transformed(grid.from_image)
    return Segmentation(boundaries, move(segmentation.mask), move(segmentation.clutter))


def draw_strip(sample: Sample, rng: np.random.Generator) -> Strip:
    """The strip as another camera, on another day and with slightly other circles, might give it."""
    radius = sample.segmentation.iris.r
    if radius > 60 and rng.random() < 0.25:
        sample = sample.shrunk(rng.uniform(38, 60) / radius)
    segmentation = sample.segmentation
    slip = _SLIP * segmentation.iris.r * rng.uniform(0.3, 1.7)
    boundaries = Boundaries(
        _nudge(segmentation.pupil, 0.7 * slip, rng), _nudge(segmentation.iris, 1.6 * slip, rng)
    )
    # A dilating iris does not stretch evenly, nor quite along its radii.
    depths = DEPTHS + rng.normal(0, 0.04) * np.sin(math.pi * DEPTHS)
    angles = (
        ANGLES
        + rng.uniform(-0.05, 0.05)
        + rng.normal(0, 0.008) * np.sin(2 * ANGLES + rng.uniform(0, math.tau))
    )
    points = boundaries.sheet(angles, depths)
    pixels, mask = sample.pixels, segmentation.mask
    if rng.random() < _NARROWED_SHARE:
        pixels, mask = narrowed(pixels, segmentation, rng)
    pixels = _photograph(pixels, segmentation.iris.r, rng)
    clutter = find_clutter(pixels, boundaries, mask)
    strip = unwrap_along(pixels, Segmentation(boundaries, mask, clutter), points)
    # A code that stays the same under a reflection cannot agree with a stranger's because of one.
    return draw_reflections(0.4, rng)(strip) if rng.random() < _REFLECTING_SHARE else strip


def add_noise(pixels: np.ndarray, deviation: float, rng: np.random.Generator) -> np.ndarray:
    height, width = pixels.shape
    top, left = rng.integers((len(_NOISE) - height, len(_NOISE) - width))
    return cv2.add(pixels, deviation * _NOISE[top : top + height, left : left + width], dtype=cv2.CV_8U)


def compress(pixels: np.ndarray, quality: int) -> np.ndarray:
    decoded = cv2.imdecode(
        cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_GRAYSCALE
    )
    assert decoded is not None
    return decoded


def _nudge(ellipse: Ellipse, slip: float, rng: np.random.Generator) -> Ellipse:
    dx, dy, growth = rng.normal(0, slip, 3).tolist()
    return ellipse.moved(dx, dy).resized(1 + growth / ellipse.r)


def _photograph(pixels: np.ndarray, radius: float, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.35:
        across, down = radius * rng.uniform(0.004, 0.026) * rng.uniform(0.6, 1.3, 2)
        pixels = cv2.GaussianBlur(pixels, (0, 0), across, sigmaY=down)
    if rng.random() < 0.5:
        pixels = cv2.convertScaleAbs(pixels, alpha=rng.uniform(0.3, 1.1), beta=rng.uniform(0, 30))
    if rng.random() < 0.5:
        pixels = add_noise(pixels, rng.uniform(0.3, 2.5), rng)
    return compress(pixels, int(rng.integers(45, 92))) if rng.random() < 0.2 else pixels
