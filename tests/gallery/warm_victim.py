"""Loaded once by the process that forks the victims, so that each starts in milliseconds."""

import filelock  # noqa: F401

from irisdesk.recognition.matching import compare
from tests.gallery import victim  # noqa: F401
from tests.station.tokens import eye

compare(eye(1).template, eye(2).template)
