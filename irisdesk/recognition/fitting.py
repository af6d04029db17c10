"""Fit circles and ellipses to outline points that hold outliers."""

import math

import numpy as np

from irisdesk.domain.geometry import Ellipse

MIN_POINTS = 12
_ROUNDS = 3


def fit_ellipse(points: np.ndarray, stiffness: float = 0.0) -> Ellipse | None:
    """The ellipse through most of N×2 points. `stiffness` pulls it towards a circle; 0 leaves it free."""
    if len(points) < MIN_POINTS:
        return None
    middle = points.mean(axis=0)
    size = float(np.abs(points - middle).max()) or 1.0
    x, y = ((points - middle) / size).T
    # x² + y² = a(x² − y²) + 2bxy + 2cx + 2dy + e is linear in its five unknowns, and a circle where a = b = 0.
    terms = np.stack([x * x - y * y, 2 * x * y, 2 * x, 2 * y, np.ones_like(x)], axis=1)
    target = x * x + y * y
    prior = np.diag([stiffness, stiffness, 0, 0, 0]) + 1e-9 * np.eye(5)
    weights = np.ones_like(x)
    for _ in range(_ROUNDS):
        weighted = terms.T * (weights / weights.sum())
        solution = np.linalg.solve(weighted @ terms + prior, weighted @ target)
        errors = np.abs(terms @ solution - target)
        weights = 1 / (1 + (errors / (2 * errors @ weights / weights.sum() + 1e-4)) ** 2) ** 2
    a, b, c, d, e = solution.tolist()
    oblong = math.hypot(a, b)
    if oblong > 0.9:
        return None
    cx, cy = ((1 + a) * c + b * d) / (1 - oblong**2), (b * c + (1 - a) * d) / (1 - oblong**2)
    level = e + c * cx + d * cy
    if level <= 0:
        return None
    rx, ry = (size * math.sqrt(level / (1 + sign * oblong)) for sign in (-1, 1))
    return Ellipse(float(middle[0] + size * cx), float(middle[1] + size * cy), rx, ry, math.atan2(b, a) / 2)


def fit_circle(points: np.ndarray) -> Ellipse | None:
    fitted = fit_ellipse(points, stiffness=1e6)
    return fitted and Ellipse.circle(fitted.x, fitted.y, fitted.r)


def mean_distance(ellipse: Ellipse, points: np.ndarray) -> float:
    """About how far points lie from the outline, in pixels."""
    return float(np.abs(ellipse.reach(*points.T) - 1).mean() * ellipse.r)
