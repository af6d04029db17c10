import pytest

from irisdesk.domain.errors import NotFoundError
from irisdesk.domain.oversight import Action
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest
from irisdesk.inspection import exports
from irisdesk.inspection.collection import Captures
from irisdesk.inspection.corrections import Mark
from irisdesk.inspection.findings import survey
from irisdesk.inspection.review import Review
from irisdesk.station.station import Station

PASSWORD = "a long pass phrase"


@pytest.fixture
def station(tmp_path, labelled, recognizer):
    manifest = tmp_path / "people.csv"
    manifest.write_text(f"path,person,eye\n{labelled}/ann/0.png,ann,left\n{labelled}/bo/4.png,bo,\n")
    station, _ = Station.create(tmp_path / "gallery", "sue", PASSWORD, recognizer=recognizer)
    with station:
        list(station.files.enroll_all(station.files.plan(manifest)))
        yield station


def approve(captures, index):
    review = Review.open(captures, captures.items[index])
    review.with_correction(review.approval()).save()


def exported(station):
    return [entry for entry in station.audit.page() if entry.action is Action.EXPORTED]


def test_marks_stay_inside_the_gallery_until_a_logged_export(station, home, tmp_path):
    approve(Captures(station), 0)
    captures = Captures(station)
    findings = list(survey(captures, captures.items))
    assert [(each.item.name, each.mark) for each in findings] == [
        ("ann · left", Mark.RIGHT),
        ("bo · first", None),
    ]
    assert not (home / "corrections").exists()
    assert not exported(station)

    exports.export_corrections(captures, findings, tmp_path / "out")
    (row,) = read_manifest(tmp_path / "out" / "manifest.csv")
    assert read_image(row.path).pixels.shape == read_image(row.mask).pixels.shape
    assert len(exported(station)) == 1
    exports.export_report(captures, findings, tmp_path / "report")
    exports.export_picture(Review.open(captures, captures.items[1]), tmp_path / "picture.png")
    assert len(exported(station)) == 4


def test_a_person_erased_meanwhile_is_neither_read_nor_exported(station, tmp_path):
    captures = Captures(station)
    before = list(survey(captures, captures.items))
    station.people.erase(station.people.get("ann"))
    assert [finding.opened for finding in survey(captures, captures.items)] == [False, True]
    with pytest.raises(NotFoundError):
        exports.export_report(captures, before, tmp_path / "report")
    assert not (tmp_path / "report").exists()
