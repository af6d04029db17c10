"""Evaluate a labelled set, and write report.html, report.json and scores.npy."""

import json
import math
from pathlib import Path

import numpy as np

from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.evaluation.charts import draw_charts
from irisdesk.evaluation.figures import (
    HEADLINE_FMR,
    Figures,
    compute_figures,
    duplicate_figures,
    periocular_figures,
)
from irisdesk.evaluation.metrics import Rate
from irisdesk.evaluation.scored import ScoredSet, add_support, score_set
from irisdesk.evaluation.worst import UNREADABLE_SHOWN, draw_pictures, worst_same_eye, worst_strangers
from irisdesk.formats.files import atomic_write, write_bytes
from irisdesk.formats.manifest import read_manifest
from irisdesk.formats.pages import write_page
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.thresholds import verify_threshold


def evaluate(
    manifest: Path,
    out: Path,
    recognizer: Recognizer,
    split: str | None = None,
    job: Job = UNWATCHED,
    periocular: bool = False,
) -> Figures:
    """With `periocular` the surroundings support every score, and not only those that a search would."""
    calibration = recognizer.calibration
    rows = read_manifest(manifest, split)
    with atomic_write(out / "scores.npy") as file:  # opened first, so that a bad folder costs no wait
        scored = score_set(rows, recognizer, job)
        of_iris_alone = {
            "duplicate_check": duplicate_figures(scored, calibration),
            "periocular": {"in_every_score": periocular, **periocular_figures(scored, calibration)},
        }
        scored = add_support(scored, -math.inf if periocular else verify_threshold(calibration))
        np.save(file, scored.scores)
    figures = {
        "manifest": str(manifest.resolve()),
        "split": split,
        "model": recognizer.model_id,
        **compute_figures(scored, calibration),
        **of_iris_alone,
    }
    write_bytes(
        out / "report.json", json.dumps(as_plain(figures), indent=2, allow_nan=False).encode() + b"\n"
    )
    _write_html(out / "report.html", scored, figures, recognizer)
    return figures


def headline(figures: Figures) -> Figures | None:
    return next((row for row in figures["pairs"]["fnmr_at_fmr"] if row["fmr"] == HEADLINE_FMR), None)


def _write_html(path: Path, scored: ScoredSet, figures: Figures, recognizer: Recognizer) -> None:
    same_eye, strangers = worst_same_eye(scored), worst_strangers(scored)
    unreadable = [row for row, image in enumerate(scored.images) if not image.template][:UNREADABLE_SHOWN]
    shown = [*unreadable, *(row for pair in same_eye + strangers for row in pair)]
    manifest = Path(figures["manifest"])
    write_page(
        path,
        Path(__file__).parent / "templates" / "report.html",
        name=manifest.parent.name if manifest.name == "manifest.csv" else manifest.stem,
        figures=figures,
        headline=headline(figures),
        charts=draw_charts(scored, figures),
        scored=scored,
        same_eye=same_eye,
        strangers=strangers,
        unreadable=unreadable,
        pictures=draw_pictures(scored, shown, recognizer),
    )


def as_plain(value: object) -> object:
    """As JSON holds it: a rate with its counts, and null for what could not be measured."""
    if isinstance(value, Rate):
        return {"rate": as_plain(value.rate), "count": value.count, "total": value.total}
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
