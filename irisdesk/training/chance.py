"""Random draws that the variations share."""

import math

import numpy as np


def between(low: float, high: float, rng: np.random.Generator) -> float:
    """Evenly by ratio."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))
