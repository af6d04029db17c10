"""Eyes with known boundaries, for training the segmenter."""

from dataclasses import dataclass

import cv2
import numpy as np

from irisdesk.domain.eye import Light
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.fitting import fit_circle, fit_ellipse
from irisdesk.recognition.segmenter import NetworkSegmenter
from irisdesk.training.sets import read_listed


@dataclass(frozen=True, eq=False)
class LabelledEye:
    pixels: np.ndarray
    boundaries: Boundaries
    mask: np.ndarray | None


def load_labelled(row: ManifestRow, masker: NetworkSegmenter | None) -> list[LabelledEye]:
    """No eye for a row with neither boundaries nor a mask that shows them, and one for each channel of colour.

    `masker` labels the lids of a colour picture that has only circles, as infrared ones do not teach those.
    """
    mask = read_listed(row.mask).pixels if row.mask else None
    boundaries = row.boundaries or (None if mask is None else boundaries_of_mask(mask))
    if not boundaries:
        return []
    image = read_listed(row.path)
    if image.light is not Light.VISIBLE:
        return [LabelledEye(image.pixels, boundaries, mask)]
    if mask is None and masker:
        mask = _model_labelled_mask(image.pixels, boundaries, masker)
    colour = cv2.imdecode(np.fromfile(row.path, np.uint8), cv2.IMREAD_COLOR)
    channels = [image.pixels] if colour is None else cv2.split(colour)  # an ISO record gives only its red
    return [LabelledEye(pixels, boundaries, mask) for pixels in channels]


def _model_labelled_mask(
    pixels: np.ndarray, boundaries: Boundaries, masker: NetworkSegmenter
) -> np.ndarray | None:
    """A model takes the shaded top of a dark iris for lid, so its mask grows over what is no brighter."""
    found = masker.mask_within(pixels, boundaries).full_mask(pixels.shape) > 0
    if not found.any():
        return None
    rows, columns = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    disc = boundaries.iris.reach(columns, rows) <= 1
    dark = (disc & (cv2.medianBlur(pixels, 5) <= np.median(pixels[found]))).astype(np.uint8)
    side = 1 + int(boundaries.iris.r / 4)  # wider than a lash line
    dark = cv2.morphologyEx(dark, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    return 255 * _hull(np.maximum(dark, found)) * (boundaries.pupil.reach(columns, rows) >= 1)


def boundaries_of_mask(mask: np.ndarray) -> Boundaries | None:
    """The pupil is the mask's largest hollow. The iris is the circle round it, since lids only cut it down."""
    solid = (mask > 127).astype(np.uint8)
    outline = _outline(solid)
    if not len(outline):
        return None
    hollows = cv2.morphologyEx(_hull(solid) - solid, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(hollows)
    if count < 2:
        return None
    hollow = (labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).astype(np.uint8)
    beside_pupil = cv2.dilate(hollow, np.ones((3, 3), np.uint8))[outline[:, 1], outline[:, 0]] > 0
    pupil = fit_ellipse(outline[beside_pupil].astype(float), stiffness=0.02)
    (x, y), r = cv2.minEnclosingCircle(outline)
    iris = fit_circle(outline[Ellipse.circle(x, y, r).reach(*outline.T) > 0.96].astype(float))
    if not pupil or not iris:
        return None
    # Outline pixels lie half a pixel inside the mask.
    boundaries = Boundaries(pupil.resized(1 - 0.5 / pupil.r), iris.resized(1 + 0.5 / iris.r))
    return boundaries if boundaries.nested else None


def _hull(solid: np.ndarray) -> np.ndarray:
    return cv2.fillConvexPoly(np.zeros_like(solid), cv2.convexHull(_outline(solid)), 1)


def _outline(solid: np.ndarray) -> np.ndarray:
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return np.concatenate([np.empty((0, 1, 2), np.int32), *contours])[:, 0]
