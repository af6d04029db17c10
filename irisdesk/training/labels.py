"""Label a sensor's images with the models themselves, keeping only what same-eye matching confirms."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Segmentation
from irisdesk.domain.job import Job
from irisdesk.formats.files import write_bytes
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.training.sets import read_listed, training_rows

_CONFIRMING_RATE = 1e-4
_MAX_STRAY = 0.06
"""How far, in iris radii, an image's pupil offset may stray from what is usual for its eye."""


def label_with_model(manifest: Path, out: Path, models: Path | None, job: Job) -> tuple[int, int]:
    """Write `out/manifest.csv` with model-labelled boundaries and masks. Gives the rows kept, and those seen."""
    # The IrisCode learnt nothing from these images, so it does not forgive circles that a network got used to.
    recognizer = Recognizer(models, encoder="iriscode")
    if (out / "manifest.csv").resolve() in (manifest.resolve(), (manifest / "manifest.csv").resolve()):
        raise BadInputError(f"Writing to {out} would replace the manifest itself. Choose another folder.")
    rows, eyes = training_rows(manifest), defaultdict(list)
    for row in rows:
        eyes[row.iris_id].append(row)
    (out / "masks").mkdir(parents=True, exist_ok=True)
    labelled: list[ManifestRow] = []
    for done, eye in enumerate(eyes.values(), 1):
        analyses = [recognizer.analyze(read_listed(row.path)) for row in eye]
        for row, analysis, confirmed in zip(eye, analyses, _confirmed(analyses, recognizer), strict=True):
            if confirmed and analysis.segmentation:
                mask = out / "masks" / f"{len(labelled)}.png"
                write_bytes(mask, encode_png(analysis.segmentation.full_mask(analysis.image.pixels.shape)))
                labelled.append(replace(row, boundaries=analysis.segmentation.boundaries, mask=mask))
        job.step(done, len(eyes))
    if not labelled:
        raise BadInputError(f"No image of {manifest} matches another of its eye, so none could be labelled.")
    write_manifest(out / "manifest.csv", labelled)
    return len(labelled), len(rows)


def _confirmed(analyses: list[Analysis], recognizer: Recognizer) -> np.ndarray:
    templates = [analysis.template if analysis.readable else None for analysis in analyses]
    matches = score_matrix(templates, templates) >= recognizer.calibration.threshold(_CONFIRMING_RATE)
    np.fill_diagonal(matches, False)
    confirmed = matches.sum(axis=1) >= max(1, (len(analyses) - 1) / 2)
    if not confirmed.any():
        return confirmed
    # Matching forgives an iris circle that bulges into a shadow, but the pupil then sits oddly within it.
    offsets = np.array([_pupil_offset(a.segmentation) if a.segmentation else (0, 0) for a in analyses])
    return confirmed & (np.linalg.norm(offsets - np.median(offsets[confirmed], axis=0), axis=1) < _MAX_STRAY)


def _pupil_offset(segmentation: Segmentation) -> tuple[float, float]:
    pupil, iris = segmentation.pupil, segmentation.iris
    return (pupil.x - iris.x) / iris.r, (pupil.y - iris.y) / iris.r
