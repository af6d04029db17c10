"""Compare images as the station's one-to-one check would."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Outcome
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.template import Template
from irisdesk.inspection.findings import Finding, SameEye
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.index import TemplateIndex
from irisdesk.recognition.matching import Comparison, Probe, compare, score_by_rotation, shifts_tried
from irisdesk.station.thresholds import search_threshold, verify_threshold

MOST_PEERS = 20
"""An image meets at most this many of its eye, so that time stays in step with the number of images."""
_SEARCHED_TOGETHER = 10_000
"""For the same reason, unlabelled images are searched in lots of this many."""


@dataclass(frozen=True)
class Pair:
    outcome: Outcome
    threshold: float
    comparison: Comparison | None = None
    """Given even for an unreadable image that has a code, though it then decides nothing."""
    by_rotation: Sequence[Comparison] = ()


def judge_pair(probe: Analysis, reference: Analysis, calibration: Calibration) -> Pair:
    threshold = verify_threshold(calibration)
    if not probe.template or not reference.template:
        return Pair(Outcome.UNREADABLE, threshold)
    comparison = compare(probe.template, reference.template)
    outcome = Outcome.MATCH if comparison.score >= threshold else Outcome.NO_MATCH
    return Pair(
        outcome if probe.readable and reference.readable else Outcome.UNREADABLE,
        threshold,
        comparison,
        score_by_rotation(probe.template, reference.template),
    )


def scores_against(template: Template, others: Sequence[Template]) -> np.ndarray:
    codes, masks = np.array([each.code for each in others]), np.array([each.mask for each in others])
    return Probe(template, shifts_tried(wide=True)).score(codes, masks)[0]


def match_own_eye(
    template: Template | None, peers: Sequence[Finding], calibration: Calibration
) -> SameEye | None:
    """`peers` are other images of the eye."""
    spread = peers[:: -(-len(peers) // MOST_PEERS) or 1]
    coded = {peer.item.index: peer.template for peer in spread if peer.template}
    if template is None or not coded:
        return None
    scores = scores_against(template, list(coded.values()))
    threshold = verify_threshold(calibration)
    matched = int((scores >= threshold).sum())
    return SameEye(len(scores), matched, float(np.median(scores)), threshold, list(coded)[scores.argmax()])


def with_same_eye(
    findings: Iterable[Finding], calibration: Calibration, job: Job = UNWATCHED
) -> Iterator[Finding]:
    """The readable findings, each with how it matches the rest of its eye."""
    eyes: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.template:
            eyes[finding.item.iris_id].append(finding)
    unlabelled = eyes.pop(None, [])
    for eye in eyes.values():
        for place, finding in enumerate(eye):
            peers = eye[:place] + eye[place + 1 :]
            yield replace(finding, same_eye=match_own_eye(finding.template, peers, calibration))
    for start in range(0, len(unlabelled), _SEARCHED_TOGETHER):
        yield from _with_look_alikes(unlabelled[start : start + _SEARCHED_TOGETHER], calibration, job)


def _with_look_alikes(findings: Sequence[Finding], calibration: Calibration, job: Job) -> Iterator[Finding]:
    """Without labels, an image's eye is taken to be its closest image, and all that either surely matches.

    That says nothing where most eyes appear only once, and then no finding is given.
    """
    templates = [finding.template for finding in findings if finding.template]
    index = TemplateIndex(templates[0].model)
    index.add(np.arange(len(templates)), np.array([np.frombuffer(t.to_bytes(), np.uint8) for t in templates]))
    threshold = search_threshold(calibration, len(templates))
    closest: list[list[int]] = []
    sure: list[set[int]] = []
    for place, hits in enumerate(map_ordered(lambda template: index.search(template, MOST_PEERS), templates)):
        closest.append([hit.key for hit in hits if hit.key != place][:1])
        sure.append({hit.key for hit in hits if hit.key != place and hit.score >= threshold})
        job.step(place, len(templates))
    if 2 * sum(map(bool, sure)) <= len(sure):
        return
    for place, finding in enumerate(findings):
        near = {*closest[place], *sure[place]}
        peers = [findings[other] for other in sorted(near.union(*(sure[each] for each in near)) - {place})]
        yield replace(
            finding,
            same_eye=match_own_eye(finding.template, peers, calibration),
            look_alikes=tuple(peer.item.index for peer in peers),
        )
