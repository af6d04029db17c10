"""Vary a segmented eye into the strips that the encoder will meet."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, Patch, Segmentation, Strip
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.unwrap import ANGLES, DEPTHS, unwrap_along

_NOISE = np.random.default_rng(0).standard_normal((1024, 1024), np.float32)
_LARGEST_RADIUS = 130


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
    slip = 0.009 * segmentation.iris.r * rng.uniform(0.3, 1.7)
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
    strip = unwrap_along(_photograph(sample, rng), segmentation, boundaries.sheet(angles, depths))
    return _shade(strip, rng) if rng.random() < 0.45 else strip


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


def _photograph(sample: Sample, rng: np.random.Generator) -> np.ndarray:
    pixels, radius = sample.pixels, sample.segmentation.iris.r
    if rng.random() < 0.35:
        across, down = radius * rng.uniform(0.004, 0.026) * rng.uniform(0.6, 1.3, 2)
        pixels = cv2.GaussianBlur(pixels, (0, 0), across, sigmaY=down)
    if rng.random() < 0.5:
        pixels = cv2.convertScaleAbs(pixels, alpha=rng.uniform(0.3, 1.1), beta=rng.uniform(0, 30))
    if rng.random() < 0.5:
        pixels = add_noise(pixels, rng.uniform(0.3, 2.5), rng)
    return compress(pixels, int(rng.integers(45, 92))) if rng.random() < 0.2 else pixels


def _shade(strip: Strip, rng: np.random.Generator) -> Strip:
    """Lashes that the mask missed, and a lid that it did not."""
    lashes = np.zeros((STRIP_HEIGHT, STRIP_WIDTH), np.uint8)
    for column in rng.normal(0.75 * STRIP_WIDTH, rng.uniform(30, 100), rng.integers(45)):
        # A lash hangs straight down, so away from the top of the iris it crosses the strip aslant.
        lean = 0.45 * (column - 0.75 * STRIP_WIDTH) + rng.normal(0, 10)
        tip = int(column + lean), int(rng.integers(3 * STRIP_HEIGHT // 4))
        cv2.line(
            lashes, (int(column), STRIP_HEIGHT), tip, int(rng.integers(20, 110)), int(rng.integers(1, 4))
        )
    pixels = cv2.multiply(strip.pixels, 255 - cv2.blur(lashes, (3, 3)), scale=1 / 255)
    lid = np.zeros_like(lashes)
    for place, deepest in ((0.25, 45), (0.75, 110)):
        size = int(rng.integers(40, 130)), int(rng.integers(deepest))
        cv2.ellipse(lid, (int(place * STRIP_WIDTH), STRIP_HEIGHT), size, 0, 0, 360, 1, -1)
    return replace(strip, pixels=pixels, mask=strip.mask & (lid == 0))
