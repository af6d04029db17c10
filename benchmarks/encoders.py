"""The encoder architectures, trained for as many steps on the same batches: size, time and misses.

python -m benchmarks.encoders DATA WORK [--steps 1500] [--models DIR]
"""

import argparse
from pathlib import Path

from benchmarks.bench import duration, median_seconds
from irisdesk.evaluation.figures import HEADLINE_FMR
from irisdesk.evaluation.scored import score_set
from irisdesk.formats.manifest import read_manifest
from irisdesk.recognition.calibration import FILE_NAME
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.synthetic.eye import draw_eye
from irisdesk.training.encoders import ARCHITECTURES
from irisdesk.training.loop import Run
from irisdesk.training.recipes import build_encoder

TRAINED_ON = ("casia-interval", "iitd", "casia-lamp", "mmu2", "ubiris-v1")
TESTED_ON = ("casia-interval", "iitd", "mmu1", "casia-lamp")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set")
    parser.add_argument(
        "work", type=Path, help="a folder for the models; finished ones are not trained again"
    )
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument(
        "--models", type=Path, help="the folder with the segmenter, in place of the bundled one"
    )
    options = parser.parse_args()

    print(f"Misses at FMR {HEADLINE_FMR:g} on the test splits.\n")
    print(
        f"| encoder | weights | a strip takes | {' | '.join(TESTED_ON)} |\n{'|---' * (3 + len(TESTED_ON))}|"
    )
    for name, network in ARCHITECTURES.items():
        out = options.work / name
        if not (out / FILE_NAME).exists():
            manifests = [options.data / each for each in TRAINED_ON]
            build_encoder(manifests, Run(out, options.steps, 0), options.models, False, name)
        recognizer = Recognizer(out)
        seconds = median_seconds(recognizer.encode, [recognizer.analyze(draw_eye(1).image).strip] * 100)
        weights = sum(each.numel() for each in network().parameters())
        scored = (score_set(read_manifest(options.data / each, "test"), recognizer) for each in TESTED_ON)
        misses = " | ".join(str(each.pairs.fnmr_at(HEADLINE_FMR)) for each in scored)
        print(f"| {name} | {weights:,} | {duration(seconds)} | {misses} |", flush=True)


if __name__ == "__main__":
    main()
