import sys
import threading
from datetime import timedelta

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit

from irisdesk.station.machine import MachineSettings, is_gallery, log_folder
from irisdesk.station.station import Station
from irisdesk.ui import theme
from irisdesk.ui.about import About
from irisdesk.ui.access.sign_in import PasswordDialog
from irisdesk.ui.errors import LOG_NAME, ErrorReporter
from irisdesk.ui.theme import Tone
from irisdesk.ui.window import MainWindow


def submit(user, text):
    user.type(text)
    user.press("Return")
    user.settle()


def test_first_run_makes_no_gallery_until_the_key_is_confirmed_and_the_key_recovers(visitor):
    user, entrance = visitor, visitor.window.entrance
    user.press("Return")
    submit(user, f"Gate 2\tmaria\t{user.password}\tanother password")
    assert "differ" in entrance.form.banner.title.text()
    user.press("Ctrl+A")
    submit(user, user.password)
    key = entrance.form.key.text()
    user.press("Return")
    submit(user, "not the key")
    assert not entrance.form.key.isVisible() and not is_gallery(user.folder / "gallery")
    user.press("Ctrl+A")
    submit(user, key.lower())
    assert (user.desk.bar.name.text(), user.desk.bar.count.text()) == ("Gate 2", "0 people enrolled")

    user.window.sign_out()
    submit(user, "a wrong password")
    assert user.desk is None and entrance.form.banner.tone is Tone.BAD
    user.click("Forgotten password")
    submit(user, f"{key}\tmaria\ta new password\ta new password")
    assert user.desk.station.accounts.check_password("a new password")


def test_a_gallery_that_went_missing_is_not_passed_off_as_a_first_run(visitor):
    MachineSettings.update(gallery=str(visitor.folder / "gallery"))
    visitor.window.entrance.start()
    assert "not found" in visitor.window.entrance.form.banner.title.text()


def test_a_backup_is_restored_and_signed_in_to(station, visitor):
    user, backup = visitor, visitor.folder / "copy.irisbackup"
    with station:
        station.backups.make(backup)
    user.window.entrance.restore(backup)
    form = user.window.entrance.form
    form.secret.setText(user.password)
    user.press("Return")
    assert user.dialog.windowTitle() == "Replace the gallery?"
    user.click("Cancel")
    form.folder.field.setText(f'"{user.folder / "new"}"')
    user.press("Return")
    user.settle()
    submit(user, f"sam\t{user.password}")
    assert user.desk.station.folder.name == "new" and user.desk.bar.count.text() == "1 person enrolled"
    assert MachineSettings.load().user == "sam"


def test_the_idle_lock_hides_everything_and_keeps_the_enrollment(user):
    page = user.begin("002", "Ben")
    user.give(page, 3)
    user.press("X")
    user.desk.idle.set_minutes(0.001)
    user.until(lambda: user.window.locked)
    user.desk.idle.set_minutes(0)
    assert not page.isVisible() and not user.dialog
    user.press("F3", "F5")
    submit(user, "a wrong password")
    assert user.window.locked
    submit(user, user.password)
    user.give(page, 4)
    user.press("Return")
    user.sees(page.done)


def test_a_key_press_counts_as_activity(user, monkeypatch):
    touches = []
    user.press("Tab")
    monkeypatch.setattr(user.desk.idle, "touch", lambda: touches.append(1))
    user.press("Tab")
    assert touches


def test_the_bar_warns_of_an_overdue_backup(user, monkeypatch):
    assert not user.desk.bar.warning.isVisible()
    monkeypatch.setattr("irisdesk.station.backups.OVERDUE", timedelta(seconds=-1))
    user.desk.refresh()
    user.settle()
    user.click("Backup needed")
    assert user.dialog.windowTitle() == "Backup needed"


def test_closing_asks_while_captures_are_unsaved(user):
    user.give(user.begin("002"), 3)
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    user.click("Close IrisDesk")
    assert not user.window.isVisible()


def test_the_password_is_changed(user, station):
    PasswordDialog(user.desk, station).open()
    submit(user, f"{user.password}\ta new password\ta new password")
    Station.open(station.folder, "sam", "a new password").close()


