"""The changes that the kill test interrupts, each with what must hold afterwards."""

import multiprocessing
import time
from contextlib import suppress

import pytest

from irisdesk.domain.errors import SignInError
from irisdesk.domain.oversight import Action, AuditFilter
from irisdesk.gallery import schema
from irisdesk.station import importing, reencoding
from irisdesk.station.station import Station
from tests.station.tokens import PASSWORD, TokenRecognizer, create, database_key, enroll, named, reopen

OURS, THEIRS, NEW = range(1, 7), range(11, 17), range(21, 27)
NEW_PASSWORD = "a new password"


def add(station, n):
    return enroll(station, f"P{n}", n, 100 + n, f"Name {n}")


def prepare(place):
    with create(place / "theirs") as theirs, create(place / "original") as station:
        for n in THEIRS:
            add(theirs, n)
        theirs.backups.make(place / "theirs.irisbackup")
        station.accounts.add("olga", "operator's own")
        for n in OURS:
            if n == OURS[-1]:
                station.backups.make(place / "earlier.irisbackup")
            add(station, n)
        station.backups.rotate()
    return station.folder


def whole_people(station):
    """Who is in the gallery, after making sure that each is whole and that nothing is left of anyone else."""
    assert station.backups.check() == []
    present = {int(person.id[1:]): person for person in station.people.all()}
    for n in (*OURS, *THEIRS, *NEW):
        assert [named(station, n), named(station, 100 + n)] == [f"P{n}" if n in present else None] * 2
    return set(present)


def logged(station, action):
    return len(station.audit.page(AuditFilter(action=action)))


class Enroll:
    def change(self, station, report):
        for n in NEW:
            add(station, n)
            report(n)

    def verify(self, folder, reports):
        with reopen(folder) as station:
            present = whole_people(station)
            assert {*OURS, *reports} <= present <= {*OURS, *NEW[: len(reports) + 1]}
            assert logged(station, Action.ENROLLED) == len(present)


class Erase:
    def change(self, station, report):
        for n in OURS[:2]:
            station.people.erase(station.people.get(f"P{n}"))
            report(n)

    def verify(self, folder, reports):
        with reopen(folder) as station:
            gone = set(OURS) - whole_people(station)
            assert set(reports) <= gone <= set(OURS[: len(reports) + 1])
            assert logged(station, Action.ERASED) == len(gone)
            newest = station.backups.status().files[0]
        Station.restore(newest, folder, PASSWORD, replace=True)
        with reopen(folder) as station:
            assert whole_people(station) == set(OURS) - gone


class Import:
    def change(self, station, report):
        importing._PEOPLE_AT_ONCE = 2
        report(self.run(station))

    def run(self, station):
        return station.exchange.import_backup(station.folder.with_name("theirs.irisbackup"), PASSWORD)

    def verify(self, folder, reports):
        with reopen(folder) as station:
            assert whole_people(station) >= {*OURS, *(THEIRS if reports else ())}
            self.run(station)
            assert whole_people(station) == {*OURS, *THEIRS}


class Restore:
    def change(self, station, report):
        station.close()
        Station.restore(
            station.folder.with_name("earlier.irisbackup"), station.folder, PASSWORD, replace=True
        )
        report("restored")

    def verify(self, folder, reports):
        with reopen(folder) as station:
            restored = logged(station, Action.RESTORED)
            assert restored >= len(reports)
            assert whole_people(station) == set(OURS[:-1] if restored else OURS)


class Migrate:
    STEP = (
        "ALTER TABLE people ADD COLUMN shout TEXT",
        "UPDATE people SET shout = upper(name)",
        "CREATE TABLE filler AS SELECT randomblob(2000000)",
    )

    def change(self, station, report):
        station.close()
        schema.MIGRATIONS.append(self.STEP)
        reopen(station.folder).close()

    def verify(self, folder, reports):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, self.STEP])
            with reopen(folder) as station, station._desk.read() as db:
                assert whole_people(station) == set(OURS)
                assert db.execute("SELECT count(shout) FROM people").fetchone() == (len(OURS),)


class Reencode:
    def change(self, station, report):
        reencoding._BATCH = 2
        with reopen(station.folder, recognizer=TokenRecognizer("newer")) as updated:
            updated.models.reencode()

    def verify(self, folder, reports):
        with reopen(folder, recognizer=TokenRecognizer("newer")) as station:
            assert whole_people(station) == set(OURS)


class ChangePassword:
    def change(self, station, report):
        station.accounts.change_password(PASSWORD, NEW_PASSWORD)
        report("changed")

    def verify(self, folder, reports):
        working = []
        for password in (PASSWORD, NEW_PASSWORD):
            with suppress(SignInError), reopen(folder, password=password) as station:
                assert whole_people(station) == set(OURS)
                working.append(password)
        assert working == [NEW_PASSWORD] or (working == [PASSWORD] and not reports)


class RemoveAccount:
    def change(self, station, report):
        station.accounts.remove("olga")
        report("removed")

    def verify(self, folder, reports):
        with reopen(folder.with_name("original")) as original, reopen(folder) as station:
            assert whole_people(station) == set(OURS)
            removed = len(station.accounts.all()) == 1
            assert removed or not reports
            assert (database_key(station) != database_key(original)) == removed


CHANGES = {
    kind.__name__: kind()
    for kind in (Enroll, Erase, Import, Restore, Migrate, Reencode, ChangePassword, RemoveAccount)
}


def run_and_kill(name, folder, delay):
    """What the process reported, and how long it took if it finished before the kill."""
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload(["tests.gallery.warm_victim"])
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_victim, args=(name, folder, sender))
    process.start()
    sender.close()
    assert receiver.recv() == "ready"
    process.join(delay)
    process.kill()
    process.join()
    messages = []
    with suppress(EOFError, BrokenPipeError):
        while True:
            messages.append(receiver.recv())
    assert process.exitcode != 1, "the change failed by itself"
    finished = messages and isinstance(messages[-1], float)
    return (messages[:-1], messages[-1]) if finished else (messages, None)


def _victim(name, folder, sender):
    with reopen(folder) as station:
        named(station, 1)
        sender.send("ready")
        start = time.perf_counter()
        CHANGES[name].change(station, sender.send)
    sender.send(time.perf_counter() - start)
