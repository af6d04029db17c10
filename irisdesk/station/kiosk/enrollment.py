"""One person's way through enrollment. Each move returns a new session, so it can be made on any thread."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Self

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.enrollment import Enrollment, EnrollResult, Sample
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Consent, Eye, Person
from irisdesk.domain.quality import Level

if TYPE_CHECKING:
    from irisdesk.recognition.recognizer import Recognizer
    from irisdesk.station.station import Station

SIDES = (Side.LEFT, Side.RIGHT)
POOR_ATTEMPTS = 3
"""After this many, a readable capture may be kept and flagged."""
MOST_SAMPLES = 2


class Step(Enum):
    CONSENT = auto()
    DETAILS = auto()
    CAPTURE = auto()
    CONFIRM = auto()
    REVIEW = auto()


class Objection(Enum):
    """Why a picture was not taken. Capture goes on."""

    SAME_EYE_TWICE = auto()
    SAMPLES_DISAGREE = auto()
    WRONG_SIDE = auto()


@dataclass(frozen=True, eq=False)
class EyeProgress:
    samples: tuple[Sample, ...] = ()
    exception: str = ""
    poor_attempts: int = 0
    best_poor: Sample | None = None

    @property
    def settled(self) -> bool:
        return bool(self.samples or self.exception)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A capture that waits for the operator's word."""

    sample: Sample
    may_be_poor: bool
    earlier: bool = False
    """An earlier attempt, which was better than the last."""
    looks_like: Side = Side.UNKNOWN

    @property
    def looks_like_other_eye(self) -> bool:
        """It is only a warning: the corners of an eye can mislead."""
        return self.looks_like not in (Side.UNKNOWN, self.sample.side)

    def accepts(self, analysis: Analysis) -> bool:
        """`analysis` is the capture as it now stands, after any correction of its circles."""
        return analysis.quality.level is Level.GOOD or (analysis.readable and self.may_be_poor)