def test_the_demo_opens_from_the_entrance_and_leaves_nothing(visitor):
    user = visitor
    user.click("Practise in the demo")
    user.until(lambda: user.desk)
    folder = user.desk.station.folder
    user.desk.feed.admit(user.desk.feed.visitors[-1])
    user.press("F3")
    page = user.desk.pages["identify"]
    user.sees(page.confirm)
    user.press("Return")
    user.sees(page.answer)
    assert page.answer.banner.title.text().startswith("Match")
    user.window.sign_out()
    user.until(lambda: not folder.exists())
    assert MachineSettings.load() == MachineSettings()


def test_the_inspector_opens_without_signing_in(visitor):
    visitor.click("Inspect images")
    visitor.settle()
    assert not visitor.window.entrance.isVisible()
    visitor.click("Back to sign-in")
    assert visitor.window.entrance.isVisible()


def test_a_bug_shows_one_dialog_and_logs_no_personal_data(visitor, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    ErrorReporter(visitor.window).install()
    for _ in range(2):
        thread = threading.Thread(target=lambda: {}["Ana Silva"])
        thread.start()
        thread.join()
    visitor.until(lambda: visitor.dialog)
    visitor.press("Return")
    log = (log_folder() / LOG_NAME).read_text()
    assert log.count("KeyError") == 1 and "Ana" not in log and not visitor.dialog


def test_the_theme_and_full_screen_are_remembered(visitor):
    visitor.window.preferences.themes["dark"].trigger()
    visitor.settle()  # a later layout would widen the window beyond the tests' small screen
    visitor.press("F11")
    visitor.settle()
    assert theme.is_dark() and visitor.window.isFullScreen()
    assert (MachineSettings.load().theme, MachineSettings.load().full_screen) == ("dark", True)


def test_pages_that_were_hidden_follow_quick_changes_of_theme(user):
    def picture_of_verify():
        user.press("F4")
        picture = user.desk.pages["verify"].claim.main.parentWidget().grab().toImage()
        user.press("F2")
        return picture

    def choose(*names):
        for name in names:
            user.window.preferences.themes[name].trigger()
        user.settle()

    user.desk.show_page("verify")
    user.desk.pages["verify"].claim.id.setReadOnly(True)  # or its cursor would blink
    choose("light")
    light = picture_of_verify()
    choose("dark", "light", "dark")
    assert picture_of_verify().pixelColor(20, 20) == theme.DARK.surface
    choose("light")
    assert picture_of_verify() == light


def test_a_window_that_changed_theme_looks_like_one_opened_in_it(visitor, qtbot):
    visitor.window.preferences.themes["dark"].trigger()
    visitor.settle()
    fresh = MainWindow(visitor.folder / "gallery")
    qtbot.addWidget(fresh)
    fresh.show()
    pictures = []
    for window in (visitor.window, fresh):
        window.activateWindow()
        window.setFocus()
        qtbot.waitUntil(window.isActiveWindow)
        pictures.append(window.grab().toImage())
    assert pictures[0] == pictures[1]


def test_about_shows_the_model_card_and_licences(visitor):
    about = About(visitor.window)
    assert about.card.toPlainText() and about.licence.toPlainText()


def test_every_control_has_a_name_and_long_text_never_outgrows_a_small_screen(user, station):
    for key in ("F3", "F4", "F2"):
        user.press(key)
    user.desk.show_page("camera")
    user.press("Esc")
    station.change_settings(station_name="W" * 64, consent_text="word " * 2000)
    user.desk.refresh()
    page = user.begin("W" * 64, "W" * 200)
    user.give(page, 1, 2)
    user.press("Return")
    user.sees(page.duplicate)
    user.desk.bar.warn("Backup needed", "")
    size = user.window.minimumSizeHint()
    assert size.width() <= 1280 and size.height() <= 660
    for kind in (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit):
        assert [each for each in user.window.findChildren(kind) if not each.accessibleName()] == []


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks(colors):
    def light(token):
        channels = [int(getattr(colors, token)[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(ink, paper) for ink in ("text", "muted", "accent") for paper in ("window", "surface", "sunken")]
    pairs += [(tone.value, f"{tone.value}_soft") for tone in Tone] + [("on_accent", "accent")]
    for ink, paper in pairs:
        assert max(light(ink) / light(paper), light(paper) / light(ink)) >= 4.5, (ink, paper)
