"""Enroll a person: whole or not at all, and never past an unseen duplicate."""

from collections.abc import Sequence
from dataclasses import replace

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import Match
from irisdesk.domain.enrollment import Enrollment, EnrollOutcome, EnrollResult, Sample
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import Side
from irisdesk.domain.oversight import Action, ReviewKind, Role
from irisdesk.domain.people import Capture, Eye, Person
from irisdesk.gallery import captures, erasure, people, reviews, settings
from irisdesk.gallery.store import Database
from irisdesk.recognition.matching import compare
from irisdesk.station import duplicates, matches, preparing, thresholds
from irisdesk.station.desk import Desk
from irisdesk.station.duplicates import DuplicateSearch
from irisdesk.station.preparing import NewEyes, Prepared, failure
from irisdesk.station.reencoding import for_model, require_complete
from irisdesk.station.settings import SiteSettings
from irisdesk.station.validation import clean_id

Hits = list[tuple[Capture, Match]]
_ABOUT_ONE_EYE = (ReviewKind.FLAGGED, ReviewKind.EXCEPTION, ReviewKind.UNREADABLE)


class Enrolling:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def check_id(self, text: str) -> str:
        """The ID as it would be stored. It is checked again on saving."""
        id = clean_id(text)
        with self._desk.read() as db:
            if holders := people.with_id(db, id):
                raise BadInputError(_in_use(holders))
        return id

    def generate_id(self) -> str:
        """Each is given out once, whether or not it gets used."""
        with self._desk.write() as db:
            prefix, number = SiteSettings.load(db).id_prefix, settings.get(db, "last_id", 0) + 1
            while people.with_id(db, f"{prefix}{number:06}"):
                number += 1
            settings.put(db, last_id=number)
        return f"{prefix}{number:06}"

    def same_eye(self, first: Analysis, second: Analysis) -> bool:
        """True for one eye shown twice, and false for samples of one eye that disagree."""
        recognizer = self._desk.engine.recognizer
        one, other = (for_model(recognizer, each).template for each in (first, second))
        threshold = thresholds.same_eye_threshold(recognizer.calibration)
        return bool(one and other and compare(one, other).score >= threshold)

    def enroll(self, enrollment: Enrollment, overrule: Sequence[Match] = ()) -> EnrollResult:
        """A supervisor may `overrule` the duplicates of an earlier try. Any other hit still stops it."""
        return self.save(preparing.prepare(self._desk, enrollment), overrule)

    def save(self, prepared: Prepared | EnrollResult, overrule: Sequence[Match] = ()) -> EnrollResult:
        if isinstance(prepared, EnrollResult):
            return prepared
        person, role = prepared.details.person, Role.SUPERVISOR if overrule else Role.OPERATOR
        require_complete(self._desk.store, prepared.eyes.recognizer)
        with self._desk.read(role) as db:
            if taken := _result_if_taken(db, prepared):
                return taken
        search = self._search(prepared.eyes)
        with self._desk.write(role) as db:
            if taken := _result_if_taken(db, prepared):
                return taken
            hits = search.finish(db)
            if stopped := self._stop(db, person, hits, overrule, prepared.left_out):
                return stopped
            people.save(db, [prepared.details])
            self._add_eyes(db, person, prepared.eyes, hits, Action.ENROLLED)
        return EnrollResult(
            person.id, EnrollOutcome.ENROLLED, person, reason=" ".join(prepared.left_out) or None
        )

    def same_person(self, match: Match) -> None:
        """The operator agrees with a hit. Nothing is stored but the fact."""
        with self._desk.read() as db:
            self._desk.log_soon(db, Action.SAME_PERSON, match.person.uuid)

    def hold(self, enrollment: Enrollment) -> Person:
        """Keep a stopped enrollment's captures for a supervisor to decide on."""
        prepared = preparing.prepare(self._desk, enrollment)
        if isinstance(prepared, EnrollResult):
            raise BadInputError(prepared.reason)
        person, search = replace(prepared.details.person, held=True), self._search(prepared.eyes)
        with self._desk.write() as db:
            if holders := people.with_id(db, person.id):
                raise BadInputError(_in_use(holders))
            hits = search.finish(db)
            people.save(db, [replace(prepared.details, person=person)])
            captures.add(db, prepared.eyes.recognizer.model_id, prepared.eyes.captures)
            duplicates.record_twins(db, hits)
            reviews.merge(db, [*prepared.eyes.reviews, *self._held_items(person, hits)])
            self._desk.log(db, Action.HELD, person.uuid)
        return person

    def reenroll(
        self,
        person: Person,
        side: Side,
        samples: Sequence[Sample],
        overrule: Sequence[Match] = (),
        replaces: Eye | None = None,
        *,
        confirmed: bool = False,
    ) -> EnrollResult:
        """Replace an eye's captures, or add an eye. One of unknown side goes if it matches, or is named.

        An eye that matches nothing on the person's record replaces nothing until it is `confirmed` as theirs:
        the record may have been poor, or someone else may stand at the camera.
        """
        self._desk.require(Role.SUPERVISOR)
        recognizer = self._desk.engine.recognizer
        eye = replaces if side is Side.UNKNOWN else Eye(side.value)
        if eye is None:
            raise BadInputError("Say which eye is being enrolled again.")
        grouping = preparing.group(recognizer, [replace(sample, side=side) for sample in samples])
        if grouping.refusal or len(grouping.eyes) > 1:
            return failure(person.id, EnrollOutcome.REFUSED, "The images do not all show one eye.")
        if not grouping.eyes:
            return failure(person.id, EnrollOutcome.UNREADABLE, "No eye could be read.", grouping.left_out)
        eyes = preparing.new_eyes(self._desk, recognizer, person, {eye: next(iter(grouping.eyes.values()))})
        search = self._search(eyes)
        with self._desk.write(Role.SUPERVISOR) as db:
            person = people.get(db, person.uuid).person
            hits = [hit for hit in search.finish(db) if hit[1].person.uuid != person.uuid]
            matched = {stored for _, stored in _matching_eyes(db, eyes, [person])}
            going = {eye, replaces} | (matched & {Eye.FIRST, Eye.SECOND})
            stored = list(captures.of_person(db, person.uuid).values())
            if matched - going:
                return failure(person.id, EnrollOutcome.REFUSED, "This is the person's other eye.")
            if len({capture.eye for capture in stored} - going) > 1:
                reason = "This eye matches neither of the two on record. Say which of them it replaces."
                return failure(person.id, EnrollOutcome.REFUSED, reason)
            if stopped := self._stop(db, person, hits, overrule, grouping.left_out):
                return stopped
            replaced = [capture for capture in stored if capture.eye in going]
            if replaced and not matched and not confirmed:
                reason = f"This eye does not match the one on record. Confirm that it is {person.id}'s."
                return failure(person.id, EnrollOutcome.UNCONFIRMED, reason, grouping.left_out)
            for capture in replaced:
                erasure.erase_capture(db, capture.uuid)
            settled = (
                i for i in reviews.of_person(db, person.uuid) if i.eye in going and i.kind in _ABOUT_ONE_EYE
            )
            reviews.merge(db, [item.decided(self._desk.user) for item in settled if not item.decided_at])
            self._add_eyes(db, person, eyes, hits, Action.REENROLLED)
        erasure.scrub_if_possible(self._desk.store)
        return EnrollResult(
            person.id, EnrollOutcome.ENROLLED, person, reason=" ".join(grouping.left_out) or None
        )

    def _search(self, eyes: NewEyes) -> DuplicateSearch:
        return DuplicateSearch(self._desk.engine, eyes.recognizer, eyes.probes)

    def _stop(
        self, db: Database, person: Person, hits: Hits, overrule: Sequence[Match], left_out: Sequence[str]
    ) -> EnrollResult | None:
        if {match.person.uuid for _, match in hits} <= {match.person.uuid for match in overrule}:
            return None
        found = duplicates.best_of_each_eye(hits)
        self._desk.log_soon(db, Action.DUPLICATE_STOPPED, found[0].person.uuid)
        reason = duplicates.reason(found)
        return replace(failure(person.id, EnrollOutcome.DUPLICATE, reason, left_out), duplicates=found)

    def _add_eyes(self, db: Database, person: Person, eyes: NewEyes, overruled: Hits, action: Action) -> None:
        captures.add(db, eyes.recognizer.model_id, eyes.captures)
        duplicates.record_twins(db, overruled)
        decided = [
            item.decided(self._desk.user) for item in duplicates.review_items(overruled, self._desk.user)
        ]
        reviews.merge(db, eyes.reviews + decided)
        if overruled:
            self._desk.log(db, Action.OVERRULED, person.uuid)
        self._desk.log(db, action, person.uuid)

    def _held_items(self, person: Person, hits: Hits) -> list[reviews.Item]:
        """The best hit is what the supervisor rules on. Hits on further people get items of their own."""
        if not hits:
            return [reviews.item(ReviewKind.HELD, self._desk.user, person.uuid)]
        capture, best = hits[0]
        further = [hit for hit in hits if hit[1].person.uuid != best.person.uuid]
        pair = person.uuid, capture.eye, best.person.uuid, best.capture.eye
        held = reviews.item(ReviewKind.HELD, self._desk.user, *pair, note=duplicates.review_note(best))
        return [held, *duplicates.review_items(further, self._desk.user)]


