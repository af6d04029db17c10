"""The paper's classical segmenter: filtering, sub-sampling, Canny edges and a circular Hough transform.

It finds the pupil first, and then the iris around it. Every radius is a share of the picture or of the pupil.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from irisdesk.domain.eye import EyeImage, Patch
from irisdesk.domain.geometry import Boundaries, Ellipse

_RADIUS_STEP = 1.05
_LEAST_RADIUS = 3
"""In sub-sampled pixels. A smaller ring is too coarse to tell from a corner."""
_AROUND = np.linspace(0, math.tau, 32, endpoint=False)
# Lids hide the top and the bottom of the iris, so only its sides are evidence.
_SIDES = np.radians([np.linspace(-25, 40, 14), np.linspace(140, 205, 14)])


@dataclass(frozen=True)
class HoughSettings:
    working_size: int = 150
    """The side of a square with the sub-sampled picture's area."""
    pupil_sigma: float = 1.0
    iris_sigma: float = 1.5
    """Canny's smoothing, in sub-sampled pixels."""
    pupil_threshold: float = 0.5
    iris_threshold: float = 0.04
    """Canny's upper threshold on the gradient of the logarithm of brightness. The lower one is half of it."""
    smallest_pupil: float = 0.03
    largest_pupil: float = 0.3
    """Radii as shares of the working size."""
    least_dilation: float = 0.18
    most_dilation: float = 0.75
    """The pupil's radius over the iris's."""
    most_offset: float = 0.12
    """How far apart the two centres may lie, in iris radii."""


@dataclass(frozen=True, eq=False)
class CircleSearch:
    edges: Patch
    """The Canny edges that voted."""
    accumulator: Patch
    """The most votes that a circle of any radius got at each centre."""
    candidates: tuple[Ellipse, ...]
    """The best circle of each radius, the most convincing first."""


@dataclass(frozen=True, eq=False)
class HoughStages:
    filtered: Patch
    pupil: CircleSearch
    iris: CircleSearch | None
    boundaries: Boundaries | None


DEFAULT_SETTINGS = HoughSettings()


def paper_filter(pixels: np.ndarray) -> np.ndarray:
    """Median, Gaussian and bilateral filtering, in that order."""
    return cv2.bilateralFilter(cv2.GaussianBlur(cv2.medianBlur(pixels, 5), (3, 3), 0), 5, 25, 3)


def find_boundaries(image: EyeImage, settings: HoughSettings = DEFAULT_SETTINGS) -> Boundaries | None:
    return find_stages(image, settings).boundaries


