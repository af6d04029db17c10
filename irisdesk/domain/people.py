"""The people in a gallery, and what is kept of each."""

import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from irisdesk.domain.eye import Light, Side


def now() -> datetime:
    return datetime.now(UTC)


def name_key(text: str) -> str:
    """IDs and account names that differ only in letter case or Unicode form are the same."""
    return unicodedata.normalize("NFC", text.strip()).casefold()


@dataclass(frozen=True)
class Person:
    uuid: str
    id: str
    """The ID that the user gave."""
    name: str
    enrolled_at: datetime
    held: bool = False
    """Held for review: stored, but neither listed nor identified."""


@dataclass(frozen=True)
class Consent:
    text: str
    at: datetime = field(default_factory=now)


class Eye(StrEnum):
    """Which of a person's eyes. Eyes of unknown side are told apart as the first and the second."""

    LEFT = "left"
    RIGHT = "right"
    FIRST = "first"
    SECOND = "second"

    @property
    def side(self) -> Side:
        return Side(self.value) if self in (Eye.LEFT, Eye.RIGHT) else Side.UNKNOWN


@dataclass(frozen=True)
class Capture:
    """What is known of one stored picture of an eye. The picture itself is loaded on request."""

    uuid: str
    person: str
    """The person's UUID."""
    eye: Eye
    light: Light
    quality: float
    taken_at: datetime
    station: str = ""
    camera: str = ""
    flagged: bool = False

    @property
    def side(self) -> Side:
        return self.eye.side


@dataclass(frozen=True)
class PersonDetail:
    person: Person
    consent: Consent
    captures: tuple[Capture, ...]
    exceptions: dict[Side, str]
    """Why an eye has no capture."""
