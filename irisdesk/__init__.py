"""IrisDesk, a desktop iris enrollment station.

The names in `__all__` are the Python API. Each loads on first use, so importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irisdesk.domain.decision import Decision, Outcome
    from irisdesk.domain.enrollment import Enrollment, EnrollOutcome, EnrollResult, Sample
    from irisdesk.domain.errors import IrisDeskError
    from irisdesk.domain.eye import Side
    from irisdesk.domain.job import Job
    from irisdesk.domain.people import Consent
    from irisdesk.formats.images import from_array, read_image
    from irisdesk.recognition.matching import compare
    from irisdesk.recognition.recognizer import Recognizer
    from irisdesk.station.station import Station

__version__ = "0.3.0"
__all__ = [
    "Consent",
    "Decision",
    "EnrollOutcome",
    "EnrollResult",
    "Enrollment",
    "IrisDeskError",
    "Job",
    "Outcome",
    "Recognizer",
    "Sample",
    "Side",
    "Station",
    "compare",
    "from_array",
    "read_image",
]
_HOMES = {
    "domain.decision": ("Decision", "Outcome"),
    "domain.enrollment": ("Enrollment", "EnrollOutcome", "EnrollResult", "Sample"),
    "domain.errors": ("IrisDeskError",),
    "domain.eye": ("Side",),
    "domain.job": ("Job",),
    "domain.people": ("Consent",),
    "formats.images": ("from_array", "read_image"),
    "recognition.matching": ("compare",),
    "recognition.recognizer": ("Recognizer",),
    "station.station": ("Station",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"irisdesk.{module}"), name)
    raise AttributeError(f"module 'irisdesk' has no attribute {name!r}")
