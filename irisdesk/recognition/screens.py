"""Find and remove the regular grid that a screen, a print or a faulty sensor lays over an iris."""

import cv2
import numpy as np

from irisdesk.domain.geometry import Ellipse
from irisdesk.recognition.sampling import window

_NOTICEABLE = 4.0
"""The strength that one clean picture in a hundred reaches."""
_SIZE = 128
_REACH = 1.2
_TAPER = cv2.createHanningWindow((_SIZE, _SIZE), cv2.CV_32F)
_PEAK = 3.0
_ROUNDS = 5
_NOTCH = np.ones((5, 5), np.uint8)


def filtered(pixels: np.ndarray, iris: Ellipse) -> tuple[np.ndarray, float]:
    """The picture as the encoder must see it, and the strength of the pattern that it held."""
    strength = _strength(pixels, iris)
    return _without_pattern(pixels, iris) if strength > _NOTICEABLE else pixels, strength


def _strength(pixels: np.ndarray, iris: Ellipse) -> float:
    """How far the strongest frequency stands above its neighbours."""
    crop = window(pixels, iris.x, iris.y, 2 * _REACH * iris.r / _SIZE, (_SIZE, _SIZE)).pixels
    return float(_prominence(crop, _TAPER).max())


def _without_pattern(pixels: np.ndarray, iris: Ellipse) -> np.ndarray:
    """The picture, with the frequencies that stand out taken from round the iris."""
    rows, columns = (
        slice(max(0, int(c - _REACH * iris.r)), max(0, int(c + _REACH * iris.r))) for c in (iris.y, iris.x)
    )
    crop, cleaned = pixels[rows, columns], pixels.copy()
    if min(crop.shape) > len(_NOTCH):
        peaks = _prominence(crop, cv2.createHanningWindow(crop.shape[::-1], cv2.CV_32F)) > _PEAK
        notches = np.fft.ifftshift(cv2.dilate(peaks.view(np.uint8), _NOTCH))
        greys = crop.astype(np.float32)
        for _ in range(_ROUNDS):  # clipping hides part of the grid, so it comes off a layer at a time
            greys -= np.fft.ifft2(np.fft.fft2(_detail(greys)) * notches).real
        cleaned[rows, columns] = greys.round().clip(0, 255)
    return cleaned


def _detail(greys: np.ndarray) -> np.ndarray:
    """Clipped, so that the strong edges of the pupil and the lids neither drown a faint grid nor ring."""
    side, limit = 1 + max(greys.shape) // 8, 0.05 * cv2.mean(greys)[0] + 1
    return np.clip(greys - cv2.blur(greys, (side, side)), -limit, limit)


def _prominence(crop: np.ndarray, taper: np.ndarray) -> np.ndarray:
    spectrum = cv2.dft(_detail(crop.astype(np.float32)) * taper, flags=cv2.DFT_COMPLEX_OUTPUT)
    size = np.fft.fftshift(cv2.magnitude(spectrum[..., 0], spectrum[..., 1]))
    around = (81 * cv2.blur(size, (9, 9)) - 9 * cv2.blur(size, (3, 3))) / 72
    prominence = size / (around + 0.15 * cv2.mean(crop)[0] + 3)
    eye_itself = tuple(slice(max(0, side // 2 - 4), side // 2 + 5) for side in crop.shape)
    prominence[eye_itself] = 0
    return prominence
