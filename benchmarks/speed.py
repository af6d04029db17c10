"""Measure IrisDesk's speed, beside open-iris where it has a counterpart, and print Markdown tables.

python -m benchmarks.speed DATA [SECTION ...] [--out speed.md]
"""

import argparse
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import traceback
from functools import cached_property
from pathlib import Path

from benchmarks import features, searching
from benchmarks.bench import PASSWORD, USER, Bench, duration, median_seconds, timed
from benchmarks.crowd import Crowd
from benchmarks.peer import CACHE, Peer
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import write_manifest
from irisdesk.recognition.batch import WORKERS
from irisdesk.station.station import Station

SECTIONS = ("image", "batch", "startup", "site", "large", "features", "evaluation", "window", "inspector")


class Sections:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    @cached_property
    def crowd(self) -> Crowd:
        return Crowd(self.bench)

    @cached_property
    def visitors(self) -> searching.Visitors:
        return searching.Visitors.gather(self.bench)

    def image(self) -> None:
        bench = self.bench
        bench.heading("One image")
        paths = [row.path for row in bench.vga_rows[:200]]
        pairs = []
        with Peer() as peer:  # in turns, because a shared machine's pace drifts
            for start in range(0, len(paths), 5):
                turn = [
                    timed(lambda path: bench.recognizer.analyze(read_image(path)), path)
                    for path in paths[start : start + 5]
                ]
                if (eye := turn[0][1]).readable:
                    mine = statistics.median(seconds for seconds, _ in turn)
                    pairs.append((mine, peer.time_template(eye)["seconds"]))
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        beside = f"{theirs / ours:.1f}× open-iris's stages after segmentation, at {duration(theirs)}"
        bench.row(
            "a 640×480 file to a template, with quality", duration(ours), beside, "20×", theirs >= 20 * ours
        )
        bench.row("of which reading the file", duration(median_seconds(read_image, paths)))
        features.measure_photos(bench)

    def batch(self) -> None:
        bench, rows = self.bench, self.bench.vga_rows
        bench.heading(f"Commands on {len(rows):,} images of 640×480, start-up included")
        manifest, gallery, paths = bench.work / "batch.csv", bench.work / "batch", [row.path for row in rows]
        write_manifest(manifest, rows)
        Station.create(gallery, USER, PASSWORD)[0].close()
        for name, arguments in {
            "enroll --from": ("enroll", "--consent", "--json", "--from", manifest),
            "identify": ("identify", "--json", *paths),
            "segment": ("segment", "--json", *paths),
            "evaluate": ("evaluate", manifest, "--out", bench.work / "report"),
        }.items():
            run = bench.command(*arguments, gallery=gallery)
            pace = len(rows) / run.seconds
            gain = pace * bench.peer.image_seconds
            measured = f"{pace:.0f} images/s, {run.cores:.1f} cores busy"
            bench.row(f"`{name}`", measured, f"{gain:.1f}× open-iris on one core", "30×", gain >= 30)

    def startup(self) -> None:
        bench, count = self.bench, self.bench.people // 10
        bench.heading("Starting")
        gallery = self.crowd.gallery("startup", count, self.crowd.full_pictures)
        for what, arguments, limit in [
            ("`irisdesk --help`", ["--help"], 0.2),
            (f"one `identify` on {count:,} people", ["identify", bench.vga_rows[0].path], 1.5),
        ]:
            runs = [bench.command(*arguments, gallery=gallery).seconds for _ in range(5)]
            bench.at_most(what, statistics.median(runs), limit)
        shutil.rmtree(gallery)

    def site(self) -> None:
        bench = self.bench
        bench.heading(f"{bench.people:,} people, each with two full images of 640×480")
        gallery = self.crowd.gallery("site", bench.people, self.crowd.full_pictures)
        bench.row("disk for each person", f"{_size(gallery) / bench.people / 1e3:,.0f} kB")
        searching.measure_gallery(bench, self.visitors, gallery)
        shutil.rmtree(gallery)

    def large(self) -> None:
        bench = self.bench
        bench.heading(f"{bench.eyes:,} eyes, with token images")
        searching.measure_scan(bench, self.crowd, self.visitors, bench.eyes)
        gallery = self.crowd.gallery("large", bench.eyes // 2, self.crowd.token_pictures)
        bench.row("disk", f"{_size(gallery) / 1e9:.2f} GB")
        searching.measure_gallery(bench, self.visitors, gallery)
        self._script("The window on that gallery", "window", "start", "--gallery", gallery)
        shutil.rmtree(gallery)

    def features(self) -> None:
        features.measure_features(self.bench, self.crowd)

    def evaluation(self) -> None:
        features.measure_evaluation(self.bench)

    def window(self) -> None:
        self._script("The window", "window")

    def inspector(self) -> None:
        self._script("The inspector", "inspector", "scale", self.bench.data)

    def _script(self, title: str, name: str, *arguments: object) -> None:
        display = {} if os.name == "nt" or "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
        done = subprocess.run(
            command,
            env=display | self.bench.environment(),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            timeout=1800,
        )
        self.bench.say(f"\n## {title}\n\n```\n{done.stdout}```")


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with SET/manifest.csv for each set")
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--eyes", type=int, default=1_000_000, help="in the large gallery")
    parser.add_argument(
        "--people", type=int, default=10_000, help="in the site's gallery; also the images evaluated"
    )
    parser.add_argument(
        "--images", type=int, default=1600, help="the most real images for a step, such as probes"
    )
    parser.add_argument("--out", type=Path, help="also append the tables to this file")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section called {unknown.pop()}")

    failed = []
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as work:
        os.environ["IRISDESK_HOME"] = str(Path(work, "home"))
        bench = Bench(
            options.data.resolve(), Path(work), options.images, options.people, options.eyes, options.out
        )
        bench.say(f"Model {bench.recognizer.model_id}, {WORKERS} cores, {platform.machine()}.")
        sections = Sections(bench)
        for name in options.sections or SECTIONS:
            try:
                getattr(sections, name)()
            except Exception:  # a long unattended run goes on with its other sections
                traceback.print_exc()
                bench.say(f"\n**The section {name} failed.**")
                failed.append(name)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
