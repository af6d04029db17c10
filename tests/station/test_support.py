"""With the tokens' calibration, a one-to-one check needs 0.14, and a search of this gallery 0.18."""

from dataclasses import replace

import pytest

from irisdesk.domain.decision import SUPPORTED
from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.station import thresholds
from tests.station.tokens import TOKENS, enroll, enrollment, eye, picture, resembling


@pytest.fixture(autouse=True)
def gallery(station, monkeypatch):
    monkeypatch.setattr(thresholds, "FALSE_ALARM_RATE", 3e-8)  # as strict as a search of thousands
    enroll(station, "A", 1)
    enroll(station, "B", 2)


def squinting(score):
    return resembling(1, score, hidden=0.6)


def test_the_surroundings_bear_out_a_marginal_iris(station):
    decision = station.identify([squinting(0.16)])
    assert (decision.person.id, decision.notes) == ("A", (SUPPORTED,))
    assert decision.score - decision.match.support < decision.threshold <= decision.score


def test_support_never_makes_the_evidence_strong(station):
    decision = station.identify([squinting(0.175)])
    assert decision.score > decision.threshold + 2 * TOKENS.calibration.decade
    assert decision.strength == "sufficient"


def test_a_clear_iris_needs_no_support(station):
    decision = station.identify([squinting(0.25)])
    assert (decision.person.id, decision.match.support, decision.notes) == ("A", 0, ())


def test_other_surroundings_give_no_support(station):
    assert station.identify([replace(squinting(0.16), image=picture(9))]).outcome == "no_match"


def test_the_surroundings_name_nobody_whose_iris_fails_a_one_to_one_check(station):
    probe = [squinting(0.135)]
    assert station.identify(probe).outcome == station.verify("A", probe).outcome == "no_match"


def test_surroundings_that_a_stranger_shares_give_no_support(station):
    under_the_same_hood = Sample(replace(eye(3), image=picture(1)), Side.LEFT)
    assert station.enrollment.enroll(replace(enrollment("C"), samples=[under_the_same_hood])).person
    assert station.identify([squinting(0.16)]).outcome == "no_match"


def test_one_eye_of_two_may_be_supported(station):
    assert station.identify([eye(9), squinting(0.17)]).person.id == "A"


def test_a_damaged_picture_leaves_the_answer_to_the_iris(station):
    with station._desk.write() as db:
        db.execute("UPDATE images SET png = x'00'")
    assert station.identify([squinting(0.16)]).outcome == "no_match"
    assert station.identify([squinting(0.25)]).person.id == "A"
