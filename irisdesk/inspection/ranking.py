"""A collection's findings so far: ranked, filtered and counted."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from enum import StrEnum
from typing import NamedTuple

from irisdesk.domain.quality import Level, Problem
from irisdesk.inspection.findings import Finding


class Group(StrEnum):
    ALL = ""
    VERDICT = "Verdict"
    REASON = "Reason"
    MEASURE = "Measure out of range"
    MARK = "Review"


class Tag(NamedTuple):
    """Something to filter by."""

    group: Group
    label: str


EVERYTHING = Tag(Group.ALL, "All images")
_NOT_OPENED, _MISSES, _HOUGH = "Cannot be opened", "Misses its own eye", "Hough disagrees"
_STANDS_ALONE = "Misses its look-alikes"
_LEVELS = {Level.GOOD: "Good", Level.USABLE: "Usable", Level.UNREADABLE: "Unreadable"}


def problem_name(problem: Problem) -> str:
    return problem.replace("_", " ").capitalize()


def reasons(finding: Finding) -> list[str]:
    """What is wrong, in a word or two each, the worst first."""
    if not finding.opened:
        return [_NOT_OPENED]
    return [
        *(
            [_MISSES if finding.item.iris_id else _STANDS_ALONE]
            if finding.same_eye and finding.same_eye.fails
            else []
        ),
        *([problem_name(finding.problem)] if finding.problem else []),
        *([_HOUGH] if finding.hough_disagrees else []),
    ]


def headline(finding: Finding) -> str:
    return next(iter(reasons(finding)), _LEVELS[finding.level])


def tags(finding: Finding) -> list[Tag]:
    return [
        EVERYTHING,
        Tag(Group.VERDICT, _LEVELS[finding.level]),
        *(Tag(Group.REASON, reason) for reason in reasons(finding)),
        *(Tag(Group.MEASURE, measure.label) for measure in finding.failing),
        Tag(Group.MARK, finding.mark.capitalize() if finding.mark else "Not marked"),
    ]


class Ranking:
    def __init__(self) -> None:
        self.findings: dict[int, Finding] = {}
        """By the item's index."""
        self._ranks: dict[int, tuple[float, float, int]] = {}
        self._tagged: dict[Tag, set[int]] = defaultdict(set)
        self._eyes: dict[Hashable, set[int]] = defaultdict(set)

    def put(self, findings: Iterable[Finding]) -> None:
        """Add findings, or replace those of the same items."""
        for finding in findings:
            index = finding.item.index
            for tag in tags(self.findings[index]) if index in self.findings else ():
                self._tagged[tag].discard(index)
            self.findings[index], self._ranks[index] = finding, finding.rank
            for tag in tags(finding):
                self._tagged[tag].add(index)
            if finding.item.iris_id:
                self._eyes[finding.item.iris_id].add(index)

    def order(self, tag: Tag = EVERYTHING, keep: int | None = None) -> list[int]:
        """The indices of the items with a tag, most suspicious first. `keep` is listed with it or without."""
        return sorted(self._tagged[tag] | (set() if keep is None else {keep}), key=self._ranks.__getitem__)

    def counts(self) -> list[tuple[Tag, int]]:
        """By group, and within a group the commonest first."""
        counts = Counter({tag: len(indices) for tag, indices in self._tagged.items()})
        return sorted((+counts).most_common(), key=lambda count: list(Group).index(count[0].group))

    def peers(self, index: int) -> list[Finding]:
        """The other readable images of an item's eye, or its look-alikes."""
        finding = self.findings[index]
        others = finding.look_alikes or sorted(self._eyes.get(finding.item.iris_id, set()) - {index})
        return [self.findings[other] for other in others if self.findings[other].template]
