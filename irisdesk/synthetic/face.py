"""Paint what surrounds the iris: skin, sclera, lids and hair."""

import cv2
import numpy as np

from irisdesk.domain.eye import Side
from irisdesk.synthetic.anatomy import PORES_PER_RADIUS, Anatomy
from irisdesk.synthetic.pose import Pose

EYEBALL_RADIUS = 1.7
_SHADING_STEP = 3
_SUBPIXEL_BITS = 4


class Face:
    """One anatomy, placed in a frame by one pose."""

    def __init__(self, anatomy: Anatomy, pose: Pose, size: tuple[int, int]) -> None:
        self._anatomy, self._pose, self._size = anatomy, pose, size
        axes = pose.radius * pose.turn * (-1 if pose.side is Side.RIGHT else 1, 1)
        origin = (pose.x, pose.y) - EYEBALL_RADIUS * pose.radius * pose.gaze
        self._to_image = np.column_stack([axes, origin])

        # Shading is smooth, so a coarse grid is enough for it.
        self._coarse = (size[0] // _SHADING_STEP + 1, size[1] // _SHADING_STEP + 1)
        x, y = (
            (np.arange(cells, dtype=np.float32) + 0.5) * pixels / cells - 0.5
            for cells, pixels in zip(self._coarse, size, strict=True)
        )
        self._u, self._v = (
            a * x + b * y[:, None] + c for a, b, c in cv2.invertAffineTransform(self._to_image).tolist()
        )
        self._upper, self._lower = anatomy.lids(self._u, pose.opening)
        self._between_corners = np.clip(5 * (1.08 - np.abs(anatomy.along(self._u))), 0, 1)

    def opening(self) -> np.ndarray:
        """255 between the lids."""
        u = np.linspace(self._anatomy.inner_corner, self._anatomy.outer_corner, 80)
        upper, lower = self._anatomy.lids(u, self._pose.opening)
        outline = np.concatenate([np.stack([u, upper], axis=1), np.stack([u, lower], axis=1)[::-1]])
        opening = np.zeros(self._size[::-1], np.uint8)
        if self._pose.opening > 0:
            cv2.fillPoly(opening, [self._fixed_point(outline)], 255, cv2.LINE_AA, _SUBPIXEL_BITS)
        return opening

    def skin(self) -> np.ndarray:
        anatomy, u, v, near = self._anatomy, self._u, self._v, self._between_corners
        above, below = self._upper - v, v - self._lower
        past_fold = anatomy.lids(0.85 * u, 0.75 + 0.25 * self._pose.opening)[0] - anatomy.fold - v
        shade = (
            1
            - 0.16 * _bump(u - anatomy.inner_corner, 0.8) * _bump(v + 0.2, 1.2)
            - _bump(u, 2.3) * (0.2 * _bump(past_fold, 0.045) + 0.12 * _bump(past_fold - 0.08, 0.3))
            - near * (0.5 * _bump(above - 0.07, 0.075) + 0.14 * _bump(above, 0.28))
            + near * (0.08 * _bump(below - 0.06, 0.05) - 0.1 * _bump(below - 0.17, 0.06))
            - _bump(u, 1.9) * (0.08 * _bump(below - 0.7, 0.16) - 0.04 * _bump(below - 0.4, 0.15))
            - 0.25 * _bump(v + anatomy.brow - 0.05 * u * u, 0.4) * _bump(u, 3)
        )
        pores = cv2.warpAffine(
            anatomy.pores,
            self._to_image / (PORES_PER_RADIUS, PORES_PER_RADIUS, 1),
            self._size,
            borderMode=cv2.BORDER_REFLECT,
        )
        return self._enlarged(anatomy.skin_grey * shade) * pores

    def sclera(self) -> np.ndarray:
        caruncle = np.clip(6 * (self._anatomy.inner_corner + 0.5 - self._u), 0, 1)
        shade = 1 - 0.3 * self._anatomy.along(self._u) ** 2 + caruncle * (0.14 - 0.3 * (1 - caruncle))
        return self._enlarged(self._anatomy.sclera_grey * np.clip(shade, 0, 1))

    def lid_shadow(self) -> np.ndarray:
        """The share of the light that reaches the eyeball."""
        upper, lower = self._v - self._upper, self._lower - self._v
        return self._enlarged(1 - 0.28 * _bump(upper, 0.16) - 0.2 * _bump(lower, 0.05))

    def lighting(self) -> np.ndarray:
        """The lamp's fall-off, times the exposure."""
        return self._enlarged(self._pose.exposure * (0.55 + 0.45 * _bump(np.hypot(self._u, self._v), 3.6)))

    def hair(self) -> np.ndarray:
        """The share of the light that lashes and the eyebrow let through."""
        anatomy, opening = self._anatomy, self._pose.opening
        rng = np.random.default_rng(anatomy.hair_seed)
        ink = np.zeros(self._size[::-1], np.uint8)

        u = rng.uniform(0.75 * anatomy.inner_corner, 0.97 * anatomy.outer_corner, 36)
        heading = np.pi / 2 - 0.35 * u + rng.normal(0, 0.25, len(u))
        roots = np.stack([u, anatomy.lids(u, opening)[1] + rng.uniform(0.12, 0.2, len(u))], axis=1)
        self._draw_hairs(ink, roots, heading, rng.uniform(0.1, 0.32, len(u)), -0.4 * u, 95)

        u = rng.uniform(-2.6, 3, 260)
        roots = np.stack([u, 0.05 * u * u - anatomy.brow + rng.normal(0, 0.2, len(u))], axis=1)
        heading = 0.22 * u - 0.5 + rng.normal(0, 0.2, len(u))
        self._draw_hairs(ink, roots, heading, rng.uniform(0.3, 0.6, len(u)), np.full(len(u), 0.4), 110)

        # Upper lashes curl up from an open lid, and hang down from a closing one.
        u = rng.triangular(0.85 * anatomy.inner_corner, 0.6, anatomy.outer_corner, rng.integers(110, 190))
        roots = np.stack([u, anatomy.lids(u, opening)[0] - rng.uniform(0.03, 0.13, len(u))], axis=1)
        hanging = rng.uniform(0.25, 0.95, len(u)) + 0.35 * (rng.random(len(u)) < 0.2) > opening
        down = np.where(hanging, 1, -1)
        heading = down * (np.pi / 2 - 0.5 * u + rng.normal(0, 0.28, len(u)))
        length = rng.uniform(0.14, 0.45, len(u)) * np.where(hanging, 1.3 - 0.6 * min(opening, 1), 1)
        self._draw_hairs(ink, roots, heading, length, -0.45 * u + rng.normal(0, 0.4, len(u)), 185)
        return 1 - ink.astype(np.float32) / 255

    def _draw_hairs(
        self,
        ink: np.ndarray,
        roots: np.ndarray,
        heading: np.ndarray,
        length: np.ndarray,
        curl: np.ndarray,
        darkness: float,
    ) -> None:
        angles = heading[:, None] + curl[:, None] * np.linspace(0, 1, 6)
        steps = np.stack([np.cos(angles), np.sin(angles)], axis=-1) * length[:, None, None] / 5
        curves = self._fixed_point(roots[:, None] + steps.cumsum(axis=1) - steps)
        width = self._pose.radius / 90
        colour = darkness * min(width, 1)
        cv2.polylines(
            ink, list(curves), False, 0.75 * colour, max(1, int(width)), cv2.LINE_AA, _SUBPIXEL_BITS
        )
        thick = list(curves[::3, :4].copy())
        cv2.polylines(ink, thick, False, colour, max(1, round(1.3 * width)), cv2.LINE_AA, _SUBPIXEL_BITS)

    def _fixed_point(self, points: np.ndarray) -> np.ndarray:
        in_image = points @ self._to_image[:, :2].T + self._to_image[:, 2]
        return np.rint(in_image * 2**_SUBPIXEL_BITS).astype(np.int32)

    def _enlarged(self, coarse: np.ndarray) -> np.ndarray:
        return cv2.resize(coarse.astype(np.float32), self._size)


def _bump(distance: np.ndarray, width: float) -> np.ndarray:
    # The cap keeps the far tail out of subnormal numbers, which are very slow.
    return np.exp(-np.minimum(np.square(distance / width), 20))
