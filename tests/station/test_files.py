import pytest

from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import ManifestRow
from irisdesk.station.files import MOST_IMAGES, PersonFiles
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from tests.station.tokens import PASSWORD, USER, named, picture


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
    results = station.files.enroll_all(station.files.plan(tmp_path / "in"))
    expected = [("A", "enrolled"), ("B", "duplicate"), ("C", "unreadable"), ("", "refused")]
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
