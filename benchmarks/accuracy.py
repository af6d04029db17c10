"""FNMR at FMR 1e-4, ours beside open-iris's on the same images, boundaries and masks.

python -m benchmarks.accuracy DATA [--sets casia-lamp mmu1] [--split test] [--out table.md]
"""

import argparse
from pathlib import Path

from benchmarks.peer import VERSION, Peer, score_all
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.template import Template
from irisdesk.evaluation.figures import HEADLINE_FMR
from irisdesk.evaluation.images import analyze_row
from irisdesk.evaluation.metrics import Pairs
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer

SETS = ("casia-v1", "casia-interval", "iitd", "mmu1", "casia-lamp")
HEADER = (
    *("set", "images", f"open-iris {VERSION}", "IrisDesk", "our IrisCode"),
    *("EER, open-iris", "EER, IrisDesk", "no template, open-iris", "unreadable, IrisDesk"),
)


def compare_on(rows: list[ManifestRow], ours: Recognizer, classic: Recognizer, peer: Peer) -> list[object]:
    def templates_of(row: ManifestRow) -> tuple[Path | None, Template | None, Template | None]:
        try:
            analysis = analyze_row(row, ours)
        except BadInputError:
            return None, None, None
        if not analysis.readable:
            return peer.template(analysis), None, None
        return peer.template(analysis), analysis.template, classic.encode(analysis.strip)

    theirs, networks, codes = zip(*map_ordered(templates_of, rows), strict=True)
    their_scores = score_all(theirs)
    peer.check(theirs, their_scores)
    eyes = [row.iris_id for row in rows]
    pairs = [
        Pairs.from_matrix(scores, eyes)
        for scores in (their_scores, score_matrix(networks, networks), score_matrix(codes, codes))
    ]
    return [
        f"{len(rows):,}",
        *(each.fnmr_at(HEADLINE_FMR) for each in pairs),
        *(f"{each.eer():.2%}" for each in pairs[:2]),
        theirs.count(None),
        networks.count(None),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, help="only this many images of each set, for a trial")
    parser.add_argument("--models", type=Path, help="models in place of the bundled ones")
    parser.add_argument("--out", type=Path, help="also write the table to this file")
    options = parser.parse_args()

    sets = {name: read_manifest(options.data / name, options.split)[: options.limit] for name in options.sets}
    ours, classic = Recognizer(options.models), Recognizer(options.models, encoder="iriscode")
    lines = [
        f"FNMR at FMR {HEADLINE_FMR:g}, all pairs of the {options.split} split, model {ours.model_id}.\n",
        f"| {' | '.join(HEADER)} |",
        "|---" * len(HEADER) + "|",
    ]
    print(*lines, sep="\n", flush=True)
    with Peer() as peer:
        for name, rows in sets.items():
            lines.append(f"| {name} | {' | '.join(map(str, compare_on(rows, ours, classic, peer)))} |")
            print(lines[-1], flush=True)
            if options.out:
                options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
