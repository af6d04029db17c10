"""Every other feature, through the Python API, at a usual size and at ten times that."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import cv2

from benchmarks.bench import PASSWORD, USER, Bench, duration, median_seconds, timed
from benchmarks.crowd import Crowd
from irisdesk.domain.oversight import Action, AuditFilter
from irisdesk.domain.people import now
from irisdesk.formats.images import read_image
from irisdesk.formats.manifest import read_manifest, write_manifest
from irisdesk.gallery import audit, templates
from irisdesk.gallery.store import stamp
from irisdesk.station import opening
from irisdesk.station.station import Station

_ENTRIES_A_PERSON = 50
_SECTORS = 8


def measure_features(bench: Bench, crowd: Crowd) -> None:
    sizes = (bench.people // 10, bench.people)
    bench.say(f"\n## Other features\n\n| what | {sizes[0]:,} people | {sizes[1]:,} people |\n|---|---|---|")
    usual, tenfold = (dict(_gallery_jobs(bench, crowd, count)) for count in sizes)
    for what in usual:
        bench.say(f"| {what} | {duration(usual[what])} | {duration(tenfold[what])} |")


def measure_photos(bench: Bench) -> None:
    """A colour close-up, enlarged."""
    source = cv2.imread(str(read_manifest(bench.data / "ubiris-v1", "test")[0].path))
    for width, height in ((1264, 948), (4000, 3000)):
        path = bench.work / "photo.jpg"
        cv2.imwrite(str(path), cv2.resize(source, (width, height), interpolation=cv2.INTER_CUBIC))
        seconds = median_seconds(lambda path: bench.recognizer.analyze(read_image(path)), [path] * 5)
        verdict = bench.recognizer.analyze(read_image(path)).quality.level
        bench.row(
            f"a {width * height / 1e6:.1f}-megapixel photo to its verdict ({verdict})", duration(seconds)
        )


def measure_evaluation(bench: Bench) -> None:
    """The rows of one set, repeated under new names."""
    bench.heading("Large evaluations")
    rows = read_manifest(bench.data / "casia-interval")
    repeated = (replace(row, person=f"{turn}-{row.person}") for turn in itertools.count() for row in rows)
    for count in (bench.people // 10, bench.people):
        write_manifest(bench.work / "repeated.csv", itertools.islice(repeated, count))
        run = bench.command("evaluate", bench.work / "repeated.csv", "--out", bench.work / "report")
        bench.row(
            f"`evaluate` on {count:,} images with masks", f"{duration(run.seconds)}, {run.gigabytes:.2f} GB"
        )


def _gallery_jobs(bench: Bench, crowd: Crowd, count: int) -> Iterator[tuple[str, float]]:
    folder = crowd.gallery("features/site", count, crowd.full_pictures, _SECTORS)
    other = crowd.gallery("features/other", max(count // 10, 1), crowd.full_pictures, _SECTORS, seed=1)
    place = folder.parent
    _fill_audit(folder, _ENTRIES_A_PERSON * count)
    with Station.open(other, USER, PASSWORD) as station:
        station.backups.make(place / "other.irisbackup")

    with Station.open(folder, USER, PASSWORD, bench.recognizer) as station:
        log, everything = station.audit, AuditFilter()
        yield f"the audit log's first page, at {_ENTRIES_A_PERSON} entries a person", timed(log.page)[0]
        yield "filtering it for a rare action", timed(log.page, AuditFilter(action=Action.CREATED))[0]
        yield "its list of accounts", timed(log.users)[0]
        yield "its counts per day", timed(log.daily_counts, everything)[0]
        yield "exporting it", timed(log.export, place / "audit.csv", everything)[0]
        seconds, backup = timed(station.backups.rotate)
        yield "a backup", seconds
        yield "restoring it", timed(Station.restore, backup, place / "restored", PASSWORD)[0]
        shutil.rmtree(place / "restored")
        yield (
            "erasing a person, which renews the backups",
            timed(station.people.erase, station.people.page()[0])[0],
        )
        yield "checking", timed(station.backups.check)[0]
        yield "exporting everyone", timed(station.exchange.export, place / "export")[0]
        shutil.rmtree(place / "export")
        yield (
            "importing a station a tenth the size",
            timed(station.exchange.import_backup, place / "other.irisbackup", PASSWORD)[0],
        )
        station.accounts.add("leaver", PASSWORD + "!")
        yield "removing an account, which changes the key", timed(station.accounts.remove, "leaver")[0]

    with closing(opening.sign_in(folder, USER, PASSWORD)[0]) as store, store.write() as db:
        templates.drop_others(db, "a model of before")
    with Station.open(folder, USER, PASSWORD, bench.recognizer) as station:
        yield "encoding every capture again", timed(station.models.reencode)[0]
    shutil.rmtree(place)


def _fill_audit(folder: Path, count: int) -> None:
    """A year of searches."""
    with closing(opening.sign_in(folder, USER, PASSWORD)[0]) as store, store.write() as db:
        start, step = now() - timedelta(days=365), timedelta(days=365) / count
        lines = (
            audit.Line(
                store.new_uuid(),
                stamp(start + n * step),
                f"operator {n % 5}",
                "site",
                Action.IDENTIFIED.value,
                None,
                "no_match",
            )
            for n in range(count)
        )
        audit.add(db, lines)
