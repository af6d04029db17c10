"""The audit log. It names people by UUID alone, so erasing someone edits no entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from irisdesk.domain.oversight import Action, AuditEntry, AuditFilter, DailyCount
from irisdesk.domain.people import name_key
from irisdesk.gallery.store import Database, stamp


class Line(NamedTuple):
    """An entry as it is stored."""

    uuid: str
    at: str
    user: str
    station: str
    action: str
    person: str | None
    detail: str


def add(db: Database, lines: Iterable[Line]) -> int:
    """How many were new."""
    return db.conn.executemany(
        "INSERT OR IGNORE INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", lines
    ).rowcount


def lines(db: Database) -> Iterator[Line]:
    return (Line(*row[1:]) for row in db.execute("SELECT * FROM audit ORDER BY row"))


def entries(db: Database, filter: AuditFilter, offset: int = 0, limit: int = -1) -> Iterator[AuditEntry]:
    """Newest first."""
    where, values = _where(filter)
    rows = db.execute(
        f"""SELECT at, user, station, action, person, (SELECT id FROM people WHERE uuid = person), detail
        FROM audit WHERE {where} ORDER BY at DESC LIMIT ? OFFSET ?""",
        [*values, limit, offset],
    )
    for at, user, station, action, person, id, detail in rows:
        yield AuditEntry(datetime.fromisoformat(at), user, station, Action(action), person, id, detail)


def daily_counts(db: Database, filter: AuditFilter) -> list[DailyCount]:
    """Newest first."""
    where, values = _where(filter)
    sql = f"SELECT date(at, 'localtime'), user, action, count(*) FROM audit WHERE {where} GROUP BY 1, 2, 3"
    days: dict[tuple[str, str], dict[Action, int]] = defaultdict(dict)
    for day, user, action, count in db.execute(f"{sql} ORDER BY 1 DESC, 2", values):
        days[day, user][Action(action)] = count
    return [DailyCount(date.fromisoformat(day), user, counts) for (day, user), counts in days.items()]


def users(db: Database) -> list[str]:
    return [user for (user,) in db.execute("SELECT DISTINCT user FROM audit ORDER BY user")]


def _where(filter: AuditFilter) -> tuple[str, list[str]]:
    given = {
        "at >= ?": filter.since and _midnight(filter.since),
        "at < ?": filter.until and _midnight(filter.until + timedelta(days=1)),
        "user = ?": filter.user,
        "action = ?": filter.action and filter.action.value,
        "person IN (SELECT uuid FROM people WHERE id_key = ?)": name_key(filter.person_id or ""),
    }
    used = {condition: value for condition, value in given.items() if value}
    return " AND ".join(used) or "1", list(used.values())


def _midnight(day: date) -> str:
    return stamp(datetime.combine(day, time()))
