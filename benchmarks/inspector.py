"""Measure the inspector. DATA is a folder with one folder for each set, and a manifest.csv in each.

python -m benchmarks.inspector hough DATA        Hough against casia-interval's labelled test images
python -m benchmarks.inspector suspicion DATA    how many failing test images rank in the most suspicious 5%
python -m benchmarks.inspector fit DATA          the weights of the suspicion, from the train splits
python -m benchmarks.inspector scale DATA        the real workspace on a folder of 10,000 images
"""

import argparse
import gc
import itertools
import math
import os
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from irisdesk.evaluation.metrics import Pairs, Rate, number
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.inspection.collection import Files, Item, items_of
from irisdesk.inspection.findings import Finding, finding_of
from irisdesk.inspection.pairs import with_same_eye
from irisdesk.inspection.review import Review
from irisdesk.inspection.suspicion import Sign, signs
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.circles import gaps
from irisdesk.recognition.hough import find_boundaries
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.thresholds import verify_threshold

TEST_SETS = ("casia-v1", "casia-interval", "casia-lamp", "iitd", "mmu1")
TRAIN_SETS = ("casia-interval", "casia-lamp", "iitd", "mmu2")
TOP_SHARE = 0.05


@dataclass(frozen=True)
class Surveyed:
    findings: list[Finding]
    signs: np.ndarray
    failing: dict[str, np.ndarray]
    """For each threshold: which images are unreadable, or miss most other readable images of their eye."""


def measure_hough(data: Path) -> None:
    rows = [row for row in read_manifest(data / "casia-interval" / "manifest.csv", "test") if row.boundaries]

    def errors(row: ManifestRow) -> tuple[float, float]:
        found, truth = find_boundaries(read_image(row.path)), row.boundaries
        if not found or not truth:
            return math.inf, math.inf
        pairs = ((found.pupil, truth.pupil), (found.iris, truth.iris))
        outline = max(math.hypot(a.x - b.x, a.y - b.y) + abs(a.r - b.r) for a, b in pairs) / truth.iris.r
        return max(gaps(found, truth)), outline

    started = time.process_time()
    within = np.array(list(map_ordered(errors, rows))) <= 0.1
    print(f"Both centres and both radii within 10% of the iris radius: {Rate.of(within[:, 0])}")
    print(f"Every point of both outlines within it: {Rate.of(within[:, 1])}")
    print(f"Processor time an image: {1000 * (time.process_time() - started) / len(rows):.1f} ms")


def survey_set(manifest: Path, split: str) -> Surveyed:
    """The inspector is given the images alone. Identities only say afterwards which of them fail."""
    rows, recognizer = read_manifest(manifest, split), Recognizer()
    files = Files("", items_of([ManifestRow(row.path, "") for row in rows]), recognizer)

    def examine(item: Item) -> tuple[Finding, list[float]]:
        analysis = files.analyze(item)
        finding = finding_of(Review(files, item, analysis, None, analysis))
        return finding, list(signs(analysis, finding.hough_gap).values())

    findings, values = zip(*map_ordered(examine, files.items), strict=True)
    templates, eyes = [finding.template for finding in findings], number(row.iris_id for row in rows)
    scores = score_matrix(templates, templates)
    readable = np.array([template is not None for template in templates])
    peers = (eyes[:, None] == eyes) & ~np.eye(len(eyes), dtype=bool) & readable
    thresholds = {
        "FMR 1e-4": Pairs.from_matrix(scores, eyes).threshold(1e-4),
        "the one-to-one threshold": verify_threshold(recognizer.calibration),
    }
    failing = {
        name: ~readable | (2 * (peers & (scores < threshold)).sum(axis=1) > peers.sum(axis=1))
        for name, threshold in thresholds.items()
    }
    searched = {each.item: each for each in with_same_eye(findings, recognizer.calibration)}
    return Surveyed([searched.get(each.item, each) for each in findings], np.array(values), failing)


def most_suspicious(findings: list[Finding]) -> np.ndarray:
    order = sorted(range(len(findings)), key=lambda place: findings[place].rank)
    return np.isin(np.arange(len(findings)), order[: round(TOP_SHARE * len(findings))])


