"""Look at part of a picture at another scale, without aliasing and at a cost that ignores the rest."""

import math

import cv2
import numpy as np

from irisdesk.domain.eye import Patch

_MARGIN = 4


def reduce(pixels: np.ndarray, x: float, y: float, reach: float, step: float) -> Patch:
    """What lies within `reach` of a point, halved until sampling it every `step` pixels skips none."""
    halvings = max(0, math.floor(math.log2(step) + 0.2))
    reach += _MARGIN << halvings
    height, width = pixels.shape
    left, top = min(max(int(x - reach), 0), width - 1), min(max(int(y - reach), 0), height - 1)
    part = pixels[top : max(int(y + reach), top + 1), left : max(int(x + reach), left + 1)]
    for _ in range(halvings):
        part = cv2.pyrDown(part)
    return Patch(part, left, top, 1 << halvings)


def window(pixels: np.ndarray, x: float, y: float, step: float, size: tuple[int, int]) -> Patch:
    """A width×height patch centred on a point. Beyond the picture, its edge repeats."""
    source = reduce(pixels, x, y, step * max(size) / 2, step)
    left, top = x - step * (size[0] - 1) / 2, y - step * (size[1] - 1) / 2
    to_source = source.from_image @ np.array([[step, 0, left], [0, step, top], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return Patch(
        cv2.warpAffine(source.pixels, to_source, size, None, flags, cv2.BORDER_REPLICATE), left, top, step
    )


def sample(patch: Patch, points: np.ndarray, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
    """A patch's values at a grid of image points, shaped rows×columns×2."""
    grid = cv2.transform(points.astype(np.float32, copy=False), patch.from_image)
    return cv2.remap(patch.pixels, grid, None, cv2.INTER_LINEAR, borderMode=border)


def standardize(pixels: np.ndarray) -> np.ndarray:
    """Zero mean and about unit contrast, so that exposure does not matter to a network."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(pixels))
    return (pixels.astype(np.float32) - mean) / (deviation + 2)
