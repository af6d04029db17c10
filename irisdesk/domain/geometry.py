"""Boundaries in image pixels: x runs right, y runs down, and (0, 0) is the first pixel's centre."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Ellipse:
    x: float
    y: float
    rx: float
    ry: float
    angle: float = 0.0
    """Radians from the image's x axis to the `rx` axis, clockwise on screen."""

    @classmethod
    def circle(cls, x: float, y: float, r: float) -> Self:
        return cls(x, y, r, r)

    @classmethod
    def from_shape(cls, x: float, y: float, shape: np.ndarray) -> Self:
        """The ellipse that a 2×2 matrix makes of the unit circle."""
        axes, radii, _ = np.linalg.svd(shape)
        angle = math.atan2(axes[1, 0], axes[0, 0]) % math.pi
        return cls(float(x), float(y), float(radii[0]), float(radii[1]), angle)

    @property
    def r(self) -> float:
        """The radius of the circle with the same area."""
        return math.sqrt(self.rx * self.ry)

    @property
    def roundness(self) -> float:
        return min(self.rx, self.ry) / max(self.rx, self.ry)

    @property
    def shape(self) -> np.ndarray:
        """The matrix that stretches the unit circle into this ellipse without turning it."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        axes = np.array([[cos, -sin], [sin, cos]])
        return (axes * (self.rx, self.ry)) @ axes.T

    def points(self, angles: np.ndarray) -> np.ndarray:
        """N×2 outline points. Angle 0 is to the right, and angles run clockwise on screen."""
        return np.stack([np.cos(angles), np.sin(angles)], axis=-1) @ self.shape + (self.x, self.y)

    def reach(self, x: np.ndarray | float, y: np.ndarray | float) -> np.ndarray:
        """How far out points lie: 0 at the centre and 1 on the outline."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        dx, dy = x - self.x, y - self.y
        return np.sqrt(((dx * cos + dy * sin) / self.rx) ** 2 + ((dy * cos - dx * sin) / self.ry) ** 2)

    def moved(self, dx: float, dy: float) -> Self:
        return replace(self, x=self.x + dx, y=self.y + dy)

    def resized(self, factor: float) -> Self:
        return replace(self, rx=self.rx * factor, ry=self.ry * factor)

    def transformed(self, affine: np.ndarray) -> Self:
        """This ellipse under a 2×3 affine map."""
        x, y = affine @ (self.x, self.y, 1.0)
        return self.from_shape(x, y, affine[:, :2] @ self.shape)


@dataclass(frozen=True)
class Boundaries:
    pupil: Ellipse
    iris: Ellipse

    @property
    def nested(self) -> bool:
        """Whether the pupil lies wholly inside the iris."""
        if min(self.pupil.rx, self.pupil.ry, self.iris.rx, self.iris.ry) <= 0:
            return False
        outline = self.pupil.points(np.linspace(0, math.tau, 24, endpoint=False))
        return bool(self.iris.reach(*outline.T).max() < 1)

    def transformed(self, affine: np.ndarray) -> "Boundaries":
        return Boundaries(self.pupil.transformed(affine), self.iris.transformed(affine))

    def sheet(self, angles: np.ndarray, depths: np.ndarray) -> np.ndarray:
        """Daugman's rubber sheet as depths×angles×2 points. Depth is 0 at the pupil and 1 at the sclera."""
        inner, outer = (ellipse.points(angles).astype(np.float32) for ellipse in (self.pupil, self.iris))
        return inner + depths.astype(np.float32)[:, None, None] * (outer - inner)
