"""One gallery under load: opening, searching, its errors with real eyes, enrolling and listing."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np

from benchmarks.bench import PASSWORD, USER, Bench, duration, median_seconds, timed
from benchmarks.crowd import Crowd, add_members
from irisdesk.domain.analysis import Analysis
from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Consent, Eye
from irisdesk.domain.template import COLUMNS, TEMPLATE_BYTES, Template
from irisdesk.evaluation.metrics import Rate
from irisdesk.formats.manifest import read_manifest
from irisdesk.gallery.pictures import Picture
from irisdesk.recognition.batch import WORKERS, map_ordered
from irisdesk.recognition.index import SKETCH_WORDS, TemplateIndex
from irisdesk.recognition.kernel import _popcount
from irisdesk.recognition.matching import compare, shifts_tried
from irisdesk.station.station import Station

PROBE_SETS = ("iitd", "mmu1", "casia-lamp")
_ONE_STRANGER_IN = 4


@dataclass(frozen=True)
class Visitors:
    """People of the test splits. Most have each eye's first readable image enrolled; some are strangers."""

    enrolled: dict[str, dict[Side, Analysis]]
    returning: list[tuple[str, Side, Analysis]]
    strangers: dict[str, list[tuple[Side, Analysis]]]

    @classmethod
    def gather(cls, bench: Bench) -> "Visitors":
        visitors = cls(defaultdict(dict), [], defaultdict(list))
        for name in PROBE_SETS:
            rows = read_manifest(bench.data / name, "test")[: bench.images // len(PROBE_SETS)]
            strangers = sorted({row.person for row in rows})[1::_ONE_STRANGER_IN]
            for row, analysis in zip(rows, bench.analyze(rows), strict=True):
                id = f"{name}-{row.person}"
                if row.person in strangers:
                    visitors.strangers[id].append((row.eye, analysis))
                elif analysis.readable and row.eye not in visitors.enrolled[id]:
                    visitors.enrolled[id][row.eye] = analysis
                else:
                    visitors.returning.append((id, row.eye, analysis))
        return visitors


def measure_gallery(bench: Bench, visitors: Visitors, folder: Path) -> None:
    members = (
        (id, [(Eye(side.value), *_stored(analysis)) for side, analysis in eyes.items()])
        for id, eyes in visitors.enrolled.items()
    )
    add_members(folder, bench.recognizer.model_id, members)

    run = bench.command("identify", bench.vga_rows[0].path, gallery=folder)
    bench.at_most("a new process signs in, loads every template and answers one search", run.seconds, 15)
    bench.row("its peak memory", f"{run.gigabytes:.2f} GB", "", "2.5 GB", run.gigabytes < 2.5)
    opening, station = timed(Station.open, folder, USER, PASSWORD, bench.recognizer)
    with station:
        bench.row("signing in, up to the count of people", duration(opening + timed(station.status)[0]))
        station.identify([next(each for _, _, each in visitors.returning if each.readable)])
        _search(bench, station, visitors)
        _enroll(bench, station, visitors)
        count = station.people.count()
        for what, text, offset in [
            ("listing the first page of people", "", 0),
            ("listing the last page", "", max(0, count - 100)),
            ("finding a name", "priya sato", 0),
            ("finding what is not there", "nobody", 0),
        ]:
            bench.at_most(
                what, statistics.median(timed(station.people.page, text, offset)[0] for _ in range(3)), 0.2
            )


def measure_scan(bench: Bench, crowd: Crowd, visitors: Visitors, eyes: int) -> None:
    """The index alone, on the same codes as the gallery."""
    index = TemplateIndex(bench.recognizer.model_id)
    for batch in crowd.codes(eyes):
        index.add(np.arange(len(index), len(index) + len(batch)), batch)
    probes = [each.template for _, _, each in visitors.returning[::7] if each.readable]
    index.search(probes[0])
    fast = median_seconds(index.search, probes[:15])
    full = median_seconds(lambda probe: index.search(probe, full=True), probes[:3])
    gain = eyes / fast * bench.peer.comparison_seconds
    beside = f"{gain:,.0f}× open-iris, at {duration(bench.peer.comparison_seconds)} a comparison on one core"
    bench.row("one search", duration(fast), beside, "20,000×", gain >= 20_000)
    bench.row(
        "our own full scan",
        duration(full),
        f"the search is {full / fast:.1f}× faster",
        "4×",
        full >= 4 * fast,
    )
    bench.row(
        "one search over the full tilt range",
        duration(median_seconds(lambda probe: index.search(probe, wide=True), probes[:5])),
    )

    popcounts, reading = _processor_limits()
    for name, seconds, words, size in [
        ("search", fast, SKETCH_WORDS, 16 * SKETCH_WORDS),
        ("full scan", full, COLUMNS, TEMPLATE_BYTES),
    ]:
        counted, read = 2 * words * len(shifts_tried(wide=False)) * eyes / seconds, size * eyes / seconds
        bench.row(
            f"the {name} against the processor",
            f"{counted / 1e9:.1f} G popcounts/s, {read / 1e9:.1f} GB/s",
            f"{counted / popcounts:.0%} of a bare popcount loop, {read / reading:.0%} of a bare memory read",
        )


def _search(bench: Bench, station: Station, visitors: Visitors) -> None:
    missed, lost, wrong, seconds, supported = [], [], [], [], []
    for id, side, probe in visitors.returning:
        taken, decision = timed(station.identify, [probe])
        missed.append(decision.person is None or decision.person.id != id)
        wrong.append(any(person.id != id for person in (decision.person, *decision.candidates) if person))
        if not missed[-1]:
            (supported if decision.match.support else seconds).append(taken)
        # A full scan finds exactly those whose own stored template passes the threshold.
        own = visitors.enrolled[id].get(side)
        if (
            probe.readable
            and own
            and compare(probe.template, _as_stored(own.template)).score >= decision.threshold
        ):
            lost.append(missed[-1] and all(person.id != id for person in decision.candidates))
    unknown = [
        timed(station.identify, [probe])
        for shots in visitors.strangers.values()
        for _, probe in shots
        if probe.readable
    ]
    alarms = [decision.person is not None or bool(decision.candidates) for _, decision in unknown]

    bench.row("identifying someone enrolled, from their template", duration(statistics.median(seconds)))
    if supported:
        bench.row("the same, where the surroundings must support it", duration(statistics.median(supported)))
    bench.row(
        "turning a stranger away, after the wider second look",
        duration(statistics.median(taken for taken, _ in unknown)),
    )
    loss = Rate.of(np.array(lost))
    bench.row(
        "true matches that the search loses against the full scan", loss, "", "0.1%", loss.rate <= 0.001
    )
    bench.row("misses with one eye, unreadable images included", Rate.of(np.array(missed)))
    bench.row("enrolled people's searches that hit someone else", Rate.of(np.array(wrong)))
    bench.row("false alarms: strangers' searches that hit anyone", Rate.of(np.array(alarms)))


def _enroll(bench: Bench, station: Station, visitors: Visitors) -> None:
    seconds = []
    for id, shots in visitors.strangers.items():
        eyes = {side: Sample(analysis, side) for side, analysis in shots if analysis.readable}
        if len(eyes) == 2 and len(seconds) < 10:
            seconds.append(
                timed(station.enrollment.enroll, Enrollment(id, Consent("Agreed."), list(eyes.values())))[0]
            )
    if seconds:
        bench.at_most("enrolling two eyes, with the duplicate search", statistics.median(seconds), 1.5)


def _stored(analysis: Analysis) -> tuple[Picture, bytes]:
    return Picture.pack(analysis.image, analysis.segmentation), analysis.template.to_bytes()


def _as_stored(template: Template) -> Template:
    return Template.from_bytes(template.to_bytes(), template.model)


@numba.njit(nogil=True)
def _count_bits(words: np.ndarray, rounds: int) -> int:
    total = 0
    for turn in range(rounds):
        for index in range(len(words)):
            total += _popcount(words[index] ^ np.uint64(turn))
    return total


def _processor_limits() -> tuple[float, float]:
    """On every core: popcounts a second on words in the cache, and bytes a second from memory."""

    def best_rate(work: object, arrays: list[np.ndarray], units: int) -> float:
        return WORKERS * units / min(timed(list, map_ordered(work, arrays))[0] for _ in range(3))

    cached, rounds = [np.arange(2048, dtype=np.uint64)] * WORKERS, 100_000
    large = [np.ones(2**25, np.uint64) for _ in range(WORKERS)]
    return best_rate(lambda words: _count_bits(words, rounds), cached, 2048 * rounds), best_rate(
        np.max, large, 2**28
    )
