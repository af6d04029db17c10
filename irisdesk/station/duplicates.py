"""The search that comes before every enrollment: the whole gallery, both sides, and mirrored too."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from irisdesk.domain.decision import Match
from irisdesk.domain.oversight import ReviewKind
from irisdesk.domain.people import Capture, Eye
from irisdesk.gallery import captures, reviews
from irisdesk.gallery.store import Database
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import matches
from irisdesk.station.engine import Engine, scan_newer
from irisdesk.station.matches import Sought
from irisdesk.station.thresholds import DuplicateRule

_EVERY_SAMPLE_UP_TO = 100_000
"""In a gallery of more templates only each eye's best sample is searched, to keep the queue moving."""
_BOTH_WEAK = "Neither eye is a sure match alone, but the two together are."


def probes_of_eye(recognizer: Recognizer, capture_of: Mapping[Sought, Capture]) -> dict[Sought, Capture]:
    """One eye's samples, best first, and the best one's mirror image."""
    best = next(iter(capture_of))
    return {**capture_of, best.in_mirror(recognizer): capture_of[best]}


class DuplicateSearch:
    """The long part runs first and holds no lock. `finish` then looks at whatever was stored meanwhile."""

    def __init__(self, engine: Engine, recognizer: Recognizer, probes: Mapping[Sought, Capture]) -> None:
        engine.catch_up(recognizer)
        best = {capture.uuid for probe, capture in probes.items() if probe.mirrored}
        every_sample = engine.loaded <= _EVERY_SAMPLE_UP_TO
        self._sought = [probe for probe, capture in probes.items() if every_sample or capture.uuid in best]
        self._capture_of = {probe.analysis: capture for probe, capture in probes.items()}
        self._calibration = recognizer.calibration
        self._scan = engine.scan(recognizer, [each.template for each in self._sought], wide=True)

    def finish(self, db: Database) -> list[tuple[Capture, Match]]:
        """Each new capture with a stored one that it matches, best first."""
        scan = scan_newer(db, [each.template for each in self._sought], self._scan)
        rule = DuplicateRule.of(self._calibration, scan.templates, len(self._sought))
        found = matches.above(db, self._sought, scan, min(rule.supporting, rule.alone))
        hits = [(self._capture_of[each.probe], each) for each in found]
        by_people = defaultdict(list)
        for hit in hits:
            by_people[_people(hit)].append(hit)
        passing = (hit for hit in hits if rule.passes(hit[1].score, _other_eye(hit, by_people[_people(hit)])))
        return [(capture, replace(match, weak=match.score < rule.alone)) for capture, match in passing]


def _people(hit: tuple[Capture, Match]) -> tuple[object, ...]:
    capture, match = hit
    return capture.person, match.person.uuid, match.mirrored


def _other_eye(hit: tuple[Capture, Match], same_people: Sequence[tuple[Capture, Match]]) -> float:
    """The best score between the other eye of each of the two people."""
    capture, match = hit
    others = (m.score for c, m in same_people if c.eye != capture.eye and m.capture.eye != match.capture.eye)
    return max(others, default=0.0)


def best_of_each_eye(hits: Sequence[tuple[Capture, Match]]) -> tuple[Match, ...]:
    best: dict[tuple, Match] = {}
    for capture, match in hits:
        best.setdefault((capture.eye, match.person.uuid, match.capture.eye), match)
    return tuple(best.values())


def record_twins(db: Database, hits: Sequence[tuple[Capture, Match]]) -> None:
    """From now on, none of these eyes is identified as just one of its two people."""
    captures.add_twins(db, ((capture.uuid, match.capture.uuid) for capture, match in hits))


def review_items(hits: Sequence[tuple[Capture, Match]], by: str) -> list[reviews.Item]:
    """One for each pair of people, and the same whichever of the two came first."""
    items: dict[str, reviews.Item] = {}
    for hit in sorted(hits, key=lambda hit: (hit[1].weak, _eyes(hit))):
        first, second = _eyes(hit)
        item = reviews.item(ReviewKind.DUPLICATE, by, *first, *second, note=review_note(hit[1]))
        items.setdefault(item.uuid, item)
    return list(items.values())


def _eyes(hit: tuple[Capture, Match]) -> list[tuple[str, Eye]]:
    return sorted((each.person, each.eye) for each in (hit[0], hit[1].capture))


def review_note(best: Match) -> str:
    return _BOTH_WEAK if best.weak else ""


def reason(found: Sequence[Match]) -> str:
    """Why an enrollment was stopped, given its matches, best first."""
    ids = ", ".join(dict.fromkeys(match.person.id for match in found))
    eyes = "these eyes are" if found[0].weak else "this eye is"
    subject = f"Mirrored, {eyes}" if found[0].mirrored else eyes.capitalize()
    return f"{subject} already on record under {ids}. {review_note(found[0])}".rstrip()
