import shutil
import threading
from dataclasses import replace
from datetime import date

import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import SignInError
from irisdesk.domain.oversight import Account, Action, Role
from irisdesk.domain.people import Eye
from irisdesk.formats.images import encode_png
from irisdesk.formats.manifest import read_manifest
from irisdesk.station import reencoding
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye, good_pose
from irisdesk.ui.supervise import table
from irisdesk.ui.supervise.accounts import AccountsPage
from irisdesk.ui.supervise.audit import AuditPage, action_name
from irisdesk.ui.supervise.backups import BackupsPage
from irisdesk.ui.supervise.people import PeoplePage
from irisdesk.ui.supervise.reviews import ReviewsPage
from irisdesk.ui.supervise.settings import SettingsPage
from irisdesk.ui.supervise.transfer import TransferPage

PASSWORD = "another long password"


def test_find_edit_and_erase_a_person(user, station, qtbot):
    page = user.go_to(PeoplePage)
    assert page.name.text() == "<b>Ana</b> Silva"
    user.type("Search", "okaf")
    assert user.column(page.table, 0) == ["002"]
    assert all(eye.analysis.readable for eye in page.eyes)
    with qtbot.waitSignal(user.workspace.reenroll_requested) as asked:
        user.press("Re-enroll")
    assert asked.args == [station.people.get("002"), Eye.LEFT]

    user.press("Edit")
    user.type("ID", "001")
    user.press("Save")
    assert "in use" in user.message
    user.type("ID", "003")
    user.press("Save")
    assert user.column(page.table, 0) == ["003"]

    user.press("Erase", "Cancel")
    assert station.people.count() == 2
    with qtbot.waitSignal(user.workspace.changed):
        user.press("Erase", "Erase for good")
    assert [person.id for person in station.people.all()] == ["001"]
    assert page.table.empty.isVisible()
    assert all(eye.picture.image is None for eye in page.eyes)


def test_paging_steps_back_when_the_last_page_empties(user, monkeypatch):
    monkeypatch.setattr(table, "PAGE_ROWS", 1)
    page = user.go_to(PeoplePage)
    user.press("Next page")
    assert (user.column(page.table, 0), page.table.next.isEnabled()) == (["002"], False)
    user.press("Erase", "Erase for good")
    assert user.column(page.table, 0) == ["001"]


def test_a_slow_record_never_shows_under_the_next_person(user, station, monkeypatch):
    page, release, detail = user.go_to(PeoplePage), threading.Event(), station.people.detail
    monkeypatch.setattr(
        station.people, "detail", lambda who: (who.id == "001" or release.wait(30)) and detail(who)
    )
    for index in (1, 0):
        page.table.view.setCurrentItem(page.table.view.topLevelItem(index))
    user.qtbot.waitUntil(lambda: page.detail is not None)
    release.set()
    user.settle()
    assert page.detail.person.id == "001"


@pytest.mark.parametrize(
    ("buttons", "ids"),
    [(("Same person", "Discard"), ["001", "002"]), (("Different", "Overrule"), ["001", "002", "009"])],
)
def test_a_held_enrollment_is_shown_beside_its_hit(user, station, enrollment, buttons, ids):
    station.enrollment.hold(enrollment("009", 3, 9, shot=1))
    page = user.go_to(ReviewsPage)
    assert user.workspace.menu.currentItem().text() == "Review (1)"
    assert [eye.title.text().split()[1] for eye in page.eyes] == ["009", "002"]
    assert page.comparison.agreement.pictures
    user.press(*buttons)
    assert [person.id for person in station.people.all()] == ids
    assert page.table.empty.isVisible()


def test_a_pair_in_review_can_be_compared_on_their_other_eyes(user, station, enrollment):
    station.enrollment.hold(enrollment("009", 4, 9, shot=1))
    page = user.go_to(ReviewsPage)
    for sides in (["Left", "Right"], ["Right", "Left"], ["Left", "Right"]):
        assert [eye.title.text().split()[3] for eye in page.eyes] == sides
        assert page.comparison.agreement.pictures
        user.press("Show the other eyes")


def test_an_eye_with_several_captures_keeps_its_whole_title(user, station, enrollment):
    held = enrollment("NDW-000009", 3, shot=1)
    station.enrollment.hold(replace(held, samples=[*held.samples, *enrollment("", 3, shot=2).samples]))
    eye = user.go_to(ReviewsPage).eyes[0]
    user.press("Next capture")
    assert "2 of 2" in eye.next.text()
    assert eye.title.width() == eye.width()


def test_an_exception_shows_its_reason_and_can_be_accepted(user, station, enrollment):
    station.enrollment.enroll(enrollment("005", 5))
    page = user.go_to(ReviewsPage)
    assert page.eyes[1].absent.hint.text() == "Bandaged"
    user.press("Accept")
    assert station.reviews.open() == []


