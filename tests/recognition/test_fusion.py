import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.recognition.fusion import MAX_SUPPORT, fuse

FLOOR = 0.167
scores, likenesses, shares = st.floats(0, 0.8), st.floats(-1, 1), st.floats(0, 1)


@given(scores, likenesses, shares, likenesses)
def test_support_is_small_and_none_under_the_floor(iris, likeness, shared, rivals):
    score = fuse(np.array(iris), np.array(likeness), np.array(shared), FLOOR, rivals)
    assert iris <= score <= iris + MAX_SUPPORT
    assert iris >= FLOOR or score == iris


@given(likenesses, shares)
def test_a_better_iris_never_scores_lower(likeness, shared):
    assert (np.diff(fuse(np.linspace(0, 0.8, 400), np.array(likeness), np.array(shared), FLOOR)) >= 0).all()


@given(scores, likenesses, shares)
def test_a_likeness_that_a_rival_has_too_counts_for_nothing(iris, likeness, shared):
    assert fuse(np.array(iris), np.array(likeness), np.array(shared), FLOOR, likeness) == iris


def test_the_surroundings_count_less_the_more_iris_is_shared():
    little, half, whole = fuse(np.array(0.2), np.array(0.9), np.array([0.2, 0.5, 1.0]), FLOOR)
    assert little > half > whole == 0.2
