"""The pattern of one iris, drawn on the rubber sheet."""

import math

import cv2
import numpy as np

DEPTHS, ANGLES = 96, 768


def smooth_noise(rng: np.random.Generator, cells: tuple[int, int], shape: tuple[int, int]) -> np.ndarray:
    """Noise of about unit deviation with this many (rows, columns) of features. It wraps left to right."""
    coarse = rng.standard_normal((cells[0] + 1, cells[1]), np.float32)
    overlap = 2 * shape[1] / cells[1]
    wrapped = cv2.resize(
        np.pad(coarse, ((0, 0), (2, 2)), mode="wrap"),
        (shape[1] + 2 * round(overlap), shape[0]),
        interpolation=cv2.INTER_CUBIC,
    )
    return wrapped[:, round(overlap) : round(overlap) + shape[1]]


def iris_pattern(rng: np.random.Generator) -> np.ndarray:
    """DEPTHS×ANGLES of brightness around 1. The top row touches the pupil."""

    def noise(rows: int, columns: int) -> np.ndarray:
        return smooth_noise(rng, (rows, columns), (DEPTHS, ANGLES))

    depth, angle = np.mgrid[:DEPTHS, :ANGLES].astype(np.float32)
    zigzag = (0.04 * noise(1, 12) + 0.035 * noise(1, 48))[0]
    past_collarette = depth / DEPTHS - rng.uniform(0.24, 0.42) - zigzag
    inside = np.clip(0.5 - 12 * past_collarette, 0, 1)

    fibres = 0.045 * noise(4, 192) + 0.04 * noise(5, 96)
    mottling = 0.03 * noise(3, 16) + 0.04 * noise(7, 48) + 0.04 * noise(14, 96) + 0.03 * noise(28, 192)
    furrows = np.clip(noise(24, 12) - 0.7, 0, 1) * np.clip(4 * depth / DEPTHS - 2.2, 0, 1)
    ridge = np.exp(-((past_collarette / 0.045) ** 2)) * (0.07 + 0.05 * noise(1, 32))
    relief = _crypts(rng, depth[:, 0] / DEPTHS, past_collarette)
    pattern = 1 + fibres * (0.7 + inside) + mottling + ridge + relief - 0.1 * furrows - 0.05 * inside

    # Fibres wander, and crypts are not true ellipses.
    pattern = cv2.remap(
        pattern.astype(np.float32),
        angle + 1.6 * noise(8, 48) + 0.8 * noise(20, 96),
        np.clip(depth + 1.3 * noise(10, 96), 0, DEPTHS - 1),
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_WRAP,
    )
    ruff = np.clip((depth + 0.8 * noise(1, 96)) / 4, 0, 1)
    limbal_ring = 1 - rng.uniform(0.05, 0.25) * (depth / DEPTHS) ** 5
    return (pattern * (0.55 + 0.45 * ruff) * limbal_ring).astype(np.float32)


def _crypts(rng: np.random.Generator, depths: np.ndarray, past_collarette: np.ndarray) -> np.ndarray:
    """Dark pits with bright rims, most of them near the collarette."""
    pits = np.zeros((DEPTHS, ANGLES), np.float32)
    collarette = depths[np.abs(past_collarette).argmin(axis=0)]
    for _ in range(rng.integers(70, 130)):
        column = int(rng.integers(ANGLES))
        row = int(DEPTHS * (collarette[column] + rng.normal(0.1, 0.2)))
        width = math.ceil(rng.gamma(2.5, 1.2))
        axes = (width, math.ceil(width * rng.uniform(0.8, 2.2)))
        tilt, darkness = rng.normal(0, 12), rng.uniform(0.1, 0.3)
        for wrap in (-ANGLES, 0, ANGLES):
            cv2.ellipse(pits, (column + wrap, row), axes, tilt, 0, 360, darkness, cv2.FILLED)
    return 0.75 * cv2.GaussianBlur(pits, (0, 0), 3.5) - 1.35 * cv2.GaussianBlur(pits, (0, 0), 1.0)
