import csv
from pathlib import Path

import pytest

from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import Light, Side
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.people import Consent
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow
from irisdesk.station.files import MOST_IMAGES, PersonFiles
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from tests.station.tokens import PASSWORD, USER, eye, named, picture


def test_a_folder_for_each_person_is_enrolled_in_order(station, tmp_path):
    for name, identity in {
        "A/left.png": 1,
        "A/right.png": 2,
        "B/1.png": 2,
        "C/1.png": 0,
        "stray.png": 3,
    }.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(encode_png(picture(identity).pixels))
    (tmp_path / "in" / "D").mkdir()
    (tmp_path / "in" / "D" / "eye.heic").touch()
    results = list(station.files.enroll_all(station.files.plan(tmp_path / "in")))
    expected = [
        ("A", "enrolled"),
        ("B", "duplicate"),
        ("C", "unreadable"),
        ("D", "unreadable"),
        ("", "refused"),
    ]
    assert "holds no images" in results[3].reason
    assert [(result.id, result.outcome) for result in results] == expected
    assert named(station, 2) == "A"


def test_too_many_images_are_refused_before_any_is_read(station):
    result = station.files.enroll("A", ["absent.png"] * (MOST_IMAGES + 1))
    assert (result.outcome, "limit" in result.reason, "absent" in result.reason) == ("refused", True, False)


@pytest.mark.parametrize("scale", [1, 0.05])
def test_a_manifests_circles_never_cost_a_readable_eye(tmp_path, recognizer, scale):
    eye = draw_eye(1)
    (tmp_path / "eye.png").write_bytes(encode_png(eye.image.pixels))
    true = eye.boundaries
    given = Boundaries(
        *(Ellipse.circle(e.x * scale, e.y * scale, e.r * scale) for e in (true.pupil, true.iris))
    )
    plan = [PersonFiles("A", rows=[ManifestRow(tmp_path / "eye.png", "A", boundaries=given)])]
    with Station.create(tmp_path / "gallery", USER, PASSWORD, recognizer=recognizer)[0] as station:
        assert [result.outcome for result in station.files.enroll_all(plan)] == ["enrolled"]
        assert station.identify([recognizer.analyze(draw_eye(1, 1).image)]).person.id == "A"


@pytest.mark.parametrize("light", Light)
def test_an_export_keeps_the_light_the_consent_and_the_exceptions(station, other, tmp_path, light):
    consent, samples = Consent("I agree,\nfreely."), [Sample(eye(1, light=light), Side.LEFT)]
    station.enrollment.enroll(Enrollment("A", consent, samples, exceptions={Side.RIGHT: "Bandaged"}))
    station.exchange.export(tmp_path / "out")
    [result] = other.files.enroll_all(other.files.plan(tmp_path / "out"))
    assert [capture.light for capture in other.people.detail(result.person).captures] == [light]
    with (tmp_path / "out" / "people.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["consented"], row["consent_text"]) == (consent.at.isoformat(timespec="seconds"), consent.text)
    assert (row["person"], row["left_exception"], row["right_exception"]) == ("A", "", "Bandaged")


@pytest.mark.parametrize("iso", [False, True])
def test_an_export_leaves_out_a_picture_that_is_cut_off(station, tmp_path, iso):
    samples = [Sample(eye(1), Side.LEFT), Sample(eye(2), Side.RIGHT)]
    station.enrollment.enroll(Enrollment("A", Consent("I agree."), samples))
    with station._desk.store.write() as db:
        db.execute("UPDATE images SET png = substr(png, 1, 50) WHERE capture = 1")
    assert station.exchange.export(tmp_path / "out", iso=iso).skipped[0] == (
        "A: A stored capture's image is damaged."
    )
    assert not list(tmp_path.glob("out/*/*-left.*"))


@pytest.mark.parametrize("kind", [str, Path])
def test_a_single_path_is_not_taken_letter_by_letter(station, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    for identity in (1, 2):
        Path(f"{identity}.png").write_bytes(encode_png(picture(identity).pixels))
    assert station.files.enroll("A", kind("1.png")).reason is None
    assert (named(station, 1), named(station, 2)) == ("A", None)
    assert [path.name for path, _ in station.files.decide_all(kind("2.png"))] == ["2.png"]


def test_a_script_may_give_sides_as_text_and_one_eye_without_a_list(station):
    enrollment = Enrollment(
        "A", Consent("I agree."), [Sample(eye(1), "left")], exceptions={"right": "Bandaged"}
    )
    person = station.enrollment.enroll(enrollment).person
    assert station.people.detail(person).exceptions == {Side.RIGHT: "Bandaged"}
    assert station.identify(eye(1)).person == station.verify("A", eye(1)).person == person
