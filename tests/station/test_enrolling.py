from dataclasses import replace

import numpy as np
import pytest

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.errors import BadInputError, ForbiddenError, NotFoundError
from irisdesk.domain.eye import EyeImage, Side
from irisdesk.domain.people import Eye
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from tests.station.tokens import PASSWORD, USER, create, enroll, enrollment, eye, named, resembling

LEFT, RIGHT, UNKNOWN = Side


def with_samples(station, *samples, id="A"):
    given = [
        Sample(eye(n, quality=50 + place), side, source=f"file{place}")
        for place, (n, side) in enumerate(samples)
    ]
    return station.enrollment.enroll(replace(enrollment(id), samples=given))


def stored(station, id="A"):
    return [(c.eye, c.quality) for c in station.people.detail(station.people.get(id)).captures]


def test_what_was_handed_in_is_stored(station):
    given = enrollment(" A-1 ", 1, name="Zoë  Ng", exceptions={RIGHT: "Bandaged"})
    given = replace(given, samples=[replace(given.samples[0], camera="Cam 1", flagged=True)])
    person = station.enrollment.enroll(given).person
    detail = station.people.detail(person)
    [capture] = detail.captures
    assert (detail.person.id, detail.person.name, detail.consent) == ("A-1", "Zoë Ng", given.consent)
    assert (capture.side, capture.camera, capture.station, capture.flagged) == (LEFT, "Cam 1", "north", True)
    assert detail.exceptions == {RIGHT: "Bandaged"}
    assert np.array_equal(station.analysis_of(capture).image.pixels, eye(1).image.pixels)
    assert {review.kind for review in station.reviews.open()} == {"flagged", "exception"}


@pytest.mark.parametrize(
    ("left", "right", "outcome"),
    [
        ((1, 0.13), (2, 0.13), "duplicate"),
        ((2, 0.13), (1, 0.13), "duplicate"),
        ((1, 0.13), (4, 0.13), "enrolled"),
        ((1, 0.145), (2, 0.07), "enrolled"),
        ((1, 0.095), (2, 0.095), "enrolled"),
    ],
)
def test_two_weak_eyes_are_a_duplicate_only_if_they_point_to_one_person(station, left, right, outcome):
    enroll(station, "A", 1, 2)
    enroll(station, "B", 3, 4)
    samples = [Sample(resembling(*left), LEFT), Sample(resembling(*right), RIGHT)]
    result = station.enrollment.enroll(replace(enrollment("C"), samples=samples))
    assert result.outcome == outcome
    assert [match.person.id for match in result.duplicates] == ["A", "A"] * (outcome == "duplicate")


@pytest.mark.parametrize(("scores", "weak"), [((0.13, 0.13), True), ((0.13, 0.5), False)])
def test_a_duplicate_that_rests_on_both_eyes_says_so(station, tmp_path, scores, weak):
    enroll(station, "A", 1, 2)
    samples = [Sample(resembling(1, scores[0]), LEFT), Sample(resembling(2, scores[1]), RIGHT)]
    again, both = replace(enrollment("C"), samples=samples), "Neither eye is a sure match alone"
    result = station.enrollment.enroll(again)
    assert [match.weak for match in result.duplicates] == [weak, True]
    assert (both in result.reason) == weak
    station.enrollment.hold(again)
    with create(tmp_path / "other") as other:
        other.enrollment.enroll(replace(again, id="D"))
        other.backups.make(tmp_path / "other.irisbackup")
    station.exchange.import_backup(tmp_path / "other.irisbackup", PASSWORD)
    about_a = [review for review in station.reviews.open() if "A" in (review.person.id, review.other.id)]
    assert [(each.kind, both in each.note) for each in about_a] == [("held", weak), ("duplicate", weak)]
    assert weak or {each.eye for each in about_a} == {Eye.RIGHT}


def test_the_best_three_readable_samples_of_an_eye_are_kept(station):
    result = with_samples(station, (0, LEFT), *[(1, LEFT)] * 4)
    assert result.outcome == "enrolled"
    assert result.reason == "file0 was left out: No eye was found in the picture."
    assert stored(station) == [("left", 54), ("left", 53), ("left", 52)]


