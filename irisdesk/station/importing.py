"""Merge another gallery into this one.

Every rule gives the same result in any order and any number of times: an erasure beats everything, the later
edit of a field wins, and captures, reviews and audit entries only add up. Each person moves in one
transaction, so an import that was stopped is finished by running it again.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import TypeVar

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import DamagedError
from irisdesk.domain.job import Job
from irisdesk.domain.oversight import Action, ReviewKind, Role
from irisdesk.domain.people import Capture
from irisdesk.domain.quality import Level, Quality
from irisdesk.domain.template import Template
from irisdesk.gallery import audit, captures, erasure, people, reviews, templates
from irisdesk.gallery.captures import NewCapture
from irisdesk.gallery.people import Details
from irisdesk.gallery.store import Database, Store
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.unwrap import unwrap
from irisdesk.station import duplicates
from irisdesk.station.backups import finish_erasures
from irisdesk.station.desk import Desk
from irisdesk.station.duplicates import DuplicateSearch
from irisdesk.station.matches import Sought
from irisdesk.station.reencoding import encode_stored, unreadable_item

Item = TypeVar("Item")
_PEOPLE_AT_ONCE, _LINES_AT_ONCE = 16, 5000


@dataclass(frozen=True)
class ImportReport:
    added: int = 0
    changed: int = 0
    erased: int = 0
    reviews: int = 0
    """How many more items the review queue holds."""
    warning: str | None = None

    @property
    def summary(self) -> str:
        counts = f"{self.added:,} added, {self.changed:,} changed, {self.erased:,} erased"
        return f"People: {counts}. New in the review queue: {self.reviews:,}."


@dataclass(frozen=True, eq=False)
class _Arrival:
    details: Details
    captures: list[NewCapture]
    items: list[reviews.Item]
    twins: list[tuple[str, str]]
    search: DuplicateSearch | None


class Import:
    def __init__(self, desk: Desk, source: Store) -> None:
        self._desk, self._source = desk, source
        self._recognizer = desk.engine.recognizer
        self._counts: Counter[str] = Counter()
        with source.read() as theirs:
            self._replaced = set(erasure.tombstones(theirs, of_people=False))

    def run(self, job: Job) -> ImportReport:
        self._desk.engine.catch_up(self._recognizer)
        with self._desk.read() as db, self._source.read() as theirs:
            waiting, everyone = reviews.count_open(db), people.all_uuids(theirs)
        try:
            self._apply_erasures()
            self._merge_people(everyone, job)
            self._merge_audit()
        finally:
            warning = finish_erasures(self._desk, Job())
        with self._desk.write(Role.SUPERVISOR) as db:
            added, changed, erased = (self._counts[kind] for kind in ("added", "changed", "erased"))
            report = ImportReport(added, changed, erased, max(reviews.count_open(db) - waiting, 0), warning)
            if self._counts.total():
                self._desk.log(db, Action.IMPORTED, detail=report.summary)
        return report

    def _apply_erasures(self) -> None:
        with self._source.read() as theirs, self._desk.write(Role.SUPERVISOR) as db:
            for uuid in erasure.tombstones(theirs, of_people=True):
                if not erasure.is_erased(db, uuid) and erasure.erase_person(db, uuid):
                    self._counts["erased"] += 1
                    self._desk.log(db, Action.ERASED, uuid, "by import")

    def _merge_people(self, everyone: list[str], job: Job) -> None:
        done = 0
        for batch in _batches(map_ordered(self._prepare, everyone), _PEOPLE_AT_ONCE):
            job.step(done, len(everyone))
            if arrivals := [arrival for arrival in batch if arrival]:
                with self._source.read() as theirs, self._desk.write(Role.SUPERVISOR) as db:
                    for arrival in arrivals:
                        self._store(db, theirs, arrival)
            done += len(batch)
        job.step(done, len(everyone))
        with self._desk.write(Role.SUPERVISOR) as db:
            # Of captures that never were here, so that an older backup cannot bring them.
            for uuid in self._replaced:
                if not erasure.is_erased(db, uuid):
                    erasure.erase_capture(db, uuid)

    def _merge_audit(self) -> None:
        with self._source.read() as theirs:
            for lines in _batches(audit.lines(theirs), _LINES_AT_ONCE):
                with self._desk.write(Role.SUPERVISOR) as db:
                    self._counts["entries"] += audit.add(db, lines)

    def _prepare(self, uuid: str) -> _Arrival | None:
        model = self._recognizer.model_id
        with self._source.read() as theirs, self._desk.store.read() as db:
            if erasure.is_erased(db, uuid):
                return None
            details, twins = people.get(theirs, uuid), captures.twins_of_person(theirs, uuid)
            items = [item for item in reviews.of_person(theirs, uuid) if item.kind != ReviewKind.ID_CLASH]
            coming = [
                (capture, captures.picture(theirs, capture), templates.get(theirs, model, row))
                for row, capture in captures.of_person(theirs, uuid).items()
                if _is_new(db, capture)
            ]
        new = []
        for capture, picture, template in coming:
            if template is None:
                template, problem = encode_stored(self._recognizer, capture, picture)
                items += [unreadable_item(model, capture, problem)] if problem else []
            new.append(NewCapture(capture, picture, template))
        search = DuplicateSearch(self._desk.engine, self._recognizer, self._probes(new)) if new else None
        return _Arrival(details, new, items, twins, search)

    def _probes(self, new: list[NewCapture]) -> dict[Sought, Capture]:
        probes: dict[Sought, Capture] = {}
        for _, samples in groupby(new, key=lambda each: each.capture.eye):
            sought = {
                self._sought(each): each.capture for each in samples if each.template != templates.BLANK
            }
            probes |= duplicates.probes_of_eye(self._recognizer, sought) if sought else {}
        return probes

    def _sought(self, new: NewCapture) -> Sought:
        """From the stored geometry, which spares the segmenter."""
        try:
            image, segmentation = new.picture.unpack(new.capture)
        except DamagedError as error:
            raise DamagedError(
                "A picture in the backup is damaged. Check the gallery it came from."
            ) from error
        template = Template.from_bytes(new.template, self._recognizer.model_id)
        quality = Quality(Level.GOOD, new.capture.quality)
        return Sought(Analysis(image, quality, segmentation, unwrap(image, segmentation), template))

    def _store(self, db: Database, theirs: Database, arrival: _Arrival) -> None:
        uuid, user = arrival.details.person.uuid, self._desk.user
        if erasure.is_erased(db, uuid):
            return
        ours = people.find(db, uuid)
        details = ours.merged(arrival.details) if ours else arrival.details
        new = [each for each in arrival.captures if _is_new(db, each.capture)]
        going = self._replaced & {capture.uuid for capture in captures.of_person(db, uuid).values()}
        # The other station has already judged the pairs that it holds both halves of.
        hits = [
            (capture, match)
            for capture, match in (arrival.search.finish(db) if arrival.search else [])
            if match.person.uuid != uuid and not captures.exists(theirs, match.capture.uuid)
            if match.capture.uuid not in self._replaced
        ]
        if details != ours:
            people.save(db, [details])
            reviews.update_clashes(db, user, uuid)
        for capture in going:
            erasure.erase_capture(db, capture)
        captures.add(db, self._recognizer.model_id, new)
        captures.add_twins(db, arrival.twins)
        duplicates.record_twins(db, hits)
        items = [kept for item in arrival.items if (kept := _without_erased(db, item))]
        self._counts["items"] += reviews.merge(db, items + duplicates.review_items(hits, user))
        if details != ours or new or going:
            self._counts["changed" if ours else "added"] += 1


def _is_new(db: Database, capture: Capture) -> bool:
    return not captures.exists(db, capture.uuid) and not erasure.is_erased(db, capture.uuid)


def _without_erased(db: Database, item: reviews.Item) -> reviews.Item | None:
    if not erasure.is_erased(db, item.other):
        return item
    return replace(item, other=None, other_eye=None) if item.kind == ReviewKind.HELD else None


def _batches(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    while batch := list(islice(items, size)):
        yield batch
