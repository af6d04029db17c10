"""Fit the tail of strangers' scores, on people whom the encoder was not trained on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from irisdesk.domain.eye import Strip
from irisdesk.domain.template import COLUMNS, Template
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.matching import score_matrix

ANCHOR_RATE = 1e-3
_TAIL_RATES = (1e-3, 1e-4, 1e-5)
_MIN_TAIL_PAIRS = 30
_MAX_STRIPS = 1000
_SAFETY = 1.25
_UNSEEN_SENSOR_FACTOR = 10
"""Strangers pass several times as often on some sensors as on those of the calibration."""


@dataclass(frozen=True, eq=False)
class Strangers:
    """One sensor's scores between different eyes."""

    upright: np.ndarray
    turned: np.ndarray
    """With one eye of each pair mirrored or turned far, which gives seven times as many pairs."""


def stranger_scores(eyes: Sequence[Sequence[Strip]], encode: Callable[[Strip], Template]) -> Strangers:
    labelled = [(label, strip) for label, eye in enumerate(eyes) for strip in eye][:_MAX_STRIPS]
    labels = np.array([label for label, _ in labelled])
    different = np.triu(labels[:, None] != labels)
    upright = [encode(strip) for _, strip in labelled]
    mirrored = [encode(strip.mirrored()) for _, strip in labelled]
    scores = [
        score_matrix([_turned(template, shift) for template in probes], upright)[different]
        for probes in (upright, mirrored)
        for shift in range(0, COLUMNS, COLUMNS // 4)
    ]
    return Strangers(scores[0], np.concatenate(scores[1:]))


def fit_tail(sensors: Sequence[Strangers]) -> Calibration:
    """Start from the worst sensor, and fall no faster than the slowest measured part of the tail."""
    pooled = np.concatenate([scores for sensor in sensors for scores in (sensor.upright, sensor.turned)])
    upright = np.concatenate([sensor.upright for sensor in sensors])
    starts = [pooled, upright, *(s.upright for s in sensors if len(s.upright) * ANCHOR_RATE >= 5)]
    anchor = max(float(np.quantile(scores, 1 - ANCHOR_RATE)) for scores in starts)
    tails = [(scores, round(len(scores) * rate)) for scores in (pooled, upright) for rate in _TAIL_RATES]
    tails = [(scores, count) for scores, count in tails if count >= _MIN_TAIL_PAIRS] or [
        (pooled, _MIN_TAIL_PAIRS)
    ]
    decade = max(_decade(scores, count) for scores, count in tails)
    return Calibration(round(anchor, 5), ANCHOR_RATE * _UNSEEN_SENSOR_FACTOR, round(_SAFETY * decade, 5))


def stricter(first: Calibration, second: Calibration) -> Calibration:
    anchor = max(first.threshold(ANCHOR_RATE), second.threshold(ANCHOR_RATE))
    return Calibration(anchor, ANCHOR_RATE, max(first.decade, second.decade))


def _decade(scores: np.ndarray, count: int) -> float:
    """An exponential tail's scale is the mean excess of the scores in it."""
    tail = np.sort(scores)[-count - 1 :]
    return float((tail[1:] - tail[0]).mean() * math.log(10))


def _turned(template: Template, shift: int) -> Template:
    return replace(template, code=np.roll(template.code, shift), mask=np.roll(template.mask, shift))
