"""Which rows of a manifest may be trained on, and which are kept aside to calibrate."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Segmentation
from irisdesk.domain.job import Job
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.recognition.segmenter import NetworkSegmenter

FIRST_SYNTHETIC_IDENTITY = 1_000_000
"""Far from the synthetic eyes of the demo and the tests."""
_ASIDE_EVERY = 5


def training_rows(manifest: Path) -> list[ManifestRow]:
    """The rows of the `train` split, and those with no split."""
    rows = [row for row in read_manifest(manifest) if row.split in ("", "train")]
    if not rows:
        raise BadInputError(
            f"{manifest} has no rows to train on: each belongs to a split other than 'train'."
        )
    return rows


def read_listed(path: Path) -> EyeImage:
    """Training on part of a set without saying so would mislead, so a bad file stops it, by name."""
    try:
        return read_image(path)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def segmented(
    manifest: Path, segmenter: NetworkSegmenter, job: Job
) -> Iterator[tuple[ManifestRow, np.ndarray, Segmentation]]:
    """Each training row in which an eye is found, with its pixels."""
    rows = training_rows(manifest)
    for done, row in enumerate(rows, 1):
        pixels = read_listed(row.path).pixels
        found = segmenter.find_eyes(pixels)
        if found and found[0].boundaries.nested:
            yield row, pixels, found[0]
        job.step(done, len(rows))


def is_kept_aside(row: ManifestRow) -> bool:
    """A fifth of the people, chosen by ID alone, so that the choice holds from one run to the next."""
    return zlib.crc32(row.person.encode()) % _ASIDE_EVERY == 0


def shares(sizes: Sequence[int]) -> np.ndarray:
    """How often to draw from each set. The square root keeps a small sensor's set from being drowned."""
    roots = np.sqrt(sizes)
    return roots / roots.sum()
