"""What a supervisor does that reaches beyond the Supervise workspace."""

from dataclasses import replace

import pytest

from irisdesk.domain.enrollment import Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Action, AuditFilter
from irisdesk.synthetic.eye import draw_eye
from irisdesk.ui.supervise.backups import BackupsPage
from irisdesk.ui.theme import Tone


def visit(user, key, name):
    user.press(key)
    user.settle()
    user.until(lambda: name in user.desk.pages and user.desk.pages[name].isVisible())
    user.settle()
    return user.desk.pages[name]


@pytest.fixture
def workspace(user):
    return visit(user, "F5", "supervise")


def test_the_backup_chosen_in_the_list_is_restored_all_the_way(user, workspace, station, ana, recognizer):
    older = station.backups.rotate()
    samples = [Sample(recognizer.analyze(draw_eye(3).image), Side.LEFT)]
    assert station.enrollment.enroll(replace(ana, id="002", samples=samples)).ok
    station.backups.rotate()
    table = workspace.go_to(BackupsPage).table
    user.settle()
    table.view.setCurrentItem(table.view.topLevelItem([each.path for each in table.items].index(older)))
    user.click("Restore a backup")
    user.dialog.accept()
    user.settle()

    form = user.window.entrance.form
    assert user.desk is None and form.backup.path() == older
    user.press("Return")
    assert not user.dialog and "Type the recovery key" in form.banner.title.text()
    user.type(user.password)
    user.press("Return")
    user.click("Replace")
    user.settle()
    user.window.entrance.form.user.setText("sam")
    user.window.entrance.form.password.setText(user.password)
    user.press("Return")
    user.until(lambda: user.desk and user.desk.bar.count.text() == "1 person enrolled")
    restored = user.desk.station
    assert restored.audit.page(AuditFilter(action=Action.RESTORED))
    assert restored.files.identify(user.picture(1)).person.id == "001"


def test_every_page_fits_a_small_screen_with_a_message_below_it(user, workspace, station, ana):
    station.enrollment.hold(replace(ana, id="002"))
    station.backups.rotate()
    user.window.resize(1280, 680)
    for place in range(workspace.menu.count()):
        workspace.menu.setCurrentRow(place)
        user.settle()
        workspace.activity.say(Tone.GOOD, "Done.", "With a second line.")
        user.qtbot.wait(1)
        assert user.window.size().toTuple() == (1280, 680), workspace.menu.currentItem().text()


def test_the_inspector_follows_a_change_of_model(user, station, recognizer):
    first = visit(user, "F6", "inspect")
    user.press("F2")
    assert visit(user, "F6", "inspect") is first
    user.press("F2")
    station.change_settings(segmenter="hough")
    assert visit(user, "F6", "inspect")._recognizer is station.recognizer is not recognizer
