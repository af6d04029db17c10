"""The station at default settings on real eyes."""

from collections import Counter

import pytest

from irisdesk.formats.manifest import read_manifest
from irisdesk.station.files import PersonFiles
from irisdesk.station.station import Station
from tests.station.tokens import PASSWORD, USER


@pytest.fixture
def station(tmp_path, recognizer):
    with Station.create(tmp_path / "gallery", USER, PASSWORD, recognizer=recognizer)[0] as station:
        yield station


def test_casia_v1_is_identified_across_sessions_and_no_stranger_is_named(station, data):
    rows = read_manifest(data / "casia-v1" / "manifest.csv")
    known = [f"{number:03}" for number in range(1, 81)]
    plan = [PersonFiles(id, rows=[r for r in rows if r.person == id and r.session == "1"]) for id in known]
    assert Counter(result.outcome for result in station.files.enroll_all(plan)) == {"enrolled": 80}

    probes = [row for row in rows if row.session == "2" or row.person not in known]
    decisions = station.files.decide_all([row.path for row in probes])
    named = [(row.person, d.person.id) for row, (_, d) in zip(probes, decisions, strict=True) if d.person]
    assert [pair for pair in named if pair[0] != pair[1]] == []
    assert len(named) >= 0.99 * 320


def test_a_person_whom_iitd_holds_twice_is_stopped(station, data):
    first, second = (
        station.files.enroll(id, left=sorted(folder.glob("*_L.jpg")), right=sorted(folder.glob("*_R.jpg")))
        for id, folder in ((id, data / "iitd" / id) for id in ("140", "144"))
    )
    assert (first.outcome, second.outcome) == ("enrolled", "duplicate")
    assert second.duplicates[0].person.id == "140"
