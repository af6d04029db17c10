"""Eyes with known boundaries, for training the segmenter."""

from dataclasses import dataclass

import cv2
import numpy as np

from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.fitting import fit_circle, fit_ellipse
from irisdesk.training.sets import read_listed


@dataclass(frozen=True, eq=False)
class LabelledEye:
    pixels: np.ndarray
    boundaries: Boundaries
    mask: np.ndarray | None


def load_labelled(row: ManifestRow) -> LabelledEye | None:
    """None for a row with neither boundaries nor a mask that shows them."""
    mask = read_listed(row.mask).pixels if row.mask else None
    boundaries = row.boundaries or (None if mask is None else boundaries_of_mask(mask))
    return LabelledEye(read_listed(row.path).pixels, boundaries, mask) if boundaries else None


def boundaries_of_mask(mask: np.ndarray) -> Boundaries | None:
    """The pupil is the mask's largest hollow. The iris is the circle round it, since lids only cut it down."""
    solid = (mask > 127).astype(np.uint8)
    outline = _outline(solid)
    if not len(outline):
        return None
    hull = cv2.fillConvexPoly(np.zeros_like(solid), cv2.convexHull(outline), 1)
    hollows = cv2.morphologyEx(hull - solid, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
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


def _outline(solid: np.ndarray) -> np.ndarray:
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return np.concatenate([np.empty((0, 1, 2), np.int32), *contours])[:, 0]
