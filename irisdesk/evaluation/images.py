"""Run the station's pipeline on one labelled image, and keep only what the figures need."""

import math
import time
from dataclasses import dataclass

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.quality import Level
from irisdesk.domain.template import Template
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.circles import label_gaps
from irisdesk.recognition.periocular import Surround
from irisdesk.recognition.recognizer import Recognizer


@dataclass(frozen=True, eq=False)
class Measured:
    row: ManifestRow
    template: Template | None = None
    """None exactly when the station would call the image unreadable."""
    level: Level = Level.UNREADABLE
    quality: float = 0.0
    reason: str | None = None
    seconds: float | None = None
    """From the file to the template. None where the file is no image."""
    mask_error: float | None = None
    pupil_error: float | None = None
    iris_error: float | None = None
    """The larger of the centre's and the radius's error, in true iris radii."""
    label_problem: str | None = None
    usable_area: float = 0.0
    surround: Surround | None = None


def measure_image(row: ManifestRow, recognizer: Recognizer) -> Measured:
    started = time.perf_counter()
    try:
        analysis = analyze_row(row, recognizer)
    except BadInputError as error:
        return Measured(row, reason=str(error))
    seconds = time.perf_counter() - started
    mask_error, label_problem = None, None
    try:
        mask_error = _mask_error(analysis, row)
    except BadInputError as error:
        label_problem = f"{row.mask}: {error}"
    pupil_error, iris_error = _circle_errors(analysis, row.boundaries) if row.boundaries else (None, None)
    found = analysis.segmentation
    return Measured(
        row,
        analysis.template if analysis.readable else None,
        analysis.quality.level,
        analysis.quality.score,
        analysis.quality.reason,
        seconds,
        mask_error,
        pupil_error,
        iris_error,
        label_problem,
        measure_of(analysis, "usable_area"),
        recognizer.periocular.describe(analysis.image, found) if found else None,
    )


def measure_of(analysis: Analysis, key: str) -> float:
    """0 where the analysis did not get that far."""
    return next((measure.value for measure in analysis.quality.measures if measure.key == key), 0.0)


def analyze_row(row: ManifestRow, recognizer: Recognizer) -> Analysis:
    """Of two eyes in one picture, the one that the row names, or else the better."""
    eyes = recognizer.analyze_eyes(read_image(row.path))
    return next((eye for eye in eyes if eye.side is row.eye), eyes[0])


def _mask_error(analysis: Analysis, row: ManifestRow) -> float | None:
    if row.mask is None:
        return None
    labelled = read_image(row.mask).pixels
    if labelled.shape != analysis.image.pixels.shape:
        raise BadInputError("The mask and its image differ in size.")
    found = analysis.segmentation.full_mask(labelled.shape) > 0 if analysis.segmentation else False
    return float(np.mean((labelled > labelled.max() / 2) != found))


def _circle_errors(analysis: Analysis, truth: Boundaries) -> tuple[float, float]:
    if analysis.segmentation is None:
        return math.inf, math.inf
    return label_gaps(analysis.segmentation, truth)
