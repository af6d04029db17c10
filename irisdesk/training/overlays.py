"""What lies over an iris in the picture, drawn on its strip."""

from collections.abc import Callable

import cv2
import numpy as np

from irisdesk.domain.eye import Strip
from irisdesk.recognition.unwrap import ANGLES, DEPTHS
from irisdesk.training.chance import between


def draw_ring(rng: np.random.Generator) -> np.ndarray:
    """Where a strip's pixels lie in the picture: complex numbers, in iris radii from the centre."""
    dilation = rng.uniform(0.25, 0.55)
    return (dilation + DEPTHS[:, None] * (1 - dilation)) * np.exp(1j * ANGLES)


def draw_reflections(brightest: float, rng: np.random.Generator) -> Callable[[Strip], Strip]:
    """Patches of light, relative to the iris's own grey, and the holes that they leave in a mask."""
    grain = round(between(8, 40, rng))
    points = ((draw_ring(rng) + 1 + 1j) * (grain - 1) / 2).astype(np.complex64)
    noise = rng.standard_normal((grain, grain), np.float32)
    clouds = cv2.remap(noise, points.real, points.imag, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    patches = np.clip((clouds - rng.uniform(0.2, 1.4)) / rng.uniform(0.2, 1.3), 0, 1)
    light = patches * between(0.05, brightest, rng)
    margin = np.ones((rng.integers(1, 8),) * 2, np.uint8)
    holes = cv2.dilate((light > rng.uniform(0.1, 0.8)).view(np.uint8), margin).view(bool)

    def reflect(strip: Strip) -> Strip:
        lit = np.clip(strip.pixels + light * np.median(strip.pixels[:24]), 0, 255)
        return Strip(lit.astype(np.uint8), strip.mask & ~holes)

    return reflect
