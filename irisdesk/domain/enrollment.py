"""What is handed in to enroll a person, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.eye import Side
from irisdesk.domain.people import Consent, Person


@dataclass(frozen=True, eq=False)
class Sample:
    analysis: Analysis
    side: Side = Side.UNKNOWN
    camera: str = ""
    flagged: bool = False
    """Kept though poor, which puts it in the review queue."""
    source: str = ""
    """What messages call it, such as its file's name. It is not stored."""


@dataclass(frozen=True, eq=False)
class Enrollment:
    id: str
    consent: Consent
    samples: Sequence[Sample]
    name: str = ""
    exceptions: Mapping[Side, str] = field(default_factory=dict)
    """The reason for each eye that is missing or cannot be captured."""


class EnrollOutcome(StrEnum):
    ENROLLED = "enrolled"
    ALREADY_ENROLLED = "already_enrolled"
    DUPLICATE = "duplicate"
    UNREADABLE = "unreadable"
    REFUSED = "refused"
    UNCONFIRMED = "unconfirmed"
    """Only on enrolling an eye again: it matches nothing on the person's record."""


@dataclass(frozen=True, eq=False)
class EnrollResult:
    id: str
    outcome: EnrollOutcome
    person: Person | None = None
    duplicates: tuple[Match, ...] = ()
    """The best match of each pair of eyes that stopped the enrollment, best first."""
    reason: str | None = None
    """Why it failed, and which images were left out."""

    @property
    def ok(self) -> bool:
        return self.outcome in (EnrollOutcome.ENROLLED, EnrollOutcome.ALREADY_ENROLLED)
