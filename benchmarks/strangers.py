"""Can a stranger be named? The calibration on unseen sensors, and eyes spoilt in one shared way.

python -m benchmarks.strangers DATA [--split test] [--models DIR]
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.evaluation.figures import DUPLICATE_SEARCHES, SITE_EYES
from irisdesk.evaluation.images import analyze_row
from irisdesk.evaluation.metrics import Rate
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.thresholds import DuplicateRule, verify_threshold
from irisdesk.synthetic.spoil import SPOILERS, Spoiler
from irisdesk.training.calibrate import stranger_scores

SETS = ("casia-v1", "casia-interval", "iitd", "mmu1", "casia-lamp", "ubiris-v1", "ubiris-v2")
SPOILT_SETS, SPOILT_EYES = ("casia-interval", "iitd", "mmu1", "casia-lamp"), 40
RATES = (1e-3, 1e-4, 1e-5, 1e-6)


def check_tail(name: str, eyes: list[list[Analysis]], recognizer: Recognizer) -> None:
    strangers = stranger_scores([[shot.strip for shot in eye] for eye in eyes], recognizer.encode)
    for kind, scores in (("upright", strangers.upright), ("mirrored or turned", strangers.turned)):
        cells = [
            f"{np.sum(scores >= recognizer.calibration.threshold(rate))} ({rate * len(scores):.3g})"
            for rate in RATES
        ]
        print(f"| {name}, {kind} | {len(scores):,} | {' | '.join(cells)} | {scores.max():.3f} |", flush=True)


def check_two_eyes(name: str, eyes: dict[tuple[str, Side], list[Analysis]], recognizer: Recognizer) -> str:
    """The duplicate rule adds two eyes' scores, which is sound only if strangers' are about independent."""
    visits = [
        (person, left.template, right.template)
        for (person, side), lefts in eyes.items()
        if side is Side.LEFT
        for left, right in zip(lefts, eyes.get((person, Side.RIGHT), ()), strict=False)
    ]
    if not visits:
        return ""
    people, lefts, rights = zip(*visits, strict=True)
    different = np.triu(np.not_equal.outer(people, people))
    left, right = (score_matrix(side, side)[different] for side in (lefts, rights))
    together = DuplicateRule.of(recognizer.calibration, SITE_EYES, DUPLICATE_SEARCHES).together
    correlation = np.corrcoef(left, right)[0, 1]
    return f"| {name} | {len(left):,} | {correlation:.2f} | {(left + right).max():.3f} | {together:.3f} |\n"


def check_spoiler(name: str, spoil: Spoiler, strangers: list[Analysis], recognizer: Recognizer) -> None:
    """With the clean image's boundaries and mask, as if an operator had drawn them and forced the capture."""

    def force(eye: Analysis) -> Analysis:
        boundaries, mask = eye.segmentation.boundaries, eye.segmentation.mask
        return recognizer.reanalyze(EyeImage(spoil(eye.image.pixels, boundaries)), boundaries, mask)

    forced = list(map_ordered(force, strangers))
    templates, readable = [eye.template for eye in forced], np.array([eye.readable for eye in forced])
    scores = score_matrix(templates, templates)
    matched = np.triu(scores >= verify_threshold(recognizer.calibration), 1)
    highest = scores[np.triu_indices(len(scores), 1)].max()
    refused, accepted = Rate.of(~readable).rate, matched[readable][:, readable].sum()
    print(f"| {name} | {refused:.0%} | {accepted} | {matched.sum()} | {highest:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set")
    parser.add_argument("--split", default="test")
    parser.add_argument("--models", type=Path, help="models in place of the bundled ones")
    options = parser.parse_args()
    recognizer, strangers, two_eyes = Recognizer(options.models), [], ""

    print(f"Stranger pairs over each threshold, with the number allowed. Model {recognizer.model_id}.\n")
    print(f"| pairs | count | {' | '.join(f'at {rate:g}' for rate in RATES)} | highest |\n{'|---' * 7}|")
    for name in SETS:
        rows, eyes = read_manifest(options.data / name, options.split), defaultdict(list)
        for row, eye in zip(
            rows, map_ordered(partial(analyze_row, recognizer=recognizer), rows), strict=True
        ):
            if eye.readable:
                eyes[row.iris_id].append(eye)
        check_tail(name, list(eyes.values()), recognizer)
        two_eyes += check_two_eyes(name, eyes, recognizer)
        if name in SPOILT_SETS:
            strangers += [shots[0] for shots in eyes.values()][:SPOILT_EYES]

    print(
        f"\n| both eyes | pairs | correlation | highest sum | a duplicate's sum |\n{'|---' * 5}|\n{two_eyes}"
    )
    pairs = len(strangers) * (len(strangers) - 1) // 2
    print(
        f"\n{pairs:,} pairs of strangers, at the threshold {verify_threshold(recognizer.calibration):.3f}.\n"
    )
    print(
        f"| shared fault | images refused | matches | matches if none were refused | highest |\n{'|---' * 5}|"
    )
    for name, spoil in SPOILERS.items():
        check_spoiler(name, spoil, strangers, recognizer)


if __name__ == "__main__":
    main()