def measure_suspicion(data: Path) -> None:
    """Each set is ranked alone, as a user would open it. The last line pools their rankings."""
    sets = {name: survey_set(data / name / "manifest.csv", "test") for name in TEST_SETS}
    for threshold in sets[TEST_SETS[0]].failing:
        print(f"Images that fail at {threshold}, found in the most suspicious {TOP_SHARE:.0%}")
        caught = {
            name: most_suspicious(each.findings)[each.failing[threshold]] for name, each in sets.items()
        }
        caught["all sets"] = np.concatenate(list(caught.values()))
        caught["without look-alikes"] = np.concatenate(
            [
                most_suspicious([replace(f, same_eye=None) for f in each.findings])[each.failing[threshold]]
                for each in sets.values()
            ]
        )
        pooled = most_suspicious([finding for each in sets.values() for finding in each.findings])
        caught["ranked together"] = pooled[
            np.concatenate([each.failing[threshold] for each in sets.values()])
        ]
        for name, flags in caught.items():
            print(f"  {name:<24}{Rate.of(flags) if len(flags) else 'none fails'}")


def fit_weights(data: Path) -> None:
    sets = [survey_set(data / name / "manifest.csv", "train") for name in TRAIN_SETS]
    readable = np.array([finding.template is not None for each in sets for finding in each.findings])
    values = np.concatenate([each.signs for each in sets])[readable]
    fails = np.concatenate([each.failing["the one-to-one threshold"] for each in sets])[readable]
    bias, *weights = logistic_fit(values, fails)
    print(f"{fails.sum()} of {len(fails)} readable images fail.\nBIAS = {bias:.1f}")
    for sign, weight in zip(Sign, weights, strict=True):
        print(f"Sign.{sign.name}: {weight:.1f},")


def logistic_fit(values: np.ndarray, fails: np.ndarray) -> np.ndarray:
    """The bias, then the weights. Failures are few, so a weak prior draws each weight towards 2."""
    design = np.column_stack([np.ones(len(values)), values])
    stiffness = np.array([0] + [0.2] * values.shape[1])
    weights = np.zeros(design.shape[1])
    for _ in range(50):
        chance = 1 / (1 + np.exp(-design @ weights))
        curvature = (design.T * (chance * (1 - chance))) @ design + np.diag(stiffness)
        weights += np.linalg.solve(curvature, design.T @ (fails - chance) - stiffness * (weights - 2))
    return weights


def measure_scale(data: Path, count: int = 10_000) -> None:
    """The grid scrolls all the while. A stall is how late a 10 ms timer ticks."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    app = QApplication([])
    from irisdesk.ui import theme
    from irisdesk.ui.inspect.workspace import InspectWorkspace

    paths = [row.path for name in TEST_SETS for row in read_manifest(data / name / "manifest.csv")]
    folder = Path(os.environ["IRISDESK_HOME"]) / "many"
    folder.mkdir()
    for place, path in zip(range(count), itertools.cycle(paths)):
        (folder / f"{place:05}{path.suffix}").symlink_to(path)

    gc.freeze()  # as the application does once its libraries are loaded
    theme.apply(dark=False)
    workspace = InspectWorkspace(Recognizer())
    workspace.resize(1366, 700)
    workspace.show()
    app.processEvents()
    session, bar = workspace.session, workspace.find_page.grid.verticalScrollBar()
    ticks: list[float] = []
    first: list[float] = []

    def tick() -> None:
        ticks.append(time.perf_counter())
        if session.order and not first:
            first.append(ticks[-1])
        if len(ticks) % 3 == 0:
            bar.setValue((bar.value() + 40) % (bar.maximum() + 1))
        if not session.job.busy:
            app.quit()

    timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    started = time.perf_counter()
    workspace.open_paths([folder])
    app.exec()

    stalls = 1000 * np.diff(ticks) - 10
    print(f"First result after {first[0] - started:.2f} s")
    print(f"All {len(session.order):,} after {ticks[-1] - started:.0f} s")
    print(f"Stalls: 99th percentile {np.percentile(stalls, 99):.0f} ms, longest {stalls.max():.0f} ms")
    # Not getrusage, whose peak for a child starts at its parent's.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(f"Peak memory: {int(peak) / 1000:.0f} MB")


def main() -> None:
    tasks = {
        "hough": measure_hough,
        "suspicion": measure_suspicion,
        "fit": fit_weights,
        "scale": measure_scale,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("data", type=Path, metavar="DATA")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["IRISDESK_HOME"] = home  # so that the user's own corrections play no part
        tasks[arguments.task](arguments.data)


if __name__ == "__main__":
    main()
