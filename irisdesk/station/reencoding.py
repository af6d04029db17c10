"""Make templates again, from the stored images and confirmed geometry."""

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.errors import DamagedError, NotFoundError, NotReadyError
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.oversight import ReviewKind
from irisdesk.domain.people import Capture
from irisdesk.gallery import captures, reviews, templates
from irisdesk.gallery.pictures import Picture
from irisdesk.gallery.store import Database, Store
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.recognizer import Recognizer

_BATCH = 64
_WORTH_WAITING_FOR = 200


def analyze_stored(recognizer: Recognizer, capture: Capture, picture: Picture) -> Analysis:
    image, segmentation = picture.unpack(capture)
    return recognizer.reanalyze(image, segmentation.boundaries, segmentation.mask)


def for_model(recognizer: Recognizer, analysis: Analysis) -> Analysis:
    """The same capture under the present model, which may have changed since it was taken."""
    if not analysis.template or not analysis.segmentation or analysis.template.model == recognizer.model_id:
        return analysis
    return recognizer.reanalyze(analysis.image, analysis.segmentation.boundaries, analysis.segmentation.mask)


def encode_stored(recognizer: Recognizer, capture: Capture, picture: Picture) -> tuple[bytes, str | None]:
    """The template, and what a supervisor should be told.

    A capture was readable when it was confirmed, so it stays in the search whatever a new model says of it.
    """
    try:
        analysis = analyze_stored(recognizer, capture, picture)
    except DamagedError as error:
        return templates.BLANK, str(error)
    template = analysis.template.to_bytes() if analysis.template else templates.BLANK
    return template, None if analysis.readable else analysis.quality.reason


def unreadable_item(model: str, capture: Capture, reason: str) -> reviews.Item:
    about = f"{capture.eye} {model}"
    return reviews.item(ReviewKind.UNREADABLE, "", capture.person, capture.eye, note=reason, about=about)


def require_complete(store: Store, recognizer: Recognizer) -> None:
    """Before a search: nobody may be missing from it for want of a template."""
    with store.read() as db:
        missing = len(templates.missing(db, recognizer.model_id, _WORTH_WAITING_FOR + 1))
    if missing > _WORTH_WAITING_FOR:
        raise NotReadyError(
            "The model has changed, and searching waits until the stored eyes are encoded again. "
            "The window does that by itself; a script calls station.models.reencode()."
        )
    if missing:
        reencode(store, recognizer)


def reencode(store: Store, recognizer: Recognizer, job: Job = UNWATCHED) -> None:
    """In small transactions, so that it can be stopped, killed or run twice at once."""
    model = recognizer.model_id

    def encode(capture: Capture) -> tuple[bytes, str | None]:
        try:
            with store.read() as db:
                picture = captures.picture(db, capture)
        except NotFoundError as error:
            return templates.BLANK, str(error)
        return encode_stored(recognizer, capture, picture)

    with store.read() as db:
        total, done = templates.count_missing(db, model), 0
    while True:
        with store.read() as db:
            after = templates.last_row(db, model)
            batch = captures.at_rows(db, templates.missing(db, model, _BATCH))
        if not batch:
            return
        job.step(done, max(total, done + len(batch)))
        made = dict(zip(batch, map_ordered(encode, batch.values()), strict=True))
        with store.write() as db:
            if templates.last_row(db, model) == after:  # or another process has done the same batch
                _store(db, model, made)
        done += len(batch)
        job.step(done, max(total, done))


def _store(db: Database, model: str, made: dict[int, tuple[bytes, str | None]]) -> None:
    remaining = captures.at_rows(db, made)
    templates.append(db, model, [(row, made[row][0]) for row in remaining])
    reasons = ((capture, made[row][1]) for row, capture in remaining.items())
    reviews.merge(db, (unreadable_item(model, capture, reason) for capture, reason in reasons if reason))
