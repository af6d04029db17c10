"""The region round the eye: which side of the face it shows, and a likeness that can support an iris score."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.eye import EyeImage, Segmentation, Side
from irisdesk.domain.geometry import Ellipse
from irisdesk.recognition.network import Network
from irisdesk.recognition.sampling import standardize, window

FILE_NAME = "periocular.onnx"
WIDTH, HEIGHT = 96, 80
INPUT_SHAPE = (1, HEIGHT, WIDTH)
IRIS_RADIUS = 14
IRIS_DROP = 0.7
"""How far below the region's middle the iris lies, in its radii, which leaves room for the eyebrow."""
FEATURES = 128

_NEIGHBOURHOOD = (9, 9)
_SURE_OF_SIDE = 5.0
_CORNERS_REACH = 1.9


@dataclass(frozen=True, eq=False)
class Surround:
    features: np.ndarray
    """A unit vector."""
    side: Side
    """Unknown unless the network is sure."""


class Periocular:
    def __init__(self, models: Path = MODELS) -> None:
        self._network = Network(models / FILE_NAME, INPUT_SHAPE, (FEATURES + 1,))

    def describe(self, image: EyeImage, segmentation: Segmentation) -> Surround:
        pixels, iris = image.pixels, segmentation.iris
        output = self._network.run(detail(region(pixels, iris)))
        features, leftness = output[:-1], output[-1]
        side = Side.LEFT if leftness > 0 else Side.RIGHT
        sure = shows_corners(pixels, iris) and abs(leftness) > _SURE_OF_SIDE
        return Surround(features / np.linalg.norm(features), side if sure else Side.UNKNOWN)


def shows_corners(pixels: np.ndarray, iris: Ellipse) -> bool:
    """The side shows in the corners of the eye, so a tighter frame neither tells it nor teaches it."""
    return min(iris.x, pixels.shape[1] - iris.x) > _CORNERS_REACH * iris.r


def region(pixels: np.ndarray, iris: Ellipse, margin: int = 0) -> np.ndarray:
    size = (WIDTH + 2 * margin, HEIGHT + 2 * margin)
    return window(pixels, iris.x, iris.y - IRIS_DROP * iris.r, iris.r / IRIS_RADIUS, size).pixels


def detail(pixels: np.ndarray) -> np.ndarray:
    """The network's input: lashes, creases and hairs at an even contrast, without the shading of one lamp."""
    standard = standardize(pixels)
    fine = standard - cv2.blur(standard, _NEIGHBOURHOOD)
    return (fine / np.sqrt(cv2.blur(fine * fine, _NEIGHBOURHOOD) + 0.01))[None]
