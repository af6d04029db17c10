"""The region round the eye: the misses that its support mends, and what it does for strangers.

python -m benchmarks.surroundings DATA [--sets casia-lamp mmu1] [--split test]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.bench import PASSWORD, USER
from benchmarks.crowd import add_members
from benchmarks.tables import line, table
from irisdesk.domain.analysis import Analysis
from irisdesk.domain.eye import EyeImage
from irisdesk.domain.people import Eye
from irisdesk.evaluation.figures import (
    HEADLINE_FMR,
    LARGEST_EYES,
    SITE_EYES,
    occluded_misses,
    periocular_figures,
)
from irisdesk.evaluation.images import analyze_row
from irisdesk.evaluation.metrics import Rate, number
from irisdesk.evaluation.scored import ScoredSet, add_support, score_set
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.gallery.pictures import Picture
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.fusion import fuse, trusted_cells
from irisdesk.recognition.matching import score_matrix
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import thresholds
from irisdesk.station.station import Station
from irisdesk.station.support import RIVALS

SETS = ("casia-v1", "casia-interval", "iitd", "mmu1", "casia-lamp")
Cover = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From the pixels, and their places across and down in iris radii from the centre."""
COVERS: dict[str, Cover] = {
    "as taken": lambda pixels, x, y: pixels,
    "one hood": lambda pixels, x, y: np.where(np.hypot(x / 2.2, y / 1.5) < 1, pixels, 8),
    "one spectacle rim": lambda pixels, x, y: np.where(abs(np.hypot(x / 2.8, y / 1.9) - 1) > 0.1, pixels, 15),
    "all painted out": lambda pixels, x, y: np.where(np.hypot(x, y) < 1.1, pixels, 128 + 72 * (abs(y) < 0.7)),
}
Shots = list[tuple[ManifestRow, Analysis]]


def pair_misses(name: str, alone: ScoredSet, recognizer: Recognizer) -> None:
    """The iris alone gets the lower thresholds that it would have with no allowance for support."""
    calibration = recognizer.calibration
    features = np.array([image.surround.features for image in alone.images])
    supported, fused = (
        add_support(replace(alone, scores=alone.scores.copy()), floor)
        for floor in (thresholds.verify_threshold(calibration), -np.inf)
    )
    sizes = (SITE_EYES, LARGEST_EYES)
    for kind, scored, limits in (
        ("iris alone", alone, [thresholds.unsupported_threshold(calibration, eyes) for eyes in sizes]),
        (
            "as the station supports",
            supported,
            [thresholds.search_threshold(calibration, eyes) for eyes in sizes],
        ),
        ("every score fused", fused, []),
        ("region alone", replace(alone, scores=features @ features.T), []),
    ):
        every_limit = (scored.pairs.threshold(HEADLINE_FMR), *limits)
        missed = [scored.pairs.missed(limit) for limit in every_limit]
        line(name, kind, *map(Rate.of, missed))
        line(f"{name}, most occluded fifth", kind, *(occluded_misses(scored, limit) for limit in every_limit))
        if scored.across_sessions.any():
            line(f"{name}, across sessions", kind, *(Rate.of(m[scored.across_sessions]) for m in missed))


