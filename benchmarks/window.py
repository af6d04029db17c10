"""How quick and how steady the window is.

    python -m benchmarks.window [start] [preview] [stalls] [memory] [--gallery DIR] [--minutes 10] [--fps 30]

It needs a display, or QT_QPA_PLATFORM=offscreen. With --gallery, `start` also signs in as IRISDESK_USER with
IRISDESK_PASSWORD. `memory` reads /proc, so it needs Linux, and runs only when it is named.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from irisdesk.synthetic.eye import draw_eye, good_pose
from irisdesk.ui import workers
from irisdesk.ui.app import application, open_window
from irisdesk.ui.sources.source import Choice, Kind
from irisdesk.ui.window import MainWindow
from scripts.screenshots import tour, wait

_FIRST_FRAME = """
import os, sys
from PySide6.QtCore import QTimer
from irisdesk.ui.app import application, open_window
app = application()
window = open_window()
def check():
    if window.windowHandle().isExposed():
        window.repaint()
        os._exit(0)
timer = QTimer(interval=1, timeout=check)
timer.start()
app.exec()
"""


def start(options: argparse.Namespace, scratch: Path) -> None:
    walls, before = [], os.times()
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", _FIRST_FRAME], check=True, stderr=subprocess.DEVNULL)
        walls.append(time.perf_counter() - began)
    cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / len(walls)
    print(f"start to a painted window: {statistics.median(walls):.2f} s ({cpu:.2f} s of CPU), median of 5")
    if options.gallery:
        window = open_window(options.gallery)
        form, began = window.entrance.form, time.perf_counter()
        form.user.setText(os.environ["IRISDESK_USER"])
        form.password.setText(os.environ["IRISDESK_PASSWORD"])
        form.button.click()
        wait(lambda: window.desk and window.desk.bar.count.text(), then_ms=0)
        people = window.desk.bar.count.text()
        print(f"sign-in to a usable station: {time.perf_counter() - began:.2f} s, {people}")
        while not window.desk.station.status().ready:
            wait(then_ms=200)
        print(f"sign-in to ready to search: {time.perf_counter() - began:.2f} s")
        window.shut_down()


class Paints(QObject):
    """Counts the frames that reach the screen with circles on them."""

    def __init__(self, desk) -> None:
        super().__init__(desk)
        self.count, self._circled = 0, False
        desk.feed.seen.connect(self._seen)
        desk.enroll.capture.preview.installEventFilter(self)

    def _seen(self, eyes) -> None:
        self._circled = eyes[0].segmentation is not None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.count, self._circled = self.count + self._circled, False
        return False


def previewing(scratch: Path, fps: int) -> tuple[MainWindow, Paints]:
    """The capture screen on a 640×480 video of a squinting eye. Each attempt that runs out is retaken."""
    path = scratch / "squint.mp4"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, (640, 480))
    for shot in range(5 * fps):
        pose = replace(good_pose(), x=320 + 20 * np.sin(shot / fps), opening=0.5)
        video.write(cv2.cvtColor(draw_eye(1, shot, pose).image.pixels, cv2.COLOR_GRAY2BGR))
    video.release()
    window = open_window(scratch / "none", demo=True)
    window.resize(1366, 768)
    wait(lambda: window.desk and window.desk.ready and workers.idle())
    page, paints = window.desk.enroll, Paints(window.desk)
    window.desk.feed.choose(Choice(Kind.VIDEO, path.name, str(path)))
    page.consent.main.click()
    page.details.entered.emit("benchmark", "")
    retaking = QTimer(
        page, interval=250, timeout=lambda: page.confirm.isVisible() and page.confirm.retake.click()
    )
    retaking.start()
    wait(lambda: paints.count > 3)
    return window, paints


def preview(options: argparse.Namespace, scratch: Path) -> None:
    window, paints = previewing(scratch, options.fps)
    paints.count, began = 0, (time.perf_counter(), time.process_time(), time.thread_time())
    wait(lambda: True, then_ms=10_000)
    wall, cpu, own = np.array([time.perf_counter(), time.process_time(), time.thread_time()]) - began
    print(
        f"640×480 video at {options.fps} frames/s: {paints.count / wall:.1f} frames/s with circles; "
        f"{1000 * cpu / paints.count:.1f} ms of CPU a frame, "
        f"{1000 * own / paints.count:.1f} ms on the UI thread"
    )
    window.shut_down()


def memory(options: argparse.Namespace, scratch: Path) -> None:
    window, paints = previewing(scratch, options.fps)
    megabytes = []
    for _ in range(10):
        wait(lambda: True, then_ms=round(options.minutes * 6000))
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        megabytes.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f}")
    print(f"MB at each tenth of {options.minutes:g} minutes, {paints.count:,} frames: {' '.join(megabytes)}")
    window.shut_down()


def stalls(options: argparse.Namespace, scratch: Path) -> None:
    """The longest gap between ticks of a 2 ms timer, on the way to each screen of the screenshots' tour."""
    window = open_window(scratch / "gallery")
    window.resize(1366, 768)
    gaps, worst, last = [], {}, None

    def tick() -> None:
        nonlocal last
        now = np.array([time.perf_counter(), time.thread_time()])
        if last is not None:
            gaps.append(1000 * (now - last))
        last = now

    timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    for name in tour(window, scratch):
        wait(lambda: True)
        worst[name] = np.max([*gaps, worst.get(name, (0, 0))], axis=0)
        gaps.clear()
    print(f"longest stalls on the way to {len(worst)} screens, in ms (of which the UI thread's own CPU):")
    for name, (wall, cpu) in sorted(worst.items(), key=lambda item: -item[1][1])[: options.worst]:
        print(f"  {name}: {wall:.0f} ({cpu:.0f})")
    print(f"  the longest of all: {max(wall for wall, _ in worst.values()):.0f}")
    window.shut_down()


def main() -> None:
    tasks = {task.__name__: task for task in (start, preview, stalls, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", nargs="*", default=["start", "stalls", "preview"])
    parser.add_argument("--gallery", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--fps", type=int, default=30)
    parser.add_argument("--worst", type=int, default=5, help="how many stalls to list")
    options = parser.parse_args()
    application()
    for name in options.tasks:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["IRISDESK_HOME"] = scratch
            tasks[name](options, Path(scratch))


if __name__ == "__main__":
    main()
