import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.evaluation.metrics import Pairs, Rate, interval_over_people


def pairs_of(same, strangers):
    rows = np.arange(len(same))
    return Pairs(np.float32(same), rows, rows, np.sort(np.float32(strangers)))


def test_an_unreadable_image_is_a_miss_and_no_stranger():
    scores = np.float32([[1, 0.8, 0.2, 0], [0.8, 1, 0.1, 0], [0.2, 0.1, 1, 0], [0, 0, 0, 0]])
    scores[3] = scores[:, 3] = np.nan
    pairs = Pairs.from_matrix(scores, "aabb")
    assert pairs.strangers.tolist() == pytest.approx([0.1, 0.2])
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([0, 2], [1, 3])
    assert pairs.fnmr_at(1e-4) == Rate(1, 2)
    assert pairs.eer() == 0.5


def test_rates_at_a_false_match_rate():
    pairs = pairs_of([97, 98, 99, 120], range(100))
    assert [pairs.fnmr_at(fmr).count for fmr in (0, 0.01, 0.02, 0.03, 1)] == [3, 2, 1, 0, 0]
    assert pairs.eer() == 0.03
    assert pairs_of([5], [1, 2]).eer() == 0
    assert math.isnan(pairs_of([], [1]).eer())


@given(st.lists(st.integers(0, 9), min_size=1), st.floats(0, 1))
def test_the_threshold_is_the_lowest_that_keeps_the_rate_even_with_ties(strangers, fmr):
    pairs = pairs_of([], strangers)
    threshold = pairs.threshold(fmr)
    assert pairs.fmr(threshold).rate <= fmr + 1e-6
    assert threshold == -math.inf or pairs.fmr(threshold - 0.5).rate > fmr


def test_errors_of_one_person_give_a_wider_interval_than_scattered_ones():
    people = np.arange(1000) // 20
    together = interval_over_people(np.arange(1000) < 20, people)
    scattered = interval_over_people(np.arange(1000) % 50 == 0, people)
    assert together[0] < scattered[0] < 0.02 < scattered[1] < together[1]


def test_no_errors_do_not_claim_certainty():
    assert interval_over_people(np.zeros(300, bool), np.arange(300) // 3) == pytest.approx(
        (0, 0.03), abs=1e-3
    )
