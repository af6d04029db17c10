"""Find the lashes and glare that lie on the iris."""

from dataclasses import replace

import cv2
import numpy as np

from irisdesk.domain.eye import Patch
from irisdesk.domain.geometry import Boundaries
from irisdesk.recognition.sampling import window

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_SATURATED = 250


def find_clutter(pixels: np.ndarray, boundaries: Boundaries, mask: Patch) -> Patch:
    height, width = mask.pixels.shape
    x, y = mask.to_image @ ((width - 1) / 2, (height - 1) / 2, 1)
    grey = window(pixels, x, y, mask.step, (width, height)).pixels
    visible = (mask.pixels > 127).view(np.uint8)
    on_grid = boundaries.transformed(mask.from_image)
    columns, rows = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    past_pupil = (on_grid.pupil.reach(columns, rows) - 1) * on_grid.pupil.r
    # A painted mask may reach over the pupil and the sclera, whose greys are not the iris's.
    core = cv2.erode(visible, _NEIGHBOURS, iterations=2).view(bool)
    core &= (past_pupil > 0) & (on_grid.iris.reach(columns, rows) < 1)
    if not core.any():
        return replace(mask, pixels=np.zeros_like(visible))
    low, middle, high = grey_levels(grey[core], (0.25, 0.5, 0.75))
    spread = max(high - low, 0.12 * middle, 4)

    glare = cv2.dilate((grey > min(middle + 3.5 * spread, _SATURATED)).view(np.uint8), _NEIGHBOURS)

    # Crypts are dark too, so only dark streaks that reach a lid count as lashes.
    dark = (grey < min(middle - 2 * spread, 0.7 * middle)).view(np.uint8)
    dark[past_pupil < 3] = 0
    count, labels = cv2.connectedComponents(dark)
    reaches_lid = np.bincount(labels[visible == 0], minlength=count) > 0
    reaches_lid[0] = False
    return replace(
        mask, pixels=((glare > 0) | reaches_lid[np.asarray(labels, np.intp)]) * visible * np.uint8(255)
    )


def grey_levels(greys: np.ndarray, shares: tuple[float, ...]) -> list[int]:
    """Quantiles of 8-bit values, which a histogram gives far sooner than a sort."""
    return np.searchsorted(np.bincount(greys).cumsum(), np.multiply(shares, len(greys))).tolist()
