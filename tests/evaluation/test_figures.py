"""Figures from made-up scores, whose right values can be counted by hand."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from irisdesk.domain.eye import Side
from irisdesk.domain.quality import Level
from irisdesk.domain.template import TEMPLATE_BYTES, Template
from irisdesk.evaluation.figures import (
    compute_figures,
    duplicate_figures,
    occluded_misses,
    periocular_figures,
)
from irisdesk.evaluation.images import Measured
from irisdesk.evaluation.metrics import Rate
from irisdesk.evaluation.scored import ScoredSet, add_support
from irisdesk.evaluation.worst import worst_same_eye, worst_strangers
from irisdesk.formats.manifest import ManifestRow
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.fusion import MAX_SUPPORT
from irisdesk.recognition.periocular import Surround

# Thresholds: 0.3 one to one, 0.495 for 6,000 eyes, 0.548 for their duplicate check, and 0.718 for a million.
CALIBRATION = Calibration(anchor_score=0.2, anchor_rate=1e-5, decade=0.1)


@pytest.fixture
def scored():
    """Four people's two eyes in two sessions. Row 1 is poor, row 5 is unreadable, and d matches weakly."""
    rows = [
        ManifestRow(Path("x"), person, side, session=session)
        for person in "abcd"
        for side in (Side.LEFT, Side.RIGHT)
        for session in "12"
    ]
    eyes = np.arange(16) // 2
    scores = np.where(eyes[:, None] == eyes, 0.8, 0.05).astype(np.float32)
    for first, second, score in [(0, 1, 0.2), (12, 13, 0.54), (14, 15, 0.54), (2, 9, 0.35)]:
        scores[first, second] = scores[second, first] = score
    scores[5] = scores[:, 5] = np.nan
    template = Template.from_bytes(bytes(TEMPLATE_BYTES), "m")
    images = [Measured(row, template, Level.GOOD, 90) for row in rows]
    images[1], images[5] = Measured(rows[1], template, Level.USABLE, 30), Measured(rows[5], reason="Closed.")
    return ScoredSet(images, scores)


def test_default_thresholds(scored):
    defaults = compute_figures(scored, CALIBRATION)["default_thresholds"]
    assert [row["misses"].count for row in defaults.values()] == [2, 2, 2, 4]
    assert defaults["verify"]["false_matches"] == Rate(1, 98)
    # The stranger's 0.35 passes in a small gallery, and so stops c from being named too.
    assert defaults["this_set"]["one_eye"] == {"misses": Rate(3, 8), "false_alarms": Rate(1, 7)}
    assert defaults["site"]["one_eye"] == {"misses": Rate(2, 8), "false_alarms": Rate(0, 7)}
    assert defaults["site"]["two_eyes"]["misses"] == Rate(0, 4)
    assert defaults["largest"]["two_eyes"]["misses"] == Rate(1, 4)


def test_ranks_sessions_and_acquisition(scored):
    figures = compute_figures(scored, CALIBRATION)
    assert (figures["eyes"], figures["people"]) == (8, 4)
    assert figures["one_eye"]["rank_1"] == Rate(7, 8)
    assert figures["across_sessions"]["same_eye"] == 8
    assert figures["acquisition"]["reasons"] == {"Closed.": 1}


@pytest.mark.parametrize(("weak", "slips"), [(0.54, 0), (0.2, 1)])
def test_the_duplicate_check(scored, weak, slips):
    scored.scores[scored.scores == np.float32(0.54)] = weak
    check = duplicate_figures(scored, CALIBRATION)
    assert check["both_read"]["slipped"] == Rate(slips, 3)
    assert check["without_retakes"]["slipped"] == Rate(slips, 4)


def test_setting_aside_poor_images_removes_their_misses(scored):
    quality = compute_figures(scored, CALIBRATION)["quality"]
    curve = {point["rejected"]: point["misses"] for point in quality["error_versus_reject"]}
    assert [curve[share] for share in (0, 0.06, 0.12)] == [Rate(2, 8), Rate(1, 7), Rate(0, 6)]
    assert [level["misses"] for level in quality["levels"].values()] == [Rate(0, 6), Rate(1, 1), Rate(1, 1)]


def test_the_most_occluded_fifth(scored):
    images = [
        replace(image, usable_area=10 if row in (0, 1, 3, 5) else 90)
        for row, image in enumerate(scored.images)
    ]
    assert occluded_misses(replace(scored, images=images)) == Rate(2, 3)


def test_support_lifts_only_weak_scores_that_reach_the_floor(scored):
    alike = Surround(np.float32([1, 0]), Side.LEFT)
    described = replace(scored, images=[replace(image, surround=alike) for image in scored.images])
    alone = scored.scores.copy()
    scores = add_support(described, floor=0.1).scores
    assert scores[0, :3] == pytest.approx((0.8, 0.2 + MAX_SUPPORT, 0.05))
    assert np.array_equal(scores, scores.T, equal_nan=True)
    assert np.array_equal(np.isnan(scores), np.isnan(alone))
    assert periocular_figures(described, CALIBRATION)["side"] == {
        "correct": Rate(8, 16),
        "wrong": Rate(8, 16),
        "unsure": Rate(0, 16),
    }


def test_the_worst_pairs_come_first(scored):
    assert worst_same_eye(scored)[0] == (0, 1)
    assert worst_strangers(scored)[0] == (2, 9)
