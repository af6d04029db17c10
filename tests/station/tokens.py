"""Token eyes: a stand-in for the networks, so that the rules can be tried on thousands of people in seconds.

A token picture holds an identity number, and its template is random bits seeded by that number and the model.
"""

import bisect
import zlib
from dataclasses import replace

import numpy as np

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.enrollment import Enrollment, Sample
from irisdesk.domain.eye import STRIP_HEIGHT, STRIP_WIDTH, EyeImage, Light, Patch, Segmentation, Side, Strip
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.people import Consent
from irisdesk.domain.quality import Level, Problem, Quality
from irisdesk.domain.template import COLUMNS, Template
from irisdesk.gallery.keys import KeyFile
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.matching import compare
from irisdesk.recognition.periocular import Surround
from irisdesk.station.station import Station

USER, PASSWORD = "sam", "correct horse"
SIZE = 32
SEGMENTATION = Segmentation(
    Boundaries(Ellipse.circle(16, 16, 4), Ellipse.circle(16, 16, 12)),
    Patch(np.full((SIZE, SIZE), 255, np.uint8)),
    Patch(np.zeros((SIZE, SIZE), np.uint8)),
)
STRIP = Strip(np.zeros((STRIP_HEIGHT, STRIP_WIDTH), np.uint8), np.ones((STRIP_HEIGHT, STRIP_WIDTH), bool))


class TokenPeriocular:
    def describe(self, image, segmentation):
        skin = image.pixels[1:].ravel() - 127.5
        return Surround(skin / np.linalg.norm(skin), Side.UNKNOWN)


class TokenRecognizer:
    calibration = Calibration(anchor_score=0.1, anchor_rate=1e-4, decade=0.02)
    periocular = TokenPeriocular()

    def __init__(self, model_id="tokens"):
        self.model_id = model_id

    def analyze_eyes(self, image):
        identity = int.from_bytes(image.pixels[0, :4].tobytes())
        if not identity:
            return [Analysis(image, Quality(Level.UNREADABLE, 0, Problem.NO_EYE))]
        quality = Quality(Level.GOOD, float(image.pixels[0, 4]))
        return [Analysis(image, quality, SEGMENTATION, STRIP, self._template(identity), image.side)]

    def reanalyze(self, image, boundaries, mask=None):
        return self.analyze_eyes(image)[0]

    def encode(self, strip):
        return self._template(0)

    def _template(self, identity):
        code = np.random.default_rng([identity, zlib.crc32(self.model_id.encode())]).bytes(8 * COLUMNS)
        return Template(np.frombuffer(code, np.uint64), np.full(COLUMNS, 2**64 - 1, np.uint64), self.model_id)


TOKENS = TokenRecognizer()


def picture(identity, quality=80, light=Light.INFRARED):
    """Identity 0 shows no eye."""
    pixels = np.random.default_rng(identity).integers(0, 256, (SIZE, SIZE), np.uint8)
    pixels[0, :5] = [*identity.to_bytes(4), quality]
    return EyeImage(pixels, light)


def eye(identity, **options):
    return TOKENS.analyze_eyes(picture(identity, **options))[0]


def resembling(identity, score, hidden=0.0):
    """An eye that gets about this score against `identity`, however scores are made."""
    analysis, order = eye(identity), np.random.default_rng(1).permutation(8192)
    mask = analysis.template.mask * (np.arange(COLUMNS) >= hidden * COLUMNS)

    def flipped(count):
        code = analysis.template.code ^ np.packbits(order < count).view(np.uint64)
        return replace(analysis.template, code=code, mask=mask)

    count = bisect.bisect(range(4096), -score, key=lambda n: -compare(flipped(n), analysis.template).score)
    return replace(analysis, template=flipped(count))


def enrollment(id, left=None, right=None, name="", **options):
    given = ((left, Side.LEFT), (right, Side.RIGHT))
    samples = [Sample(eye(identity), side) for identity, side in given if identity is not None]
    return Enrollment(id, Consent("I agree."), samples, name, **options)


def enroll(station, id, left=None, right=None, name=""):
    result = station.enrollment.enroll(enrollment(id, left, right, name))
    assert result.outcome == "enrolled", result.reason
    return result.person


def named(station, *identities):
    person = station.identify([eye(identity) for identity in identities]).person
    return person and person.id


def database_key(station):
    return station._desk.store.find_key(KeyFile.read(station.folder))


def create(folder):
    return Station.create(folder, USER, PASSWORD, folder.name, TOKENS)[0]


def reopen(folder, user=USER, password=PASSWORD, recognizer=TOKENS):
    return Station.open(folder, user, password, recognizer)
