"""What the speed benchmark's sections share: real images, the peer's pace, timers and the table."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.peer import Peer
from irisdesk.domain.analysis import Analysis
from irisdesk.evaluation.images import analyze_row
from irisdesk.formats.manifest import ManifestRow, read_manifest
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.recognizer import Recognizer

USER, PASSWORD = "benchmark", "only for this benchmark"
VGA_SET = "casia-lamp"


@dataclass(frozen=True)
class Run:
    seconds: float
    cores: float
    gigabytes: float
    """The peak of resident memory. Only Linux tells it."""


@dataclass(frozen=True)
class PeerPace:
    image_seconds: float
    comparison_seconds: float


@dataclass
class Bench:
    data: Path
    work: Path
    images: int
    """The most real images that one step uses."""
    people: int
    eyes: int
    out: Path | None

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer()

    @cached_property
    def vga_rows(self) -> list[ManifestRow]:
        return read_manifest(self.data / VGA_SET)[: self.images]

    @cached_property
    def peer(self) -> PeerPace:
        """Medians on one core, measured in this run."""
        analyses = [each for each in self.analyze(self.vga_rows[:12]) if each.readable]
        with Peer() as peer:
            image = statistics.median(peer.time_template(each)["seconds"] for each in analyses)
            templates = [peer.template(each) for each in analyses]
            pairs = [(first, second) for first in templates for second in templates]
            return PeerPace(image, statistics.median(peer.match(*pair)["seconds"] for pair in pairs))

    def analyze(self, rows: Iterable[ManifestRow]) -> list[Analysis]:
        recognizer = self.recognizer
        return list(map_ordered(lambda row: analyze_row(row, recognizer), rows))

    def environment(self, gallery: Path | None = None) -> dict[str, str]:
        return os.environ | {
            "IRISDESK_USER": USER,
            "IRISDESK_PASSWORD": PASSWORD,
            "IRISDESK_GALLERY": str(gallery or self.work / "none"),
        }

    def command(self, *arguments: object, gallery: Path | None = None) -> Run:
        """One `irisdesk` command in a process of its own, from start to exit."""
        if Recognizer().model_id != self.recognizer.model_id:  # the command would encode the gallery again
            raise SystemExit("The bundled model changed during the run. Start again.")
        with tempfile.TemporaryFile() as errors:
            before, started, peak = os.times(), time.perf_counter(), [float("nan")]
            process = subprocess.Popen(
                [sys.executable, "-m", "irisdesk", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=self.environment(gallery),
            )
            threading.Thread(target=_watch_memory, args=(process, peak), daemon=True).start()
            process.wait()
            seconds, after = time.perf_counter() - started, os.times()
            errors.seek(0)
            said = errors.read().decode(errors="replace")
        if process.returncode not in (0, 1) or "Traceback" in said:
            raise RuntimeError(f"irisdesk {arguments[0]} failed: {said}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Run(seconds, cpu / seconds, peak[0])

    def heading(self, title: str) -> None:
        self.say(f"\n## {title}\n\n| what | measured | beside | target |\n|---|---|---|---|")

    def row(self, what: str, measured: object, beside: str = "", target: str = "", met: bool = True) -> None:
        verdict = f"{target}: {'met' if met else '**missed**'}" if target else ""
        self.say(f"| {what} | {measured} | {beside} | {verdict} |")

    def at_most(self, what: str, seconds: float, limit: float) -> None:
        self.row(what, duration(seconds), "", duration(limit), seconds <= limit)

    def say(self, line: str) -> None:
        print(line, flush=True)
        if self.out:
            with self.out.open("a", encoding="utf-8") as file:
                print(line, file=file)


def timed(action: Callable[..., Any], *arguments: object, **options: object) -> tuple[float, Any]:
    started = time.perf_counter()
    result = action(*arguments, **options)
    return time.perf_counter() - started, result


def median_seconds(action: Callable[[Any], object], items: Iterable[object]) -> float:
    return statistics.median(timed(action, item)[0] for item in items)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    return f"{1000 * seconds:.0f} ms" if seconds >= 0.1 else f"{1000 * seconds:.1f} ms"


def _watch_memory(process: subprocess.Popen, peak: list[float]) -> None:
    """Not getrusage, whose peak for a child starts at its parent's."""
    with contextlib.suppress(OSError, IndexError):
        while process.returncode is None:
            time.sleep(0.02)
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak[0] = int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9
