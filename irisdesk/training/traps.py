"""Spoil several strangers' eyes in one shared way. The encoder must still tell them apart, or trust nothing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, Strip
from irisdesk.recognition.unwrap import ANGLES, DEPTHS, unwrap_along
from irisdesk.training.chance import between
from irisdesk.training.overlays import draw_reflections, draw_ring
from irisdesk.training.strips import Sample, add_noise, compress

Spoiler = Callable[[Sample], Strip]
_SIZE = (STRIP_WIDTH, STRIP_HEIGHT)


def draw_traps(samples: Sequence[Sample], rng: np.random.Generator) -> list[Strip]:
    kinds = (_blurred, _blurred, _painted, _compressed, _screened, _screened, _lensed, *[_glaring] * 5)
    spoil = kinds[rng.integers(len(kinds))](rng)
    strips = [spoil(sample) for sample in samples]
    # A wrong mask is the worst case: lids and catchlights are what strangers have most in common.
    return [replace(s, mask=np.ones_like(s.mask)) for s in strips] if rng.random() < 0.2 else strips


def _unwrap(sample: Sample, pixels: np.ndarray) -> Strip:
    return unwrap_along(pixels, sample.segmentation, sample.segmentation.boundaries.sheet(ANGLES, DEPTHS))


def _overlay(pattern: np.ndarray, cover: np.ndarray | float) -> Spoiler:
    """Blend a pattern, given relative to the iris's own grey, over the strip."""

    def spoil(sample: Sample) -> Strip:
        strip = _unwrap(sample, sample.pixels)
        blend = strip.pixels + cover * (pattern * np.median(strip.pixels[:24]) - strip.pixels)
        return replace(strip, pixels=np.clip(blend, 0, 255).astype(np.uint8))

    return spoil


def _blurred(rng: np.random.Generator) -> Spoiler:
    share, noise = rng.uniform(0.04, 0.13), rng.choice([0, 0.5, 1.5])

    def spoil(sample: Sample) -> Strip:
        blurred = cv2.GaussianBlur(sample.pixels, (0, 0), share * sample.segmentation.iris.r)
        return _unwrap(sample, add_noise(blurred, noise, rng))

    return spoil


def _painted(rng: np.random.Generator) -> Spoiler:
    grey, reach, noise = rng.uniform(30, 270), rng.uniform(0.9, 1.05), rng.choice([0, 0, 1, 8])

    def spoil(sample: Sample) -> Strip:
        pixels, (pupil, iris) = sample.pixels.copy(), (sample.segmentation.pupil, sample.segmentation.iris)
        cv2.circle(pixels, (round(iris.x), round(iris.y)), round(reach * iris.r), grey, -1)
        cv2.circle(pixels, (round(pupil.x), round(pupil.y)), round(pupil.r / reach), 10, -1)
        return _unwrap(sample, add_noise(pixels, noise, rng))

    return spoil


def _compressed(rng: np.random.Generator) -> Spoiler:
    quality, gain = int(rng.integers(1, 9)), rng.choice([1, 1, 2.2])
    return lambda sample: _unwrap(sample, compress(cv2.convertScaleAbs(sample.pixels, alpha=gain), quality))


def _screened(rng: np.random.Generator) -> Spoiler:
    """A grating or a grid, as a photographed screen or print has. It lies alike on every iris."""
    period, turn = between(0.035, 0.6, rng), rng.uniform(0, math.pi)
    turned = draw_ring(rng) * np.exp(1j * turn) * math.tau / period
    waves = np.sin(turned.real) + rng.choice([0, 1]) * np.sin(turned.imag)
    cover = rng.uniform(0.05, 0.4)
    return _overlay(1 + (np.sign(waves) if rng.random() < 0.3 else waves) * 0.7, cover)


def _lensed(rng: np.random.Generator) -> Spoiler:
    grain = rng.integers((6, 60), (32, 256))
    print_ = cv2.resize(rng.standard_normal(grain, np.float32), _SIZE, interpolation=cv2.INTER_CUBIC)
    print_ = np.sign(print_) if rng.random() < 0.5 else print_
    cover = (DEPTHS[:, None] > rng.uniform(0.33, 0.5)) * rng.uniform(0.6, 1)
    return _overlay(1 + rng.uniform(0.1, 0.5) * print_, cover)


def _glaring(rng: np.random.Generator) -> Spoiler:
    """From faint to blinding. Where reflections are masked, it is the holes that strangers share."""
    reflect = draw_reflections(1.2, rng)
    return lambda sample: reflect(_unwrap(sample, sample.pixels))
