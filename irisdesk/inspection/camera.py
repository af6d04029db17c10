"""Is a camera fit for enrolling? Judge it by labelled captures, which are kept with a manifest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from statistics import median

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.people import now
from irisdesk.domain.quality import Level, Quality
from irisdesk.domain.template import Template
from irisdesk.formats.files import safe_name, write_bytes
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow, write_manifest
from irisdesk.inspection.exports import new_folder
from irisdesk.inspection.pairs import MOST_PEERS, scores_against
from irisdesk.recognition.calibration import Calibration
from irisdesk.station.thresholds import verify_threshold

FEWEST_CAPTURES = 5


class Fitness(IntEnum):
    UNFIT = 0
    MARGINAL = 1
    FIT = 2


@dataclass(frozen=True)
class Check:
    label: str
    unit: str
    fit: float
    marginal: float
    """The limits. Where `fit` is the lower one, less is better."""
    advice: str
    value: float | None
    """None where nothing could be measured."""

    @property
    def fitness(self) -> Fitness | None:
        if self.value is None:
            return None
        sign = 1 if self.fit > self.marginal else -1
        return Fitness(sum(sign * self.value >= sign * limit for limit in (self.fit, self.marginal)))


@dataclass(frozen=True)
class CameraReport:
    captures: int
    checks: tuple[Check, ...]
    verdict: Fitness | None
    """None until there is enough to go on."""
    advice: str


@dataclass(frozen=True, eq=False)
class Shot:
    row: ManifestRow
    quality: Quality
    template: Template | None


class CameraTrial:
    """Captures go to a new folder inside `parent`. Its manifest is whole after each one."""

    def __init__(self, parent: Path) -> None:
        self.folder = new_folder(parent, f"camera-check-{now().astimezone():%Y-%m-%d}")
        self.shots: tuple[Shot, ...] = ()

    def add(self, analysis: Analysis, person: str, side: Side) -> None:
        """An unreadable capture is kept too: it counts against the camera."""
        person = person.strip()
        if not person:
            raise BadInputError("Say whose eye it is, so that captures of one eye can be compared.")
        # Of a frame with both eyes, the analysis is the better one's, whichever was asked for.
        side = side if analysis.side is Side.UNKNOWN else analysis.side
        path = self.folder / f"{len(self.shots) + 1:04}-{safe_name(person)}-{side}.png"
        write_bytes(path, encode_png(analysis.image.pixels))
        template = analysis.template if analysis.readable else None
        shots = (*self.shots, Shot(ManifestRow(path, person, side), analysis.quality, template))
        write_manifest(self.folder / "manifest.csv", [shot.row for shot in shots])
        self.shots = shots


def judge_camera(shots: Sequence[Shot], frame_rate: float | None, calibration: Calibration) -> CameraReport:
    """The verdict is that of the worst check. `frame_rate` is None for a source of stills."""
    threshold, scores = verify_threshold(calibration), _same_eye_scores(shots)
    radii = [m.value for shot in shots for m in shot.quality.measures if m.key == "iris_radius"]
    matching = Check(
        "Same-eye pairs that match", "%", 95, 80,
        "Captures of one eye do not match. Check the labels, then the focus and the light.",
        _percent([score >= threshold for score in scores]),
    )  # fmt: skip
    checks = (
        Check(
            "Iris radius", "px", 80, 45,
            "The iris is small. Come closer, or raise the resolution.",
            median(radii) if radii else None,
        ),
        Check(
            "Sharp captures", "%", 80, 40,
            "Many captures are blurred. Check the focus and the distance, or shorten the exposure.",
            _share_in_range(shots, "blur"),
        ),
        Check(
            "Well exposed captures", "%", 90, 50,
            "The iris is often too dark or too bright. Adjust the light or the exposure.",
            _share_in_range(shots, "brightness"),
        ),
        Check(
            "Frame rate", "fps", 14, 5,
            "Frames come too slowly for live guidance. Lower the resolution, or use a faster port.",
            frame_rate,
        ),
        Check(
            "Unreadable captures", "%", 5, 20,
            "Many captures are unreadable. Inspect them to see why.",
            _percent([shot.quality.level is Level.UNREADABLE for shot in shots]),
        ),
        matching,
        Check(
            "Same-eye score over threshold", "×", 1.2, 1.0,
            "Matches have little to spare. Sharper and larger irises would help.",
            median(scores) / threshold if scores else None,
        ),
    )  # fmt: skip
    if len(shots) < FEWEST_CAPTURES:
        return CameraReport(
            len(shots), checks, None, f"Take at least {FEWEST_CAPTURES} captures, some of one eye."
        )
    worst = min(
        (check for check in checks if check.fitness is not None), key=lambda check: check.fitness or 0
    )
    if matching.value is None and worst.fitness is not Fitness.UNFIT:
        return CameraReport(len(shots), checks, None, "Take a second capture of one of these eyes.")
    advice = "Every check is within its limit." if worst.fitness is Fitness.FIT else worst.advice
    return CameraReport(len(shots), checks, worst.fitness, advice)


def _same_eye_scores(shots: Sequence[Shot]) -> list[float]:
    earlier: dict[tuple[str, Side], list[Template]] = defaultdict(list)
    scores: list[float] = []
    for shot in shots:
        if shot.template:
            if others := earlier[shot.row.iris_id]:
                scores += scores_against(shot.template, others[-MOST_PEERS:]).tolist()
            others.append(shot.template)
    return scores


def _share_in_range(shots: Sequence[Shot], key: str) -> float | None:
    return _percent([measure.ok for shot in shots for measure in shot.quality.measures if measure.key == key])


def _percent(flags: Sequence[bool]) -> float | None:
    return 100 * sum(flags) / len(flags) if flags else None
