"""Segment a batch of files, and on request write what the inspector exports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.geometry import Boundaries
from irisdesk.formats.images import find_images, read_image
from irisdesk.formats.manifest import ManifestRow
from irisdesk.inspection import exports
from irisdesk.inspection.collection import Files, Item, items_of
from irisdesk.inspection.findings import Finding, finding_of
from irisdesk.inspection.pictures import found_eye
from irisdesk.inspection.review import Review
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.circles import circles_of
from irisdesk.recognition.recognizer import Recognizer


@dataclass(frozen=True)
class SegmentedEye:
    reason: str | None
    """Why it is unreadable. None for an eye that can be used."""
    warning: str | None = None
    quality: float | None = None
    circles: Boundaries | None = None
    side: Side = Side.UNKNOWN
    mask: Path | None = None


@dataclass(frozen=True, eq=False)
class Segmented:
    path: Path
    eye: SegmentedEye
    other: SegmentedEye | None = None
    """The worse of two eyes."""


def files_to_segment(paths: Sequence[Path], recognizer: Recognizer, out: Path | None) -> Files:
    """Pictures that an earlier run left in `out` are not taken for images of a folder."""
    images = find_images(paths)
    if out:
        written = {(out / name).resolve() for name in (exports.MASKS, exports.ANNOTATED)}
        skipped = {folder for folder in {path.parent for path in images} if folder.resolve() in written}
        named = set(paths)
        images = [path for path in images if path.parent not in skipped or path in named]
    return Files("", items_of([ManifestRow(path, "") for path in images]), recognizer)


def segment_files(files: Files, out: Path | None) -> Iterator[Segmented]:
    """Results in input order. Only with `out` does it cross-check with Hough, or draw."""

    findings: list[Finding] = []

    def segment(item: Item) -> Segmented:
        try:
            image = read_image(item.row.path)
        except BadInputError as error:
            findings.append(Finding(item, str(error)))
            return Segmented(item.row.path, SegmentedEye(str(error)))
        eyes = files.recognizer.analyze_eyes(image)
        if out is None:
            return Segmented(item.row.path, *(_described(eye, None) for eye in eyes))
        findings.append(finding_of(Review(files, item, eyes[0], None, eyes[0])))
        stems = (item.file_stem, f"{item.file_stem}-other")
        masks = [exports.write_pictures(out, stem, eye) for stem, eye in zip(stems, eyes, strict=False)]
        return Segmented(item.row.path, *map(_described, eyes, masks))

    yield from map_ordered(segment, files.items)
    if out:
        from irisdesk.inspection.pairs import with_same_eye  # the matcher is slow to load

        findings.sort(key=lambda finding: finding.item.index)
        matched = list(with_same_eye(findings, files.recognizer.calibration))
        exports.write_summaries(out, files.title, findings + matched)


def _described(eye: Analysis, mask: Path | None) -> SegmentedEye:
    found, quality = found_eye(eye), eye.quality
    reason, warning = (None, quality.reason) if eye.readable else (quality.reason, None)
    return SegmentedEye(reason, warning, quality.score, circles_of(found) if found else None, eye.side, mask)
