"""Daugman's IrisCode: the signs of Gabor responses, with the fragile ones masked."""

import cv2
import numpy as np

from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, Strip
from irisdesk.domain.template import COLUMNS, ROWS, Template

_WAVELENGTHS = (16, 28)
"""Along the strip, in its pixels."""
_FRAGILE_SHARE = 0.25
_MIN_RESPONSE = 0.15


def _gabor(wavelength: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The even and the odd filter, each as its kernel along the strip and across it."""
    along = cv2.getGaussianKernel(2 * wavelength + 1, 0.4 * wavelength)[:, 0]
    phase = np.arange(-wavelength, wavelength + 1) * (2 * np.pi / wavelength)
    across = cv2.getGaussianKernel(9, 1.8)
    return [(along * (wave - along @ wave), across) for wave in (np.cos(phase), np.sin(phase))]


class IrisCodeEncoder:
    """A cell's eight bits are two depths × two wavelengths × the two phases."""

    model_id = "iriscode-1"

    def __init__(self) -> None:
        self._filters = [kernels for wavelength in _WAVELENGTHS for kernels in _gabor(wavelength)]

    def encode(self, strip: Strip) -> Template:
        clear = strip.mask.astype(np.float32)
        # Filling masked pixels with their row's mean keeps a lid's edge from ringing.
        row_means = (strip.pixels * clear).sum(axis=1, keepdims=True) / (
            clear.sum(axis=1, keepdims=True) + 1e-3
        )
        greys = (strip.pixels - row_means) * clear
        responses = np.concatenate([_cells(greys, *kernels) for kernels in self._filters])
        covered = np.concatenate([_cells(clear, abs(a) / abs(a).sum(), b) for a, b in self._filters]) > 0.9
        valid = np.zeros_like(covered)
        for plane, (response, seen) in enumerate(zip(abs(responses), covered, strict=True)):
            if seen.any():
                valid[plane] = seen & (
                    response > max(np.quantile(response[seen], _FRAGILE_SHARE), _MIN_RESPONSE)
                )
        return Template.from_bits(responses > 0, valid, self.model_id)


def _cells(plane: np.ndarray, along: np.ndarray, across: np.ndarray) -> np.ndarray:
    """A filter's response at two depths in each cell, as 2×ROWS×COLUMNS."""
    wrap, row_step = len(along) // 2, STRIP_HEIGHT // (2 * ROWS)
    ring = cv2.copyMakeBorder(plane, 0, 0, wrap, wrap, cv2.BORDER_WRAP)
    response = cv2.sepFilter2D(ring, cv2.CV_32F, along, across)
    grid = response[row_step // 2 :: row_step, wrap : -wrap : STRIP_WIDTH // COLUMNS]
    return grid.reshape(ROWS, 2, COLUMNS).swapaxes(0, 1)
