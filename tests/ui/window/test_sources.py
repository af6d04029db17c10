import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage
from PySide6.QtMultimedia import QVideoFrame

from irisdesk.domain.bundled import RESOURCES
from irisdesk.domain.errors import IrisDeskError
from irisdesk.formats.images import encode_png, from_array, read_image
from irisdesk.station.kiosk.orientation import Orientation
from irisdesk.ui.selftest import check_window
from irisdesk.ui.sources import video
from irisdesk.ui.sources.feed import Feed
from irisdesk.ui.sources.source import Choice, Kind


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(video, "RETRY_SECONDS", 0.1)


@pytest.fixture
def scanner(user):
    folder = user.folder / "scanner"
    folder.mkdir()
    user.desk.feed.choose(Choice(Kind.FOLDER, "scanner", str(folder), remove_files=True))
    return folder


def test_a_source_lost_in_mid_capture_is_said_so_and_comes_back(user):
    page, feed, film = user.begin("002"), user.desk.feed, user.film(4)
    user.give(page, 3)
    user.press("X")  # an open dialog holds auto-capture back
    feed.choose(film)
    user.until(lambda: page.capture.preview.image)

    feed.findChild(video.VideoFile)._rig.stop.emit()
    away = user.folder / "away"
    user.until(lambda: moved(Path(film.address), away))
    user.until(lambda: feed.trouble)
    user.press("Esc")
    assert page.capture.instruction.title.text() == "The video file is gone"
    assert page.capture.preview.image is None and not page.capture.shutter.isEnabled()

    away.rename(film.address)
    user.sees(page.confirm)
    user.press("Return")
    user.sees(page.review)
    assert len(page.session.samples) == 2


def moved(path, to):
    """Windows refuses until the player has let go."""
    try:
        return path.rename(to)
    except PermissionError:
        return None


def test_the_space_bar_captures_by_hand(user, monkeypatch):
    monkeypatch.setattr("irisdesk.station.kiosk.auto_capture.RUN_SECONDS", 1e6)
    user.desk.feed.choose(user.film(3))
    page = user.begin("002")
    user.until(page.capture.shutter.isEnabled)
    user.press("Space")
    user.sees(page.confirm)


def test_an_ordinary_webcam_is_said_to_be_one(user, recognizer):
    page = user.begin("002")
    scene = np.full((480, 640, 3), (190, 150, 110), np.uint8)  # a blue wall
    scene[80:320, 160:480], scene[320:] = (90, 120, 180), (60, 130, 50)  # skin, and a green shirt
    user.desk.feed.seen.emit(recognizer.analyze_eyes(from_array(scene)))
    assert "infrared camera would help" in page.capture.notice.detail.text()


def test_a_remembered_camera_that_is_unplugged_is_said_so(user, recognizer):
    choice = Choice(Kind.CAMERA, "No such camera", "nowhere", 640, 480)
    user.desk.feed.choose(choice)
    page = user.begin("002")
    user.until(lambda: page.capture.instruction.title.text() == "The camera is unplugged")
    assert Feed(lambda: recognizer, user.window).choice == choice


@pytest.fixture
def camera(qtbot, monkeypatch):
    """A camera whose driver is a video player, and the titles of the troubles that it reports."""
    troubles, owner = [], QObject()

    def camera(path):
        stand_in = SimpleNamespace(_choice=Choice(address=str(path)))
        monkeypatch.setattr(video, "_find_camera", lambda choice: "plugged in")
        monkeypatch.setattr(
            video.Camera, "_build", lambda _, device, sink: video.VideoFile._build(stand_in, sink)
        )
        source = video.Camera(Choice(Kind.CAMERA), owner)
        source.troubled.connect(lambda trouble: troubles.append(trouble and trouble.title))
        return troubles

    yield camera
    owner.findChild(video.Camera).close()


def test_a_busy_camera_is_tried_until_it_works_and_a_frozen_one_is_restarted(
    qtbot, camera, tmp_path, monkeypatch
):
    monkeypatch.setattr(video, "FROZEN_SECONDS", 0.2)
    monkeypatch.setattr(video.Camera, "_is_new", lambda self, frame: not self._flowing)
    troubles = camera(tmp_path / "driver.mp4")
    qtbot.waitUntil(lambda: bool(troubles), timeout=60_000)
    shutil.copy(RESOURCES / "selftest.mp4", tmp_path / "driver.mp4")
    qtbot.waitUntil(lambda: troubles.count(None) >= 2, timeout=60_000)
    assert troubles[0] == "The camera is busy or blocked"
    assert troubles[troubles.index(None) :][:3] == [None, "The camera has frozen", None]


def test_a_forbidden_camera_is_said_so(qtbot, qapp, camera, monkeypatch):
    monkeypatch.setattr(qapp, "checkPermission", lambda permission: Qt.PermissionStatus.Denied)
    troubles = camera("")
    qtbot.waitUntil(lambda: bool(troubles), timeout=60_000)
    assert troubles[0] == "This account may not use the camera"


def test_a_camera_that_repeats_one_picture_counts_as_frozen(qtbot):
    def frame(pixels):
        return QVideoFrame(QImage(pixels.data, 320, 240, QImage.Format.Format_RGB32).copy())

    owner = QObject()
    camera = video.Camera(Choice(Kind.CAMERA), owner)
    first, second = np.random.default_rng(0).integers(0, 256, (2, 240, 320, 4), np.uint8)
    blank = np.zeros_like(first)
    verdicts = [camera._is_new(frame(each)) for each in (first, second, second, blank, blank)]
    camera.close()
    assert verdicts == [True, True, False, True, True]


def test_a_watched_folder_takes_only_this_step_s_files_and_removes_them_once_saved(user, scanner):
    user.picture(7).rename(scanner / "someone else.png")
    page = user.begin("002")
    for identity in (3, 4):
        user.sees(page.capture)
        user.settle()
        user.picture(identity).rename(scanner / f"{identity}.png")
        user.sees(page.confirm)
        user.press("Return")
    user.sees(page.review)
    assert len(list(scanner.iterdir())) == 3
    user.press("Return")
    user.sees(page.done)
    user.settle()
    assert [path.name for path in scanner.iterdir()] == ["someone else.png"]


def test_camera_setup_makes_captures_upright_and_unmirrored(user, scanner, recognizer):
    user.desk.show_page("camera")
    user.click("On the left")
    user.click("On the right")
    user.press("Return")
    page = user.begin("002")
    user.settle()
    upright = read_image(user.picture(3)).pixels
    (scanner / "scan.png").write_bytes(encode_png(np.rot90(upright[:, ::-1])))
    user.sees(page.confirm)
    assert np.array_equal(page.confirm.analysis.image.pixels, upright)
    assert Feed(lambda: recognizer, user.window).orientation == Orientation(3, mirrored=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_the_self_test_goes_off_screen_where_there_is_no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.setenv(name, "")
    check_window()
    assert os.environ["QT_QPA_PLATFORM"] == "offscreen"


def test_the_self_test_passes_and_notices_a_dead_video_back_end(monkeypatch):
    check_window()
    monkeypatch.setattr("irisdesk.ui.selftest._PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(video.VideoFile, "_open", lambda self: None)
    with pytest.raises(IrisDeskError, match="video back end"):
        check_window()
