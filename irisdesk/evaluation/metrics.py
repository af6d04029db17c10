"""Error rates from scores. NaN stands for an unreadable image: a miss, and never a stranger pair.

A pair is accepted when its score is at or above the threshold.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @classmethod
    def of(cls, flags: np.ndarray) -> Self:
        return cls(int(np.count_nonzero(flags)), flags.size)

    @property
    def rate(self) -> float:
        return self.count / self.total if self.total else math.nan

    def __str__(self) -> str:
        return f"{self.rate:.2%} ({self.count:,} of {self.total:,})" if self.total else "none to count"


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each unordered pair of images, once."""

    same: np.ndarray
    """The scores of same-eye pairs."""
    first: np.ndarray
    second: np.ndarray
    """The two rows of each same-eye pair."""
    strangers: np.ndarray
    """The scores of readable different-eye pairs, ascending."""

    @classmethod
    def from_matrix(cls, scores: np.ndarray, eyes: Iterable[Hashable]) -> Self:
        """From N×N scores and each row's eye, such as `ManifestRow.iris_id`."""
        labels = number(eyes)
        strangers = np.empty(len(labels) * (len(labels) - 1) // 2, scores.dtype)
        filled, partners = 0, []
        for row, label in enumerate(labels):  # row by row, so that no second N×N array is needed
            later, same = scores[row, row + 1 :], labels[row + 1 :] == label
            partners.append(row + 1 + np.flatnonzero(same))
            kept = later[~same & ~np.isnan(later)]
            strangers[filled : filled + len(kept)] = kept
            filled += len(kept)
        strangers[:filled].sort()
        first = np.repeat(np.arange(len(labels)), [len(rows) for rows in partners])
        second = np.concatenate(partners)
        return cls(scores[first, second], first, second, strangers[:filled])

    def threshold(self, fmr: float) -> float:
        return threshold_at(self.strangers, fmr)

    def missed(self, threshold: float) -> np.ndarray:
        return ~(self.same >= threshold)

    def fnmr(self, threshold: float) -> Rate:
        return Rate.of(self.missed(threshold))

    def fmr(self, threshold: float) -> Rate:
        below = np.searchsorted(self.strangers, self.strangers.dtype.type(threshold))
        return Rate(len(self.strangers) - int(below), len(self.strangers))

    def fnmr_at(self, fmr: float) -> Rate:
        return self.fnmr(self.threshold(fmr))

    def eer(self) -> float:
        """The lowest that the larger of the two error rates can be made."""
        if not len(self.same) or not len(self.strangers):
            return math.nan
        thresholds = np.sort(self.same[~np.isnan(self.same)])
        misses = len(self.same) - len(thresholds) + np.searchsorted(thresholds, thresholds)
        alarms = len(self.strangers) - np.searchsorted(self.strangers, thresholds)
        return float(np.maximum(misses / len(self.same), alarms / len(self.strangers)).min(initial=1))


def number(labels: Iterable[Hashable]) -> np.ndarray:
    """Labels as 0, 1, 2, … in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)


def threshold_at(ascending: np.ndarray, rate: float) -> float:
    """The lowest threshold that accepts at most this share of the strangers' scores."""
    allowed = math.floor(round(rate * len(ascending), 6))
    if allowed >= len(ascending):
        return -math.inf
    return float(np.nextafter(ascending[-1 - allowed], np.inf))


def interval_over_people(flags: np.ndarray, people: np.ndarray, draws: int = 1000) -> tuple[float, float]:
    """A 95% interval for the share of set flags. Whole people are redrawn, as their errors come together.

    With no flag set, redrawing would claim certainty; then the top is the binomial bound over people.
    """
    _, people = np.unique(people, return_inverse=True)
    counts, totals = np.bincount(people, flags), np.bincount(people)
    if len(totals) < 2:
        return 0.0, 1.0
    if not flags.any():
        return 0.0, 1 - 0.05 ** (1 / len(totals))
    random = np.random.default_rng(0)
    picks = (random.integers(len(totals), size=len(totals)) for _ in range(draws))
    low, high = np.quantile([counts[pick].sum() / totals[pick].sum() for pick in picks], [0.025, 0.975])
    return float(low), float(high)
