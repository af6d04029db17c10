from dataclasses import replace

import cv2
import pytest
from nacl.pwhash import argon2id
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit

from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Consent
from irisdesk.formats.images import encode_png
from irisdesk.gallery import keys
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye, good_pose
from irisdesk.ui import workers
from irisdesk.ui.eye.strip import Band
from irisdesk.ui.eye.view import EyeView
from irisdesk.ui.sources.feed import image_files
from irisdesk.ui.sources.source import Choice, Kind
from irisdesk.ui.window import MainWindow

PASSWORD = "correct horse battery"


class Operator:
    """Works the real window by keyboard, as a person would, and counts the key presses."""

    password = PASSWORD

    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.folder, self.presses = qtbot, window, folder, 0

    @property
    def desk(self):
        return self.window.desk

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        window = self.window
        self.until(
            lambda: workers.idle() and window.updatesEnabled() and (not window.desk or window.desk.ready)
        )

    def sees(self, screen):
        self.until(lambda: screen.isVisible() and screen.isEnabled())

    def _front(self):
        front = self.dialog or self.window
        front.activateWindow()
        self.until(lambda: QApplication.focusWindow() is front.windowHandle())
        return front.windowHandle()

    def press(self, *keys):
        for key in keys:
            self.presses += 1
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._front(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        front = self._front()
        for letter in text:
            if letter == "\t":
                QTest.keyClick(front, Qt.Key.Key_Tab)
            else:
                QTest.keyClick(front, letter)

    def click(self, name):
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        button = next(each for each in buttons if each.isVisible() and each.accessibleName() == name)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def begin(self, id, name=""):
        page = self.desk.enroll
        self.press("Return")
        self.sees(page.details)
        self.type(f"{id}\t{name}")
        self.press("Return")
        self.until(lambda: page.session.id)
        return page

    def picture(self, identity, shot=1, **pose):
        path = self.folder / f"eye-{identity}-{shot}.png"
        path.write_bytes(encode_png(draw_eye(identity, shot, replace(good_pose(shot), **pose)).image.pixels))
        return path

    def drop(self, page, path):
        self.settle()
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(page, QDragEnterEvent(QPointF(9, 9), *how))
        QApplication.sendEvent(page, QDropEvent(QPointF(9, 9), *how))
        self.settle()

    def give(self, page, *identities):
        """Drops and accepts a picture of each eye."""
        for identity in identities:
            self.drop(page, self.picture(identity))
            self.sees(page.confirm)
            self.press("Return")
            self.settle()

    def film(self, *identities):
        """A video that shows each eye for a second, with a blink after it."""
        path = self.folder / "camera.avi"
        video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
        video.set(cv2.VIDEOWRITER_PROP_QUALITY, 100)
        for identity in identities:
            for pose, frames in ((good_pose(1), 15), (replace(good_pose(1), opening=0), 2)):
                frame = cv2.cvtColor(draw_eye(identity, 1, pose).image.pixels, cv2.COLOR_GRAY2BGR)
                for _ in range(frames):
                    video.write(frame)
        video.release()
        return Choice(Kind.VIDEO, path.name, str(path))

    def traces(self, page):
        """All text that the page holds, hidden or not, and how many pictures of eyes."""
        texts = [each.text() for kind in (QLabel, QLineEdit) for each in page.findChildren(kind)]
        texts += [box.currentText() for box in page.findChildren(QComboBox)]
        examples = page.confirm.examples.findChildren(Band)
        pictures = [view for view in page.findChildren(EyeView) if view.image]
        pictures += [band for band in page.findChildren(Band) if band.pictures and band not in examples]
        return " ".join(texts), len(pictures)


@pytest.fixture(autouse=True)
def quick_passwords(monkeypatch):
    monkeypatch.setattr(keys, "PASSES", argon2id.OPSLIMIT_MIN)
    monkeypatch.setattr(keys, "MEMORY", argon2id.MEMLIMIT_MIN)


@pytest.fixture
def visitor(qtbot, tmp_path):
    """Someone at a window that has no gallery open."""
    window = MainWindow(tmp_path / "gallery")
    window.show()
    yield Operator(qtbot, window, tmp_path)
    window.shut_down()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture(scope="session")
def ana(recognizer):
    eyes = {Side.LEFT: 1, Side.RIGHT: 2}
    samples = [Sample(recognizer.analyze(draw_eye(eye).image), side) for side, eye in eyes.items()]
    return Enrollment("001", Consent("I agree."), samples, "<b>Ana</b> Silva")


@pytest.fixture
def station(tmp_path, recognizer, ana):
    station, _ = Station.create(tmp_path / "gallery", "sam", PASSWORD, "Desk 1", recognizer)
    assert station.enrollment.enroll(ana).ok
    return station


@pytest.fixture
def user(station, visitor):
    """A signed-in supervisor. Ana is enrolled as 001, with the synthetic eyes 1 and 2."""
    visitor.window.enter(station)
    visitor.desk.feed.choose(image_files())
    visitor.settle()
    return visitor
