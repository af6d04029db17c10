"""Make the pictures in docs/images/ again by driving the demo. Every eye in them is synthetic.

QT_QPA_PLATFORM=offscreen python scripts/screenshots.py [--all] [--dark] [--out DIR]
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from irisdesk.formats.images import encode_png
from irisdesk.synthetic.eye import draw_eye, good_pose
from irisdesk.ui import theme, workers
from irisdesk.ui.about import About, Keys
from irisdesk.ui.access.sign_in import PasswordDialog
from irisdesk.ui.app import application
from irisdesk.ui.desk import Desk
from irisdesk.ui.kiosk.page import KioskPage
from irisdesk.ui.sources.feed import demo_camera, image_files
from irisdesk.ui.sources.source import Choice, Kind
from irisdesk.ui.sources.synthetic import Manner
from irisdesk.ui.window import MainWindow

IN_THE_DOCS = {
    "capture",
    "confirm",
    "review",
    "duplicate",
    "match",
    "camera-setup",
    "supervise-people",
    "supervise-review",
    "inspector",
    "inspector-explain",
}
Tour = Iterator[str]
"""It drives the window, and yields a name whenever there is something to show."""


def wait(ready: Callable[[], object] = workers.idle, then_ms: int = 60) -> None:
    deadline, loop = time.monotonic() + 40, QEventLoop()
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not get where the tour expected.")
        QTimer.singleShot(10, loop.quit)
        loop.exec()
    QTimer.singleShot(then_ms, loop.quit)
    loop.exec()


def reach(page: KioskPage, screen: QWidget) -> None:
    """A live picture keeps the workers busy, so its screen is reached without waiting for them."""
    wait(lambda: page.screens.currentWidget() is screen and (screen is page.capture or workers.idle()))


def instructed(page: KioskPage, words: str) -> None:
    wait(lambda: words in page.capture.instruction.title.text(), then_ms=0)


def entrance(window: MainWindow) -> Tour:
    yield "welcome"
    window.entrance.set_up()
    form = window.entrance.form
    for field, text in (
        (form.station_name, "Gate 2"),
        (form.user, "maria"),
        (form.password.first, "a long password"),
    ):
        field.setText(text)
    form.button.click()
    yield "create"
    form.password.again.setText("a long password")
    form.button.click()
    form = window.entrance.form
    yield "recovery-key"
    form.button.click()
    yield "recovery-key-confirm"
    form.copy.setText(form.key.text())
    form.button.click()
    wait(lambda: window.desk and window.desk.ready and workers.idle())
    window.desk.show_page("identify")
    window.desk.feed.choose(image_files())
    wait()
    yield "no-camera"
    window.desk.feed.choose(Choice(Kind.CAMERA, "IriShield USB"))
    wait(lambda: window.desk.feed.trouble)
    yield "unplugged"
    window.sign_out()
    yield "sign-in"
    window.entrance.recover()
    yield "recover"
    window.entrance.restore()
    yield "restore"


def enrolling(desk: Desk) -> Tour:
    page, feed = desk.enroll, desk.feed
    yield "consent"
    page.consent.main.click()
    page.details.set("DEMO-000003", "Nadia Rahman")
    page.details.main.click()
    wait()
    yield "details"
    feed.admit(replace(feed.visitor, manner=Manner.SQUINTING))
    page.details.set("DEMO-000009", "Nadia Rahman")
    page.details.main.click()
    instructed(page, "Open wider")
    wait(lambda: True, then_ms=1800)
    yield "capture"
    page.capture.measures.show()
    yield "measures"
    page.capture.measures.hide()
    page.capture.shutter.click()
    reach(page, page.confirm)
    yield "confirm-poor"
    feed.admit(replace(feed.visitor, manner=Manner.HELPFUL))
    page.confirm.retake.click()
    reach(page, page.capture)
    reach(page, page.confirm)
    yield "confirm"
    page.confirm.accept.click()
    reach(page, page.capture)
    page.exception.click()
    yield "exception"
    QApplication.activeModalWidget().record.click()
    reach(page, page.review)
    yield "review-exception"
    page.review.cards[list(page.review.cards)[1]].redo.click()
    reach(page, page.confirm)
    page.confirm.accept.click()
    reach(page, page.review)
    yield "review"
    page.review.save.click()
    reach(page, page.done)
    yield "enrolled"

    page.done.main.click()
    feed.admit(replace(feed.visitors[-1], manner=Manner.BOTH_EYES))
    page.consent.main.click()
    page.details.set("DEMO-000010", "Hannah Sato")
    page.details.main.click()
    instructed(page, "Good")
    yield "two-eyes"
    for _ in range(2):
        reach(page, page.confirm)
        page.confirm.accept.click()
    reach(page, page.review)
    page.review.save.click()
    reach(page, page.duplicate)
    yield "duplicate"
    page.duplicate.hold.click()
    reach(page, page.done)
    yield "held"


def identifying(desk: Desk) -> Tour:
    for visitor, name in ((desk.feed.visitors[-8], "match"), (desk.feed.visitors[3], "no-match")):
        desk.feed.admit(visitor)
        desk.show_page("identify")
        page = desk.pages["identify"]
        page.reset()
        reach(page, page.confirm)
        yield "identify-confirm"
        page.confirm.accept.click()
        reach(page, page.answer)
        yield name
    desk.show_page("verify")
    yield "verify"
    desk.feed.choose(demo_camera())
    desk.show_page("camera")
    wait(lambda: True, then_ms=2000)
    yield "camera-setup"


def draw_new_camera(folder: Path) -> None:
    faults = [{"opening": 0.45}, {"glare": 0.6}, {"gaze_x": 35}, {"blur": 8}]
    folder.mkdir()
    for number, fault in enumerate(faults + [{}] * 14):
        eye = draw_eye(100 + number, pose=replace(good_pose(number), **fault))
        (folder / f"eye-{number:02}.png").write_bytes(encode_png(eye.image.pixels))


def inspecting(desk: Desk, folder: Path) -> Tour:
    desk.show_page("inspect")
    wait(lambda: "inspect" in desk.pages)
    workspace = desk.pages["inspect"]
    workspace.open_paths([folder])
    wait(then_ms=800)
    wait()
    yield "inspector"
    workspace.go_to(workspace.explain)
    wait()
    yield "inspector-explain"


def supervising(desk: Desk) -> Tour:
    desk.show_page("supervise")
    wait(lambda: "supervise" in desk.pages)
    with ThreadPoolExecutor() as pool:  # as the window makes its own, or it would count as a stall
        backup = pool.submit(desk.station.backups.rotate)
        wait(backup.done)
        backup.result()
    for place, name in enumerate(
        ("people", "review", "audit", "accounts", "backups", "transfer", "settings")
    ):
        desk.pages["supervise"].menu.setCurrentRow(place)
        wait()
        wait()
        yield f"supervise-{name}"


def tour(window: MainWindow, scratch: Path) -> Tour:
    draw_new_camera(scratch / "new-camera")
    yield from entrance(window)
    window.entrance.open_demo()
    wait(lambda: window.desk and window.desk.ready and workers.idle())
    desk = window.desk
    yield from enrolling(desk)
    yield from identifying(desk)
    yield from inspecting(desk, scratch / "new-camera")
    yield from supervising(desk)
    password = partial(PasswordDialog, station=desk.station)
    for name, make in {"about": About, "keys": Keys, "password": password}.items():
        dialog = make(window)
        dialog.open()
        yield name
        dialog.reject()
    window.lock()
    yield "locked"
    window.preferences.themes["light" if theme.is_dark() else "dark"].trigger()
    wait(window.updatesEnabled)
    yield "other-theme"


def photograph(window: MainWindow, path: Path) -> None:
    wait(lambda: True, then_ms=20)
    picture = window.grab()
    if dialog := QApplication.activeModalWidget():
        with QPainter(picture) as painter:
            painter.fillRect(window.rect(), QColor(0, 0, 0, 110))
            painter.drawPixmap(window.rect().center() - dialog.rect().center(), dialog.grab())
    picture.save(str(path))
    Image.open(path).convert("RGB").save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    parser.add_argument(
        "--all", action="store_true", help="every screen and state, not only those in the docs"
    )
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["IRISDESK_HOME"] = scratch
        application()
        window = MainWindow(Path(scratch) / "gallery")
        theme.apply(options.dark)
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        try:
            for name in tour(window, Path(scratch)):
                if options.all or name in IN_THE_DOCS:
                    photograph(window, options.out / f"{name}.png")
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
