"""Judge a capture by its measures. Limits guide the operator; only what cannot match safely is refused."""

from dataclasses import dataclass, replace

from irisdesk.domain.eye import Light
from irisdesk.domain.quality import Level, Measure, Problem, Quality
from irisdesk.recognition.segmenter import MIN_CONFIDENCE

# What a good capture keeps to. These are shown on demand, and only some are warned of.
_RECOMMENDED = (
    Measure("usable_area", "Usable iris area", 0, "%", low=70),
    Measure("texture", "Trusted texture", 0, "%", low=35),
    Measure("sharpness", "Sharpness", 0, low=20),
    Measure("blur", "Blur at the pupil's edge", 0, "% of radius", high=3),
    Measure("pattern", "Regular pattern", 0, high=5),
    Measure("iris_radius", "Iris radius", 0, "px", low=80),
    Measure("iris_sclera_contrast", "Iris–sclera contrast", 0, low=5),
    Measure("iris_pupil_contrast", "Iris–pupil contrast", 0, low=30),
    Measure("grey_scale_use", "Grey-scale use", 0, "bits", low=6),
    Measure("brightness", "Iris brightness", 0, low=35, high=220),
    Measure("dilation", "Dilation", 0, "%", low=20, high=70),
    Measure("concentricity", "Concentricity", 0, low=90),
    Measure("margin", "Margin", 0, low=80),
    Measure("in_frame", "Iris in the frame", 0, "%", low=90),
    Measure("opening", "Iris between the lids", 0, "%", low=55),
    Measure("glare", "Glare", 0, "%", high=6),
    Measure("gaze", "Gaze off the camera", 0, "°", high=26),
    Measure("fit", "Boundary confidence", 0, "%", low=92),
)


@dataclass(frozen=True)
class _Rule:
    problem: Problem
    key: str
    low: float | None = None
    high: float | None = None
    """With neither limit, the recommended range holds."""


_REFUSALS = (
    _Rule(Problem.NO_EYE, "fit", low=100 * MIN_CONFIDENCE),
    _Rule(Problem.NO_EYE, "in_frame", low=25),
    _Rule(Problem.CLOSED, "opening", low=16),
    _Rule(Problem.TOO_SMALL, "iris_radius", low=28),
    _Rule(Problem.BAD_BOUNDARIES, "dilation", low=8, high=85),
    _Rule(Problem.BLURRED, "blur", high=5.5),
    _Rule(Problem.PATTERNED, "pattern", high=8),
    _Rule(Problem.NO_TEXTURE, "texture", low=25),
    _Rule(Problem.NO_TEXTURE, "iris_pupil_contrast", low=10),  # a button or a knob has no pupil
)
# In visible light, reflections and noise pass for texture on a small iris, most of all on a dark one.
_SMALL_IN_VISIBLE_LIGHT = 100
_VISIBLE_LIGHT_REFUSALS = (
    _Rule(Problem.NO_TEXTURE, "texture", low=40),
    _Rule(Problem.NO_TEXTURE, "iris_radius", low=50),
    _Rule(Problem.NO_TEXTURE, "brightness", low=70),
)
# In the order in which to mend them: the first broken one is the operator's instruction.
_WARNINGS = (
    _Rule(Problem.CUT_OFF, "in_frame", low=88),
    _Rule(Problem.TOO_SMALL, "iris_radius", low=45),
    _Rule(Problem.TOO_DARK, "brightness", low=25),
    _Rule(Problem.TOO_BRIGHT, "brightness", high=230),
    _Rule(Problem.LOOKING_AWAY, "gaze"),
    _Rule(Problem.OCCLUDED, "opening"),
    _Rule(Problem.GLARE, "glare", high=8),
    _Rule(Problem.BLURRED, "blur"),
    _Rule(Problem.PATTERNED, "pattern"),
    _Rule(Problem.OCCLUDED, "usable_area", low=45),
    _Rule(Problem.BAD_BOUNDARIES, "fit"),
    _Rule(Problem.NO_TEXTURE, "texture"),
)


def judge(values: dict[str, float], light: Light) -> Quality:
    measures = _measures(values)
    refusal, warning = _first_broken(_REFUSALS, measures), _first_broken(_WARNINGS, measures)
    if not refusal and light is Light.VISIBLE and values["iris_radius"] < _SMALL_IN_VISIBLE_LIGHT:
        refusal = _first_broken(_VISIBLE_LIGHT_REFUSALS, measures)
        warning = None if refusal else warning  # the camera is the cause, whatever else is wrong
    if refusal:
        # Missing texture is a symptom, so name its cause where one shows.
        problem, cause = warning if warning and refusal[0] is Problem.NO_TEXTURE else refusal
        return Quality(Level.UNREADABLE, 0.0, problem, cause, tuple(measures.values()))
    if warning:
        return Quality(Level.USABLE, _score(values), *warning, tuple(measures.values()))
    return Quality(Level.GOOD, _score(values), measures=tuple(measures.values()))


def refuse(problem: Problem, values: dict[str, float] | None = None) -> Quality:
    """The verdict on an analysis that ended before its strip."""
    return Quality(Level.UNREADABLE, 0.0, problem, None, tuple(_measures(values or {}).values()))


def _measures(values: dict[str, float]) -> dict[str, Measure]:
    return {m.key: replace(m, value=float(values[m.key])) for m in _RECOMMENDED if m.key in values}


def _first_broken(rules: tuple[_Rule, ...], measures: dict[str, Measure]) -> tuple[Problem, Measure] | None:
    for rule in rules:
        measure = measures[rule.key]
        if rule.low or rule.high:
            measure = replace(measure, low=rule.low, high=rule.high)
        if not measure.ok:
            return rule.problem, measure
    return None


def _score(values: dict[str, float]) -> float:
    focus = 1 / (1 + (values["blur"] / 6) ** 2)
    return 100 * (values["texture"] / 100) ** 0.5 * (values["fit"] / 100) ** 4 * focus