def find_stages(image: EyeImage, settings: HoughSettings = DEFAULT_SETTINGS) -> HoughStages:
    step = math.sqrt(image.pixels.size) / settings.working_size
    if min(image.pixels.shape) < 8 * step:  # a sliver of a picture would shrink to nothing
        step = min(image.pixels.shape) / 8
    filtered = _patch(paper_filter(_shrunk(image.pixels, step / 2)), step / 2)
    # An opening removes the lamp's catchlights, whose outlines are circles too.
    catchlight = cv2.getStructuringElement(cv2.MORPH_RECT, (settings.working_size // 50 * 2 + 1,) * 2)
    small = cv2.morphologyEx(_shrunk(filtered.pixels, 2), cv2.MORPH_OPEN, catchlight)
    # The logarithm makes the thresholds independent of the exposure.
    picture = np.log(small.astype(np.float32) + 0.25 * float(small.mean()) + 1)

    pupil = _search_pupil(picture, step, settings)
    if not pupil.candidates:
        return HoughStages(filtered, pupil, None, None)
    centre = pupil.candidates[0].transformed(pupil.edges.from_image)
    iris = _search_iris(picture, step, centre, settings)
    nested = (Boundaries(pupil.candidates[0], circle) for circle in iris.candidates)
    return HoughStages(filtered, pupil, iris, next((found for found in nested if found.nested), None))


def _search_pupil(picture: np.ndarray, step: float, settings: HoughSettings) -> CircleSearch:
    edges = _canny(picture, settings.pupil_sigma, settings.pupil_threshold)
    size = settings.working_size
    radii = _radii(settings.smallest_pupil * size, settings.largest_pupil * size)
    votes = _vote(edges, radii)
    circles = _peaks(votes, radii)

    # Lashes and brows gather votes too, but only a pupil is darker than its surroundings all the way round.
    inside, outside = (_sample(picture, circles, _AROUND, 1, beyond) for beyond in (-2, 2))
    core = _sample(picture, circles, _AROUND, 0.5, 0).mean(axis=1)
    contrast = np.sort(outside - np.maximum(inside, core[:, None]), axis=1)[:, : 3 * len(_AROUND) // 4]
    return _ranked(edges, votes, circles, contrast.mean(axis=1) * circles[:, 2] ** 0.25, step)


def _search_iris(picture: np.ndarray, step: float, pupil: Ellipse, settings: HoughSettings) -> CircleSearch:
    largest = min(pupil.r / settings.least_dilation, 0.6 * max(picture.shape))
    radii = _radii(max(pupil.r / settings.most_dilation, pupil.r + 4), largest)
    edges = _canny(picture, settings.iris_sigma, settings.iris_threshold)

    # Keep the edges beside the pupil that get brighter away from it.
    rows, columns = np.nonzero(edges)
    smooth = cv2.GaussianBlur(picture, (0, 0), settings.iris_sigma)
    slope_x, slope_y = (cv2.Sobel(smooth, cv2.CV_32F, dx, 1 - dx)[rows, columns] for dx in (1, 0))
    x, y = columns - pupil.x, rows - pupil.y
    distance = np.hypot(x, y)
    outward = slope_x * x + slope_y * y > 0.9 * np.hypot(slope_x, slope_y) * distance
    beside = (y > -0.6 * distance) & (y < 0.75 * distance)
    edges[rows, columns] = outward & beside & (distance > pupil.r + 3) & (distance < 1.2 * largest)

    votes = _vote(edges, radii)
    all_y, all_x = np.ogrid[: picture.shape[0], : picture.shape[1]]
    # The sides say little about the height of the centre, so it is held nearer to the pupil's.
    offset = np.hypot(all_x - pupil.x, 2 * (all_y - pupil.y)).astype(np.float32)
    allowed = (settings.most_offset * radii[:, None, None] + 1).astype(np.float32)
    circles = _peaks(votes * np.clip(1 - np.square(offset / allowed) / 2, 0, 1) * (offset < allowed), radii)

    inside, outside = (_sample(picture, circles, _SIDES.ravel(), 1, beyond) for beyond in (-2.5, 2.5))
    contrast = np.median((outside - inside).reshape(len(circles), *_SIDES.shape), axis=2)
    return _ranked(edges, votes, circles, np.sqrt(np.maximum(contrast, 0)).sum(axis=1) ** 2, step)


def _canny(picture: np.ndarray, sigma: float, threshold: float) -> np.ndarray:
    from skimage.feature import canny  # slow to import, and off the ordinary path

    return canny(picture, sigma, threshold / 2, threshold, mode="nearest")


def _radii(smallest: float, largest: float) -> np.ndarray:
    smallest = max(smallest, _LEAST_RADIUS)
    count = max(1, math.ceil(math.log(max(largest / smallest, 1), _RADIUS_STEP)) + 1)
    return np.unique(np.rint(smallest * _RADIUS_STEP ** np.arange(count)).astype(int))


def _vote(edges: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """For each radius and centre, about the share of that circle that lies on edges."""
    from skimage.transform import hough_circle

    # Real outlines are not quite round, so neighbouring centres pool their votes.
    return np.stack(
        [cv2.GaussianBlur(votes, (3, 3), 0) for votes in hough_circle(edges, radii).astype(np.float32)]
    )


def _peaks(votes: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """A row of x, y, radius and votes for the best centre of each radius."""
    flat = votes.reshape(len(radii), -1)
    y, x = np.unravel_index(flat.argmax(axis=1), votes.shape[1:])
    return np.column_stack([x, y, radii, flat.max(axis=1)])


def _sample(
    picture: np.ndarray, circles: np.ndarray, angles: np.ndarray, share: float, beyond: float
) -> np.ndarray:
    """For each circle, the picture at these angles, `beyond` pixels outside a share of its radius."""
    radii = share * circles[:, 2:3] + beyond
    x, y = circles[:, 0:1] + radii * np.cos(angles), circles[:, 1:2] + radii * np.sin(angles)
    return cv2.remap(
        picture, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _ranked(
    edges: np.ndarray, votes: np.ndarray, circles: np.ndarray, contrast: np.ndarray, step: float
) -> CircleSearch:
    evidence = circles[:, 3] * contrast
    found = [Ellipse.circle(*circles[i, :3].tolist()) for i in np.argsort(-evidence)[:5] if evidence[i] > 0]
    found[:1] = [_refined(circle, edges) for circle in found[:1]]
    shown = _patch(edges.astype(np.uint8) * 255, step)
    best = votes.max(axis=0)
    accumulator = _patch((255 * best / max(best.max(), 1e-6)).astype(np.uint8), step)
    placed = (Ellipse.circle(shown.left + step * c.x, shown.top + step * c.y, step * c.r) for c in found)
    return CircleSearch(shown, accumulator, tuple(placed))


def _refined(circle: Ellipse, edges: np.ndarray) -> Ellipse:
    """Move a circle from the accumulator's grid to the least-squares fit of the edges that voted for it."""
    rows, columns = np.nonzero(edges)
    x, y = columns - circle.x, rows - circle.y
    distance = np.hypot(x, y)
    near = np.abs(distance - circle.r) < 1.5 + 0.06 * circle.r
    design = np.column_stack([x[near], y[near], distance[near]]) / distance[near, None]
    # The ridge holds still whatever a short arc leaves undecided.
    change = np.linalg.solve(design.T @ design + 2 * np.eye(3), design.T @ (distance[near] - circle.r))
    return Ellipse.circle(*(change + np.array([circle.x, circle.y, circle.r])).tolist())


def _shrunk(pixels: np.ndarray, step: float) -> np.ndarray:
    interpolation = cv2.INTER_AREA if step > 1 else cv2.INTER_LINEAR
    return cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=interpolation)


def _patch(pixels: np.ndarray, step: float) -> Patch:
    return Patch(pixels, (step - 1) / 2, (step - 1) / 2, step)
