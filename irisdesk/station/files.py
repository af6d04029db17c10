"""Enroll, identify and verify from image files. One bad file never stops a batch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Decision, Outcome
from irisdesk.domain.enrollment import Enrollment, EnrollOutcome, EnrollResult, Sample
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.geometry import Boundaries
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.people import Consent, name_key
from irisdesk.formats.images import Paths, find_images, read_image
from irisdesk.formats.manifest import BadRow, ManifestRow, read_listing
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import deciding
from irisdesk.station.desk import Desk
from irisdesk.station.enrolling import Enrolling
from irisdesk.station.people import enrolled_as
from irisdesk.station.preparing import Prepared, failure, prepare
from irisdesk.station.settings import SiteSettings

MOST_IMAGES = 200
"""Of one person. They are all in memory at once."""


@dataclass(frozen=True)
class PersonFiles:
    id: str
    name: str = ""
    rows: list[ManifestRow] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A sentence for each row that could not be understood."""

    @property
    def refusal(self) -> str | None:
        names = {name_key(row.name): row.name for row in self.rows if row.name}
        if len(names) > 1:
            return f"The rows give this ID to different names: {', '.join(names.values())}."
        if len(self.rows) > MOST_IMAGES:
            return f"There are {len(self.rows):,} images of this person, and the limit is {MOST_IMAGES}."
        return None if self.rows else "No usable row."


class Files:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def identify(self, path: Path | str) -> Decision:
        """Two eyes in one image are fused."""
        return self._decide(self._desk.engine.recognizer, None, path)

    def verify(self, id: str, path: Path | str) -> Decision:
        self._require_enrolled(id)
        return self._decide(self._desk.engine.recognizer, id, path)

    def decide_all(
        self, paths: Paths, id: str | None = None, job: Job = UNWATCHED
    ) -> Iterator[tuple[Path, Decision]]:
        """Identify each image, or verify each against `id`, in order and on every core."""
        if id is not None:
            self._require_enrolled(id)
        images, decide = find_images(paths), partial(self._decide, self._desk.engine.recognizer, id)
        for done, decision in enumerate(map_ordered(decide, images)):
            yield images[done], decision
            job.step(done + 1, len(images))

    def enroll(
        self, id: str, images: Paths = (), name: str = "", left: Paths = (), right: Paths = ()
    ) -> EnrollResult:
        """The caller affirms that the person has agreed to the site's consent text."""
        given = ((left, Side.LEFT), (right, Side.RIGHT), (images, Side.UNKNOWN))
        rows = [ManifestRow(path, id, side) for paths, side in given for path in find_images(paths)]
        if not rows:
            raise BadInputError("Give at least one image of an eye.")
        [result] = self.enroll_all([PersonFiles(id, name, rows)])
        return result

    def plan(self, source: Path | str, split: str | None = None) -> list[PersonFiles]:
        """The people of a manifest, or of a folder with a folder for each, in order of first appearance."""
        listing = read_listing(source, split)
        names = {row.person: row.name for row in reversed(listing.rows) if row.name}
        planned: dict[object, PersonFiles] = {}
        rows: list[ManifestRow | BadRow] = [*listing.rows, *listing.bad_rows]
        for row in sorted(rows, key=lambda row: row.line):
            # IDs that differ in case may be two people's, so their images are never pooled.
            person = planned.setdefault(row.person or row, PersonFiles(row.person, names.get(row.person, "")))
            if isinstance(row, ManifestRow):
                person.rows.append(row)
            else:
                person.problems.append(row.reason)
        return list(planned.values())

    def enroll_all(self, plan: Sequence[PersonFiles], job: Job = UNWATCHED) -> Iterator[EnrollResult]:
        """Each result comes once it is on disk. Run again, it reports those done as already enrolled."""
        recognizer, enrolling = self._desk.engine.recognizer, Enrolling(self._desk)
        with self._desk.read() as db:
            consent = Consent(SiteSettings.load(db).consent_text)
        rows = (row for person in plan if not person.refusal for row in person.rows)
        read = map_ordered(lambda row: _read_samples(recognizer, row), rows)
        people = ((person, [] if person.refusal else list(islice(read, len(person.rows)))) for person in plan)
        job.step(0, len(plan))
        for done, prepared in enumerate(map_ordered(lambda each: self._prepare(*each, consent), people), 1):
            yield enrolling.save(prepared)
            job.step(done, len(plan))

    def _prepare(
        self, person: PersonFiles, read: list[list[Sample] | str], consent: Consent
    ) -> Prepared | EnrollResult:
        if person.refusal:
            return failure(person.id, EnrollOutcome.REFUSED, person.refusal, person.problems)
        samples = [sample for each in read if isinstance(each, list) for sample in each]
        left_out = person.problems + [each for each in read if isinstance(each, str)]
        return prepare(self._desk, Enrollment(person.id, consent, samples, person.name), left_out)

    def _require_enrolled(self, id: str) -> None:
        with self._desk.read() as db:
            enrolled_as(db, id)

    def _decide(self, recognizer: Recognizer, id: str | None, path: Path | str) -> Decision:
        try:
            image = read_image(Path(path))
        except BadInputError as error:
            return Decision(Outcome.UNREADABLE, reason=str(error))
        eyes = recognizer.analyze_eyes(image)
        return deciding.identify(self._desk, eyes) if id is None else deciding.verify(self._desk, id, eyes)


def _read_samples(recognizer: Recognizer, row: ManifestRow) -> list[Sample] | str:
    """The eyes that a row means, or a sentence that says why there are none."""
    source = f"{row.path} (line {row.line})" if row.line else str(row.path)
    try:
        image = read_image(row.path)
    except BadInputError as error:
        return f"{source} was left out: {error}"
    eyes = recognizer.analyze_eyes(replace(image, light=row.light or image.light))
    if row.boundaries and row.boundaries.nested:
        eyes = _within(recognizer, eyes, row.boundaries)
    if row.eye is Side.UNKNOWN and len(eyes) == 2:
        return [Sample(eye, eye.side, source=f"The {eye.side} eye in {source}") for eye in eyes]
    if row.eye is Side.UNKNOWN:
        return [Sample(eyes[0], eyes[0].side, source=source)]
    meant = [Sample(eye, row.eye, source=source) for eye in eyes if eye.side in (row.eye, Side.UNKNOWN)]
    return meant or f"{source} was left out: It is marked as the {eyes[0].side} eye, not the {row.eye}."


def _within(recognizer: Recognizer, eyes: list[Analysis], given: Boundaries) -> list[Analysis]:
    """Given circles are a correction, used only where the segmenter's own fail or clearly differ."""
    if agreeing := [eye for eye in eyes if _agrees(eye, given)]:
        return agreeing
    corrected = recognizer.reanalyze(eyes[0].image, given)
    return [corrected] if corrected.readable else eyes


def _agrees(analysis: Analysis, given: Boundaries) -> bool:
    if not analysis.readable or not analysis.segmentation:
        return False
    pairs = ((analysis.segmentation.pupil, given.pupil), (analysis.segmentation.iris, given.iris))
    return all(math.hypot(a.x - b.x, a.y - b.y) + abs(a.r - b.r) < 0.15 * given.iris.r for a, b in pairs)
