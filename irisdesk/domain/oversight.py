"""Accounts, the review queue and the audit log."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from irisdesk.domain.people import Eye, Person


class Role(StrEnum):
    OPERATOR = "operator"
    SUPERVISOR = "supervisor"


@dataclass(frozen=True)
class Account:
    name: str
    role: Role


class ReviewKind(StrEnum):
    FLAGGED = "flagged"
    """A poor capture that the operator kept."""
    EXCEPTION = "exception"
    """An eye that is missing or could not be captured."""
    HELD = "held"
    """An enrollment that the duplicate search stopped. `person` is not enrolled yet."""
    DUPLICATE = "duplicate"
    """One eye under two enrolled people."""
    ID_CLASH = "id_clash"
    """Two people under one ID, after an import."""
    UNREADABLE = "unreadable"
    """A stored capture that the present model cannot read."""


@dataclass(frozen=True)
class Review:
    """An item that awaits a supervisor."""

    uuid: str
    kind: ReviewKind
    person: Person
    eye: Eye | None
    other: Person | None
    other_eye: Eye | None
    note: str
    raised_at: datetime
    raised_by: str


class Action(StrEnum):
    CREATED = "created"
    SIGNED_IN = "signed_in"
    ENROLLED = "enrolled"
    DUPLICATE_STOPPED = "duplicate_stopped"
    SAME_PERSON = "same_person"
    HELD = "held"
    OVERRULED = "overruled"
    IDENTIFIED = "identified"
    VERIFIED = "verified"
    EDITED = "edited"
    REENROLLED = "reenrolled"
    ERASED = "erased"
    REVIEWED = "reviewed"
    EXPORTED = "exported"
    IMPORTED = "imported"
    BACKED_UP = "backed_up"
    RESTORED = "restored"
    ACCOUNT_ADDED = "account_added"
    ACCOUNT_REMOVED = "account_removed"
    ROLE_CHANGED = "role_changed"
    PASSWORD_CHANGED = "password_changed"
    RECOVERED = "recovered"
    RECOVERY_KEY_CHANGED = "recovery_key_changed"
    SETTINGS_CHANGED = "settings_changed"
    MODEL_CHANGED = "model_changed"


@dataclass(frozen=True)
class AuditEntry:
    at: datetime
    user: str
    station: str
    action: Action
    person: str | None
    """A UUID. The log itself holds no ID or name."""
    person_id: str | None
    """The ID that the UUID has now: None once the person is erased."""
    detail: str


@dataclass(frozen=True)
class AuditFilter:
    """Days are local, and both ends are included."""

    since: date | None = None
    until: date | None = None
    user: str | None = None
    action: Action | None = None
    person_id: str | None = None


@dataclass(frozen=True)
class DailyCount:
    day: date
    user: str
    counts: dict[Action, int]
