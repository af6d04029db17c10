"""Draw a segmentation into a picture, for thumbnails and for files."""

import math

import cv2
import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import Patch, Segmentation
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.quality import Problem
from irisdesk.recognition.sampling import window

THUMBNAIL_SIZE = (208, 156)
_LARGEST_SIDE = 1280
_PUPIL, _IRIS, _MASKED = (77, 201, 255), (208, 219, 61), (129, 107, 255)
_OUTLINE = np.linspace(0, math.tau, 72)
_SUBPIXEL_BITS = 4


def found_eye(analysis: Analysis) -> Segmentation | None:
    """The segmentation, unless it is only the segmenter's guess at a picture with no eye."""
    return None if analysis.quality.problem is Problem.NO_EYE else analysis.segmentation


def thumbnail(analysis: Analysis) -> bytes:
    """A small JPEG with the circles. Of a picture that is much wider than the eye, it shows only the eye."""
    height, width = analysis.image.pixels.shape
    x, y, step = (width - 1) / 2, (height - 1) / 2, min(width / THUMBNAIL_SIZE[0], height / THUMBNAIL_SIZE[1])
    if found := found_eye(analysis):
        step = min(step, 6.5 * found.iris.r / THUMBNAIL_SIZE[0])
        spare_x, spare_y = (width - step * THUMBNAIL_SIZE[0]) / 2, (height - step * THUMBNAIL_SIZE[1]) / 2
        x += min(max(found.iris.x - x, -spare_x), spare_x)
        y += min(max(found.iris.y - y, -spare_y), spare_y)
    picture = _drawn(window(analysis.image.pixels, x, y, step, THUMBNAIL_SIZE), analysis.segmentation)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()


def annotated(analysis: Analysis) -> np.ndarray:
    """The whole picture in BGR with circles and mask, above its equalized strip."""
    height, width = analysis.image.pixels.shape
    step = max(1.0, max(width, height) / _LARGEST_SIDE)
    size = (math.ceil(width / step), math.ceil(height / step))
    whole = window(analysis.image.pixels, (width - 1) / 2, (height - 1) / 2, step, size)
    picture = _drawn(whole, analysis.segmentation)
    if analysis.strip is None:
        return picture
    strip = _tinted(analysis.strip.equalized, ~analysis.strip.mask)
    return np.vstack([picture, cv2.resize(strip, (size[0], math.ceil(size[0] / 8)))])


def _drawn(view: Patch, segmentation: Segmentation | None) -> np.ndarray:
    if segmentation is None:
        return cv2.cvtColor(view.pixels, cv2.COLOR_GRAY2BGR)
    boundaries = segmentation.boundaries.transformed(view.from_image)
    mask, clutter = (_on_grid(view, patch) > 127 for patch in (segmentation.mask, segmentation.clutter))
    outlines = _outlines(boundaries)
    ring = cv2.fillPoly(np.zeros_like(view.pixels), outlines, 1, cv2.LINE_8, _SUBPIXEL_BITS)
    picture = _tinted(view.pixels, (ring > 0) & (clutter | ~mask))
    for outline, colour in zip(outlines, (_PUPIL, _IRIS), strict=True):
        cv2.polylines(picture, [outline], True, colour, 1 + len(picture) // 400, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture


def _outlines(boundaries: Boundaries) -> list[np.ndarray]:
    ellipses = (boundaries.pupil, boundaries.iris)
    return [np.rint(ellipse.points(_OUTLINE) * 2**_SUBPIXEL_BITS).astype(np.int32) for ellipse in ellipses]


def _on_grid(view: Patch, patch: Patch) -> np.ndarray:
    left, top = view.from_image @ (patch.left, patch.top, 1)
    return Patch(patch.pixels, left, top, patch.step / view.step).render(view.pixels.shape)


def _tinted(grey: np.ndarray, where: np.ndarray) -> np.ndarray:
    picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    picture[where] = 0.65 * picture[where] + 0.35 * np.array(_MASKED)
    return picture
