"""What each gesture of the editor does to the boundaries and the mask. The pupil stays inside the iris."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import cv2
import numpy as np

from irisdesk.domain.eye import EyeImage, Patch
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.recognition.sampling import sample

Part = Literal["pupil", "iris"]
Point = tuple[float, float]

_LEAST_RADIUS = 2.0
_LEAST_ROUNDNESS = 0.3
_CANVAS_SIDE, _CANVAS_REACH = 384, 1.5
"""The painted mask's size in pixels, and how many iris radii it spans each way."""


@dataclass(frozen=True, eq=False)
class Edit:
    boundaries: Boundaries
    mask: Patch | None = None
    """The painted eyelid mask. Until there is one, the segmenter's follows the boundaries."""

    @classmethod
    def first_guess(cls, image: EyeImage) -> Self:
        """Circles to start from where no eye was found."""
        height, width = image.pixels.shape
        iris = Ellipse.circle(width / 2, height / 2, min(width, height) / 4)
        return cls(Boundaries(iris.resized(0.4), iris))

    def ellipse(self, part: Part) -> Ellipse:
        return getattr(self.boundaries, part)

    def moved(self, part: Part, dx: float, dy: float, image: EyeImage) -> Self:
        """Once the two boundaries touch, one carries the other along."""
        ellipse, (height, width) = self.ellipse(part), image.pixels.shape
        dx = min(max(dx, min(-ellipse.x, 0)), max(width - ellipse.x, 0))
        dy = min(max(dy, min(-ellipse.y, 0)), max(height - ellipse.y, 0))
        alone = self.reshaped(part, ellipse.moved(dx, dy), image)
        if alone is not self:
            return alone
        pupil, iris = self.boundaries.pupil, self.boundaries.iris
        return replace(self, boundaries=Boundaries(pupil.moved(dx, dy), iris.moved(dx, dy)))

    def reshaped(self, part: Part, ellipse: Ellipse, image: EyeImage) -> Self:
        """Unchanged, if the new outline could not be an eye's."""
        boundaries = replace(self.boundaries, **{part: ellipse})
        sized = min(ellipse.rx, ellipse.ry) >= _LEAST_RADIUS and ellipse.r <= max(image.pixels.shape)
        possible = sized and ellipse.roundness >= _LEAST_ROUNDNESS and boundaries.nested
        return replace(self, boundaries=boundaries) if possible else self

    def painted(self, shown: Patch | None, start: Point, end: Point, radius: float, visible: bool) -> Self:
        """One stroke of the brush. The first stroke starts from the mask that is `shown`."""
        canvas = _canvas(self.boundaries, self.mask or shown, spread=self.mask is None)
        first, last = (
            np.rint(canvas.from_image @ (*point, 1)).astype(int).tolist() for point in (start, end)
        )
        cv2.line(canvas.pixels, first, last, 255 * visible, max(1, min(round(2 * radius / canvas.step), 255)))
        return replace(self, mask=canvas)


def handles(ellipse: Ellipse) -> np.ndarray:
    """The four ends of the axes, starting with that of `rx`."""
    return ellipse.points(ellipse.angle + np.arange(4) * math.pi / 2)


def stretched(ellipse: Ellipse, handle: int, to: Point) -> Ellipse:
    """The ellipse with one end of an axis pulled to a point, which turns it too."""
    dx, dy = to[0] - ellipse.x, to[1] - ellipse.y
    turned = replace(ellipse, angle=(math.atan2(dy, dx) - handle * math.pi / 2) % math.pi)
    length = math.hypot(dx, dy)
    return replace(turned, ry=length) if handle % 2 else replace(turned, rx=length)


def _canvas(boundaries: Boundaries, mask: Patch | None, spread: bool) -> Patch:
    """A fresh copy of a mask, on a grid around the iris."""
    iris = boundaries.iris
    reach = _CANVAS_REACH * max(iris.rx, iris.ry)
    step = 2 * reach / _CANVAS_SIDE
    left, top = iris.x - reach, iris.y - reach
    if mask is None:
        return Patch(np.full((_CANVAS_SIDE, _CANVAS_SIDE), 255, np.uint8), left, top, step)
    if (mask.left, mask.top, mask.step) == (left, top, step):
        return replace(mask, pixels=mask.pixels.copy())
    across = step * np.arange(_CANVAS_SIDE, dtype=np.float32)
    x, y = np.meshgrid(float(left) + across, float(top) + across)
    if spread:
        # Carry the mask past both outlines, so that it still fits when they are moved afterwards.
        pupil = boundaries.pupil
        for ellipse, least, most in ((pupil, 1 + 0.06 * iris.r / pupil.r, np.inf), (iris, 0, 0.95)):
            out = np.maximum(ellipse.reach(x, y), 1e-3)
            pull = np.clip(out, least, most) / out
            x, y = ellipse.x + (x - ellipse.x) * pull, ellipse.y + (y - ellipse.y) * pull
    return Patch(sample(mask, np.dstack([x, y])), left, top, step)
