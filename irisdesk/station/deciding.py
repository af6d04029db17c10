"""Identify and verify."""

from collections.abc import Sequence
from dataclasses import replace

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.decision import SUPPORTED, Decision, Match, Outcome
from irisdesk.domain.errors import BadInputError, ForbiddenError
from irisdesk.domain.eye import Light
from irisdesk.domain.oversight import Action
from irisdesk.domain.people import Person
from irisdesk.gallery import captures, people
from irisdesk.gallery.store import Database
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station import matches, support, thresholds
from irisdesk.station.desk import Desk
from irisdesk.station.matches import Sought
from irisdesk.station.people import enrolled_as
from irisdesk.station.reencoding import for_model, require_complete
from irisdesk.station.settings import SiteSettings


def identify(desk: Desk, eyes: Analysis | Sequence[Analysis], frames: int = 1) -> Decision:
    if frames > 1:
        with desk.read() as db:
            if not SiteSettings.load(db).hands_free:
                raise ForbiddenError("Hands-free identification is off. A supervisor can turn it on.")
    recognizer = desk.engine.recognizer
    eyes = _checked(recognizer, eyes)
    sought = [Sought(eye) for eye in eyes if eye.readable]
    decision = _search(desk, recognizer, sought, max(frames, 1)) if sought else _unreadable(eyes)
    with desk.read() as db:
        # One entry for the search, under the best of several candidates.
        hit = decision.person or next(iter(decision.candidates), None)
        outcome = "more_than_one_id" if decision.candidates else decision.outcome.value
        desk.log_soon(db, Action.IDENTIFIED, hit.uuid if hit else None, outcome)
    return decision


def verify(desk: Desk, id: str, eyes: Analysis | Sequence[Analysis]) -> Decision:
    recognizer = desk.engine.recognizer
    require_complete(desk.store, recognizer)
    eyes = _checked(recognizer, eyes)
    sought = [Sought(eye) for eye in eyes if eye.readable]
    with desk.read() as db:
        claimed = enrolled_as(db, id)
        decision = _check(db, recognizer.calibration, sought, claimed) if sought else _unreadable(eyes)
        desk.log_soon(db, Action.VERIFIED, (decision.person or claimed[0]).uuid, decision.outcome.value)
    return decision


def _checked(recognizer: Recognizer, eyes: Analysis | Sequence[Analysis]) -> list[Analysis]:
    eyes = [eyes] if isinstance(eyes, Analysis) else eyes
    if len(eyes) not in (1, 2):
        raise BadInputError("Give one eye, or a person's two eyes.")
    return [for_model(recognizer, eye) if eye.readable else eye for eye in eyes]


def _unreadable(eyes: Sequence[Analysis]) -> Decision:
    return Decision(Outcome.UNREADABLE, reason=eyes[0].quality.reason)


def _search(desk: Desk, recognizer: Recognizer, sought: list[Sought], frames: int) -> Decision:
    calibration, searches = recognizer.calibration, len(sought) * frames
    for wide in (False, True):
        scan = desk.engine.scan(recognizer, [each.template for each in sought], wide)
        threshold = thresholds.search_threshold(calibration, scan.templates, searches)
        with desk.read() as db:
            if found := matches.above(db, sought, scan, threshold):
                return _name(db, calibration, found, threshold)
    with desk.read() as db:
        marginal = support.supported(
            db, recognizer, sought, scan, thresholds.verify_threshold(calibration, searches)
        )
        if found := [match for match in marginal if match.score >= threshold]:
            return _name(db, calibration, found, threshold)
        stored_lights = captures.lights(db)
    score = max((hits[0].score for hits in scan.hits if hits), default=None)
    reason = "Nobody in the gallery matches." if scan.templates else "Nobody is enrolled yet."
    notes = _light_notes(sought[0].analysis, stored_lights)
    return Decision(Outcome.NO_MATCH, score=score, threshold=threshold, reason=reason, notes=notes)


def _name(db: Database, calibration: Calibration, found: list[Match], threshold: float) -> Decision:
    owners = _owners(db, found)
    nobody = Decision(Outcome.NO_MATCH, score=found[0].score, threshold=threshold)
    if len(owners) > 1:
        ids = ", ".join(person.id for person in owners)
        reason = f"This person is on record under more than one ID ({ids}). A supervisor must resolve it."
        return replace(nobody, reason=reason, candidates=owners)
    if owners[0].held:
        return replace(nobody, reason="This eye matches only an enrollment that is held for review.")
    return _match(db, calibration, found[0], threshold)


def _check(db: Database, calibration: Calibration, sought: list[Sought], claimed: list[Person]) -> Decision:
    compared = matches.with_people(db, sought, claimed)
    if not compared:
        return Decision(Outcome.NO_MATCH, reason="No eye of this person is on record.")
    best, threshold = compared[0], thresholds.verify_threshold(calibration, len(compared))
    if best.score < threshold:
        notes = _light_notes(best.probe, {each.capture.light for each in compared})
        reason = "This eye does not match that person's."
        return Decision(Outcome.NO_MATCH, score=best.score, threshold=threshold, reason=reason, notes=notes)
    decision = _match(db, calibration, best, threshold)
    if len(_owners(db, [best])) > 1:
        return replace(decision, notes=(*decision.notes, "This eye is also on record under another ID."))
    return decision


def _owners(db: Database, found: list[Match]) -> tuple[Person, ...]:
    """Everyone who was hit, and everyone else who is known to have one of those eyes on record."""
    twins = people.by_uuid(
        db, (other for each in found for other in captures.others_with_eye(db, each.capture))
    )
    return tuple(({each.person.uuid: each.person for each in found} | twins).values())


def _match(db: Database, calibration: Calibration, best: Match, threshold: float) -> Decision:
    notes = _light_notes(best.probe, {best.capture.light})
    if best.support:
        notes = (SUPPORTED, *notes)
    if len(people.with_id(db, best.person.id)) > 1:
        notes = (*notes, "Someone else has this ID too. A supervisor must resolve it.")
    strength = thresholds.strength(calibration, best.score - best.support, threshold)
    return Decision(Outcome.MATCH, best, best.score, threshold, strength, notes=notes)


def _light_notes(probe: Analysis, stored: set[Light]) -> tuple[str, ...]:
    return tuple(
        f"This picture is in {probe.image.light} light, and at least one on record is in {light} light. "
        "Matching across the two is untested."
        for light in stored - {probe.image.light}
    )
