"""A search that falls just short looks at the skin, lids and lashes round the eye."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from irisdesk.domain.decision import Match
from irisdesk.domain.errors import DamagedError
from irisdesk.gallery import captures
from irisdesk.gallery.store import Database
from irisdesk.recognition.fusion import fuse, trusted_cells
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import matches
from irisdesk.station.engine import Scan
from irisdesk.station.matches import Sought

RIVALS = 15
"""How many hits on other people show how alike strangers look through this camera."""


def supported(
    db: Database, recognizer: Recognizer, sought: Sequence[Sought], scan: Scan, floor: float
) -> list[Match]:
    """The leading person's hits whose iris reaches `floor`, with what their surroundings add. Best first."""
    if not matches.above(db, sought, scan, floor):
        return []
    ranked = matches.above(db, sought, scan, -math.inf)
    leader, found = ranked[0].person, []
    for eye in sought:
        hits = [match for match in ranked if match.probe is eye.analysis]
        own = [match for match in hits if match.person == leader and match.score >= floor]
        rivals = [match for match in hits if match.person != leader][:RIVALS]
        try:
            found += _fused(db, recognizer, eye, own, rivals, floor) if own else []
        except DamagedError:
            return []  # the templates are whole, so the iris's own answer stands
    return sorted(found, key=lambda match: -match.score)


def _fused(
    db: Database, recognizer: Recognizer, eye: Sought, own: list[Match], rivals: list[Match], floor: float
) -> list[Match]:
    """From the stored pictures, so that nothing more about a person has to be kept."""
    assert eye.analysis.segmentation
    features = recognizer.periocular.describe(eye.analysis.image, eye.analysis.segmentation).features
    templates = matches.templates_of(db, own[0].person, eye.template.model)

    def likeness(match: Match) -> float:
        stored = captures.picture(db, match.capture).unpack(match.capture)
        return float(features @ recognizer.periocular.describe(*stored).features)

    def shared_iris(match: Match) -> float:
        return float(np.dot(*trusted_cells([eye.template, templates[match.capture]])))

    iris, likenesses, shared = np.array([(each.score, likeness(each), shared_iris(each)) for each in own]).T
    scores = fuse(iris, likenesses, shared, floor, max(map(likeness, rivals), default=0.0))
    return [
        replace(match, score=score, support=score - match.score)
        for match, score in zip(own, scores.tolist(), strict=True)
    ]