def _in_use(holders: Sequence[Person]) -> str:
    held = all(person.held for person in holders)
    return f"The ID {holders[0].id} is in use{' by an enrollment that is held for review' if held else ''}."


def _matching_eyes(db: Database, eyes: NewEyes, candidates: Sequence[Person]) -> set[tuple[Eye, Eye]]:
    """Each new eye with the stored eye that it matches, in a one-to-one check."""
    eye_of = {sought.analysis: capture.eye for sought, capture in eyes.probes.items()}
    compared = matches.with_people(db, [sought for sought in eyes.probes if not sought.mirrored], candidates)
    threshold = thresholds.verify_threshold(eyes.recognizer.calibration, len(compared))
    return {(eye_of[each.probe], each.capture.eye) for each in compared if each.score >= threshold}


def _result_if_taken(db: Database, prepared: Prepared) -> EnrollResult | None:
    """An ID in use is never overwritten. Giving the same person again is a success, so a batch can rerun."""
    id = prepared.details.person.id
    holders = people.with_id(db, id)
    if not holders:
        return None
    new = {each.capture.eye for each in prepared.eyes.captures}
    for holder in (holder for holder in holders if not holder.held):
        pairs = _matching_eyes(db, prepared.eyes, [holder])
        stored = {capture.eye for capture in captures.of_person(db, holder.uuid).values()}
        unmatched = new - {eye for eye, _ in pairs}
        # An eye that matches nothing may be one that was never enrolled, but not if its place is taken.
        if pairs and not (unmatched and (len(stored) > 1 or unmatched & stored & {Eye.LEFT, Eye.RIGHT})):
            notes = ["One eye is not on record, and was not added."] * len(unmatched) + prepared.left_out
            return EnrollResult(id, EnrollOutcome.ALREADY_ENROLLED, holder, reason=" ".join(notes) or None)
    differ = "" if all(holder.held for holder in holders) else " These eyes do not match that person's."
    return failure(id, EnrollOutcome.REFUSED, _in_use(holders) + differ, prepared.left_out)
