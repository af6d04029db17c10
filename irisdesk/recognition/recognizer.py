"""From a picture to its analysis: segmentation, strip, template and quality."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from irisdesk.domain.analysis import Analysis
from irisdesk.domain.bundled import MODELS
from irisdesk.domain.errors import BadInputError
from irisdesk.domain.eye import EyeImage, Patch, Segmentation, Side, Strip
from irisdesk.domain.geometry import Boundaries, Ellipse
from irisdesk.domain.quality import Problem
from irisdesk.domain.template import Template
from irisdesk.recognition import hough, screens
from irisdesk.recognition.calibration import Calibration
from irisdesk.recognition.encoder import NetworkEncoder
from irisdesk.recognition.iriscode import IrisCodeEncoder
from irisdesk.recognition.measures import measure_geometry, measure_iris
from irisdesk.recognition.periocular import Periocular
from irisdesk.recognition.segmenter import MIN_CONFIDENCE, NetworkSegmenter
from irisdesk.recognition.unwrap import unwrap
from irisdesk.recognition.verdict import judge, refuse

SEGMENTERS = ("network", "hough")
ENCODERS = ("mini-vgg", "iriscode")


class Recognizer:
    """Safe to call from several threads at once. What a picture shows never raises: it is a verdict."""

    def __init__(
        self, models: Path | None = None, segmenter: str = "network", encoder: str = "mini-vgg"
    ) -> None:
        for kind, name, known in (("segmenter", segmenter, SEGMENTERS), ("encoder", encoder, ENCODERS)):
            if name not in known:
                raise BadInputError(f"There is no {kind} called {name!r}. Choose {' or '.join(known)}.")
        models = Path(models or MODELS)
        self._uses_hough = segmenter == "hough"
        self._segmenter = NetworkSegmenter(models)
        self._encoder = IrisCodeEncoder() if encoder == "iriscode" else NetworkEncoder(models)
        self.model_id = self._encoder.model_id
        self.calibration = Calibration.load(models, self.model_id)

    def analyze(self, image: EyeImage) -> Analysis:
        """The better eye in the picture."""
        return self.analyze_eyes(image)[0]

    def analyze_eyes(self, image: EyeImage) -> list[Analysis]:
        """One analysis, or two for a person's two eyes, with the better one first."""
        eyes = self._find_eyes(image)
        if not eyes:
            return [Analysis(image, refuse(Problem.NO_EYE), side=image.side)]
        if len(eyes) > 2 or (len(eyes) == 2 and not _one_face(eyes[0].iris, eyes[1].iris)):
            return self._analyze_crowd(image, eyes)
        # The person faces the camera, so their right eye is on the picture's left.
        sides = (Side.RIGHT, Side.LEFT) if len(eyes) == 2 else (image.side,)
        eyes.sort(key=lambda eye: eye.iris.x)
        analyses = [self._analyze(image, eye, side) for eye, side in zip(eyes, sides, strict=True)]
        return sorted(analyses, key=lambda analysis: -analysis.quality.score)

    def reanalyze(self, image: EyeImage, boundaries: Boundaries, mask: Patch | None = None) -> Analysis:
        """The analysis along boundaries that were drawn or stored, and within a painted mask if there is one."""
        return self._analyze(image, self._segmenter.mask_within(image.pixels, boundaries, mask), image.side)

    def encode(self, strip: Strip) -> Template:
        return self._encoder.encode(strip)

    @cached_property
    def periocular(self) -> Periocular:
        """It loads on first use, as most searches never need it."""
        return Periocular()

    def network_maps(self, image: EyeImage, iris: Ellipse | None = None) -> dict[str, Patch]:
        """What the segmenter sees round an iris, or in the whole frame."""
        return self._segmenter.maps(image.pixels, iris)

    def _find_eyes(self, image: EyeImage) -> list[Segmentation]:
        if not self._uses_hough:
            return self._segmenter.find_eyes(image.pixels)
        boundaries = hough.find_boundaries(image)
        if not boundaries:
            return []
        eye = self._segmenter.mask_within(image.pixels, boundaries)
        # Hough finds circles in anything, so it is the mask that tells whether they hold an iris.
        return [eye if eye.mask.pixels.max() > 127 else replace(eye, confidence=0.0)]

    def _analyze_crowd(self, image: EyeImage, eyes: list[Segmentation]) -> list[Analysis]:
        """Eyes that are no pair may be two people's, and taking either could name the wrong one."""
        analyses = [self._analyze(image, eye, image.side) for eye in eyes]
        readable = [analysis for analysis in analyses if analysis.readable]
        if len(readable) > 1:
            return [replace(readable[0], quality=refuse(Problem.SEVERAL_PEOPLE))]
        return readable or analyses[:1]

    def _analyze(self, image: EyeImage, segmentation: Segmentation, side: Side) -> Analysis:
        values = measure_geometry(image.pixels, segmentation)
        if not segmentation.boundaries.nested:
            problem = Problem.BAD_BOUNDARIES if segmentation.confidence >= MIN_CONFIDENCE else Problem.NO_EYE
            return Analysis(image, refuse(problem, values), segmentation, side=side)
        pixels, values["pattern"] = screens.filtered(image.pixels, segmentation.iris)
        strip = unwrap(EyeImage(pixels), segmentation)
        template = self.encode(strip)
        values |= measure_iris(image.pixels, segmentation, strip, template)
        return Analysis(image, judge(values, image.light), segmentation, strip, template, side)


def _one_face(first: Ellipse, second: Ellipse) -> bool:
    return 0.7 < first.r / second.r < 1.43 and abs(first.y - second.y) < abs(first.x - second.x)
