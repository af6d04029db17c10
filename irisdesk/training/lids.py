"""Narrow an eye: draw its lids closer, with their shadow, and hang lashes from the upper one."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from irisdesk.domain.eye import Patch, Segmentation

_VEILS = 400
_RADIUS, _SIDE = 96, 320
"""A veil is drawn for an iris of this radius, on a square of this side."""
_LID_ROW = 100
_ALONG = np.linspace(0, 1, 7)


def narrowed(
    pixels: np.ndarray, segmentation: Segmentation, rng: np.random.Generator
) -> tuple[np.ndarray, Patch]:
    """The picture, and its mask of the iris between the lids."""
    iris, mask = segmentation.iris, segmentation.mask
    veil, opening = _veil(int(rng.integers(_VEILS)))
    turn = cv2.getRotationMatrix2D((_SIDE / 2, _LID_ROW), rng.normal(0, 8), iris.r / _RADIUS)
    lid = iris.x + rng.normal(0, 0.15) * iris.r, iris.y - rng.uniform(0.15, 0.9) * iris.r
    turn[:, 2] += np.subtract(lid, (_SIDE / 2, _LID_ROW))
    light = cv2.warpAffine(veil, turn, pixels.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    on_mask = mask.from_image @ np.vstack([turn, (0, 0, 1)])
    between = cv2.warpAffine(opening, on_mask, mask.pixels.shape[::-1])
    return cv2.multiply(pixels, light, scale=1 / 255), replace(mask, pixels=cv2.min(mask.pixels, between))


@cache
def _veil(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The light that gets past an upper lid and its lashes, and what lies between the lids."""
    rng = np.random.default_rng(seed)
    rows, across = np.arange(_SIDE)[:, None], (np.arange(_SIDE) - _SIDE / 2) / _RADIUS
    upper = _LID_ROW + rng.uniform(0.05, 0.3) * _RADIUS * across**2
    lower = _LID_ROW + (rng.uniform(1.2, 2.4) - rng.uniform(0.05, 0.2) * across**2) * _RADIUS
    shadow = rng.uniform(0.1, 0.7) * np.exp(-np.maximum(rows - upper, 0) / rng.uniform(4, 35))
    lashes = cv2.GaussianBlur(_lashes(upper, rng), (0, 0), rng.uniform(0.5, 1.5))
    veil = (1 - shadow) * (255 - rng.uniform(0.25, 0.75) * lashes)
    return veil.astype(np.uint8), ((rows > upper) & (rows < lower)) * np.uint8(255)


def _lashes(lid: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Tapered, curved hairs that fan out from the lid and cling in tufts."""
    ink = np.zeros((_SIDE, _SIDE), np.uint8)
    reach, lean, fan = rng.uniform(0.2, 1.4) * _RADIUS, rng.normal(0, 0.3), rng.uniform(0, 0.6)
    boldness = rng.uniform(0.1, 1.3)
    for column in rng.integers(_SIDE, size=rng.integers(10, 60)):
        length = reach * rng.uniform(0.4, 1.1)
        slant = lean + fan * (column - _SIDE / 2) / _RADIUS + rng.normal(0, 0.15)
        bend = rng.normal(0, 0.12) * length * _ALONG * (1 - _ALONG)
        for offset in rng.normal(0, 5, rng.integers(1, 4)):
            x = column + offset * (1 - 0.8 * _ALONG) + slant * length * _ALONG + bend
            y = lid[column] + length * _ALONG * rng.uniform(0.7, 1)
            half_width = boldness * rng.uniform(0.3, 1) * (1 - _ALONG**2)
            outline = np.column_stack([np.r_[x - half_width, (x + half_width)[::-1]], np.r_[y, y[::-1]]])
            cv2.fillPoly(ink, [(16 * outline).astype(np.int32)], int(rng.integers(150, 256)), cv2.LINE_AA, 4)
    return ink
