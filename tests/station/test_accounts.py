import shutil

import pytest

from irisdesk.domain.errors import BadInputError, DamagedError, ForbiddenError, GalleryError, SignInError
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Role
from irisdesk.station.machine import MachineSettings, default_gallery, user_folder
from irisdesk.station.station import Station
from tests.station.tokens import PASSWORD, TOKENS, USER, create, enroll, named, reopen


@pytest.mark.parametrize(
    ("user", "password"), [(USER, "wrong"), ("nobody", PASSWORD), (USER, "operator's own"), ("\udc80", "")]
)
def test_a_wrong_name_or_password_gets_one_answer(station, operator, user, password):
    with pytest.raises(SignInError, match="user name or the password"):
        reopen(station.folder, user, password)


def test_two_accounts_may_share_a_password(station):
    station.accounts.add("Olga", PASSWORD)
    with reopen(station.folder, "OLGA") as olga:
        assert (olga.account.name, olga.account.role) == ("Olga", "operator")


def test_creating_never_touches_a_gallery(station):
    enroll(station, "A", 1)
    with pytest.raises(GalleryError, match="already"):
        create(station.folder)
    assert named(station, 1) == "A"


def test_an_operator_enrolls_and_identifies_and_no_more(station, operator, tmp_path):
    person = enroll(operator, "A", 1)
    assert (named(operator, 1), operator.people.page()) == ("A", [person])
    path = tmp_path / "out"
    for forbidden in (
        lambda: operator.people.detail(person),
        lambda: operator.people.edit(person, "B", ""),
        lambda: operator.people.erase(person),
        lambda: list(operator.people.captures()),
        lambda: operator.enrollment.reenroll(person, Side.LEFT, []),
        lambda: operator.accounts.add("x", "long enough"),
        lambda: operator.accounts.remove(USER),
        lambda: operator.accounts.set_role("olga", Role.SUPERVISOR),
        lambda: operator.accounts.reset_password(USER, "long enough"),
        lambda: operator.change_settings(hands_free=True),
        lambda: operator.exchange.export(path),
        lambda: operator.exchange.import_backup(path, PASSWORD),
        lambda: operator.audit.export(path),
        lambda: operator.backups.make(path),
        lambda: operator.models.install(path),
        operator.accounts.all,
        operator.accounts.new_recovery_key,
        operator.audit.page,
        operator.backups.check,
        operator.backups.rotate,
        operator.models.go_back,
        operator.reviews.open,
    ):
        with pytest.raises(ForbiddenError):
            forbidden()
    assert not path.exists()


def test_a_gallery_keeps_a_supervisor(station, operator):
    for change in (
        lambda: station.accounts.remove(USER),
        lambda: station.accounts.set_role(USER, Role.OPERATOR),
    ):
        with pytest.raises(BadInputError):
            change()
    station.accounts.set_role("olga", Role.SUPERVISOR)
    operator.accounts.set_role(USER, Role.OPERATOR)
    with pytest.raises(ForbiddenError):
        station.accounts.all()


def test_changing_a_password(station):
    with pytest.raises(SignInError):
        station.accounts.change_password("wrong", "a new password")
    with pytest.raises(BadInputError):
        station.accounts.change_password(PASSWORD, "short")
    station.accounts.change_password(PASSWORD, "pa\u0308sswort!")
    assert not station.accounts.check_password(PASSWORD)
    reopen(station.folder, password="pässwort!").close()
    with pytest.raises(SignInError):
        reopen(station.folder)


def test_the_recovery_key_makes_a_supervisor_however_it_is_typed(tmp_path):
    station, key = Station.create(tmp_path / "g", USER, PASSWORD, recognizer=TOKENS)
    with station:
        enroll(station, "A", 1)
    with pytest.raises(SignInError):
        Station.recover(station.folder, PASSWORD, USER, "a new password")
    typed = key.lower().replace("-", " ").replace("0", "o")
    with Station.recover(station.folder, typed, USER, "a new password", TOKENS) as again:
        assert named(again, 1) == "A"
        newer = again.accounts.new_recovery_key()
    with pytest.raises(SignInError):
        Station.recover(station.folder, key, USER, PASSWORD)
    Station.recover(station.folder, newer, "someone new", PASSWORD).close()


def test_a_removed_account_opens_nothing_written_afterwards(station, operator, tmp_path):
    old_slots = (station.folder / "keys.json").read_bytes()
    with reopen(station.folder, "olga", "operator's own") as olga, reopen(station.folder) as elsewhere:
        station.accounts.remove("olga")
        enroll(station, "A", 1)
        assert named(elsewhere, 1) == "A"
        for signed_in in (olga, operator):
            with pytest.raises(SignInError):
                signed_in.people.count()
    station.close()
    copy = shutil.copytree(station.folder, tmp_path / "copy")
    (copy / "keys.json").write_bytes(old_slots)
    with pytest.raises(DamagedError):
        reopen(copy, "olga", "operator's own")


def test_site_settings_are_checked_and_shared(station):
    for bad in ({"station_name": " "}, {"idle_minutes": -1}, {"backups_kept": 0}, {"segmenter": "x"}):
        with pytest.raises(BadInputError):
            station.change_settings(**bad)
    station.change_settings(consent_text="One.\nTwo.")
    with reopen(station.folder) as elsewhere:
        assert elsewhere.settings().consent_text == "One.\nTwo."


def test_machine_settings_survive_a_spoilt_file(tmp_path):
    MachineSettings.update(gallery=str(tmp_path), source={"kind": "camera"})
    assert (default_gallery(), MachineSettings.load().source) == (tmp_path, {"kind": "camera"})
    for spoilt in (b"{", b"[1]", b'{"sounds": "loud"}'):
        (user_folder() / "settings.json").write_bytes(spoilt)
        assert MachineSettings.load() == MachineSettings()
