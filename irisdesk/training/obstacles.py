"""What comes between a camera and an iris: make-up, lashes, glasses, glare and the frame's edge."""

import cv2
import numpy as np

from irisdesk.domain.geometry import Ellipse
from irisdesk.training.labelled import LabelledEye


def obstruct(pixels: np.ndarray, eye: LabelledEye, rng: np.random.Generator) -> np.ndarray:
    """The labels stay true: a mask leaves out eyelids, but nothing that is drawn here."""
    iris = eye.boundaries.iris
    if eye.mask is not None and rng.random() < 0.3:
        pixels = _make_up(pixels, iris, eye.mask, rng)
    for _ in range(rng.poisson(0.9)):
        size = rng.uniform(0.06, 0.24) if rng.random() < 0.8 else rng.uniform(0.24, 0.8)
        cv2.ellipse(pixels, _oval(iris, size, 0.55, rng), rng.uniform(200, 300), -1)
    if rng.random() < 0.1:  # a reflection that the eye shows through
        veil = cv2.ellipse(np.zeros_like(pixels), _oval(iris, rng.uniform(0.8, 3), 0.9, rng), 1, -1)
        pixels = pixels + rng.uniform(20, 110) * cv2.GaussianBlur(
            veil, (0, 0), 0.5 + rng.uniform(0, 0.1) * iris.r
        )
    for _ in range(rng.integers(1, 6) if rng.random() < 0.18 else 0):  # hairs and spectacle frames
        thickness = max(1, int(2 * iris.r * rng.uniform(0, 0.38) ** 2))
        cv2.ellipse(pixels, _oval(iris, rng.uniform(3, 8), 1.2, rng), rng.uniform(0, 120), thickness)
    return _cut_off(pixels, iris, rng) if rng.random() < 0.1 else pixels


def _oval(iris: Ellipse, size: float, stray: float, rng: np.random.Generator) -> cv2.typing.RotatedRect:
    x, y = rng.normal((iris.x, iris.y), stray * iris.r)
    return (x, y), (size * iris.r, size * iris.r * rng.uniform(0.6, 1.4)), rng.uniform(0, 180)


def _make_up(pixels: np.ndarray, iris: Ellipse, mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Eyeliner along the lids, and long lashes that hang from the upper one."""
    rows = np.flatnonzero(mask.max(axis=1) > 0.5)
    if not len(rows):
        return pixels
    across = np.linspace(-2, 2, 41)
    bow = rng.uniform(0.1, 0.2) * across**2 * iris.r
    upper, lower = (
        np.stack([iris.x + across * iris.r, y], axis=1) for y in (rows[0] + bow, rows[-1] - bow / 2)
    )
    ink = np.zeros(pixels.shape, np.uint8)
    for lid, outwards, chance in ((upper, -1, 0.6), (lower, 1, 0.35)):
        if rng.random() < chance:
            width = max(1, int(rng.uniform(0.05, 0.35) * iris.r))
            cv2.polylines(
                ink, [(lid + np.array([0, outwards * width / 2])).astype(np.int32)], False, 255, width
            )
    length = rng.uniform(0.2, 1) * iris.r
    for root in upper[rng.integers(len(upper), size=rng.integers(60))]:
        tip = root + length * rng.uniform(0.4, 1) * np.array([rng.normal(0, 0.25), 1])
        cv2.line(
            ink,
            root.astype(int).tolist(),
            tip.astype(int).tolist(),
            int(rng.integers(90, 256)),
            1,
            cv2.LINE_AA,
        )
    return pixels * (1 - cv2.GaussianBlur(ink, (3, 3), 0).astype(np.float32) * (rng.uniform(0.5, 0.9) / 255))


def _cut_off(pixels: np.ndarray, iris: Ellipse, rng: np.random.Generator) -> np.ndarray:
    """The picture ends within the iris, and its edge repeats, as it does for the segmenter."""
    axis, kept = int(rng.integers(2)), rng.uniform(0.5, 1.05) * iris.r
    centre, places = (iris.y, iris.x)[axis], np.arange(pixels.shape[axis])
    limited = np.minimum(places, centre + kept) if rng.random() < 0.5 else np.maximum(places, centre - kept)
    return pixels.take(limited.astype(int), axis, mode="clip")
