"""Find eyes with the segmentation network: one pass over the frame, then one over each eye."""

import math
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from irisdesk.domain.eye import Patch, Segmentation
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.clutter import find_clutter
from irisdesk.recognition.fitting import fit_ellipse, mean_distance
from irisdesk.recognition.network import Network
from irisdesk.recognition.sampling import reduce, standardize, window

FILE_NAME = "segmenter.onnx"
SIZE = (160, 128)
INPUT_SHAPE = (1, SIZE[1], SIZE[0])
CROP_RADIUS = 48
"""The iris radius, in the network's pixels, of the pass over one eye."""
MAPS = ("pupil", "iris", "visible")
MIN_CONFIDENCE = 0.6
"""Below this, what was found is not taken for an eye."""

_ZOOMS = (1, 2.6, 6)
_MAX_PASSES = 3
_MAX_CANDIDATES = 6
_PLAIN_RADIUS = 9
_CONVINCING = 0.8
_OPEN_AREA = 0.1 * math.pi * CROP_RADIUS**2
_STIFFNESS = 0.01
_RAYS = np.linspace(0, math.tau, 64, endpoint=False)
_RAY_DIRECTIONS = np.stack([np.cos(_RAYS), np.sin(_RAYS)], axis=1).astype(np.float32)
_RAY_REACHES = np.linspace(0.4, 1.8, 29, dtype=np.float32)


class _View:
    """The network's logits over one window of an image."""

    def __init__(self, network: Network, pixels: np.ndarray, x: float, y: float, step: float) -> None:
        self.crop = window(pixels, x, y, step, SIZE)
        self.logits = dict(zip(MAPS, network.run(standardize(self.crop.pixels)[None]), strict=True))
        self._to_image = self.crop.to_image @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])

    def map(self, name: str) -> Patch:
        chance = 127.5 + 127.5 * np.tanh(cv2.resize(self.logits[name], SIZE) / 2)
        return Patch(cv2.convertScaleAbs(chance), self.crop.left, self.crop.top, self.crop.step)

    def discs(self, name: str) -> list[tuple[float, Ellipse]]:
        """A circle for each blob of a map, on the map's grid, with the weight of its evidence."""
        logits = self.logits[name]
        count, labels, stats, centres = cv2.connectedComponentsWithStats((logits > 0).view(np.uint8))
        evidence = np.bincount(labels.ravel(), np.minimum(logits, 4).ravel())
        circles = np.column_stack([centres, np.sqrt(stats[:, cv2.CC_STAT_AREA] / math.pi)]).tolist()
        return [(evidence[i], Ellipse.circle(*circles[i])) for i in range(1, count)]

    def to_image(self, ellipse: Ellipse) -> Ellipse:
        return ellipse.transformed(self._to_image)

    def boundary(self, name: str) -> tuple[Ellipse, float] | None:
        """The outline of a map's main blob, and the mean distance of its points from it, in image pixels."""
        discs = self.discs(name)
        if not discs:
            return None
        points = _outline(self.logits[name], max(discs, key=lambda disc: disc[0])[1])
        points = points @ self._to_image[:, :2] + self._to_image[:, 2]
        ellipse = fit_ellipse(points, _STIFFNESS)
        return (ellipse, mean_distance(ellipse, points)) if ellipse else None

    def certainty(self, name: str) -> float:
        """1 for a crisp blob, and less the more of it the network is unsure of."""
        chance = 0.5 + 0.5 * np.tanh(self.logits[name] / 2)
        return float((chance * chance).sum() / (chance.sum() + 1e-3))


