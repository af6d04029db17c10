"""Every number in a report, in the shape of report.json."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from irisdesk.domain.eye import Side
from irisdesk.domain.quality import Level
from irisdesk.domain.template import TEMPLATE_BYTES
from irisdesk.evaluation.metrics import Pairs, Rate, interval_over_people
from irisdesk.evaluation.scored import ScoredSet
from irisdesk.evaluation.searches import Searches
from irisdesk.recognition.batch import WORKERS
from irisdesk.recognition.calibration import Calibration
from irisdesk.station.thresholds import (
    DuplicateRule,
    search_threshold,
    unsupported_threshold,
    verify_threshold,
)

Figures = dict[str, Any]

FMRS = (1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
HEADLINE_FMR = 1e-4
FPIRS = (1e-1, 1e-2, 1e-3)
SITE_EYES, LARGEST_EYES = 6_000, 1_000_000
CIRCLE_TOLERANCE = 0.1
DUPLICATE_SEARCHES = 4
"""Two eyes, each also mirrored."""
_REJECTED_SHARES = np.linspace(0, 0.3, 31)


def compute_figures(scored: ScoredSet, calibration: Calibration) -> Figures:
    pairs, people = scored.pairs, scored.people[scored.pairs.first]
    across = scored.across_sessions
    across_pairs = replace(
        pairs, same=pairs.same[across], first=pairs.first[across], second=pairs.second[across]
    )
    return {
        "images": len(scored.images),
        "eyes": len(set(scored.eyes)),
        "people": len(set(scored.people)),
        "acquisition": _acquisition(scored),
        "pairs": _verification(pairs, people),
        "across_sessions": _verification(across_pairs, people[across]) if across.any() else None,
        "most_occluded_fifth": occluded_misses(scored),
        "one_eye": _identification(scored.one_eye),
        "two_eyes": _identification(scored.two_eyes),
        "default_thresholds": _default_thresholds(scored, calibration),
        "quality": _quality(scored, search_threshold(calibration, SITE_EYES)),
        "segmentation": _segmentation(scored),
        "template_bytes": TEMPLATE_BYTES,
        "times": _times(scored),
    }


def occluded_misses(scored: ScoredSet, threshold: float | None = None) -> Rate:
    """Among pairs with an image from the fifth that shows the least iris; by default at the headline FMR."""
    pairs = scored.pairs
    missed = pairs.missed(threshold or pairs.threshold(HEADLINE_FMR))
    places = np.argsort(np.argsort([image.usable_area for image in scored.images], kind="stable"))
    occluded = places < len(places) / 5
    return Rate.of(missed[occluded[pairs.first] | occluded[pairs.second]])


def periocular_figures(iris_alone: ScoredSet, calibration: Calibration) -> Figures:
    """The misses without support, and how often the side is told right where the rows give it."""
    labelled = [image for image in iris_alone.images if image.row.eye is not Side.UNKNOWN]
    told = [(image.surround.side if image.surround else Side.UNKNOWN, image.row.eye) for image in labelled]
    verdicts = Counter(
        "unsure" if side is Side.UNKNOWN else "correct" if side is eye else "wrong" for side, eye in told
    )
    return {
        "iris_alone": {
            "fnmr": iris_alone.pairs.fnmr_at(HEADLINE_FMR),
            "most_occluded_fifth": occluded_misses(iris_alone),
            "site_misses": Rate.of(iris_alone.pairs.missed(unsupported_threshold(calibration, SITE_EYES))),
        },
        "side": {verdict: Rate(verdicts[verdict], len(told)) for verdict in ("correct", "wrong", "unsure")},
    }


def _acquisition(scored: ScoredSet) -> Figures:
    failed = [image for image in scored.images if image.template is None]
    return {
        "failures": Rate(len(failed), len(scored.images)),
        "reasons": dict(Counter(image.reason for image in failed).most_common()),
        "unreadable": [
            {"line": image.row.line, "path": str(image.row.path), "reason": image.reason} for image in failed
        ],
    }


def _verification(pairs: Pairs, people: np.ndarray) -> Figures:
    def at(fmr: float) -> Figures:
        threshold = pairs.threshold(fmr)
        return {
            "fmr": fmr,
            "threshold": threshold,
            "fnmr": pairs.fnmr(threshold),
            "interval": interval_over_people(pairs.missed(threshold), people),
            "false_matches": pairs.fmr(threshold),
            "resolved": fmr * len(pairs.strangers) >= 1,
        }

    comparable = len(pairs.same) and len(pairs.strangers)
    return {
        "same_eye": len(pairs.same),
        "strangers": len(pairs.strangers),
        "eer": pairs.eer(),
        "highest_stranger": float(pairs.strangers[-1]) if len(pairs.strangers) else None,
        "fnmr_at_fmr": [at(fmr) for fmr in FMRS] if comparable else [],
    }


def _identification(searches: Searches) -> Figures | None:
    strangers = searches.fpir(-math.inf).total
    if not strangers:
        return None
    return {
        "gallery": searches.gallery,
        "rank_1": searches.hits(1),
        "rank_5": searches.hits(5),
        "fnir_at_fpir": [
            {"fpir": fpir, "fnir": searches.fnir_at(fpir), "resolved": fpir * strangers >= 1}
            for fpir in FPIRS
        ],
    }


def _default_thresholds(scored: ScoredSet, calibration: Calibration) -> Figures:
    def at(threshold: float) -> Figures:
        return {
            "threshold": threshold,
            "misses": scored.pairs.fnmr(threshold),
            "misses_across_sessions": Rate.of(scored.pairs.missed(threshold)[scored.across_sessions]),
            "false_matches": scored.pairs.fmr(threshold),
        }

    def search(eyes: int) -> Figures:
        one, two = (search_threshold(calibration, eyes, searches) for searches in (1, 2))
        return {
            "eyes": eyes,
            **at(one),
            "one_eye": {"misses": scored.one_eye.fnir(one), "false_alarms": scored.one_eye.fpir(one)},
            "two_eyes": {"misses": scored.two_eyes.fnir(two), "false_alarms": scored.two_eyes.fpir(two)},
        }

    return {
        "verify": at(verify_threshold(calibration)),
        "this_set": search(scored.one_eye.gallery),
        "site": search(SITE_EYES),
        "largest": search(LARGEST_EYES),
    }


def duplicate_figures(iris_alone: ScoredSet, calibration: Calibration) -> Figures | None:
    rule = DuplicateRule.of(calibration, SITE_EYES, DUPLICATE_SEARCHES)

    def slips(retaken: bool) -> Figures:
        (left, right), people = iris_alone.trial.repeat_enrollments(retaken)
        slipped = ~(rule.passes(left, right) | rule.passes(right, left))
        return {
            "slipped": Rate.of(slipped),
            "interval": interval_over_people(slipped, people),
            "people": Rate(len(set(people[slipped])), len(set(people))),
        }

    figures: Figures = {"both_read": slips(retaken=True), "without_retakes": slips(retaken=False)}
    if not figures["without_retakes"]["slipped"].total:
        return None
    return {"eyes": SITE_EYES, "threshold": rule.alone, "threshold_of_sum": rule.together, **figures}


def _quality(scored: ScoredSet, threshold: float) -> Figures:
    """Whether the verdict and the score predict misses. A pair is as good as its worse image."""
    images, pairs = scored.images, scored.pairs
    missed = pairs.missed(threshold)
    levels = np.array([list(Level).index(image.level) for image in images])
    pair_levels = np.maximum(levels[pairs.first], levels[pairs.second])
    worst_first = np.lexsort(
        ([image.quality for image in images], [bool(image.template) for image in images])
    )
    places = np.argsort(worst_first) / len(images)
    pair_places = np.minimum(places[pairs.first], places[pairs.second])
    return {
        "threshold": threshold,
        "levels": {
            level.value: {"images": Rate.of(levels == index), "misses": Rate.of(missed[pair_levels == index])}
            for index, level in enumerate(Level)
        },
        "error_versus_reject": [
            {"rejected": share, "misses": Rate.of(missed[pair_places >= share])}
            for share in _REJECTED_SHARES.round(2).tolist()
        ],
    }


def _segmentation(scored: ScoredSet) -> Figures:
    masks = [image.mask_error for image in scored.images if image.mask_error is not None]
    circles = [
        (image.pupil_error, image.iris_error) for image in scored.images if image.iris_error is not None
    ]
    close = np.array(circles).reshape(-1, 2) <= CIRCLE_TOLERANCE
    return {
        "masks": len(masks),
        "error": float(np.mean(masks)) if masks else None,
        "pupil_within_tenth": Rate.of(close[:, 0]),
        "iris_within_tenth": Rate.of(close[:, 1]),
        "both_within_tenth": Rate.of(close[:, 0] & close[:, 1]),
        "bad_masks": [image.label_problem for image in scored.images if image.label_problem],
    }


def _times(scored: ScoredSet) -> Figures:
    seconds = [image.seconds for image in scored.images if image.seconds is not None]
    median, slow = np.quantile(seconds, [0.5, 0.95]) if seconds else (math.nan, math.nan)
    return {
        "threads": WORKERS,
        "median_image_ms": 1000 * float(median),
        "p95_image_ms": 1000 * float(slow),
        "analysis_seconds": scored.analysis_seconds,
        "matching_seconds": scored.matching_seconds,
    }
