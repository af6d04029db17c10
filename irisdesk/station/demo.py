"""A throwaway gallery of synthetic people, for practice."""

import shutil
import tempfile
from contextlib import ExitStack

from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import Side
from irisdesk.domain.job import UNWATCHED, Job
from irisdesk.domain.people import Consent
from irisdesk.recognition.batch import map_ordered
from irisdesk.recognition.recognizer import Recognizer
from irisdesk.station.station import Station
from irisdesk.synthetic.eye import draw_eye

DEMO_USER, DEMO_PASSWORD = "demo", "practice"
_NAMES = (
    "Amara Okafor",
    "Bruno Silva",
    "Chen Wei",
    "Dalia Haddad",
    "Erik Lindqvist",
    "Fatima Zahra",
    "Goran Petrović",
    "Hana Sato",
)
DEMO_IDENTITIES = {f"DEMO-{n:06}": (2 * n - 1, 2 * n) for n in range(1, len(_NAMES) + 1)}
"""The synthetic identities of each enrolled person's left and right eye. All higher ones are strangers."""


def open_demo(recognizer: Recognizer | None = None, job: Job = UNWATCHED) -> Station:
    """Signed in as a supervisor. Closing it removes the gallery."""
    with ExitStack() as cleanup:
        folder = tempfile.mkdtemp(prefix="irisdesk-demo-")
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        station, _ = Station.create(folder, DEMO_USER, DEMO_PASSWORD, "Demo station", recognizer)
        cleanup.push(station.closing.pop_all())
        consent = Consent(station.change_settings(id_prefix="DEMO-", idle_minutes=0).consent_text)
        eyes = map_ordered(lambda pair: _samples(station.recognizer, pair), DEMO_IDENTITIES.values())
        for done, (id, name, samples) in enumerate(zip(DEMO_IDENTITIES, _NAMES, eyes, strict=True), 1):
            station.enrollment.enroll(Enrollment(id, consent, samples, name))
            job.step(done, len(_NAMES))
        station.closing.push(cleanup.pop_all())
    return station


def _samples(recognizer: Recognizer, identities: tuple[int, int]) -> list[Sample]:
    return [
        Sample(recognizer.analyze(draw_eye(identity).image), side, "Synthetic camera")
        for identity, side in zip(identities, (Side.LEFT, Side.RIGHT), strict=True)
    ]