def test_erasing_someone_points_to_their_held_captures(user, station, enrollment):
    station.enrollment.hold(enrollment("009", 1, 2, shot=1))
    user.go_to(PeoplePage)
    user.press("Erase", "Erase for good")
    assert "still held under 009" in user.message
    user.go_to(ReviewsPage)
    user.press("Discard the captures", "Discard")
    assert station.reviews.open() == [] and station.enrollment.check_id("009")


@pytest.mark.parametrize(("buttons", "people"), [(("Keep both",), 3), (("Erase B", "Erase for good"), 2)])
def test_one_eye_under_two_ids_is_shown_side_by_side(user, station, tmp_path, enrollment, buttons, people):
    other, _ = Station.create(tmp_path / "other", "kim", PASSWORD, "Desk 2", station.recognizer)
    with other:
        other.enrollment.enroll(enrollment("NDW-000009", 3, 9, shot=1))
        other.backups.make(tmp_path / "other.irisbackup")
    station.exchange.import_backup(tmp_path / "other.irisbackup", PASSWORD)
    page = user.go_to(ReviewsPage)
    assert user.column(page.table, 0) == ["Duplicate"] and page.comparison.agreement.pictures
    assert page.table.view.columnWidth(1) >= page.fontMetrics().horizontalAdvance("NDW-000009") + 24
    shown = [eye.title.text().split()[1] for eye in page.eyes]
    assert sorted(shown) == ["002", "NDW-000009"]
    user.press(*buttons)
    assert {person.id for person in station.people.all()} == set(["001", *shown][:people])
    assert page.table.empty.isVisible()


def test_a_capture_that_a_new_model_cannot_read_is_offered_for_capture(user, station, monkeypatch, qtbot):
    analyze = reencoding.analyze_stored
    blurred = station.recognizer.analyze(draw_eye(1, pose=replace(good_pose(0), blur=30)).image).quality
    ben = station.people.get("002")

    def stricter(recognizer, capture, picture):
        analysis = analyze(recognizer, capture, picture)
        return (
            replace(analysis, quality=blurred)
            if (capture.person, capture.eye) == (ben.uuid, Eye.RIGHT)
            else analysis
        )

    monkeypatch.setattr(reencoding, "analyze_stored", stricter)
    monkeypatch.setattr(station.recognizer, "model_id", "a-newer-model")
    station.models.reencode()
    page = user.go_to(ReviewsPage)
    assert user.column(page.table, 0) == ["Unreadable"]
    assert page.eyes[1].title.text() == "Right eye: in question" and page.eyes[1].analysis
    with qtbot.waitSignal(user.workspace.reenroll_requested) as asked:
        user.press("Capture this eye now")
    assert asked.args == [ben, Eye.RIGHT]
    user.press("Accept")
    assert station.reviews.open() == []


def test_the_audit_log_gives_outcomes_in_words(user, station, recognizer):
    station.identify([recognizer.analyze(draw_eye(9).image)])
    assert user.column(user.go_to(AuditPage).entries, 5)[0] == "No match"


def test_the_audit_log_filters_counts_and_exports(user, tmp_path):
    page = user.go_to(AuditPage)
    assert len({action_name(action) for action in Action}) == len(Action)
    page.period.setCurrentText("Chosen days")
    page.action.setCurrentText("Enrolled")
    user.settle()
    assert user.column(page.entries, 4) == ["002", "001"]
    page.tabs.setCurrentWidget(page.counts)
    user.settle()
    assert (user.column(page.counts, 1), user.column(page.counts, 2)) == (["sam"], ["2"])
    user.type("Person", "001")
    user.press("Export CSV")
    user.pick(tmp_path / "audit.csv")
    assert len((tmp_path / "audit.csv").read_bytes().splitlines()) == 2


def test_an_account_is_added_and_removed(user, station, recognizer):
    page = user.go_to(AccountsPage)
    assert not user.control(QAbstractButton, "Remove").isEnabled()
    user.press("Add an account")
    user.type("Account name", "zoe")
    user.type("Password", PASSWORD)
    user.press("Add")
    assert "differ" in user.message
    user.type("Password again", PASSWORD)
    user.press("Add")
    assert Account("zoe", Role.OPERATOR) in station.accounts.all()
    user.select(page.table, 1)
    user.press("Remove", "Remove the account")
    assert user.column(page.table, 0) == ["sam (you)"]
    with pytest.raises(SignInError):
        Station.open(station.folder, "zoe", PASSWORD, recognizer)


