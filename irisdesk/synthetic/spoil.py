"""Spoil pictures of different eyes in one shared way, to check that strangers still do not match."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from irisdesk.domain.geometry import Boundaries

Spoiler = Callable[[np.ndarray, Boundaries], np.ndarray]
_PRINT_SIZE = 256


def _blur(pixels: np.ndarray, boundaries: Boundaries, share: float) -> np.ndarray:
    return cv2.GaussianBlur(pixels, (0, 0), share * boundaries.iris.r)


def _compress(pixels: np.ndarray, _boundaries: Boundaries, quality: int) -> np.ndarray:
    return np.asarray(cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 0))


def _overexpose(pixels: np.ndarray, boundaries: Boundaries) -> np.ndarray:
    return cv2.convertScaleAbs(pixels, alpha=280 / _iris_grey(pixels, boundaries))


def _paint(pixels: np.ndarray, boundaries: Boundaries, picture: np.ndarray, start: float) -> np.ndarray:
    """Lay a square picture, in shares of the iris's grey, over the iris from the depth `start` outwards."""
    painted = _on_iris(picture, pixels, boundaries) * _iris_grey(pixels, boundaries)
    return np.where(_ring(pixels, boundaries, start), np.clip(painted, 0, 255), pixels).astype(np.uint8)


def _screen(pixels: np.ndarray, boundaries: Boundaries, period: float, depth: float) -> np.ndarray:
    y, x = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    grid = np.sin(2 * np.pi * x / period) + np.sin(2 * np.pi * y / period)
    return np.clip(pixels + depth * _iris_grey(pixels, boundaries) * grid, 0, 255).astype(np.uint8)


def _reflect(pixels: np.ndarray, boundaries: Boundaries, light: np.ndarray) -> np.ndarray:
    return np.clip(pixels + _on_iris(light, pixels, boundaries), 0, 255).astype(np.uint8)


def _noise(pixels: np.ndarray, boundaries: Boundaries) -> np.ndarray:
    """Each picture gets noise of its own, as a sensor would give it."""
    return _paint(pixels, boundaries, 1 + 0.25 * _clouds(_PRINT_SIZE, seed=int(pixels.sum())), 0)


def _clouds(grain: int, seed: int = 0) -> np.ndarray:
    seeds = np.random.default_rng(seed).standard_normal((grain, grain), np.float32)
    return cv2.resize(seeds, (_PRINT_SIZE, _PRINT_SIZE), interpolation=cv2.INTER_CUBIC)


def _on_iris(picture: np.ndarray, pixels: np.ndarray, boundaries: Boundaries) -> np.ndarray:
    iris = boundaries.iris
    step = 2.1 * iris.r / _PRINT_SIZE
    place = np.array([[step, 0, iris.x - 1.05 * iris.r], [0, step, iris.y - 1.05 * iris.r]])
    return cv2.warpAffine(picture, place, pixels.shape[::-1])


def _ring(pixels: np.ndarray, boundaries: Boundaries, start: float) -> np.ndarray:
    y, x = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    past_pupil = (boundaries.pupil.reach(x, y) - 1) * boundaries.pupil.r
    to_sclera = (1 - boundaries.iris.reach(x, y)) * boundaries.iris.r
    return (to_sclera > 0) & (past_pupil > start * (past_pupil + to_sclera))


def _iris_grey(pixels: np.ndarray, boundaries: Boundaries) -> float:
    return float(np.median(pixels[_ring(pixels, boundaries, 0)]))


SPOILERS: dict[str, Spoiler] = {
    "blur of 4% of the radius": partial(_blur, share=0.04),
    "blur of 8% of the radius": partial(_blur, share=0.08),
    "flat paint": partial(_paint, picture=np.ones((_PRINT_SIZE,) * 2, np.float32), start=0),
    "overexposure": _overexpose,
    "JPEG quality 2": partial(_compress, quality=2),
    "JPEG quality 8": partial(_compress, quality=8),
    "noise": _noise,
    "dotted lens on the outer 60%": partial(_paint, picture=1 + 0.35 * np.sign(_clouds(80)), start=0.4),
    "soft lens on the outer half": partial(_paint, picture=1 + 0.12 * _clouds(40), start=0.5),
    "fine screen": partial(_screen, period=5, depth=0.15),
    "coarse screen": partial(_screen, period=12, depth=0.15),
    "faint screen": partial(_screen, period=8, depth=0.04),
    "very faint screen": partial(_screen, period=11, depth=0.02),
    "glare": partial(_reflect, light=400 * np.clip(_clouds(24) - 0.9, 0, 0.5)),
    "faint reflections": partial(_reflect, light=40 * np.clip(_clouds(16) - 0.5, 0, 1)),
    "faint, wide screen": partial(_screen, period=30, depth=0.04),
}
