"""The gallery's recognizer, and its templates in memory."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from irisdesk.domain.errors import NotReadyError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.template import Template, unpack_stored
from irisdesk.gallery import captures, models, settings, templates
from irisdesk.gallery.store import Database, Store
from irisdesk.recognition.index import Hit, TemplateIndex
from irisdesk.recognition.matching import Probe, shifts_tried
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.reencoding import require_complete
from irisdesk.station.settings import SiteSettings

_LOAD_ROWS = 4096


@dataclass(frozen=True)
class Scan:
    hits: list[list[Hit]]
    """For each probe, best first. A hit's key is a capture's row."""
    templates: int
    last_row: int


class Engine:
    def __init__(self, store: Store, bundled: Recognizer | None = None) -> None:
        self._store = store
        self._recognizers = {(models.BUNDLED, "network"): bundled} if bundled else {}
        self._loading, self._searching = threading.Lock(), threading.Lock()
        self._index = TemplateIndex("")
        self._last_row = self._removal_mark = 0

    @property
    def recognizer(self) -> Recognizer:
        """The one that the gallery names now."""
        with self._store.read() as db:
            model, segmenter = settings.get(db, "model", models.BUNDLED), SiteSettings.load(db).segmenter
        return self._recognizer(model, segmenter)

    def recognizer_for(self, model: str) -> Recognizer:
        with self._store.read() as db:
            segmenter = SiteSettings.load(db).segmenter
        return self._recognizer(model, segmenter)

    def _recognizer(self, model: str, segmenter: str) -> Recognizer:
        with self._loading:
            if (model, segmenter) not in self._recognizers:
                self._recognizers[model, segmenter] = Recognizer(
                    models.folder_of(self._store, model), segmenter
                )
            return self._recognizers[model, segmenter]

    @property
    def loaded(self) -> int:
        """How many templates are in memory."""
        return len(self._index)

    def catch_up(self, recognizer: Recognizer, job: Job = UNWATCHED) -> None:
        with self._up_to_date(recognizer, job):
            pass

    def scan(self, recognizer: Recognizer, probes: Sequence[Template], wide: bool) -> Scan:
        """Search everything that any process had stored when the call began."""
        with self._up_to_date(recognizer, UNWATCHED):
            hits = [self._index.search(probe, wide=wide) for probe in probes]
            return Scan(hits, len(self._index), self._last_row)

    @contextmanager
    def _up_to_date(self, recognizer: Recognizer, job: Job) -> Iterator[None]:
        """Holds the index. Between most searches nothing has changed, and one query tells."""
        with self._store.read() as db:
            last_row, removal_mark = captures.marks(db)
        with self._searching:
            caught_up = self._last_row >= last_row and self._removal_mark >= removal_mark
            if caught_up and self._index.model == recognizer.model_id:
                yield
                return
        require_complete(self._store, recognizer)
        with self._searching:
            self._load(recognizer.model_id, job)
            yield

    def _load(self, model: str, job: Job) -> None:
        if self._index.model != model:
            self._index, self._last_row, self._removal_mark = TemplateIndex(model), 0, 0
        while True:
            with self._store.read() as db:
                removed, mark = captures.removed_after(db, self._removal_mark)
                rows, stored, last = templates.load_after(db, model, self._last_row, _LOAD_ROWS)
                end = templates.last_row(db, model)
                if templates.missing(db, model, 1):
                    raise NotReadyError(templates.JUST_CHANGED)
            if removed:
                self._index.remove(np.array(removed))
            self._index.add(rows, stored)
            self._last_row, self._removal_mark = last, mark
            if last >= end:
                return
            job.step(last, end)


def scan_newer(db: Database, probes: Sequence[Template], scan: Scan) -> Scan:
    """Add what was stored since `scan`. Inside a write transaction, nothing can then have been missed."""
    if not probes:
        return scan
    rows, stored, last = templates.load_after(db, probes[0].model, scan.last_row)
    if not len(rows):
        return scan
    words, hits = unpack_stored(stored), []
    for probe, earlier in zip(probes, scan.hits, strict=True):
        scores, shifts = Probe(probe, shifts_tried(wide=True)).score(*words)
        newer = map(Hit, rows.tolist(), scores.tolist(), shifts.tolist())
        hits.append(sorted([*earlier, *newer], key=lambda hit: -hit.score))
    return Scan(hits, scan.templates + len(rows), last)
