import json
import shutil
import zipfile
from datetime import timedelta

import pytest

from irisdesk.domain.errors import BadInputError, DamagedError, GalleryError, IrisDeskError, SignInError
from irisdesk.domain.job import Job
from irisdesk.domain.people import now
from irisdesk.station import backups
from irisdesk.station.machine import is_gallery
from irisdesk.station.station import Station
from tests.station.tokens import PASSWORD, TOKENS, enroll, named, reopen


@pytest.fixture
def file(station, tmp_path):
    enroll(station, "A", 1)
    enroll(station, "B", 2)
    station.backups.make(tmp_path / "copy é.irisbackup")
    return tmp_path / "copy é.irisbackup"


def spoil(path, share):
    data = bytearray(path.read_bytes())
    data[int(len(data) * share)] ^= 1
    path.write_bytes(data)


def test_a_backup_and_the_recovery_key_alone_restore(station, tmp_path):
    key = station.accounts.new_recovery_key()
    enroll(station, "A", 1)
    station.backups.make(tmp_path / "file")
    Station.restore(tmp_path / "file", tmp_path / "new", key.lower())
    with Station.recover(tmp_path / "new", key, "newcomer", "a new password", TOKENS) as restored:
        assert (named(restored, 1), restored.backups.check()) == ("A", [])


def test_a_backup_replaces_a_backup_and_no_other_file(station, file):
    station.backups.make(file)
    for path in (station.folder / "keys.json", station.folder):
        with pytest.raises(BadInputError):
            station.backups.make(path)


def test_restore_never_overwrites_silently(station, other, file):
    enroll(station, "C", 3)
    with pytest.raises(GalleryError, match="already a gallery"):
        Station.restore(file, station.folder, PASSWORD)
    other.accounts.change_password(PASSWORD, "another password")
    with pytest.raises(SignInError, match="that gallery too"):
        Station.restore(file, other.folder, PASSWORD, replace=True)
    assert named(station, 3) == "C"

    Station.restore(file, station.folder, PASSWORD, replace=True)
    with pytest.raises(SignInError, match="replaced"):
        enroll(station, "D", 4)
    with reopen(station.folder) as restored:
        assert [named(restored, n) for n in (1, 3)] == ["A", None]
        restored.exchange.import_backup(*station.folder.glob("replaced-*"), PASSWORD)
        assert named(restored, 3) == "C"


@pytest.mark.parametrize("lost", [None, "gallery.db", "keys.json"])
def test_no_restore_brings_back_the_erased_even_over_a_ruined_gallery(station, file, lost):
    station.people.erase(station.people.get("A"))
    station.close()
    if lost:
        (station.folder / lost).write_bytes(b"ruined" * 10_000)
    Station.restore(file, station.folder, PASSWORD, replace=True)
    with reopen(station.folder) as restored:
        restored.exchange.import_backup(file, PASSWORD)
        assert [named(restored, n) for n in (1, 2)] == [None, "B"]


@pytest.mark.parametrize("share", [0, 0.0004, 0.001, 0.1, 0.5, 0.9, 0.99995])
def test_a_damaged_backup_is_refused_or_restores_whole(file, tmp_path, share):
    spoil(file, share)
    try:
        Station.restore(file, tmp_path / "new", PASSWORD)
    except IrisDeskError:
        assert not is_gallery(tmp_path / "new")
    else:
        with reopen(tmp_path / "new") as restored:
            assert (restored.people.count(), restored.backups.check()) == (2, [])


@pytest.mark.parametrize(
    "change", [{"database": "../escape.db"}, {"memory": 1 << 40}, {"slots": 3}, {"salt": ""}]
)
def test_a_backup_with_a_bad_key_file_is_refused(station, tmp_path, change):
    with zipfile.ZipFile(tmp_path / "bad", "w") as archive:
        archive.writestr(
            "keys.json", json.dumps(json.loads((station.folder / "keys.json").read_text()) | change)
        )
    with pytest.raises(DamagedError):
        Station.restore(tmp_path / "bad", tmp_path / "new", PASSWORD)


def test_check_finds_a_flipped_bit(station, file, tmp_path):
    assert station.backups.check() == []
    station.close()
    for share in (0.01, 0.3, 0.6, 0.99):
        copy = shutil.copytree(station.folder, tmp_path / str(share))
        spoil(copy / "gallery.db", share)
        try:
            with reopen(copy) as damaged:
                advice = damaged.backups.check()[0].advice
        except DamagedError as error:
            advice = str(error)
        assert "restore the latest backup" in advice


def test_backups_rotate_and_leave_other_stations_files_alone(station, other, tmp_path):
    for each in (station, other):
        each.change_settings(backup_folder=tmp_path / "stick", backups_kept=2)
    theirs = other.backups.rotate()
    made = [station.backups.rotate() for _ in range(3)]
    assert station.backups.status().files == (made[2], made[1])
    assert sorted((tmp_path / "stick").iterdir()) == sorted([theirs, *made[1:]])


def test_the_station_backs_up_by_itself_and_warns_when_it_has_not(station, operator, monkeypatch, tmp_path):
    for _ in range(2):
        backups.back_up_if_due(operator._desk, Job())
    assert (len(station.backups.status().files), station.status().backup_warning) == (1, None)
    monkeypatch.setattr(backups, "now", lambda: now() + timedelta(hours=25))
    assert "over a day old" in station.status().backup_warning
    (tmp_path / "a file").touch()
    station.change_settings(backup_folder=tmp_path / "a file")
    backups.back_up_if_due(operator._desk, Job())
    assert "failed" in station.status().backup_warning
    station.change_settings(backup_folder="")
    backups.back_up_if_due(operator._desk, Job())
    assert (len(station.backups.status().files), station.status().backup_warning) == (2, None)


def test_erasing_reaches_the_backups_on_a_disk_that_was_unplugged(station, tmp_path):
    person = enroll(station, "A", 1)
    stick = tmp_path / "stick"
    station.change_settings(backup_folder=stick)
    old = station.backups.rotate()
    stick.rename(tmp_path / "in a drawer")
    assert "still in" in station.people.erase(person)
    backups.back_up_if_due(station._desk, Job())
    assert station.status().backup_warning
    (tmp_path / "in a drawer").rename(stick)
    backups.back_up_if_due(station._desk, Job())
    assert (old.exists(), station.status().backup_warning) == (False, None)
    assert len(station.backups.status().files) == 1


def test_erasing_reaches_a_second_disk_when_that_is_plugged_in(station, tmp_path):
    person, stick = enroll(station, "A", 1), tmp_path / "stick"
    station.change_settings(backup_folder=stick)
    old = station.backups.rotate()
    old.rename(tmp_path / "on the other stick")
    assert station.people.erase(person) is None
    (tmp_path / "on the other stick").rename(old)
    backups.back_up_if_due(station._desk, Job())
    assert (old.exists(), len(station.backups.status().files)) == (False, 1)


def test_check_names_the_person_whose_picture_is_lost(station, file):
    with station._desk.store.write() as db:
        db.execute("DELETE FROM images WHERE capture = 2")
    assert [finding.problem for finding in station.backups.check()] == [
        "A picture of B is damaged or missing."
    ]
