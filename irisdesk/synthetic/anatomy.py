"""What stays the same between shots of one synthetic eye.

Lengths are in iris radii on the face: `u` runs away from the nose and `v` down, from the resting iris.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from irisdesk.synthetic.texture import iris_pattern, smooth_noise

PORES_PER_RADIUS = 80


@dataclass(frozen=True, eq=False)
class Anatomy:
    pattern: np.ndarray
    pores: np.ndarray
    pupil_offset: np.ndarray
    skin_grey: float
    sclera_grey: float
    iris_grey: float
    pupil_grey: float
    inner_corner: float
    outer_corner: float
    upper_lid: float
    lower_lid: float
    fold: float
    """How far the crease lies above the open upper lid."""
    brow: float
    hair_seed: int

    def along(self, u: np.ndarray) -> np.ndarray:
        """-1 at the inner corner and 1 at the outer."""
        return (2 * u - self.inner_corner - self.outer_corner) / (self.outer_corner - self.inner_corner)

    def lids(self, u: np.ndarray, opening: float) -> tuple[np.ndarray, np.ndarray]:
        """The `v` of the upper lid's edge and of the lower one's. They meet at the corners."""
        along = np.clip(self.along(u), -1, 1)
        arch = 1 - along * along
        corners = 0.27 - 0.1 * along
        sag = (self.lower_lid - 0.27) * (0.75 + 0.25 * opening)
        lower = corners + sag * arch * (1 + 0.25 * along)
        upper = corners - (self.upper_lid + 0.27) * arch * (1 - 0.08 * along)
        return lower + opening * (upper - lower), lower


@lru_cache(maxsize=32)
def anatomy_of(identity: int) -> Anatomy:
    rng = np.random.default_rng([identity, 0])
    pattern = iris_pattern(rng)
    pores = 0.014 * smooth_noise(rng, (160, 96), (320, 384)) + 0.008 * smooth_noise(rng, (48, 32), (320, 384))
    shine = np.clip(pores - 0.018, 0, 1) * np.clip(smooth_noise(rng, (5, 4), (320, 384)), 0, 2)
    skin = rng.uniform(165, 205)
    return Anatomy(
        pattern=pattern,
        pores=1 + pores + 4 * shine,
        pupil_offset=rng.uniform(-0.035, 0.035, 2),
        skin_grey=skin,
        sclera_grey=skin * rng.uniform(0.95, 1.08),
        iris_grey=skin * rng.uniform(0.54, 0.7),
        pupil_grey=rng.uniform(10, 30),
        inner_corner=-rng.uniform(2.0, 2.4),
        outer_corner=rng.uniform(1.95, 2.3),
        upper_lid=rng.uniform(0.78, 0.95),
        lower_lid=rng.uniform(0.9, 1.04),
        fold=rng.uniform(0.3, 0.6),
        brow=rng.uniform(2.3, 2.9),
        hair_seed=int(rng.integers(2**31)),
    )
