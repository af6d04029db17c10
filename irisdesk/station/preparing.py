"""Everything about an enrollment that needs no lock, so that a batch can do it on every core."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from irisdesk.domain.enrollment import Enrollment, EnrollOutcome, EnrollResult, Sample
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import ReviewKind
from irisdesk.domain.people import Capture, Consent, Eye, Person, now
from irisdesk.gallery import reviews
from irisdesk.gallery.captures import NewCapture
from irisdesk.gallery.people import Details
from irisdesk.gallery.pictures import Picture
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import thresholds
from irisdesk.station.desk import Desk
from irisdesk.station.duplicates import probes_of_eye
from irisdesk.station.grouping import Grouping, group_into_eyes
from irisdesk.station.matches import Sought
from irisdesk.station.reencoding import for_model
from irisdesk.station.settings import SiteSettings
from irisdesk.station.validation import clean_id, clean_line, clean_name, clean_text, printable


@dataclass(frozen=True, eq=False)
class NewEyes:
    recognizer: Recognizer
    captures: list[NewCapture]
    probes: dict[Sought, Capture]
    reviews: list[reviews.Item]


@dataclass(frozen=True, eq=False)
class Prepared:
    details: Details
    eyes: NewEyes
    left_out: list[str]


def prepare(desk: Desk, enrollment: Enrollment, left_out: Sequence[str] = ()) -> Prepared | EnrollResult:
    """A result where it is already clear that the enrollment fails."""
    recognizer = desk.engine.recognizer
    grouping = group(recognizer, enrollment.samples)
    left_out = [*left_out, *grouping.left_out]
    try:
        person = Person(desk.store.new_uuid(), clean_id(enrollment.id), clean_name(enrollment.name), now())
        consent = Consent(
            clean_text(enrollment.consent.text, "consent", required=True), enrollment.consent.at
        )
        exceptions = _exception_items(desk, person, enrollment.exceptions, grouping)
    except BadInputError as error:
        return failure(enrollment.id, EnrollOutcome.REFUSED, str(error), left_out)
    if grouping.refusal:
        return failure(person.id, EnrollOutcome.REFUSED, grouping.refusal, left_out)
    if not grouping.eyes and len(exceptions) < 2:
        return failure(person.id, EnrollOutcome.UNREADABLE, "No eye could be read.", left_out)
    eyes = new_eyes(desk, recognizer, person, grouping.eyes)
    return Prepared(Details.new(person, consent), replace(eyes, reviews=eyes.reviews + exceptions), left_out)


def failure(id: str, outcome: EnrollOutcome, reason: str, left_out: Sequence[str] = ()) -> EnrollResult:
    return EnrollResult(id, outcome, reason=" ".join([reason, *left_out]))


def group(recognizer: Recognizer, samples: Sequence[Sample]) -> Grouping:
    current = [
        replace(
            s,
            analysis=for_model(recognizer, s.analysis) if s.analysis.readable else s.analysis,
            side=Side(s.side),  # a script may write "left"
        )
        for s in samples
    ]
    return group_into_eyes(current, thresholds.same_eye_threshold(recognizer.calibration))


def new_eyes(desk: Desk, recognizer: Recognizer, person: Person, eyes: Mapping[Eye, list[Sample]]) -> NewEyes:
    with desk.read() as db:
        station = SiteSettings.load(db).station_name
    new = NewEyes(recognizer, [], {}, [])
    for eye, samples in eyes.items():
        sought = {}
        for sample in samples:
            analysis = sample.analysis
            assert analysis.segmentation and analysis.template
            capture = Capture(
                uuid=desk.store.new_uuid(),
                person=person.uuid,
                eye=eye,
                light=analysis.image.light,
                quality=float(analysis.quality.score),
                taken_at=now(),
                station=station,
                camera=printable(sample.camera),
                flagged=sample.flagged,
            )
            picture = Picture.pack(analysis.image, analysis.segmentation)
            new.captures.append(NewCapture(capture, picture, analysis.template.to_bytes()))
            sought[Sought(analysis)] = capture
            if sample.flagged:
                note = analysis.quality.reason or ""
                item = reviews.item(
                    ReviewKind.FLAGGED, desk.user, person.uuid, eye, note=note, about=capture.uuid
                )
                new.reviews.append(item)
        new.probes.update(probes_of_eye(recognizer, sought))
    return new


def _exception_items(
    desk: Desk, person: Person, exceptions: Mapping[Side, str], grouping: Grouping
) -> list[reviews.Item]:
    items = []
    for side, reason in zip(map(Side, exceptions), exceptions.values(), strict=True):
        if side is Side.UNKNOWN or Eye(side.value) in grouping.eyes:
            raise BadInputError("An exception is for a left or a right eye that has no capture.")
        note = clean_line(reason, "reason for the exception", 1000, required=True)
        items.append(
            reviews.item(ReviewKind.EXCEPTION, desk.user, person.uuid, Eye(side.value), note=note, about=side)
        )
    return items
