"""Look for damage."""

import os
from dataclasses import dataclass

from irisdesk.domain.errors import DamagedError
from irisdesk.domain.job import Job
from irisdesk.gallery import accounts, settings, templates
from irisdesk.gallery.files import KEY_FILE
from irisdesk.gallery.keys import KeyFile
from irisdesk.gallery.store import Store

RESTORE = "Stop enrolling, keep a copy of the gallery's folder, and restore the latest backup."
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Finding:
    problem: str
    advice: str


_BROKEN = Finding("Part of the database cannot be read.", RESTORE)


def check(store: Store, model: str, job: Job) -> list[Finding]:
    try:
        findings = [*_check_pictures(store, job), *_check_relations(store, model), *_check_slots(store)]
    except DamagedError:
        return [_BROKEN]
    return find_broken_pages(store) + findings + _check_permissions(store)


def find_broken_pages(store: Store) -> list[Finding]:
    """Each page that is read has its signature checked."""
    try:
        with store.read() as db:
            db.execute("PRAGMA shrink_memory")  # so that pages come from the disk, not from the cache
            sound = db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except DamagedError:
        sound = False
    return [] if sound else [_BROKEN]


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
    """Signed pages hold what was written, so a picture that is there to its end needs no decoding."""
    with store.read() as db:
        (end,) = db.execute("SELECT coalesce(max(row), 0) FROM captures").fetchone()
    ids = []
    for start in range(0, end, _ROWS_AT_ONCE):
        job.step(start, end)
        with store.read() as db:
            ids += db.execute(
                """SELECT id FROM captures JOIN people ON people.uuid = person
                LEFT JOIN images ON capture = captures.row
                WHERE captures.row BETWEEN ? AND ? AND substr(png, -8, 4) IS NOT CAST('IEND' AS BLOB)""",
                [start + 1, start + _ROWS_AT_ONCE],
            ).fetchall()
    advice = "Enroll that eye again, or restore a backup."
    return [Finding(f"A picture of {id} is damaged or missing.", advice) for (id,) in dict.fromkeys(ids)]
