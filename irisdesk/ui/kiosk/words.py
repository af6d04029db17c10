"""Phrases that several screens share."""

from irisdesk.domain.eye import Side
from irisdesk.domain.people import Person
from irisdesk.ui.text import tr

SIDE_HINTS = {
    Side.LEFT: tr("The person's own left: on your right as you face them."),
    Side.RIGHT: tr("The person's own right: on your left as you face them."),
}


def eye_name(side: Side) -> str:
    return {Side.LEFT: tr("Left eye"), Side.RIGHT: tr("Right eye"), Side.UNKNOWN: tr("Eye")}[side]


def person_name(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.name else person.id
