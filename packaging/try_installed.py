"""Use an installed IrisDesk as a site would: try_installed.py FOLDER SCREENSHOT COMMAND...

make_samples.py has filled FOLDER, and COMMAND starts the program there. It uses the default gallery.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from PIL import ImageGrab

EYES = "глаза 虹膜"
ENVIRONMENT = {"IRISDESK_USER": "Zoë", "IRISDESK_PASSWORD": "pässwörd of the trial", "NUMBA_DEBUG_CACHE": "1"}
PATIENCE_SECONDS, SETTLING_SECONDS = 300, 30


def require(holds: object, claim: str, evidence: object = "") -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}\n{evidence}")
    print(f"ok: {claim}", flush=True)


class Program:
    def __init__(self, folder: Path, command: Sequence[str]) -> None:
        self.folder, self._command = folder, command
        self.kernels_sought = self.kernels_loaded = 0

    def start(self, *arguments: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*self._command, *arguments],
            cwd=self.folder,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments: str, status: int = 0) -> str:
        process = self.start(*arguments)
        try:
            output = process.communicate(timeout=PATIENCE_SECONDS)[0]
        finally:
            process.kill()
        if process.returncode != status:
            raise SystemExit(f"FAILED: irisdesk {' '.join(arguments)} gave {process.returncode}\n{output}")
        self.kernels_sought += output.count("[cache] index loaded")
        self.kernels_loaded += output.count("[cache] data loaded")
        return output

    def lines(self, *arguments: str, status: int = 0) -> list[dict]:
        output = self.run(*arguments, "--json", status=status)
        return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def try_identifying(program: Program, claim: str, *options: str) -> None:
    lines = program.lines("identify", f"{EYES}/später", *options, status=1)
    answers = {
        Path(line["image"].replace("\\", "/")).stem: line["person"] or line["outcome"] for line in lines
    }
    enrolled = {path.name: path.name for path in (program.folder / EYES / "zuerst").iterdir()}
    require(answers == enrolled | {"Þór": "no_match"}, claim, lines)


def try_commands(program: Program) -> None:
    output = program.run("selftest")
    require(output.count(": ok") == 2, "selftest: inference, a window and video", output)

    program.run("init")
    program.run("enroll", "--consent", "--from", f"{EYES}/zuerst")
    try_identifying(program, "enrolls and identifies, from a path that is not ASCII")
    if (program.folder / "other-gallery").is_dir():
        try_identifying(program, "identifies in a gallery made on Windows", "--gallery", "other-gallery")

    lines = program.lines("segment", f"{EYES}/später/Zoë.png", "--segmenter", "hough", "--out", "segmented")
    require(lines[0]["iris"], "segments by the Hough transform", lines)
    program.run("evaluate", "all.csv", "--out", "evaluated")
    require(b"image/svg" in (program.folder / "evaluated/report.html").read_bytes(), "evaluates, with charts")
    output = program.run("train", "encoder", "all.csv", "--out", "trained", status=2)
    require("pip install" in output, "train says how to get PyTorch", output)
    require(0 < program.kernels_loaded == program.kernels_sought, "no search waits for the compiler")


def try_window(program: Program, screenshot: Path) -> None:
    demo = program.start("demo")
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ImageGrab.grab().getbbox() and demo.poll() is None and time.monotonic() < deadline:
            time.sleep(1)
        time.sleep(SETTLING_SECONDS)
        screen, running = ImageGrab.grab(), demo.poll() is None
    finally:
        demo.kill()
    screen.save(screenshot)
    require(running and screen.getbbox(), "the demo shows a window", "" if running else demo.communicate()[0])


if __name__ == "__main__":
    installed = Program(Path(sys.argv[1]), sys.argv[3:])
    try_commands(installed)
    try_window(installed, Path(sys.argv[2]))
