"""Pictures with no eye, for the segmenter to leave alone."""

import math
from functools import cache

import cv2
import numpy as np
import skimage.data

from irisdesk.recognition.sampling import window
from irisdesk.recognition.segmenter import SIZE

_WIDTH, _HEIGHT = SIZE
# Free photographs that come with scikit-image. The busy ones stand twice.
_PHOTOS = ("brick", "clock", "coins", "grass", "text", *2 * ("camera", "coffee", "rocket"))


def draw_backdrop(rng: np.random.Generator) -> np.ndarray:
    return _part_of_photo(rng) if rng.random() < 0.7 else _shapes(rng)


@cache
def _photo(name: str) -> np.ndarray:
    return np.atleast_3d(getattr(skimage.data, name)())


def _part_of_photo(rng: np.random.Generator) -> np.ndarray:
    photo = _photo(rng.choice(_PHOTOS))
    pixels = np.rot90(photo[..., rng.integers(photo.shape[2])], int(rng.integers(4))).copy()
    y, x = rng.uniform(0.15, 0.85, 2) * pixels.shape
    part = window(pixels, x, y, math.exp(rng.uniform(-2, 1.2)), SIZE).pixels
    return (~part if rng.random() < 0.3 else part).astype(np.float32)


def _shapes(rng: np.random.Generator) -> np.ndarray:
    """Clouds of any grain, with shapes and letters."""
    grain = int(2 ** rng.uniform(1, 6.5))
    clouds = cv2.resize(rng.standard_normal((grain, grain), np.float32), SIZE, interpolation=cv2.INTER_CUBIC)
    pixels = np.clip(rng.uniform(0, 255) + rng.uniform(0, 7) ** 2 * clouds, 0, 255).astype(np.uint8)
    for _ in range(rng.choice([0, 1, 3, 10, 30])):
        x, y, width, height, shade = rng.integers((_WIDTH, _HEIGHT, 50, 50, 256)).tolist()
        shape = rng.integers(4)
        if shape == 0:
            cv2.rectangle(pixels, (x, y), (x + 2 * width, y + height), shade, -1)
        elif shape == 1:
            cv2.putText(pixels, "".join(rng.choice(list("O0@Qo8eX-"), 4)), (x, y), 0, 0.3 + width / 30, shade)
        else:
            cv2.ellipse(pixels, (x, y), (width, width if shape == 2 else height), 0, 0, 360, shade, -1)
    return pixels.astype(np.float32)
