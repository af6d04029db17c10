import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.quality import Problem
from irisdesk.station.kiosk.enrollment import SIDES, EnrollmentSession, Objection, Step


@pytest.fixture(scope="module")
def session(same_eye):
    return EnrollmentSession(same_eye).consented("I agree.").with_details("7", "")


def shown(session):
    return session.candidates[0].sample.analysis


def kept(session, analysis):
    return session.offered([analysis], "").accepted(analysis)


def after_attempts(session, *attempts):
    for attempt in attempts[:-1]:
        session = session.offered([attempt], "").retaken(attempt)
    return session.offered([attempts[-1]], "")


def test_a_poor_capture_is_kept_only_after_three_attempts_and_then_the_best(session, eye):
    attempts = [eye(score=score, problem=Problem.GLARE) for score in (30, 50, 40)]
    with pytest.raises(BadInputError):
        after_attempts(session, *attempts[:2]).accepted(attempts[1])
    third = after_attempts(session, *attempts)
    assert shown(third) is attempts[1]
    assert third.accepted(shown(third)).samples[0].flagged


def test_an_earlier_attempt_at_another_eye_never_stands_in(session, eye):
    attempts = [eye(who, score, Problem.GLARE) for who, score in ((2, 60), (1, 30), (1, 20))]
    assert shown(after_attempts(session, *attempts)) is attempts[1]


def test_an_unreadable_capture_is_never_kept(session, eye):
    fifth = after_attempts(session, *[eye(problem=Problem.CLOSED)] * 5)
    with pytest.raises(BadInputError):
        fifth.accepted(shown(fifth))


def test_correcting_the_circles_cannot_smuggle_in_the_other_eye(session, eye):
    corrected = kept(session, eye(1)).offered([eye(1, problem=Problem.NO_EYE)], "").accepted(eye(1))
    assert (corrected.objection, len(corrected.samples)) == (Objection.SAME_EYE_TWICE, 1)


def test_a_picture_that_states_its_side_goes_to_that_side(session, eye):
    right_first = kept(session, eye(2, side=Side.RIGHT))
    assert (right_first.samples[0].side, right_first.side) == (Side.RIGHT, Side.LEFT)
    assert right_first.offered([eye(3, side=Side.RIGHT)], "").objection is Objection.WRONG_SIDE


def test_an_exception_needs_a_reason(session):
    with pytest.raises(BadInputError):
        session.excepted("  ")


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(1, 3), st.sampled_from([None, *Problem][:5])), max_size=40
    )
)
def test_no_sequence_of_moves_mixes_eyes_or_keeps_an_unreadable_one(session, eye, moves):
    for move, who, problem in moves:
        side = SIDES[who % 2]
        if session.step is Step.REVIEW:
            session = session.adding_sample(side) if move else session.redoing(side)
        elif session.step is Step.CONFIRM:
            accept = move and session.candidates[0].accepts(shown(session))
            session = (session.accepted if accept else session.retaken)(shown(session))
        elif move == 0:
            session = (
                session.without_second_sample() if session.second_sample_of else session.excepted("Lost")
            )
        elif move == 1:
            session = session.offered(
                [eye(who, side=Side.RIGHT), eye(2, problem=problem, side=Side.LEFT)], ""
            )
        else:
            session = session.offered([eye(who, problem=problem)], "")
        left, right = (
            {int(s.analysis.image.pixels[0, 0]) for s in session.eyes[each].samples} for each in SIDES
        )
        assert len(left) <= 1 and len(right) <= 1 and not left & right
        assert all(sample.analysis.readable for sample in session.samples)
        assert all(
            len(each.samples) <= 2 and not (each.samples and each.exception) for each in session.eyes.values()
        )
