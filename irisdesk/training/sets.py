"""Which rows of a manifest may be trained on, and which are kept aside to calibrate."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.formats.manifest import ManifestRow, read_manifest

_ASIDE_EVERY = 5


def training_rows(manifest: Path) -> list[ManifestRow]:
    """The rows of the `train` split, and those with no split."""
    rows = [row for row in read_manifest(manifest) if row.split in ("", "train")]
    if not rows:
        raise BadInputError(
            f"{manifest} has no rows to train on: each belongs to a split other than 'train'."
        )
    return rows


def is_kept_aside(row: ManifestRow) -> bool:
    """A fifth of the people, chosen by ID alone, so that the choice holds from one run to the next."""
    return zlib.crc32(row.person.encode()) % _ASIDE_EVERY == 0


def shares(sizes: Sequence[int]) -> np.ndarray:
    """How often to draw from each set. The square root keeps a small sensor's set from being drowned."""
    roots = np.sqrt(sizes)
    return roots / roots.sum()
