"""What the inspector's pages share: the open collection, its ranking, and the image in hand."""

import gc
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from irisdesk.domain import job as long_job
from irisdesk.domain.errors import IrisDeskError
from irisdesk.inspection.collection import Collection
from irisdesk.inspection.corrections import Correction
from irisdesk.inspection.findings import Finding, finding_of, survey
from irisdesk.inspection.pairs import match_own_eye, with_same_eye
from irisdesk.inspection.ranking import EVERYTHING, Ranking, Tag
from irisdesk.inspection.review import Review
from irisdesk.ui.workers import Job, Lane, Progress, Requests

_BATCH_SECONDS, _BATCH_SIZE = 0.25, 200
_SAVE_AFTER_MS = 300
_FREEZE_ABOVE = 1000


class Session(QObject):
    collection_changed = Signal()
    findings_changed = Signal()
    current_changed = Signal()
    """Another image is in hand. Its review follows."""
    review_opened = Signal()
    review_changed = Signal()
    failed = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.collection: Collection | None = None
        self.ranking, self.tag = Ranking(), EVERYTHING
        self.order: list[int] = []
        """The indices of the items on show. Marking an image does not move it."""
        self.current: int | None = None
        self.review: Review | None = None
        self.finished = False
        """Whether every image has been analyzed, and matched against its own eye."""
        self._frozen = False
        self.job = Job(self)
        self.job.produced.connect(self._receive)
        self._opening, self._writes = Requests(self), Requests(self, Lane.WRITES)
        self._following = Requests(self, Lane.FRAMES)
        self._unsaved: tuple[Review, Correction | None] | None = None
        # They outrank whatever the disk or a running survey says of the same items.
        self._corrections: dict[int, Correction | None] = {}
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._save_timer.timeout.connect(self.save)

    @property
    def finding(self) -> Finding | None:
        return None if self.current is None else self.ranking.findings[self.current]

    @property
    def complete(self) -> bool:
        return self.collection is not None and len(self.ranking.findings) == len(self.collection.items)

    def open(self, make: Callable[[], Collection]) -> None:
        """What was open stays until the new collection has been listed."""
        self.job.start(lambda _: make(), self._begin, self._fail)
        self.findings_changed.emit()

    def resume(self) -> None:
        """Analyze what has no finding yet, and then match each known eye against itself."""
        if collection := self.collection:
            remaining = collection.items[len(self.ranking.findings) :]
            self.job.start(
                lambda progress: _deliver(survey(collection, remaining), progress), self._match, self._fail
            )
            self.findings_changed.emit()

    def cancel(self) -> None:
        self.job.cancel()
        self.findings_changed.emit()

    def filter(self, tag: Tag) -> None:
        self.tag, self.order = tag, self.ranking.order(tag)
        self.select(self.order[0] if self.order else None)
        self.findings_changed.emit()

    def select(self, index: int | None) -> None:
        if index != self.current:
            self.save()
            self._opening.cancel()
            self._following.cancel()
            self.current, self.review = index, None
            self.current_changed.emit()

    def step(self, by: int) -> None:
        if self.order:
            place = self.order.index(self.current) + by if self.current in self.order else 0
            self.select(self.order[min(max(place, 0), len(self.order) - 1)])

    def load_review(self) -> None:
        """Pages ask for it when they show, so that browsing the grid opens no files."""
        if self.current is None and self.order:
            self.select(self.order[0])
        finding = self.finding
        if finding and finding.opened and not self.review and not self._opening.busy:
            self._opening.run(self.reader(finding.item.index), self._hold, self._fail)

    def reader(self, index: int) -> Callable[[], Review]:
        """A job that opens an item, with a correction that may not have reached the disk yet."""
        collection = self.collection
        assert collection
        changed, correction = index in self._corrections, self._corrections.get(index)

        def read() -> Review:
            review = Review.open(collection, collection.items[index])
            return review.with_correction(correction) if changed else review

        return read

    def correct(self, correction: Correction | None) -> None:
        """Change the image in hand. It is saved once the changes pause, and at the latest on leaving it."""
        if review := self.review:
            self._corrections[review.item.index] = correction
            self._unsaved = review, correction
            self.review = replace(review, correction=correction)
            self._save_timer.start()
            self._following.run(lambda: review.with_correction(correction), self._follow, self._fail)

    def save(self) -> None:
        if self._unsaved is None:
            return
        (review, correction), self._unsaved = self._unsaved, None
        peers, calibration = self.ranking.peers(review.item.index), review.collection.recognizer.calibration

        look_alikes = self.ranking.findings[review.item.index].look_alikes

        def write() -> Finding:
            corrected = review.with_correction(correction)
            corrected.save()
            finding = finding_of(corrected)
            same_eye = match_own_eye(finding.template, peers, calibration)
            return replace(finding, same_eye=same_eye, look_alikes=look_alikes)

        self._writes.run(write, lambda finding: self._saved(review.collection, finding), self._fail)

    def after_saving(self, then: Callable[[], object]) -> None:
        self.save()
        self._writes.run(lambda: None, lambda _: then())

    def _begin(self, collection: Collection) -> None:
        self.select(None)
        self.collection, self.ranking, self.tag, self.order = collection, Ranking(), EVERYTHING, []
        self._corrections, self.finished = {}, False
        self.collection_changed.emit()
        self.resume()

    def _match(self, _: object) -> None:
        assert self.collection
        findings, calibration = list(self.ranking.findings.values()), self.collection.recognizer.calibration
        self.job.start(
            lambda progress: _deliver(with_same_eye(findings, calibration, long_job.Job(progress)), progress),
            self._finish,
            self._fail,
        )

    def _finish(self, _: object) -> None:
        self.finished = True
        self.findings_changed.emit()

    def _receive(self, findings: list[Finding]) -> None:
        self.ranking.put(finding for finding in findings if finding.item.index not in self._corrections)
        self.order = self.ranking.order(self.tag, keep=self.current)
        if len(self.ranking.findings) > _FREEZE_ABOVE:
            self._freeze()
        self.findings_changed.emit()

    def _freeze(self) -> None:
        """Or each full garbage collection would walk every finding, and stall the window."""
        if not self._frozen:
            self._frozen = True
            self.destroyed.connect(lambda: QTimer.singleShot(0, _free_frozen))
        gc.collect()
        gc.freeze()

    def _saved(self, collection: Collection, finding: Finding) -> None:
        if collection is self.collection:
            self.ranking.put([finding])
            self.findings_changed.emit()

    def _hold(self, review: Review) -> None:
        self.review = review
        self.review_opened.emit()
        self.review_changed.emit()

    def _follow(self, followed: Review) -> None:
        if self.review:
            self.review = replace(self.review, analysis=followed.analysis)
            self.review_changed.emit()

    def _fail(self, error: IrisDeskError) -> None:
        self.failed.emit(error)
        self.findings_changed.emit()


def _free_frozen() -> None:
    """A closed inspector's pages refer to each other, and frozen they would hold their eyes for good."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _deliver(findings: Iterable[Finding], progress: Progress) -> None:
    """The first goes at once, and the rest in batches, so that the window ranks them a few times a second."""
    batch: list[Finding] = []
    sent = 0.0
    for finding in findings:
        progress.check()
        batch.append(finding)
        if len(batch) == _BATCH_SIZE or time.monotonic() - sent > _BATCH_SECONDS:
            progress.produce(batch)
            batch, sent = [], time.monotonic()
    progress.produce(batch)
