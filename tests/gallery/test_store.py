import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from irisdesk.domain.errors import GalleryError, StorageError
from irisdesk.gallery import connection, schema
from irisdesk.station import enrolling
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye
from tests.station.tokens import enroll, enrollment, named, reopen

FIXTURES = Path(__file__).parent / "formats"


def test_each_sees_the_others_changes_before_it_searches(station):
    with reopen(station.folder) as elsewhere:
        assert named(elsewhere, 1) is None
        person = enroll(station, "A", 1)
        assert named(elsewhere, 1) == "A"
        station.people.erase(person)
        assert named(elsewhere, 1) is None
        enroll(elsewhere, "B", 1)
        assert named(station, 1) == "B"


@pytest.mark.parametrize(
    ("ids", "eyes", "loser"), [("ABCD", [1] * 4, "duplicate"), ("AAAA", [1, 2, 3, 4], "refused")]
)
def test_of_enrollments_at_the_same_moment_only_one_passes(station, monkeypatch, ids, eyes, loser):
    searched = threading.Barrier(4, timeout=60)

    class MeetAfterSearching(enrolling.DuplicateSearch):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            searched.wait()

    def race(id, identity):
        with reopen(station.folder) as racer:
            return racer.enrollment.enroll(enrollment(id, identity)).outcome

    monkeypatch.setattr(enrolling, "DuplicateSearch", MeetAfterSearching)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(race, ids, eyes)) == sorted(["enrolled", loser, loser, loser])


def test_one_station_serves_many_threads_through_backups_erasures_and_a_key_change(station, operator):
    def work(first):
        for n in range(first, first + 12):
            person = enroll(station, f"P{n}", n)
            assert named(station, n) == person.id
            if n % 6 == 0:
                station.people.erase(person)

    with ThreadPoolExecutor(5) as pool:
        jobs = [pool.submit(work, first) for first in (1, 13, 25)]
        jobs += [pool.submit(station.backups.rotate), pool.submit(station.accounts.remove, "olga")]
        for job in jobs:
            job.result()
    assert (station.people.count(), station.backups.check()) == (30, [])


def test_a_long_write_does_not_block_a_search_or_lose_its_entry(station):
    enroll(station, "A", 1)
    with station._desk.store.write():
        assert named(station, 1) == "A"
    assert station.audit.page()[0].action == "identified"


@pytest.mark.parametrize(
    ("pragma", "words"), [("max_page_count = 1", "full"), ("query_only = ON", "read-only")]
)
def test_a_disk_that_takes_no_more_gives_a_clear_message_and_another_try_succeeds(
    station, monkeypatch, pragma, words
):
    enroll(station, "A", 1)
    station.close()
    with monkeypatch.context() as patch:
        patch.setattr(connection, "_PRAGMAS", f"PRAGMA {pragma};")
        with reopen(station.folder) as stuck:
            with pytest.raises(StorageError, match=words):
                for n in range(2, 100):
                    enroll(stuck, f"P{n}", n)
            assert (named(stuck, 1), named(stuck, n)) == ("A", None)
    with reopen(station.folder) as again:
        enroll(again, f"P{n}", n)
        assert (again.people.count(), again.backups.check()) == (n, [])


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_folder_is_named(station):
    station.close()
    station.folder.chmod(0o500)
    with pytest.raises(StorageError, match="read-only"):
        reopen(station.folder)


@pytest.mark.parametrize("part", ["keys", "database"])
def test_a_gallery_of_a_newer_release_is_refused_untouched(station, part):
    if part == "database":
        with station._desk.store.write() as db:
            db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS) + 1}")
    station.close()
    if part == "keys":
        (station.folder / "keys.json").write_text(json.dumps({"format": 2}))
    before = {path: path.read_bytes() for path in station.folder.iterdir()}
    with pytest.raises(GalleryError, match="newer"):
        reopen(station.folder)
    assert {path: path.read_bytes() for path in station.folder.iterdir()} == before


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_gallery_of_every_format_so_far_opens(tmp_path, recognizer, version):
    """The fixtures are never made again. Their templates are of a model that no release bundles."""
    folder = shutil.copytree(FIXTURES / f"gallery-{version}", tmp_path / "old")
    with Station.open(folder, "sam", "correct horse", recognizer) as station:
        assert [(p.id, p.name) for p in station.people.all()] == [("A-1", "Zoë Ng"), ("B-2", "")]
        assert station.identify([recognizer.analyze(draw_eye(2, 1).image)]).person.id == "A-1"
        assert [review.note for review in station.reviews.open()] == ["Bandaged"]
        assert [entry.action for entry in station.audit.page()].count("erased") == 1
        station.backups.make(tmp_path / "backup")
    Station.restore(tmp_path / "backup", tmp_path / "new", "0000-1111-2222-3333-4444-5555")
