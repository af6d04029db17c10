"""Look for damage."""

import os
from dataclasses import dataclass

from irisdesk.domain.errors import DamagedError, NotFoundError
from irisdesk.domain.job import Job
from irisdesk.gallery import accounts, captures, people, settings, templates
from irisdesk.gallery.files import KEY_FILE
from irisdesk.gallery.keys import KeyFile
from irisdesk.gallery.store import Store

RESTORE = "Stop enrolling, keep a copy of the gallery's folder, and restore the latest backup."


@dataclass(frozen=True)
class Finding:
    problem: str
    advice: str


def check(store: Store, model: str, job: Job) -> list[Finding]:
    return find_broken_pages(store) or [
        *_check_slots(store),
        *_check_permissions(store),
        *_check_relations(store, model),
        *_check_pictures(store, job),
    ]


def find_broken_pages(store: Store) -> list[Finding]:
    """Each page that is read has its signature checked."""
    try:
        with store.read() as db:
            sound = db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except DamagedError:
        sound = False
    return [] if sound else [Finding("Part of the database cannot be read.", RESTORE)]


def _check_slots(store: Store) -> list[Finding]:
    with store.read() as db:
        holders, recovery = accounts.holders(db), settings.get(db, "recovery_slot")
    slots = {slot.public for slot in KeyFile.read(store.folder).slots}
    findings = [
        Finding(f"The account “{holder.account.name}” has lost its key slot.", "Reset its password.")
        for holder in holders
        if holder.public not in slots
    ]
    if recovery not in slots:
        findings.append(Finding("The recovery key has lost its key slot.", "Make a new recovery key."))
    return findings


def _check_permissions(store: Store) -> list[Finding]:
    return [
        Finding(f"Other users of this computer can get at {path.name}.", "Make it private with chmod 600.")
        for path in (store.folder / KEY_FILE, store.path)
        if os.name == "posix" and path.stat().st_mode & 0o077
    ]


def _check_relations(store: Store, model: str) -> list[Finding]:
    with store.read() as db:
        orphans = len(db.execute("PRAGMA foreign_key_check").fetchall())
        lost = templates.count_lost(db, model)
    problems = {"Records that belong to nobody": orphans, "Captures that have lost their template": lost}
    return [Finding(f"{problem}: {count}.", RESTORE) for problem, count in problems.items() if count]


def _check_pictures(store: Store, job: Job) -> list[Finding]:
    with store.read() as db:
        everyone = people.all_uuids(db)
    findings = []
    for done, uuid in enumerate(everyone, 1):
        with store.read() as db:
            for capture in captures.of_person(db, uuid).values():
                try:
                    captures.picture(db, capture).unpack(capture)
                except (DamagedError, NotFoundError):
                    problem = f"A picture of {people.get(db, uuid).person.id} is damaged or missing."
                    findings.append(Finding(problem, "Enroll that eye again, or restore a backup."))
        job.step(done, len(everyone))
    return findings