@dataclass(frozen=True, eq=False)
class EnrollmentSession:
    same_eye: Callable[[Analysis, Analysis], bool]
    consent: Consent | None = None
    id: str = ""
    name: str = ""
    editing_details: bool = True
    eyes: Mapping[Side, EyeProgress] = field(default_factory=lambda: dict.fromkeys(SIDES, EyeProgress()))
    candidates: tuple[Candidate, ...] = ()
    second_sample_of: Side | None = None
    objection: Objection | None = None
    replaces: tuple[Person, Eye] | None = None
    """Set where one eye of an enrolled person is captured anew."""

    def replacing(self, person: Person, eye: Eye, side: Side) -> Self:
        session = replace(self, replaces=(person, eye), eyes={side: EyeProgress()})
        return session.with_details(person.id, person.name)

    @property
    def step(self) -> Step:
        if self.consent is None and self.replaces is None:
            return Step.CONSENT
        if self.editing_details:
            return Step.DETAILS
        if self.candidates:
            return Step.CONFIRM
        return Step.CAPTURE if self._wanted else Step.REVIEW

    @property
    def side(self) -> Side:
        """The eye that is being captured or confirmed."""
        return self.candidates[0].sample.side if self.candidates else next(iter(self._wanted), Side.UNKNOWN)

    @property
    def samples(self) -> list[Sample]:
        return [sample for eye in self.eyes.values() for sample in eye.samples]

    @property
    def enrollment(self) -> Enrollment:
        assert self.consent and self.step is Step.REVIEW
        exceptions = {side: eye.exception for side, eye in self.eyes.items() if eye.exception}
        return Enrollment(self.id, self.consent, self.samples, self.name, exceptions)

    def save(
        self, station: "Station", overrule: Sequence[Match] = (), confirmed: bool = False
    ) -> EnrollResult:
        if self.replaces is None:
            return station.enrollment.enroll(self.enrollment, overrule)
        (person, eye), (side,) = self.replaces, self.eyes
        return station.enrollment.reenroll(person, side, self.samples, overrule, eye, confirmed=confirmed)

    def consented(self, text: str) -> Self:
        return replace(self, consent=Consent(text))

    def with_details(self, id: str, name: str) -> Self:
        return replace(self, id=id, name=name, editing_details=False)

    def back_to_details(self) -> Self:
        return replace(self, editing_details=True)

    def offered(self, eyes: Sequence[Analysis], camera: str, only_chance: bool = False) -> Self:
        """Take in one picture. `only_chance` is for a file, which cannot be attempted again."""
        session = replace(self, objection=Objection.WRONG_SIDE)
        by_side = {self.side if eye.side is Side.UNKNOWN else eye.side: eye for eye in reversed(eyes)}
        for side in self._wanted:
            if side in by_side:
                session = session._considered(Sample(by_side[side], side, camera), only_chance)
        return replace(session, objection=None) if session.candidates else session

    def with_sides_checked(self, recognizer: "Recognizer") -> Self:
        def checked(candidate: Candidate) -> Candidate:
            analysis = candidate.sample.analysis
            if not (analysis.readable and analysis.segmentation):
                return candidate
            surround = recognizer.periocular.describe(analysis.image, analysis.segmentation)
            return replace(candidate, looks_like=surround.side)

        return replace(self, candidates=tuple(map(checked, self.candidates)))

    def accepted(self, analysis: Analysis) -> Self:
        candidate, side = self.candidates[0], self.side
        if not candidate.accepts(analysis):
            raise BadInputError(analysis.quality.reason)
        sample = replace(
            candidate.sample, analysis=analysis, flagged=analysis.quality.level is not Level.GOOD
        )
        session = replace(self, candidates=self.candidates[1:], objection=self._objection_to(sample))
        if session.objection:
            return session
        return replace(session, second_sample_of=None)._with(
            side, EyeProgress((*self.eyes[side].samples, sample))
        )

    def retaken(self, analysis: Analysis) -> Self:
        """A poor capture is remembered, in case no better one comes. A good one was refused for a reason."""
        eye, sample = self.eyes[self.side], replace(self.candidates[0].sample, analysis=analysis)
        if analysis.quality.level is Level.USABLE and not self._better_earlier(sample):
            eye = replace(eye, best_poor=sample)
        return replace(self, candidates=self.candidates[1:])._with(self.side, eye)

    def excepted(self, reason: str) -> Self:
        if not reason.strip():
            raise BadInputError("Say why this eye cannot be captured.")
        if self.eyes[self.side].samples:
            raise BadInputError("This eye has a capture already.")
        session = replace(self, candidates=self.candidates[1:], objection=None)
        return session._with(self.side, EyeProgress(exception=reason.strip()))

    def may_add_sample(self, side: Side) -> bool:
        return 0 < len(self.eyes[side].samples) < MOST_SAMPLES

    def adding_sample(self, side: Side) -> Self:
        return replace(self, second_sample_of=side if self.may_add_sample(side) else None, objection=None)

    def without_second_sample(self) -> Self:
        return replace(self, second_sample_of=None, candidates=(), objection=None)

    def redoing(self, side: Side) -> Self:
        return self.without_second_sample()._with(side, EyeProgress())

    @property
    def may_redo_left(self) -> bool:
        """After the same eye twice, it may be the first capture that was of the wrong one."""
        first_right = self.side is Side.RIGHT and self.second_sample_of is None
        return first_right and Side.LEFT in self.eyes and self.eyes[Side.LEFT].settled

    @property
    def _wanted(self) -> list[Side]:
        return [side for side in self.eyes if side is self.second_sample_of or not self.eyes[side].settled]

    def _with(self, side: Side, eye: EyeProgress) -> Self:
        return replace(self, eyes={**self.eyes, side: eye})

    def _considered(self, sample: Sample, only_chance: bool) -> Self:
        if objection := self._objection_to(sample):
            return replace(self, objection=objection)
        eye, earlier = self.eyes[sample.side], None
        if sample.analysis.quality.level is not Level.GOOD:
            eye = replace(eye, poor_attempts=eye.poor_attempts + 1)
            if eye.poor_attempts >= POOR_ATTEMPTS and not only_chance:
                earlier = self._better_earlier(sample)
        may_be_poor = only_chance or eye.poor_attempts >= POOR_ATTEMPTS
        candidate = Candidate(earlier or sample, may_be_poor, earlier is not None)
        return replace(self, candidates=(*self.candidates, candidate))._with(sample.side, eye)

    def _better_earlier(self, sample: Sample) -> Sample | None:
        """An earlier attempt at another eye was a mistake, and never stands in for this one."""
        best, now = self.eyes[sample.side].best_poor, sample.analysis
        if best is None or not now.readable:
            return best
        better = best.analysis.quality.score > now.quality.score and self.same_eye(best.analysis, now)
        return best if better else None

    def _objection_to(self, sample: Sample) -> Objection | None:
        if not sample.analysis.readable:
            return None
        for side in sorted(self.eyes, key=lambda side: side is sample.side):
            alike = [self.same_eye(sample.analysis, kept.analysis) for kept in self.eyes[side].samples]
            if side is not sample.side and any(alike):
                return Objection.SAME_EYE_TWICE
            if side is sample.side and not all(alike):
                return Objection.SAMPLES_DISAGREE
        return None