class NetworkSegmenter:
    def __init__(self, models: Path) -> None:
        self._network = Network(models / FILE_NAME, INPUT_SHAPE, (len(MAPS), SIZE[1] // 2, SIZE[0] // 2))

    def find_eyes(self, pixels: np.ndarray) -> list[Segmentation]:
        """The eyes in a picture, surest first. It looks closer until it has found an open one."""
        eyes: list[Segmentation] = []
        for zoom in _ZOOMS:
            step = _fitting_step(pixels) / zoom
            if zoom > 1 and step < 1.2:
                break
            for guess in self._candidates(pixels, step):
                if not _overlaps(guess, filter(_convincing, eyes)) and (eye := self._close_in(pixels, guess)):
                    eyes = _distinct([*eyes, eye])
            convincing = list(filter(_convincing, eyes))
            if len(convincing) > 1:
                return convincing
            # An eye that only just shows at this distance may have a twin that does not.
            if convincing and convincing[0].iris.r > _PLAIN_RADIUS * step:
                break
        return [eye for eye in eyes if eye.confidence >= MIN_CONFIDENCE] or eyes[:1]

    def mask_within(
        self, pixels: np.ndarray, boundaries: Boundaries, mask: Patch | None = None
    ) -> Segmentation:
        """The segmentation for boundaries that come from elsewhere, with their own mask if they have one."""
        mask = mask or self._view_of(pixels, boundaries.iris).map("visible")
        return Segmentation(boundaries, mask, find_clutter(pixels, boundaries, mask))

    def maps(self, pixels: np.ndarray, iris: Ellipse | None) -> dict[str, Patch]:
        height, width = pixels.shape
        whole = Ellipse.circle((width - 1) / 2, (height - 1) / 2, _fitting_step(pixels) * CROP_RADIUS)
        view = self._view_of(pixels, iris or whole)
        return {name: view.map(name) for name in MAPS}

    def _view_of(self, pixels: np.ndarray, iris: Ellipse) -> _View:
        return _View(self._network, pixels, iris.x, iris.y, iris.r / CROP_RADIUS)

    def _candidates(self, pixels: np.ndarray, step: float) -> list[Ellipse]:
        height, width = pixels.shape
        frame = reduce(pixels, width / 2, height / 2, max(width, height), step)
        found: list[tuple[float, Ellipse]] = []
        for y in _tile_centres(height, SIZE[1] * step):
            for x in _tile_centres(width, SIZE[0] * step):
                view = _View(self._network, frame.pixels, x / frame.step, y / frame.step, step / frame.step)
                found += [(weight, view.to_image(disc)) for weight, disc in view.discs("iris")]
        found.sort(key=lambda candidate: -candidate[0])
        strong = [disc for weight, disc in found[:_MAX_CANDIDATES] if weight > 0.15 * found[0][0]]
        return [disc.transformed(frame.to_image) for disc in strong]

    def _close_in(self, pixels: np.ndarray, guess: Ellipse) -> Segmentation | None:
        for _ in range(_MAX_PASSES):
            view = self._view_of(pixels, guess)
            fitted = view.boundary("iris")
            if not fitted:
                return None
            iris, iris_error = fitted
            settled = guess.reach(iris.x, iris.y) < 0.15 and abs(math.log(iris.r / guess.r)) < 0.1
            guess = iris
            if settled:
                break
        # Behind a shut lid there is no pupil to find, and the eye should still be reported as closed.
        pupil, pupil_error = view.boundary("pupil") or (iris.resized(0.4), 0.1 * iris.r)
        boundaries, mask = Boundaries(pupil, iris), view.map("visible")
        residual = (iris_error + pupil_error) / (2 * iris.r)
        return Segmentation(
            boundaries, mask, find_clutter(pixels, boundaries, mask), view.certainty("iris"), residual
        )


def _fitting_step(pixels: np.ndarray) -> float:
    """The step at which one window holds the whole picture."""
    return max(pixels.shape[1] / SIZE[0], pixels.shape[0] / SIZE[1])


def _tile_centres(length: int, tile: float) -> np.ndarray:
    spare = max(0.0, length - tile)
    count = 1 + math.ceil(spare / (0.8 * tile) - 1e-6)
    return (length - 1) / 2 + np.linspace(-spare / 2, spare / 2, count)


def _convincing(eye: Segmentation) -> bool:
    """Any crease or shadow may pass for a shut eye, so only an open one convinces."""
    return eye.confidence >= _CONVINCING and int(np.count_nonzero(eye.mask.pixels > 127)) > _OPEN_AREA


def _distinct(eyes: list[Segmentation]) -> list[Segmentation]:
    """Surest first, without those that overlap a surer one."""
    kept: list[Segmentation] = []
    for eye in sorted(eyes, key=lambda eye: (not _convincing(eye), -eye.confidence)):
        if not _overlaps(eye.iris, kept):
            kept.append(eye)
    return kept


def _overlaps(iris: Ellipse, eyes: Iterable[Segmentation]) -> bool:
    return any(math.hypot(iris.x - eye.iris.x, iris.y - eye.iris.y) < iris.r + eye.iris.r for eye in eyes)


def _outline(logits: np.ndarray, disc: Ellipse) -> np.ndarray:
    """Where rays from a blob's centre first leave it, to a fraction of a pixel."""
    centre = np.array([disc.x, disc.y], np.float32)
    rays = centre + _RAY_DIRECTIONS[:, None] * (disc.r * _RAY_REACHES)[:, None]
    values = cv2.remap(logits, rays, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    leaving = (values[:, :-1] > 0) & (values[:, 1:] <= 0)
    ray = np.flatnonzero(leaving.any(axis=1))
    last = leaving[ray].argmax(axis=1)
    inside, outside = values[ray, last], values[ray, last + 1]
    share = (inside / (inside - outside))[:, None]
    return (rays[ray, last] * (1 - share) + rays[ray, last + 1] * share).astype(float)
