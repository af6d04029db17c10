"""Let the likeness of two eyes' surroundings support their iris score."""

from collections.abc import Sequence

import numpy as np

from irisdesk.domain.template import Template

MAX_SUPPORT = 0.1
"""What the closest likeness would add if the two pictures shared no iris."""
STRANGERS_LIKENESS = 0.4
_CONVINCING_LEAD = 0.5
_NEEDS_NO_SUPPORT = 0.3
"""A score that names someone in any gallery."""


def trusted_cells(templates: Sequence[Template]) -> np.ndarray:
    """A row for each template, scaled so that two rows' product is the share of cells that both trust."""
    cells = np.array([template.mask.view(np.uint8) != 0 for template in templates], np.float32)
    return cells / np.float32(np.sqrt(cells.shape[1]))


def fuse(
    iris: np.ndarray,
    likeness: np.ndarray,
    shared_iris: np.ndarray,
    floor: float,
    rivals_likeness: float = 0.0,
) -> np.ndarray:
    """The less iris is shared, the more the surroundings count. An iris under `floor` gets no support.

    Only a lead over strangers counts, because some cameras and spectacles make everyone look alike.
    """
    lead = np.clip((likeness - max(STRANGERS_LIKENESS, rivals_likeness)) / _CONVINCING_LEAD, 0, 1)
    support = MAX_SUPPORT * (1 - shared_iris) * lead * (iris >= floor)
    return np.maximum(iris, np.minimum(iris + support, _NEEDS_NO_SUPPORT))
