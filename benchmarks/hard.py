"""Hard captures: off-angle and rolled eyes, and visible light.

python -m benchmarks.hard DATA [SECTION ...] [--sets iitd mmu1] [--split test] [--limit N]
"""

import argparse
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.tables import line, table
from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.quality import Level
from irisdesk.domain.template import Template
from irisdesk.evaluation.figures import HEADLINE_FMR, compute_figures
from irisdesk.evaluation.images import measure_of
from irisdesk.evaluation.metrics import Pairs, Rate
from irisdesk.evaluation.scored import score_set
from irisdesk.formats.images import from_array, read_image
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.thresholds import verify_threshold

SECTIONS = ("angles", "video", "visible")
SETS = ("casia-interval", "iitd", "mmu1", "casia-lamp")
GAZE, ROLL = 30, 35
FRONTAL_GAZE, AVERTED_GAZE, OPEN_AREA = 15, 25, 40
_EVERY_NTH_FRAME, _FRONTAL_FRAMES = 3, 20


@dataclass
class Sections:
    data: Path
    sets: Sequence[str]
    split: str
    limit: int | None
    recognizer: Recognizer

    def angles(self) -> None:
        """Of each pair, the earlier image is altered. The circles' column has circles on both images."""
        table(
            f"Misses at FMR {HEADLINE_FMR:g}",
            *("set", "as taken", f"as by {GAZE}° of gaze, circles", "the same, ellipses", f"rolled {ROLL}°"),
        )
        for name in self.sets:
            rows = self._rows(name)
            made = map_ordered(self._altered_templates, rows)
            plain, plain_round, squeezed, squeezed_round, rolled = zip(*made, strict=True)
            compared = ((plain, plain), (squeezed_round, plain_round), (squeezed, plain), (rolled, plain))
            eyes = [row.iris_id for row in rows]
            line(
                name,
                *(Pairs.from_matrix(score_matrix(*both), eyes).fnmr_at(HEADLINE_FMR) for both in compared),
            )

    def video(self) -> None:
        """Frames are chosen by our own measures of gaze and usable area, as the video has no labels."""
        frames = _frames(self.data / "samples" / "eye-video.mp4")
        frontal, averted = [], []
        for analysis in map_ordered(self.recognizer.analyze, itertools.islice(frames, self.limit)):
            gaze = measure_of(analysis, "gaze")
            if gaze < FRONTAL_GAZE and analysis.quality.level is Level.GOOD:
                frontal.append(analysis)
            elif gaze > AVERTED_GAZE and measure_of(analysis, "usable_area") >= OPEN_AREA:
                averted.append(analysis)
        frontal = frontal[:: math.ceil(len(frontal) / _FRONTAL_FRAMES) or 1]
        title = (
            f"{len(averted)} video frames over {AVERTED_GAZE}° of gaze, against {len(frontal)} frontal ones"
        )
        table(title, "boundaries", "mean score, before any refusal", "pairs that pass a one-to-one check")
        if not (frontal and averted):
            return
        shapes: dict[str, Callable[[Analysis], Analysis]] = {
            "circles": self._with_circles,
            "ellipses": lambda a: a,
        }
        for name, shaped in shapes.items():
            probes, references = (list(map_ordered(shaped, each)) for each in (averted, frontal))
            scores = score_matrix([each.template for each in probes], [each.template for each in references])
            readable = np.outer([each.readable for each in probes], [each.readable for each in references])
            passed = readable & (scores >= verify_threshold(self.recognizer.calibration))
            line(name, f"{np.nanmean(scores):.3f}", Rate.of(passed))

    def visible(self) -> None:
        table("Visible light", "set", "iris circle within 10% of its radius", "EER", "unreadable")
        for name in ("ubiris-v2", "ubiris-v1"):
            figures = compute_figures(
                score_set(self._rows(name), self.recognizer), self.recognizer.calibration
            )
            circles, failures = (
                figures["segmentation"]["iris_within_tenth"],
                figures["acquisition"]["failures"],
            )
            line(name, circles, f"{figures['pairs']['eer']:.2%}", failures)

    def _rows(self, name: str) -> list[ManifestRow]:
        return read_manifest(self.data / name, self.split)[: self.limit]

    def _altered_templates(self, row: ManifestRow) -> list[Template | None]:
        image = read_image(row.path)
        narrow = cv2.resize(
            image.pixels, None, fx=math.cos(math.radians(GAZE)), fy=1, interpolation=cv2.INTER_AREA
        )
        plain, squeezed = (
            self.recognizer.analyze(image),
            self.recognizer.analyze(replace(image, pixels=narrow)),
        )
        rolled = self.recognizer.analyze(_rolled(image, plain, ROLL if row.line % 2 else -ROLL))
        analyses = (plain, self._with_circles(plain), squeezed, self._with_circles(squeezed), rolled)
        return [each.template if each.readable else None for each in analyses]

    def _with_circles(self, analysis: Analysis) -> Analysis:
        """The same fits, made circles of equal area."""
        if analysis.segmentation is None:
            return analysis
        shapes = (analysis.segmentation.pupil, analysis.segmentation.iris)
        return self.recognizer.reanalyze(
            analysis.image, Boundaries(*(Ellipse.circle(s.x, s.y, s.r) for s in shapes))
        )


def _rolled(image: EyeImage, upright: Analysis, degrees: float) -> EyeImage:
    """About the iris, so that it stays in the frame."""
    height, width = image.pixels.shape
    found = upright.segmentation
    turn = cv2.getRotationMatrix2D(
        (found.iris.x, found.iris.y) if found else (width / 2, height / 2), degrees, 1
    )
    pixels = cv2.warpAffine(
        image.pixels, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return replace(image, pixels=pixels)


def _frames(path: Path) -> Iterator[EyeImage]:
    video = cv2.VideoCapture(str(path))
    if not video.isOpened():
        raise SystemExit(f"{path} cannot be played.")
    for number in itertools.count():
        if not video.grab():
            return
        if number % _EVERY_NTH_FRAME == 0:
            yield from_array(video.retrieve()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set, and samples/")
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--sets", nargs="+", default=SETS, help="for the section angles")
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, help="only this many images of each set, for a trial")
    parser.add_argument("--models", type=Path, help="models in place of the bundled ones")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section called {unknown.pop()}")
    sections = Sections(options.data, options.sets, options.split, options.limit, Recognizer(options.models))
    print(f"Model {sections.recognizer.model_id}, {options.split} splits. Unreadable images count as misses.")
    for name in options.sections or SECTIONS:
        getattr(sections, name)()


if __name__ == "__main__":
    main()