def test_images_with_no_side_are_sorted_by_matching(station):
    with_samples(station, (1, UNKNOWN), (2, UNKNOWN), (1, UNKNOWN))
    assert stored(station) == [("first", 52), ("first", 50), ("second", 51)]
    with_samples(station, (3, RIGHT), (3, UNKNOWN), id="B")
    assert stored(station, "B") == [("right", 51), ("right", 50)]


@pytest.mark.parametrize("sides", [(LEFT, RIGHT), (UNKNOWN, UNKNOWN)])
def test_one_weak_match_does_not_make_two_eyes_one(station, sides):
    left, right = ([eye(n)] * 3 for n in (1, 2))
    for shots in (left, right):  # one shot of each shares a quarter of its code with one of the other
        code = np.where(np.arange(128) < 32, eye(3).template.code, shots[0].template.code)
        shots[0] = replace(shots[0], template=replace(shots[0].template, code=code))
    assert station.enrollment.same_eye(left[0], right[0])
    samples = [Sample(shot, side) for shots, side in zip((left, right), sides, strict=True) for shot in shots]
    assert station.enrollment.enroll(replace(enrollment("A"), samples=samples)).outcome == "enrolled"
    assert len(stored(station)) == 6


def test_a_stray_image_is_left_out_and_named(station):
    assert "file2 was left out" in with_samples(station, (1, LEFT), (1, LEFT), (2, LEFT)).reason
    assert named(station, 2) is None


@pytest.mark.parametrize(
    ("samples", "outcome", "words"),
    [
        ([(1, UNKNOWN), (2, UNKNOWN), (3, UNKNOWN)], "refused", "more than two"),
        ([(1, LEFT), (2, RIGHT), (3, UNKNOWN)], "refused", "more than two"),
        ([(1, LEFT), (1, RIGHT)], "refused", "same eye"),
        ([(1, LEFT), (2, LEFT)], "refused", "do not match each other"),
        ([(0, LEFT), (0, RIGHT)], "unreadable", "file1"),
        ([], "unreadable", "No eye"),
    ],
)
def test_samples_that_are_no_person_store_nothing(station, samples, outcome, words):
    result = with_samples(station, *samples)
    assert (result.outcome, station.people.count()) == (outcome, 0)
    assert words in result.reason


@pytest.mark.parametrize("id", ["", " ", "x" * 65, "a\0b", "\udc80"])
def test_a_bad_id_is_refused(station, id):
    assert station.enrollment.enroll(enrollment(id, 1)).outcome == "refused"


def test_someone_with_no_eye_to_capture_can_be_enrolled_but_not_verified(station):
    assert station.enrollment.enroll(enrollment("A", exceptions={LEFT: "Lost", RIGHT: "Lost"})).ok
    assert station.verify("A", [eye(1)]).outcome == "no_match"


@pytest.mark.parametrize(
    ("left", "right", "outcome"),
    [
        (1, 2, "already_enrolled"),
        (None, 2, "already_enrolled"),
        (1, 9, "refused"),
        (8, 9, "refused"),
        (3, 4, "refused"),
    ],
)
def test_an_id_in_use_is_never_overwritten(station, left, right, outcome):
    before = station.people.detail(enroll(station, "A", 1, 2, "Ann"))
    enroll(station, "B", 3, 4)
    assert station.enrollment.enroll(enrollment("a", left, right, "Other")).outcome == outcome
    assert station.people.detail(before.person) == before


def test_ids_are_checked_and_generated(station):
    station.change_settings(id_prefix="N-")
    enroll(station, "n-000002", 1)
    assert [station.enrollment.generate_id() for _ in range(2)] == ["N-000001", "N-000003"]
    assert station.enrollment.check_id("\ufeffB\r\n") == "B"
    with pytest.raises(BadInputError, match="in use"):
        station.enrollment.check_id("N-000002")


def test_a_duplicate_is_found_on_the_other_side(station):
    enroll(station, "A", 1, 2)
    result = station.enrollment.enroll(enrollment("B", 2, 3))
    [match] = result.duplicates
    assert (result.outcome, match.person.id, match.capture.side) == ("duplicate", "A", RIGHT)
    assert station.people.count() == 1


