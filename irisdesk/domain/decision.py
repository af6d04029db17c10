"""The answer to "who is this?" and to "is this who they say?"."""

from dataclasses import dataclass
from enum import StrEnum

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.people import Capture, Person

SUPPORTED = "The iris alone fell just short. The lids, lashes and skin round the eye agree too."


class Outcome(StrEnum):
    MATCH = "match"
    NO_MATCH = "no_match"
    UNREADABLE = "unreadable"


class Strength(StrEnum):
    SUFFICIENT = "sufficient"
    STRONG = "strong"
    VERY_STRONG = "very_strong"

    @property
    def words(self) -> str:
        return _WORDS[self]


_WORDS = {
    Strength.SUFFICIENT: "Enough evidence, with little to spare",
    Strength.STRONG: "Strong evidence",
    Strength.VERY_STRONG: "Very strong evidence",
}


@dataclass(frozen=True, eq=False)
class Match:
    """A presented eye and a stored capture that scored above the threshold."""

    person: Person
    capture: Capture
    probe: Analysis
    """As it was searched: where `mirrored`, its strip and template are the mirrored ones."""
    score: float
    shift: int
    mirrored: bool = False
    weak: bool = False
    """In the duplicate search: it falls short alone, and counts because the other eye points the same way."""
    support: float = 0.0
    """The part of the score that the eye's surroundings gave, where the iris alone fell just short."""


@dataclass(frozen=True, eq=False)
class Decision:
    outcome: Outcome
    match: Match | None = None
    """The best evidence. Set exactly when the outcome is a match."""
    score: float | None = None
    """The best score, match or not. None where nothing was compared."""
    threshold: float | None = None
    strength: Strength | None = None
    reason: str | None = None
    """Why nobody was named."""
    notes: tuple[str, ...] = ()
    """What else the operator should know, such as a difference in light."""
    candidates: tuple[Person, ...] = ()
    """Two or more people who all have this eye on record. None of them is named, so it is no match."""

    @property
    def person(self) -> Person | None:
        return self.match.person if self.match else None
