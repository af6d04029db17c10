import csv
from datetime import date, timedelta

import pytest

from irisdesk.domain.errors import BadInputError, NotFoundError
from irisdesk.domain.oversight import Action, AuditFilter
from tests.station.tokens import USER, enroll, named


def test_people_are_found_by_any_part_of_id_or_name_taken_as_text(station):
    for number, (id, name) in enumerate(
        [("b-2", "Jürgen Strauß"), ("A-1", "Ann O'Neil"), ("c_3", "100%")], 1
    ):
        enroll(station, id, number, name=name)

    def found(*arguments):
        return [person.id for person in station.people.page(*arguments)]

    assert found() == [person.id for person in station.people.all()] == ["A-1", "b-2", "c_3"]
    assert found("", 1, 1) == found("STRAUSS JÜR") == found("-2") == ["b-2"]
    assert (found("%"), found("_"), found("o'n"), found("\udc80")) == (["c_3"], ["c_3"], ["A-1"], [])


def test_editing(station):
    person = enroll(station, "A", 1)
    enroll(station, "B", 2)
    with pytest.raises(BadInputError, match="in use"):
        station.people.edit(person, "b", "")
    station.people.edit(person, "C", "Cy")
    assert (named(station, 1), station.people.get("C").name) == ("C", "Cy")


def test_an_erased_person_is_gone_and_the_log_says_only_that(station):
    person = enroll(station, "A", 1)
    [capture] = station.people.detail(person).captures
    station.people.set_note(capture, b"marks")
    assert (named(station, 1), station.people.note(capture)) == ("A", b"marks")
    assert station.people.erase(person) is None
    assert (named(station, 1), station.people.note(capture)) == (None, None)
    [entry] = station.audit.page(AuditFilter(action=Action.ERASED))
    assert (entry.user, entry.person, entry.person_id) == (USER, person.uuid, None)
    for stale in (lambda: station.people.erase(person), lambda: station.analysis_of(capture)):
        with pytest.raises(NotFoundError):
            stale()
    enroll(station, "A", 1)


def test_the_audit_log_filters_counts_and_exports(station, operator, tmp_path):
    enroll(station, "=1+1", 1)
    enroll(operator, "B", 2)
    named(operator, 1)
    today = date.today()
    assert [e.action for e in station.audit.page(AuditFilter(person_id="=1+1"))] == ["identified", "enrolled"]
    assert station.audit.page(AuditFilter(until=today - timedelta(days=2))) == []
    counts = station.audit.daily_counts(AuditFilter(since=today - timedelta(days=1), action=Action.ENROLLED))
    assert sorted((count.user, count.counts["enrolled"]) for count in counts) == [("olga", 1), (USER, 1)]
    assert station.audit.export(tmp_path / "log.csv", AuditFilter(user="olga")) == 3
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines()))
    assert [row["person"] for row in rows] == ["'=1+1", "B", ""]


def test_the_audit_log_replaces_only_an_earlier_one(station, tmp_path):
    keys = station.folder / "keys.json"
    before = keys.read_bytes()
    for taken in (keys, tmp_path):
        with pytest.raises(BadInputError, match="not an audit log"):
            station.audit.export(taken)
    assert keys.read_bytes() == before
    assert station.audit.export(tmp_path / "log.csv") < station.audit.export(tmp_path / "log.csv")
