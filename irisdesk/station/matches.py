"""From scores to the people and captures behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.people import Capture, Person
from irisdesk.domain.template import Template
from irisdesk.gallery import captures, people, templates
from irisdesk.gallery.store import Database
from irisdesk.recognition.matching import compare
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.engine import Scan


@dataclass(frozen=True, eq=False)
class Sought:
    """An eye as it is searched for."""

    analysis: Analysis
    mirrored: bool = False

    @property
    def template(self) -> Template:
        assert self.analysis.template, "only readable analyses are searched for"
        return self.analysis.template

    def in_mirror(self, recognizer: Recognizer) -> "Sought":
        assert self.analysis.strip
        strip = self.analysis.strip.mirrored()
        return Sought(replace(self.analysis, strip=strip, template=recognizer.encode(strip)), mirrored=True)


def above(db: Database, sought: Sequence[Sought], scan: Scan, threshold: float) -> list[Match]:
    """The hits that pass and are still in the gallery, best first."""
    hits = [
        (s, hit)
        for s, found in zip(sought, scan.hits, strict=True)
        for hit in found
        if hit.score >= threshold
    ]
    if not hits:
        return []
    stored = captures.at_rows(db, (hit.key for _, hit in hits))
    owners = people.by_uuid(db, (capture.person for capture in stored.values()))
    matches = (
        Match(owners[stored[hit.key].person], stored[hit.key], s.analysis, hit.score, hit.shift, s.mirrored)
        for s, hit in hits
        if hit.key in stored
    )
    return sorted(matches, key=lambda match: -match.score)


def with_people(db: Database, sought: Sequence[Sought], candidates: Sequence[Person]) -> list[Match]:
    """Every comparison with these people's captures, passing or not, best first."""
    matches = (match for each in sought for person in candidates for match in _with_person(db, each, person))
    return sorted(matches, key=lambda match: -match.score)


def templates_of(db: Database, person: Person, model: str) -> dict[Capture, Template]:
    return {
        capture: Template.from_bytes(templates.get(db, model, row) or templates.BLANK, model)
        for row, capture in captures.of_person(db, person.uuid).items()
    }


def _with_person(db: Database, sought: Sought, person: Person) -> Iterator[Match]:
    for capture, stored in templates_of(db, person, sought.template.model).items():
        found = compare(sought.template, stored, wide=True)
        yield Match(person, capture, sought.analysis, found.score, found.shift, sought.mirrored)