def test_a_mirrored_duplicate_is_found(tmp_path, recognizer):
    upright = recognizer.analyze(draw_eye(1).image)
    mirrored = recognizer.analyze(EyeImage(draw_eye(1, 1).image.pixels[:, ::-1].copy()))
    with Station.create(tmp_path / "g", USER, PASSWORD, recognizer=recognizer)[0] as station:
        station.enrollment.enroll(replace(enrollment("A"), samples=[Sample(upright)]))
        result = station.enrollment.enroll(replace(enrollment("B"), samples=[Sample(mirrored)]))
        assert station.enrollment.same_eye(upright, station.analysis_of(result.duplicates[0].capture))
        assert not station.enrollment.same_eye(upright, recognizer.analyze(draw_eye(2).image))
    assert result.duplicates[0].mirrored


def test_only_a_supervisor_overrules_and_only_the_hits_seen(station, operator):
    enroll(station, "A", 1)
    seen = operator.enrollment.enroll(enrollment("B", 1, 2)).duplicates
    with pytest.raises(ForbiddenError):
        operator.enrollment.enroll(enrollment("B", 1, 2), seen)
    enroll(station, "C", 2)
    again = station.enrollment.enroll(enrollment("B", 1, 2), seen)
    assert again.outcome == "duplicate"
    assert station.enrollment.enroll(enrollment("B", 1, 2), again.duplicates).outcome == "enrolled"
    assert "overruled" in [entry.action for entry in station.audit.page()]
    assert station.reviews.open() == []


def test_a_held_enrollment_waits_for_a_supervisor(station, operator):
    enroll(station, "A", 1)
    held = operator.enrollment.hold(enrollment("B", 1, 2))
    [review] = station.reviews.open()
    assert (review.kind, review.person, review.other.id, review.eye) == ("held", held, "A", "left")
    assert (station.people.count(), named(station, 1), named(station, 2)) == (1, None, None)
    assert operator.enrollment.enroll(enrollment("B", 7)).outcome == "refused"
    assert operator.enrollment.enroll(enrollment("C", 2)).outcome == "duplicate"
    station.reviews.accept(review)
    assert (station.people.count(), named(station, 1), named(station, 2)) == (2, None, "B")
    with pytest.raises(NotFoundError):
        station.reviews.discard(review)


def test_discarding_a_held_enrollment_frees_the_eye_and_the_id(station):
    enroll(station, "A", 1)
    station.enrollment.hold(enrollment("B", 1))
    station.reviews.discard(station.reviews.open()[0])
    assert (named(station, 1), station.enrollment.check_id("B"), station.reviews.open()) == ("A", "B", [])


def test_a_held_enrollment_stays_in_the_queue_when_the_person_it_hit_is_erased(station):
    first = enroll(station, "A", 1)
    station.enrollment.hold(enrollment("B", 1))
    station.people.erase(first)
    station.reviews.accept(*station.reviews.open())
    assert named(station, 1) == "B"


def test_reenrolling_replaces_one_eye_and_closes_its_exception(station):
    person = station.enrollment.enroll(enrollment("A", 1, exceptions={RIGHT: "Bandaged"})).person
    enroll(station, "B", 9)

    def again(side, identity, confirmed=False):
        return station.enrollment.reenroll(person, side, [Sample(eye(identity))], confirmed=confirmed).outcome

    assert [again(RIGHT, n) for n in (0, 1, 9, 2)] == ["unreadable", "refused", "duplicate", "enrolled"]
    assert (station.people.detail(person).exceptions, station.reviews.open()) == ({}, [])
    assert [again(LEFT, n) for n in (1, 3)] == ["enrolled", "unconfirmed"]
    assert [named(station, n) for n in (1, 2, 3)] == ["A", "A", None]
    assert [again(LEFT, n, confirmed=True) for n in (2, 9, 3)] == ["refused", "duplicate", "enrolled"]
    assert [named(station, n) for n in (1, 2, 3)] == [None, "A", "A"]


def test_reenrolling_gives_an_eye_of_unknown_side_its_side(station):
    person = with_samples(station, (1, UNKNOWN), (2, UNKNOWN)).person
    assert station.enrollment.reenroll(person, LEFT, [Sample(eye(3))]).outcome == "refused"
    assert station.enrollment.reenroll(person, LEFT, [Sample(eye(2))]).ok
    stranger = [Sample(eye(3))]
    assert not station.enrollment.reenroll(person, RIGHT, stranger, replaces=Eye.SECOND).ok
    assert station.enrollment.reenroll(person, RIGHT, stranger, replaces=Eye.SECOND, confirmed=True).ok
    assert [eye for eye, _ in stored(station)] == ["left", "right"]