def test_a_new_recovery_key_waits_until_the_supervisor_is_back(user, station, recognizer):
    user.go_to(AccountsPage)
    user.press("Replace the key")
    user.control(QAbstractButton, "Replace").click()
    user.workspace.hide()
    user.settle()
    assert user.front is user.workspace
    user.workspace.show()
    (key,) = (label.text() for label in user.front.findChildren(QLabel) if label.property("role") == "code")
    with Station.recover(station.folder, key, "kim", PASSWORD, recognizer) as recovered:
        assert recovered.people.count() == 2


def test_back_up_check_and_ask_to_restore(user, tmp_path, qtbot):
    page = user.go_to(BackupsPage)
    user.press("Back up now")
    assert "would be lost with it" in page.state.detail.text()
    (tmp_path / "disk").mkdir()
    user.press("Choose the folder")
    user.pick(tmp_path / "disk")
    (backup,) = (tmp_path / "disk").iterdir()
    assert user.column(page.table, 2) == [backup.name]
    assert user.column(page.table, 0)[0].startswith(str(date.today())) and not page.state.detail.text()
    user.press("Check now")
    assert user.message == "No damage was found."
    user.press("Restore")
    with qtbot.waitSignal(user.workspace.restore_requested) as asked:
        user.pick(backup)
    assert asked.args == [backup]


def test_bulk_enrollment_needs_consent_and_lists_each_failure(user, station, tmp_path):
    for identity in (1, 7):
        (tmp_path / f"{identity}.png").write_bytes(encode_png(draw_eye(identity, 1).image.pixels))
    (tmp_path / "list.csv").write_text(
        "path;person;eye\n7.png;007;L\n1.png;008;L\ngone.png;009;L\n7.png;010;up\n"
    )
    page = user.go_to(TransferPage)
    user.press("Manifest")
    user.pick(tmp_path / "list.csv")
    user.press("Enroll")
    assert station.people.count() == 2
    user.press("Each of these", "Enroll")
    assert station.people.count() == 3
    assert sorted(user.column(page.table, 0)) == ["008", "009", "010"]
    assert "Duplicate: 1" in user.message
    user.press("Save this list")
    user.pick(tmp_path / "problems.csv")
    assert "Line 5" in (tmp_path / "problems.csv").read_text(encoding="utf-8")


def test_import_then_export(user, station, tmp_path, recognizer, enrollment):
    other, _ = Station.create(tmp_path / "other", "kim", PASSWORD, "Desk 2", recognizer)
    with other:
        other.enrollment.enroll(enrollment("002", 7, 8))
        other.backups.make(tmp_path / "other.irisbackup")
    user.go_to(TransferPage)
    user.press("Import a backup")
    user.pick(tmp_path / "other.irisbackup")
    for secret, people, message in (("wrong", 2, "neither a password"), (PASSWORD, 3, "import is done")):
        user.type("A supervisor's password", secret)
        user.press("Import")
        assert station.people.count() == people and message in user.message

    assert user.column(user.go_to(ReviewsPage).table, 0) == ["Same ID"]
    user.press("Edit B")
    user.type("ID", "003")
    user.press("Save")
    assert station.reviews.open() == []

    user.go_to(TransferPage)
    user.press("Export everyone", "Choose a folder")
    user.pick(tmp_path / "out")
    assert {row.person for row in read_manifest(tmp_path / "out")} == {"001", "002", "003"}


def test_settings_keep_unsaved_edits_until_they_are_saved(user, station):
    user.go_to(SettingsPage)
    user.type("Station name", "North gate")
    user.press("Identify hands-free")
    user.go_to(PeoplePage)
    page = user.go_to(SettingsPage)
    assert station.settings().station_name == "Desk 1" and page.unsaved.text() == "Not saved yet"
    user.press("Save")
    assert (station.settings().station_name, station.settings().hands_free) == ("North gate", True)
    assert not page.save.isEnabled()


def test_a_model_is_installed_and_given_up(user, station, tmp_path):
    user.go_to(SettingsPage)
    shutil.copytree(MODELS, tmp_path / "ours")
    for folder, installed in ((tmp_path, False), (tmp_path / "ours", True)):
        user.press("Install a model")
        user.pick(folder)
        user.press("Install")
        assert station.models.current().installed is installed
    user.press("Go back", "Go back")
    assert not station.models.current().installed


def test_one_long_job_runs_at_a_time_and_can_be_stopped(user):
    activity = user.workspace.activity

    def endless(job):
        while not threading.Event().wait(0.01):
            job.step(0, 1)

    activity.start("Working", endless, "Done")
    activity.start("More", lambda job: pytest.fail("A second job ran."), "Done")
    assert user.workspace.busy
    assert "Another job" in user.message
    user.press("Stop")
    assert not user.workspace.busy
    assert user.message.startswith("Stopped")
