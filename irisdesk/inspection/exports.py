"""Write what the inspector found: pictures, a table of measures, a contact sheet, and corrections."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.formats.files import write_bytes
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.formats.pages import data_uri, write_page
from irisdesk.formats.tables import write_csv
from irisdesk.inspection.collection import Collection
from irisdesk.inspection.corrections import Mark
from irisdesk.inspection.findings import Finding
from irisdesk.inspection.pictures import annotated, found_eye
from irisdesk.inspection.ranking import Group, Ranking, reasons
from irisdesk.inspection.review import NotOpenedError, Review
from irisdesk.recognition.batch import map_ordered

MASKS, ANNOTATED = "masks", "annotated"
MEASURES_FILE, SHEET_FILE = "measures.csv", "contact-sheet.html"
SHEET_IMAGES = 1000
"""A browser struggles with more, and the table of measures has the rest."""
_SHEET = Path(__file__).parent / "templates" / "contact_sheet.html"


def write_mask(folder: Path, stem: str, analysis: Analysis) -> Path:
    """The image's size, and white on the iris between the eyelids. With no eye, it is all black."""
    found, pixels = found_eye(analysis), analysis.image.pixels
    path = folder / MASKS / f"{stem}.png"
    write_bytes(path, encode_png(found.full_mask(pixels.shape) if found else np.zeros_like(pixels)))
    return path


def write_pictures(folder: Path, stem: str, analysis: Analysis) -> Path:
    """The annotated picture and the mask. Gives the mask's path."""
    write_bytes(folder / ANNOTATED / f"{stem}.png", encode_png(annotated(analysis)))
    return write_mask(folder, stem, analysis)


def write_summaries(folder: Path, title: str, findings: Sequence[Finding]) -> None:
    """The table of all measures and the contact sheet, each with the most suspicious first.

    Of two findings of one item, the later counts.
    """
    ranking = Ranking()
    ranking.put(findings)
    ranked = [ranking.findings[index] for index in ranking.order()]
    measures = list(dict.fromkeys(key for finding in ranked for key in finding.measures))
    header = list(_cells(ranked[0], measures)) if ranked else []
    write_csv(folder / MEASURES_FILE, header, (list(_cells(each, measures).values()) for each in ranked))
    write_page(
        folder / SHEET_FILE,
        _SHEET,
        title=title,
        total=len(ranked),
        findings=ranked[:SHEET_IMAGES],
        counts=ranking.counts(),
        groups=(Group.VERDICT, Group.REASON, Group.MEASURE),
        reasons=reasons,
        data_uri=data_uri,
    )


def export_report(
    collection: Collection, findings: Sequence[Finding], folder: Path, job: Job = UNWATCHED
) -> None:
    """What `irisdesk segment --out` writes."""
    collection.allow_export([finding.item for finding in findings], "inspection report")

    def draw(finding: Finding) -> None:
        # An image that has gone since it was analyzed keeps its row, and has no pictures.
        with suppress(NotOpenedError):
            write_pictures(folder, finding.item.file_stem, Review.open(collection, finding.item).analysis)

    write_summaries(folder, collection.title, findings)
    opened = [finding for finding in findings if finding.opened]
    for done, _ in enumerate(map_ordered(draw, opened), 1):
        job.step(done, len(opened))


def export_picture(review: Review, path: Path) -> None:
    if path.resolve() in {item.row.path.resolve() for item in review.collection.items}:
        raise BadInputError(f"{path.name} is one of the images under inspection. Choose another name.")
    review.collection.allow_export([review.item], "annotated picture")
    write_bytes(path, encode_png(annotated(review.analysis)))


def export_corrections(
    collection: Collection, findings: Sequence[Finding], folder: Path, job: Job = UNWATCHED
) -> int:
    """A manifest.csv with boundaries and masks for each image marked right or corrected. Gives the count."""
    items = [finding.item for finding in findings if finding.mark in (Mark.RIGHT, Mark.CORRECTED)]
    if not items:
        raise BadInputError("No image is marked right or corrected yet, so there is nothing to export.")
    collection.allow_export(items, "corrections")

    rows: list[ManifestRow] = []
    for review in map_ordered(lambda item: Review.open(collection, item), items):
        item, analysis = review.item, review.analysis
        if review.correction and review.correction.boundaries:
            labels = replace(
                item.row,
                path=collection.export_image(item, analysis.image, folder),
                person=item.row.person or item.name,
                mask=write_mask(folder, item.file_stem, analysis),
                boundaries=review.correction.boundaries,
            )
            rows.append(labels)
        job.step(len(rows), len(items))
    write_manifest(folder / "manifest.csv", rows)
    return len(rows)


def new_folder(parent: Path, name: str) -> Path:
    """A name that is not in use, so that one export never overwrites another."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(parent / each for each in names if not (parent / each).exists())


def _cells(finding: Finding, measures: Sequence[str]) -> dict[str, object]:
    row, same_eye = finding.item.row, finding.same_eye
    cells: dict[str, object] = {
        "image": str(row.path),
        "person": row.person,
        "eye": row.eye.value if row.person else None,
        "suspicion": finding.suspicion,
        "level": finding.level.value,
        "problem": finding.problem,
        "reason": finding.reason,
        "quality": finding.quality,
        "mark": finding.mark,
    }
    for part in ("pupil", "iris"):
        ellipse = getattr(finding.boundaries, part, None)
        cells |= {f"{part}_{key}": getattr(ellipse, key, None) for key in "xyr"}
    cells |= {key: finding.measures.get(key) for key in measures}
    for key in ("confidence", "residual", "hough_gap", "circle_error", "mask_error"):
        cells[key] = getattr(finding, key)
    cells |= {
        f"same_eye_{key}": getattr(same_eye, key, None) for key in ("compared", "matched", "median_score")
    }
    cells["files"] = f"{finding.item.file_stem}.png" if finding.opened else None
    return {
        key: round(float(cell), 4) if isinstance(cell, float | np.floating) else cell
        for key, cell in cells.items()
    }
