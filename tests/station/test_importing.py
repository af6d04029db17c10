"""Set IRISDESK_TEST_PEOPLE=1500 for the exchange at full size."""

import os
from dataclasses import astuple

import pytest

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.errors import BadInputError, CancelledError, ForbiddenError, SignInError
from irisdesk.domain.eye import Side
from irisdesk.domain.job import Job
from irisdesk.domain.oversight import Action, AuditFilter
from tests.station.tokens import PASSWORD, TokenRecognizer, enroll, enrollment, eye, named, reopen

PEOPLE = int(os.environ.get("IRISDESK_TEST_PEOPLE", 60))


def backup(station, name="last"):
    path = station.folder.with_name(f"{station.folder.name}-{name}.irisbackup")
    station.backups.make(path)
    return path


def send(source, target):
    return target.exchange.import_backup(backup(source), PASSWORD)


def contents(station):
    reviews = {
        (r.uuid, r.kind, r.person, r.eye, r.other, r.other_eye) for r in station.reviews.open(limit=-1)
    }
    return [station.people.detail(person) for person in station.people.all()], reviews


def work_logged(station):
    about_people = (Action.ENROLLED, Action.EDITED, Action.REENROLLED, Action.HELD, Action.REVIEWED)
    return {astuple(entry) for entry in station.audit.page(limit=-1) if entry.action in about_people}


@pytest.mark.parametrize("crossing", [False, True], ids=["in turn", "backups cross in the post"])
def test_two_galleries_agree_after_one_exchange_each_way(station, other, crossing):
    north, south = station, other
    shared = [enroll(north, f"shared-{n}", 100 + n, 200 + n, "Name") for n in range(8)]
    north.enrollment.enroll(enrollment("one-eyed", 300, exceptions={Side.RIGHT: "Lost"}))
    north.enrollment.hold(enrollment("held", 107, 301))
    send(north, south)
    for n in range(PEOPLE):
        enroll(north, f"N{n}", 10_000 + n, 20_000 + n)
        duplicate, clash = n % 20 == 0, n % 20 == 1
        enroll(south, f"{'N' if clash else 'S'}{n}", (20_000 if duplicate else 30_000) + n, 40_000 + n)
    north.people.edit(shared[0], "shared-0", "First edit")
    south.people.edit(shared[0], "shared-0", "Later edit")
    north.people.edit(shared[1], "renamed", "Name")
    south.people.edit(shared[1], "shared-1", "New name")
    north.people.erase(shared[2])
    south.people.edit(shared[2], "shared-2", "Edited too late")
    south.people.erase(shared[3])
    north.enrollment.reenroll(shared[4], Side.LEFT, [Sample(eye(302))], confirmed=True)
    north.people.erase(shared[5])
    enroll(north, "shared-5", 105)
    for review in south.reviews.open():
        south.reviews.accept(review)

    from_south = backup(south, "early")
    send(north, south)
    north.exchange.import_backup(from_south if crossing else backup(south), PASSWORD)

    assert contents(north) == contents(south)
    assert work_logged(north) == work_logged(south)
    planted = len(range(0, PEOPLE, 20)), len(range(1, PEOPLE, 20))
    for each in (north, south):
        kinds = [review.kind for review in each.reviews.open(limit=-1)]
        assert (kinds.count("duplicate"), kinds.count("id_clash"), len(kinds)) == (*planted, sum(planted))
        assert each.people.count() == 2 * PEOPLE + 8
        assert (each.people.get("shared-0").name, each.people.get("renamed").name) == (
            "Later edit",
            "New name",
        )
        probes = (102, 103, 104, 302, 105, 301, 107, 20_000, 10_000)
        assert [named(each, n) for n in probes] == [
            *[None] * 3,
            "shared-4",
            "shared-5",
            "held",
            None,
            None,
            "N0",
        ]
        assert each.backups.check() == []


def test_importing_twice_changes_nothing(station, other):
    enroll(station, "A", 1)
    enroll(other, "A", 2)
    enroll(other, "B", 1)
    file = backup(other)
    assert astuple(station.exchange.import_backup(file, PASSWORD)) == (2, 0, 0, 2, None)
    before = contents(station), station.audit.page()
    assert astuple(station.exchange.import_backup(file, PASSWORD)) == (0, 0, 0, 0, None)
    assert (contents(station), station.audit.page()) == before


def test_no_import_brings_back_the_erased_or_a_replaced_eye(station, other):
    first, second = enroll(station, "A", 1), enroll(station, "B", 2)
    old = backup(station, "old")
    station.people.erase(first)
    station.enrollment.reenroll(second, Side.LEFT, [Sample(eye(3))], confirmed=True)
    send(station, other)
    for each in (station, other):
        each.exchange.import_backup(old, PASSWORD)
        assert [named(each, n) for n in (1, 2, 3)] == [None, None, "B"]


def test_an_id_clash_is_closed_by_an_edit_which_travels(station, other):
    ours = enroll(station, "A", 1)
    enroll(other, "A", 2)
    send(other, station)
    send(station, other)
    assert "Someone else has this ID" in station.identify([eye(1)]).notes[0]
    for refused in (lambda: station.reviews.accept(*station.reviews.open()), lambda: station.people.get("A")):
        with pytest.raises(BadInputError):
            refused()
    station.people.edit(ours, "B", "")
    send(station, other)
    assert station.reviews.open() == other.reviews.open() == []


def test_accounts_and_settings_stay_behind(station, operator, other):
    file = backup(station)
    with pytest.raises(SignInError):
        other.exchange.import_backup(file, "wrong password")
    with pytest.raises(ForbiddenError):
        other.exchange.import_backup(file, "operator's own")
    other.exchange.import_backup(file, PASSWORD)
    assert (len(other.accounts.all()), other.settings().station_name) == (1, "south")
    assert other.audit.page(AuditFilter(action=Action.ACCOUNT_ADDED))[0].station == "north"


def test_captures_of_another_model_are_encoded_again_and_searched(station, other):
    enroll(station, "A", 1, 2)
    with reopen(other.folder, recognizer=TokenRecognizer("newer")) as newer:
        enroll(newer, "B", 2)
        assert send(station, newer).reviews == 1
        assert named(newer, 1) == "A"


def test_a_stopped_import_is_finished_by_running_it_again(station, other):
    for n in range(1, 41):
        enroll(station, f"P{n}", n)
    file = backup(station)
    with pytest.raises(CancelledError):
        other.exchange.import_backup(file, PASSWORD, Job(cancelled=other.people.count))
    assert 0 < other.people.count() < 40
    other.exchange.import_backup(file, PASSWORD)
    assert contents(other) == contents(station)
