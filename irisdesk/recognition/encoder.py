"""Turn a strip into a template with the Mini-VGG."""

from pathlib import Path

import cv2
import numpy as np

from irisdesk.domain.eye import Strip
from irisdesk.domain.template import CELL_BITS, COLUMNS, ROWS, Template
from irisdesk.recognition.network import Network

FILE_NAME = "encoder.onnx"
HEIGHT, WIDTH = 32, 256
WRAP = 12
"""Columns repeated at each end of the input, since the strip is a ring."""
INPUT_SHAPE = (3, HEIGHT, WIDTH + 2 * WRAP)
OUTPUT_SHAPE = (CELL_BITS + 1, ROWS, COLUMNS)
"""For each cell, a response for each bit and then the network's trust in the cell. The signs count."""

_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_CONTRAST_FLOOR = 0.006
_MIN_CONTRAST = 0.002
_LEAST_TRUSTED_SHARE = 0.15


class NetworkEncoder:
    def __init__(self, models: Path) -> None:
        self._network = Network(models / FILE_NAME, INPUT_SHAPE, OUTPUT_SHAPE)
        self.model_id = f"net-{self._network.digest}"

    def encode(self, strip: Strip) -> Template:
        planes, usable = prepare(strip)
        output = self._network.run(planes)
        trusted = usable & (output[-1] > 0)
        # A few cells alone are the edges of lids, glare or paint, which strangers have in common.
        trusted &= trusted.mean() >= _LEAST_TRUSTED_SHARE
        return Template.from_bits(output[:-1] > 0, trusted, self.model_id)


def prepare(strip: Strip) -> tuple[np.ndarray, np.ndarray]:
    """The network's input (texture, shade and mask), and the cells that are clear and not flat."""
    greys, mask = (
        cv2.copyMakeBorder(cv2.resize(plane, (WIDTH, HEIGHT)), 0, 0, WRAP, WRAP, cv2.BORDER_WRAP)
        for plane in (cv2.LUT(strip.pixels, _LOG), strip.mask.astype(np.float32))
    )
    mask = (mask > 0.9).astype(np.float32)
    shade = (greys - cv2.mean(greys, mask.astype(np.uint8))[0]) * mask
    detail = (shade - _local_mean(shade, mask, (15, 7))) * mask
    contrast = np.sqrt(np.maximum(_local_mean(detail * detail, mask, (21, 11)), 0))
    planes = np.stack(
        [np.clip(detail / (contrast + _CONTRAST_FLOOR), -4, 4), np.clip(3 * shade, -3, 3), mask]
    )
    textured = (mask * (contrast > _MIN_CONTRAST))[:, WRAP:-WRAP]
    return planes, cv2.resize(textured, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) >= 0.5


def _local_mean(values: np.ndarray, mask: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return cv2.blur(values, size) / (cv2.blur(mask, size) + 1e-3)
