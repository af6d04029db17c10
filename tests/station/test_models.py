import json
import shutil
import time

import pytest

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import CancelledError, ModelError, NotReadyError
from irisdesk.domain.job import Job
from irisdesk.recognition.encoder import NetworkEncoder
from irisdesk.station import reencoding
from irisdesk.station.demo import DEMO_IDENTITIES, DEMO_PASSWORD, DEMO_USER, open_demo
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from tests.station.tokens import TokenRecognizer, enroll, eye, named, reopen


@pytest.fixture
def updated(station, monkeypatch):
    """The gallery as a release with another bundled model finds it."""
    monkeypatch.setattr(reencoding, "_BATCH", 2)
    monkeypatch.setattr(reencoding, "_WORTH_WAITING_FOR", 3)
    for number in range(1, 11):
        enroll(station, f"P{number}", number)
    with reopen(station.folder, recognizer=TokenRecognizer("newer")) as updated:
        yield updated


def test_nobody_drops_out_of_the_search_while_templates_are_made_again(updated):
    steps = []
    with pytest.raises(CancelledError):
        updated.models.reencode(Job(lambda *step: steps.append(step), lambda: (4, 10) in steps))
    for search in (
        lambda: named(updated, 1),
        lambda: enroll(updated, "Q", 10),
        lambda: updated.verify("P1", [eye(1)]),
    ):
        with pytest.raises(NotReadyError, match=r"calls station\.models\.reencode"):
            search()
    updated.models.reencode(Job(lambda *step: steps.append(step)))
    assert steps[-1] == (6, 6)
    assert [named(updated, n) for n in (1, 10, 11)] == ["P1", "P10", None]
    assert updated.backups.check() == []


def test_housekeeping_makes_them_by_itself(updated):
    updated.start_housekeeping()
    deadline = time.monotonic() + 60
    while not updated.status().ready and time.monotonic() < deadline:
        time.sleep(0.01)
    assert named(updated, 10) == "P10"


def test_a_capture_that_a_new_model_cannot_read_goes_to_review(station):
    enroll(station, "A", 1)
    blind = TokenRecognizer("blind")
    blind.reanalyze = lambda *_: eye(0)
    with reopen(station.folder, recognizer=blind) as updated:
        updated.models.reencode()
        assert [(r.kind, r.person.id) for r in updated.reviews.open()] == [("unreadable", "A")]


def test_a_site_installs_its_model_and_goes_back(tmp_path, recognizer):
    own = shutil.copytree(MODELS, tmp_path / "own")
    with (own / "encoder.onnx").open("ab") as encoder:
        encoder.write(b"\x32\x03own")  # an ONNX doc string, which makes it another model
    own_id = NetworkEncoder(own).model_id
    image, id = draw_eye(DEMO_IDENTITIES["DEMO-000002"][0], 5).image, "DEMO-000002"
    with (
        open_demo(recognizer) as demo,
        Station.open(demo.folder, DEMO_USER, DEMO_PASSWORD, recognizer) as kiosk,
    ):
        assert demo.people.count() == len(DEMO_IDENTITIES)
        with pytest.raises(ModelError):
            demo.models.install(own)
        calibration = json.loads((own / "calibration.json").read_text())[recognizer.model_id]
        (own / "calibration.json").write_text(json.dumps({own_id: calibration}))
        taken_before = kiosk.recognizer.analyze(image)
        demo.models.install(own, Job(lambda *_: kiosk.identify([taken_before]).person.id))
        shutil.rmtree(own)
        assert (kiosk.models.current().id, kiosk.identify([taken_before]).person.id) == (own_id, id)
        demo.models.go_back()
        assert (kiosk.models.current().installed, kiosk.identify([taken_before]).person.id) == (False, id)
    assert not demo.folder.exists()