def station_misses(name: str, shots: Shots, recognizer: Recognizer) -> None:
    """A gallery of each eye's first readable image, searched with the others as strictly as a far larger one."""
    enrolled = {row.iris_id: (row, eye) for row, eye in reversed(shots) if eye.readable}
    probes = [(row, eye) for row, eye in shots if (row, eye) != enrolled.get(row.iris_id)]
    ids = {iris_id: str(place) for place, iris_id in enumerate(enrolled)}
    with tempfile.TemporaryDirectory() as work:
        Station.create(Path(work, name), USER, PASSWORD)[0].close()
        members = (
            (ids[key], [(Eye.FIRST, Picture.pack(eye.image, eye.segmentation), eye.template.to_bytes())])
            for key, (_, eye) in enrolled.items()
        )
        add_members(Path(work, name), recognizer.model_id, members)
        for eyes in (SITE_EYES, LARGEST_EYES):
            rate = thresholds.FALSE_ALARM_RATE * len(enrolled) / eyes
            unaided = thresholds.unsupported_threshold(recognizer.calibration, eyes)
            with (
                Station.open(Path(work, name), USER, PASSWORD, recognizer) as station,
                mock.patch.object(thresholds, "FALSE_ALARM_RATE", rate),
            ):
                decisions = [(ids.get(row.iris_id), station.identify(eye)) for row, eye in probes]
            counts = Counter()
            for id, decision in decisions:
                support = decision.match.support if decision.match else 0
                counts["alone"] += (decision.score or 0) - support < unaided
                counts["supported"] += decision.person is None
                counts["wrong"] += decision.person is not None and decision.person.id != id
            line(
                name,
                f"{eyes:,}",
                *(Rate(counts[key], len(probes)) for key in ("alone", "supported", "wrong")),
            )


def strangers_gain(shots: Shots, recognizer: Recognizer, cover: Cover) -> float:
    """How many times as often strangers would pass, by the calibration, for the support that they get.

    Each of an image's closest strangers by iris takes a turn as the candidate, with the rest as rivals.
    """
    rows, eyes = zip(*((row, eye) for row, eye in shots if eye.readable), strict=True)
    people, templates = number(row.person for row in rows), [eye.template for eye in eyes]
    features = np.array(list(map_ordered(partial(_covered_features, recognizer, cover), eyes)))
    trusted, supports = trusted_cells(templates), []
    for probe, scores in enumerate(score_matrix(templates, templates)):
        order = np.argsort(-scores)
        closest = order[np.sort(np.unique(people[order], return_index=True)[1])]  # one image of each person
        closest = closest[people[closest] != people[probe]][: RIVALS + 1]
        likeness, shared = features[closest] @ features[probe], trusted[closest] @ trusted[probe]
        for place in range(len(closest)):
            rivals = np.delete(likeness, place).max()
            supports.append(fuse(np.zeros(()), likeness[place], shared[place], 0, rivals))
    return float(np.mean(10 ** (np.array(supports) / recognizer.calibration.decade)))


def _covered_features(recognizer: Recognizer, cover: Cover, eye: Analysis) -> np.ndarray:
    pixels, iris = eye.image.pixels, eye.segmentation.iris
    y, x = np.ogrid[: pixels.shape[0], : pixels.shape[1]]
    covered = cover(pixels, (x - iris.x) / iris.r, (y - iris.y) / iris.r).astype(np.uint8)
    return recognizer.periocular.describe(EyeImage(covered), eye.segmentation).features


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    recognizer, sides, shots = Recognizer(), {}, {}
    sets = {name: read_manifest(options.data / name, options.split) for name in options.sets}

    at_fmr, at_sizes = f"at FMR {HEADLINE_FMR:g}", (f"at {eyes:,} eyes" for eyes in (SITE_EYES, LARGEST_EYES))
    table("Same-eye pairs missed", "set", "scores", at_fmr, *at_sizes)
    for name, rows in sets.items():
        alone = score_set(rows, recognizer)
        sides[name] = periocular_figures(alone, recognizer.calibration)["side"]
        pair_misses(name, alone, recognizer)
    table("Telling left from right", "set", "correct", "wrong", "unsure")
    for name, side in sides.items():
        line(name, *side.values())
    table("The station's searches", "set", "eyes", "missed, iris alone", "missed, supported", "named wrongly")
    for name, rows in sets.items():
        analyses = map_ordered(partial(analyze_row, recognizer=recognizer), rows)
        shots[name] = list(zip(rows, analyses, strict=True))
        station_misses(name, shots[name], recognizer)
    table(f"Strangers' gain from support; {thresholds.SUPPORT_ALLOWANCE} is allowed for", "set", *COVERS)
    for name in sets:
        line(name, *(f"{strangers_gain(shots[name], recognizer, cover):.2f}" for cover in COVERS.values()))


if __name__ == "__main__":
    main()
