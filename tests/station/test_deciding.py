from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from irisdesk.domain.errors import ForbiddenError, NotFoundError
from irisdesk.domain.eye import Light
from irisdesk.domain.quality import Level, Problem, Quality
from irisdesk.recognition.score import WIDE_SHIFT
from irisdesk.station import thresholds
from tests.station.tokens import TOKENS, enroll, enrollment, eye, named, resembling


@given(st.integers(0, 10**7), st.integers(1, 100))
def test_a_stranger_is_named_at_most_once_in_ten_thousand(templates, searches):
    rate = TOKENS.calibration.false_match_rate(
        thresholds.search_threshold(TOKENS.calibration, templates, searches)
    )
    assert rate * searches <= 1.0001e-6
    assert rate * searches * templates <= 1.0001e-4


def test_the_three_answers(station):
    assert station.identify([eye(1)]).reason == "Nobody is enrolled yet."
    enroll(station, "A", 1, 2)
    enroll(station, "B", 3)
    for decide in (station.identify, lambda eyes: station.verify("a", eyes)):
        assert [decide([eye(n)]).outcome for n in (2, 9, 0)] == ["match", "no_match", "unreadable"]
        assert decide([eye(0), eye(2)]).match.capture.side == "right"
    assert station.verify("A", [eye(3)]).person is None
    with pytest.raises(NotFoundError):
        station.verify("C", [eye(1)])


def test_an_unreadable_eye_is_not_searched_even_with_a_template(station):
    enroll(station, "A", 1)
    forced = replace(eye(1), quality=Quality(Level.UNREADABLE, 0, Problem.BLURRED))
    assert station.identify([forced]).outcome == station.verify("A", [forced]).outcome == "unreadable"


def test_the_bound_is_per_person_presented(station):
    enroll(station, "A", 1)
    with pytest.raises(ForbiddenError):
        station.identify([eye(1)], frames=10)
    station.change_settings(hands_free=True)
    marginal = resembling(1, 0.155)
    assert station.identify([marginal]).strength == "sufficient"
    assert station.identify([marginal], frames=10).outcome == "no_match"
    assert station.identify([eye(1), eye(2)], frames=5).threshold == pytest.approx(0.16)
    assert station.identify([eye(1)]).strength == "very_strong"


def test_a_tilted_head_is_found_by_the_wider_search(station):
    enroll(station, "A", 1)
    upright = eye(1)
    tilted = replace(upright.template, code=np.roll(upright.template.code, -WIDE_SHIFT))
    assert station.identify([replace(upright, template=tilted)]).match.shift == WIDE_SHIFT


def test_two_eyes_of_two_people_name_nobody(station):
    enroll(station, "A", 1)
    enroll(station, "B", 2)
    decision = station.identify([eye(1), eye(2)])
    assert (decision.outcome, decision.person) == ("no_match", None)
    assert {person.id for person in decision.candidates} == {"A", "B"}
    entry = station.audit.page()[0]
    assert (entry.detail, entry.person_id) == ("more_than_one_id", decision.candidates[0].id)


def test_an_eye_under_two_ids_is_not_named_even_when_it_passes_for_only_one(station):
    enroll(station, "A", 1)
    twin = enrollment("B", 1)
    twin = replace(twin, samples=[replace(twin.samples[0], analysis=resembling(1, 0.2))])
    second = station.enrollment.enroll(twin, station.enrollment.enroll(twin).duplicates).person
    b = twin.samples[0].analysis.template.code
    noise = eye(99).template.code & eye(98).template.code
    probe = replace(eye(1), template=replace(eye(1).template, code=b ^ noise))
    assert station.verify("A", [probe]).outcome == "no_match"
    assert {person.id for person in station.identify([probe]).candidates} == {"A", "B"}
    assert "another ID" in station.verify("A", [eye(1)]).notes[0]
    station.people.erase(second)
    assert named(station, 1) == "A"


def test_a_difference_in_light_is_pointed_out(station):
    enroll(station, "A", 1)
    assert station.identify([eye(1)]).notes == ()
    for identity in (1, 2):
        probe = [eye(identity, light=Light.VISIBLE)]
        assert "visible light" in station.identify(probe).notes[0]
        assert "visible light" in station.verify("A", probe).notes[0]
