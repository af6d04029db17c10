"""A picture of an eye, and what segmentation and unwrapping make of it."""

from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from irisdesk.domain.geometry import Boundaries, Ellipse

STRIP_HEIGHT, STRIP_WIDTH = 64, 512


class Side(StrEnum):
    """The person's own left or right."""

    LEFT = "left"
    RIGHT = "right"
    UNKNOWN = "unknown"


class Light(StrEnum):
    INFRARED = "infrared"
    VISIBLE = "visible"


@dataclass(frozen=True, eq=False)
class EyeImage:
    pixels: np.ndarray
    """Upright 8-bit grey. Of a colour picture it is the red channel, which shows the most iris texture."""
    light: Light = Light.INFRARED
    side: Side = Side.UNKNOWN
    """Known only where the source states it, as an ISO record does."""


@dataclass(frozen=True, eq=False)
class Patch:
    """An 8-bit map over part of an image, at a resolution of its own, so that a large photo costs no more."""

    pixels: np.ndarray
    left: float = 0.0
    top: float = 0.0
    """`left` and `top` place the centre of the first pixel in the image."""
    step: float = 1.0
    """Image pixels per pixel of the patch."""

    @property
    def to_image(self) -> np.ndarray:
        return np.array([[self.step, 0, self.left], [0, self.step, self.top]])

    @property
    def from_image(self) -> np.ndarray:
        return np.array([[1, 0, -self.left], [0, 1, -self.top]]) / self.step

    def render(self, shape: tuple[int, ...]) -> np.ndarray:
        """The patch on the grid of an image of this shape, and 0 elsewhere."""
        return cv2.warpAffine(self.pixels, self.to_image, (shape[1], shape[0]))


@dataclass(frozen=True, eq=False)
class Segmentation:
    boundaries: Boundaries
    mask: Patch
    """Over 127 on the iris between the eyelids."""
    clutter: Patch
    """Over 127 on lashes and glare. It lies on the same grid as `mask`."""
    confidence: float = 1.0
    """From 0 to 1: how well the segmenter's evidence agrees with the boundaries."""
    residual: float = 0.0
    """The mean distance of outline points from the fitted boundaries, in iris radii."""

    @property
    def pupil(self) -> Ellipse:
        return self.boundaries.pupil

    @property
    def iris(self) -> Ellipse:
        return self.boundaries.iris

    def full_mask(self, shape: tuple[int, ...]) -> np.ndarray:
        """On the grid of the whole image: 255 between the boundaries and the eyelids, and 0 elsewhere."""
        mask = cv2.compare(self.mask.render(shape), 127, cv2.CMP_GT)  # type: ignore[call-overload]
        left, top, width, height = cv2.boundingRect(mask)
        x = np.arange(left, left + width, dtype=np.float32)
        y = np.arange(top, top + height, dtype=np.float32)[:, None]
        ring = (self.iris.reach(x, y) <= 1) & (self.pupil.reach(x, y) >= 1)
        mask[top : top + height, left : left + width] *= ring
        return mask


@dataclass(frozen=True, eq=False)
class Strip:
    """The iris unwrapped to 64×512. The top row touches the pupil; columns run clockwise from the right."""

    pixels: np.ndarray
    mask: np.ndarray
    """True where the iris is clear of lids, lashes and glare."""

    @property
    def equalized(self) -> np.ndarray:
        """The pixels with the clear iris's histogram spread over all greys, for showing."""
        counts = np.bincount(
            self.pixels[self.mask] if self.mask.any() else self.pixels.ravel(), minlength=256
        )
        return (255 * (counts.cumsum() - counts / 2) / counts.sum()).astype(np.uint8)[self.pixels]

    def mirrored(self) -> "Strip":
        """The strip of the same picture flipped left to right."""
        columns = (STRIP_WIDTH // 2 - np.arange(STRIP_WIDTH)) % STRIP_WIDTH
        return Strip(self.pixels.take(columns, axis=1), self.mask.take(columns, axis=1))
