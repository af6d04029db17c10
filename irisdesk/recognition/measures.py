"""Measure a capture, after ISO/IEC 29794-6. Judging the figures is another job."""

import math

import cv2
import numpy as np

from irisdesk.domain.eye import STRIP_HEIGHT, Patch, Segmentation, Strip
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.template import Template
from irisdesk.recognition.clutter import grey_levels
from irisdesk.recognition.sampling import sample
from irisdesk.recognition.unwrap import ANGLES, DEPTHS

_COARSE_ANGLES, _COARSE_DEPTHS = ANGLES[::8], DEPTHS[4::8]
_BESIDE_IRIS = np.concatenate([np.linspace(-0.2, 0.4, 16), math.pi - np.linspace(-0.2, 0.4, 16)])
_HALF_SHARP_POWER = 25.0
_EDGE_REACH, _EDGE_STEPS = 0.2, 33


def measure_geometry(pixels: np.ndarray, segmentation: Segmentation) -> dict[str, float]:
    pupil, iris = segmentation.pupil, segmentation.iris
    height, width = pixels.shape
    sideways, upright = (
        min(iris.x, width - 1 - iris.x) / iris.r - 1,
        min(iris.y, height - 1 - iris.y) / iris.r - 1,
    )
    return {
        "iris_radius": iris.r,
        "dilation": 100 * pupil.r / iris.r,
        "concentricity": 100 * (1 - math.hypot(pupil.x - iris.x, pupil.y - iris.y) / iris.r),
        "margin": 100 * max(0, min(1, sideways / 0.6, upright / 0.2)),
        # Either outline may be a little oval by nature, so only what both show is taken for a slant.
        "gaze": math.degrees(math.acos(max(pupil.roundness, iris.roundness))),
        "fit": 100 * segmentation.confidence,
    }


def measure_iris(
    pixels: np.ndarray, segmentation: Segmentation, strip: Strip, template: Template
) -> dict[str, float]:
    pupil, iris = segmentation.pupil, segmentation.iris
    points = segmentation.boundaries.sheet(_COARSE_ANGLES, _COARSE_DEPTHS)
    areas = pupil.r + _COARSE_DEPTHS * (iris.r - pupil.r)
    height, width = pixels.shape
    in_frame = cv2.inRange(points, (0, 0), (width - 1, height - 1)) > 0
    between_lids = sample(segmentation.mask, points) > 127

    def area_share(flags: np.ndarray) -> float:
        return float(100 * flags.mean(axis=1) @ areas / areas.sum())

    def ring_grey(ring: Boundaries, angles: np.ndarray) -> int:
        return _median(
            sample(Patch(pixels), ring.sheet(angles, _COARSE_DEPTHS), cv2.BORDER_REPLICATE).ravel()
        )

    half = STRIP_HEIGHT // 2
    clear = strip.pixels[strip.mask]
    inner, outer = (
        _median(strip.pixels[rows][strip.mask[rows]]) for rows in (slice(4, half), slice(half, -8))
    )
    dark = ring_grey(Boundaries(pupil.resized(0.2), pupil.resized(0.8)), _COARSE_ANGLES)
    sclera = ring_grey(Boundaries(iris.resized(1.1), iris.resized(1.2)), _BESIDE_IRIS)
    weber = abs(inner - dark) / (20 + min(inner, dark))  # a cataract or a reflex can make a pupil bright
    shares = np.bincount(clear) / max(len(clear), 1)
    grey = _median(clear)
    glare = (sample(segmentation.clutter, points) > 127) & (strip.pixels[4::8, ::8] > grey)
    return {
        "opening": area_share(between_lids),
        "in_frame": area_share(in_frame),
        "usable_area": area_share(strip.mask[4::8, ::8]),
        "iris_sclera_contrast": 100
        * max(0, sclera - outer)
        / max(sclera + outer - 2 * dark, sclera - outer, 1),
        "iris_pupil_contrast": 100 * weber / (0.75 + weber),
        "grey_scale_use": float(-(shares * np.log2(shares + 1e-12)).sum()),
        "brightness": grey,
        "glare": area_share(glare),
        "sharpness": _sharpness(strip, grey),
        "blur": _blur(pixels, segmentation, strip),
        "texture": 100 * template.valid_share,
    }


def _median(greys: np.ndarray) -> int:
    return grey_levels(greys, (0.5,))[0] if len(greys) else 0


def _sharpness(strip: Strip, grey: int) -> float:
    """On the strip and relative to the iris's grey, so that neither size nor exposure counts."""
    smooth = cv2.GaussianBlur(strip.pixels.astype(np.float32), (7, 7), 1.4)
    response = cv2.Laplacian(smooth, cv2.CV_32F)[6:-8] * (600 / (grey + 12))
    core = cv2.erode(strip.mask.view(np.uint8), np.ones((7, 7), np.uint8))[6:-8]
    power = cv2.mean(response * response, core)[0]
    return 100 * power**2 / (power**2 + _HALF_SHARP_POWER**2)


def _blur(pixels: np.ndarray, segmentation: Segmentation, strip: Strip) -> float:
    """The deviation of the defocus that the pupil's edge shows, in % of the iris radius. Noise hardly moves it."""
    pupil, iris = segmentation.pupil, segmentation.iris
    reach = min(_EDGE_REACH * iris.r, 0.8 * pupil.r)
    band = Boundaries(pupil.resized(1 - reach / pupil.r), pupil.resized(1 + reach / pupil.r))
    profiles = sample(
        Patch(pixels), band.sheet(ANGLES[::2], np.linspace(0, 1, _EDGE_STEPS)), cv2.BORDER_REPLICATE
    )
    profiles = cv2.resize(
        profiles.astype(np.float32), (len(_COARSE_ANGLES), _EDGE_STEPS), interpolation=cv2.INTER_AREA
    )
    rise = profiles[-4:].mean(axis=0) - profiles[:4].mean(axis=0)
    seen = strip.mask[8, 4::8] & (rise > 6)
    if not seen.any():
        return 0.0
    slope = (profiles[2:] - profiles[:-2]).max(axis=0)[seen] / (4 * reach / (_EDGE_STEPS - 1))
    return float(100 * np.median(rise[seen] / slope) / math.sqrt(math.tau) / iris.r)
